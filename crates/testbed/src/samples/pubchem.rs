//! Sample calls of the PubChem tools.

use serde_json::json;

use super::Sample;
use crate::upstreams::pubchem::generated_cid;

pub fn all() -> Vec<Sample> {
    let cids: Vec<_> = (0..10_000).map(generated_cid).collect();
    vec![
        Sample::new("pubchem_search_compound_by_identifier", json!({"identifier": "aspirin"}), "2244"),
        Sample::new("pubchem_search_compounds", json!({"searchType": "formula", "query": "C9H8O4"}), "2244"),
        Sample::new("pubchem_get_compound", json!({"cids": [2244], "include": ["synonyms"]}), "acetylsalicylic acid"),
        Sample::new("pubchem_get_compound", json!({"cids": [517_045], "include": ["parent", "sdf"]}), "176"),
        Sample::new("pubchem_get_safety", json!({"identifiers": ["benzene"]}), "H350"),
        Sample::new("pubchem_get_annotations", json!({"cid": 2244, "heading": "Melting Point"}), "135 °C"),
        Sample::new("pubchem_get_bioactivity", json!({"cid": 2244, "outcome": "active"}), "PTGS2"),
        Sample::new("pubchem_get_summary", json!({"type": "gene", "ids": ["5743"]}), "PTGS2"),
        Sample::new("pubchem_get_image", json!({"cid": 2244}), "2244"),
        Sample::new("pubchem_get_compound", json!({"cids": cids}), "Compound 0").large(),
        Sample::new("pubchem_get_bioactivity", json!({"aid": 1_100_000}), "A large screen").large(),
    ]
}
