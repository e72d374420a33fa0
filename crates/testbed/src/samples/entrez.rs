//! Sample calls of the entrez tools.

use serde_json::json;

use super::Sample;
use crate::upstreams::entrez::articles::{ASPIRIN, RETRACTED, SCANNED};
use crate::upstreams::entrez::generated::pmids;

pub fn all() -> Vec<Sample> {
    let link = json!({"operation": "link", "dbfrom": "gene", "database": "protein", "ids": [93100]});
    let typed = "Marso SP, et al. Semaglutide and cardiovascular outcomes. N Engl J Med. 2016;375:1834-44.";
    let transcript = |operation| json!({"operation": operation, "database": "nuccore", "ids": ["NM_000546.6"]});
    let scored =
        json!({"operation": "link", "ids": [ASPIRIN], "linkname": "pubmed_pubmed_refs", "cmd": "neighbor_score"});
    let medline = json!({"operation": "fetch", "ids": [RETRACTED], "rettype": "medline"});
    vec![
        Sample::new("entrez_query", json!({"operation": "search", "term": "aspirin"}), "90000002")
            .with("NCBI_API_KEY", "ncbi-sample-key"),
        Sample::new("entrez_query", json!({"operation": "summary", "database": "gene", "ids": [7157]}), "TP53"),
        Sample::new("entrez_query", link, "800002"),
        Sample::new("entrez_query", scored, "90000004"),
        Sample::new("entrez_query", transcript("summary"), "700001"),
        Sample::new("entrez_query", transcript("fetch"), "ACGTACGTTTGACC"),
        Sample::new("entrez_query", medline, "reverses hearing loss"),
        Sample::new("entrez_data", json!({"term": "aspirin"}), "records: 3"),
        Sample::new("pubmed_search", json!({"query": "aspirin"}), "a randomised trial"),
        Sample::new("pubmed_fulltext", json!({"id": ASPIRIN}), "studied for long"),
        Sample::new("pubmed_fulltext", json!({"id": SCANNED}), "eases a fever"),
        Sample::new("pubmed_cite", json!({"references": [typed, "10.5555/sim.2021.001"]}), "a randomised trial"),
        Sample::new("blast", json!({"rid": "READY000001"}), "NM_900001.2"),
        Sample::new("entrez_query", json!({"operation": "fetch", "ids": pmids(2000)}), "10.5555/gen.").large(),
        Sample::new("entrez_data", json!({"term": "sample10000"}), "records: 10000").large(),
        Sample::new("pubmed_search", json!({"query": "sample5000", "count": 1000}), "10.5555/gen.").large(),
        Sample::new("pubmed_cite", json!({"references": pmids(1000)}), "verified").large(),
    ]
}
