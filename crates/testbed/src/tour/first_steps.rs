//! The first stop: look something up, and read back what was kept of it.

use serde_json::json;

use super::Tour;

pub fn run(tour: &mut Tour) {
    tour.heading("A compound by its name");
    tour.step("pubchem_search_compound_by_identifier", json!({"identifier": "aspirin"}));
}
