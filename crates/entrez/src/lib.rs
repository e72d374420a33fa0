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

mod blast;
mod eutils;
mod ids;
mod markup;
mod pmc;
mod pubmed;
mod records;
mod references;
#[cfg(test)]
mod tests;
mod tools;

use datasets::Datasets;
pub use eutils::Ncbi;
use toolkit::Tool;

pub fn tools(ncbi: &Ncbi, datasets: &Datasets) -> Vec<Tool> {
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
        Tool::new("entrez_data", (ncbi.clone(), datasets.clone()), tools::data::run)
            .refreshable()
            .alias("db", "database")
            .alias("query", "term")
            .comma_list("ids"),
        Tool::new("pubmed_fulltext", ncbi.clone(), tools::fulltext::run).alias("pmid", "id").alias("doi", "id"),
        Tool::new("pubmed_cite", ncbi.clone(), tools::cite::run)
            .refreshable()
            .alias("ids", "references")
            .uncut_row_list("references"),
        Tool::new("blast", ncbi.clone(), tools::blast::run).refreshable().alias("db", "database"),
    ];
    all.into_iter().map(|tool| tool.in_toolset("entrez").read_only().open_world()).collect()
}
