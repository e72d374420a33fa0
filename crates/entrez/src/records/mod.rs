//! Typed records of each database, and how they are fetched by id.

mod clinvar;
mod entry;
mod gene;
mod load;
mod mesh;
mod missing;
mod sequence;
pub mod summary;
mod taxon;

pub use entry::{Entry, list_name};
use jiff::Timestamp;
pub use load::{Loaded, Loader, Wanted};
pub use missing::{Missing, is_of_one_record};
use model::Origin;
use schemars::JsonSchema;
use serde::Serialize;
use toolkit::Keep;

use crate::ids::{Database, Id};

pub trait Record: Send + 'static {
    /// Every id that this record answers, since NCBI may send a GI for an accession, or the taxon that another was
    /// merged into.
    fn ids(&self, database: &Database) -> Vec<Id>;

    fn origin(&self, database: &Database, retrieved_at: Timestamp) -> Origin;
}

// A record that becomes a source when it is shown.
#[derive(Serialize, JsonSchema)]
pub struct Kept<T> {
    #[serde(flatten)]
    pub record: T,
    pub resource: Keep<Origin>,
}
