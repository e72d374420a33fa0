//! Datasets: immutable SQLite files that hold whole results, and read-only SQL over them.
//!
//! A [`Writer`] builds one, [`Datasets::save`] lists it as a [`Dataset`], and [`Datasets::select`] queries any of the
//! caller's.
//!
//! ```
//! use serde_json::json;
//! use sourcebook_datasets::Datasets;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let (store, session) = (store::Store::in_folder(folder.path()), toolkit::Session::detached(Default::default()));
//! let datasets = Datasets::new(store);
//! let mut writer = datasets.writer()?;
//! writer.append("solvents", &[json!({"name": "water", "boils": 100}), json!({"name": "ethanol", "boils": 78.4})])?;
//! datasets.save(&session, writer, Some("lab")).await?;
//!
//! assert_eq!(datasets.column(&session, "lab.solvents.boils").await?, [100.0, 78.4]);
//! # Ok(())
//! # }
//! ```

mod declared;
mod describe;
mod pitfalls;
mod provenance;
mod references;
mod save;
mod select;
mod sql_tool;
mod writer;

pub use describe::{About, Column, Dataset, Kind, Table};
pub use select::{Rows, Selection};
pub use store::db::Param;
use store::{Catalogue, Store};
use toolkit::{Session, Tool};
pub use writer::{MOST_COLUMNS, Writer, cells_of, distinct};

const SQL: &str = "sql";
/// The tool whose datasets are a user's files. Its argument `filename` names the file.
pub const IMPORT_FILE: &str = "import_file";

/// The datasets of every subject. Each method takes the session, and sees only its caller's.
#[derive(Clone)]
pub struct Datasets {
    store: Store,
}

impl Datasets {
    pub fn new(store: Store) -> Self {
        Self { store }
    }

    /// The caller's catalogue, for deleting.
    pub fn catalogue(&self, session: &Session) -> Catalogue<'_> {
        self.store.catalogue(&session.caller().subject)
    }
}

pub fn tools(datasets: &Datasets) -> Vec<Tool> {
    vec![Tool::new(SQL, datasets.clone(), sql_tool::run).in_toolset("data").read_only().alias("sql", "query")]
}

/// A name as an SQL identifier, whatever it holds.
pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\"").replace('\0', ""))
}
