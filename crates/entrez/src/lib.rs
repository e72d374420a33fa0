//! PubMed and the rest of NCBI: [`Ncbi`] is the client, and [`tools`] gives the tools that use it.
//!
//! Parsers are pure functions from a reply to typed records. XML is streamed, one record at a time.
//!
//! ```
//! use sourcebook_entrez::{Ncbi, tools};
//!
//! let store = store::Store::in_folder(&std::env::temp_dir().join("not-opened-until-a-call"));
//! let upstream = upstream::Upstream::new(store.clone(), Default::default());
//! let all = tools(&Ncbi::new(&upstream, None, None), &datasets::Datasets::new(store));
//! assert!(all.iter().any(|tool| tool.name() == "pubmed_search"));
//! ```
#![allow(dead_code, unused_imports)]

mod eutils;
mod ids;
mod markup;
mod pubmed;
mod records;
mod tools;

use datasets::Datasets;
pub use eutils::Ncbi;
use toolkit::Tool;

pub fn tools(ncbi: &Ncbi, _datasets: &Datasets) -> Vec<Tool> {
    let all = [
        Tool::new("entrez_query", ncbi.clone(), tools::query::run)
            .without_output_schema()
            .refreshable()
            .alias("db", "database")
            .alias("id", "ids")
            .alias("query", "term")
            .comma_list("ids"),
        Tool::new("pubmed_search", ncbi.clone(), tools::search::run)
            .refreshable()
            .alias("term", "query")
            .alias("maxResults", "count")
            .alias("limit", "count")
            .alias("retmax", "count")
            .alias("dateFrom", "minDate")
            .alias("dateTo", "maxDate")
            .alias("meshTerms", "mesh")
            .alias("publicationType", "publicationTypes"),
    ];
    all.into_iter().map(|tool| tool.in_toolset("entrez").read_only().open_world()).collect()
}
