//! Simulated NCBI.
//!
//! PubMed holds the articles in [`articles`], which a search finds by their words (`aspirin` finds three, one of them
//! retracted), and any number of generated ones: the word `sample25000` finds 25,000. Any other word is dropped from
//! the query, as PubMed does.

pub mod articles;
mod blast;
mod databases;
mod eutils;
pub mod generated;
mod pmc;
mod query;

use std::sync::Arc;

use crate::Host;

pub(super) fn hosts() -> Vec<Arc<dyn Host>> {
    vec![Arc::new(eutils::Eutils::default()), Arc::new(pmc::OpenData), Arc::new(blast::Blast)]
}
