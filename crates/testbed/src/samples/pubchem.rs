//! Sample calls of the PubChem tools.

use serde_json::json;

use super::Sample;

pub fn all() -> Vec<Sample> {
    vec![Sample::new("pubchem_search_compound_by_identifier", json!({"identifier": "aspirin"}), "2244")]
}
