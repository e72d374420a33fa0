//! Simulated PubChem.

use std::sync::Arc;

use serde_json::json;

use crate::{Host, Reply, Request};

pub(super) fn hosts() -> Vec<Arc<dyn Host>> {
    vec![Arc::new(PubChem)]
}

struct PubChem;

impl Host for PubChem {
    fn serves(&self, host: &str) -> bool {
        host == "pubchem.ncbi.nlm.nih.gov"
    }

    fn answer(&self, request: &Request) -> Reply {
        match request.param("name") {
            Some("aspirin") => Reply::json(&json!({"PropertyTable": {"Properties": [
                {"CID": 2244, "Title": "Aspirin", "MolecularFormula": "C9H8O4"}
            ]}})),
            _ => Reply::json(&json!({"Fault": {"Code": "PUGREST.NotFound", "Message": "No CID found"}})).status(404),
        }
    }
}
