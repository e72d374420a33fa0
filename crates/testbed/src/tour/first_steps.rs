//! The first stop: look something up, and read back what was kept of it.

use serde_json::json;

use super::Tour;
use crate::upstreams::entrez::articles::RETRACTED;

pub fn run(tour: &mut Tour) {
    tour.heading("A compound by its name");
    tour.step("pubchem_search_compound_by_identifier", json!({"identifier": "aspirin"}));
    tour.heading("A search from which NCBI drops a term");
    tour.step("entrez_query", json!({"operation": "search", "term": "APC p.E1317Q", "retmax": 3}));
    tour.heading("A retracted article, and the copy that was kept");
    let fetched = tour.step("entrez_query", json!({"operation": "fetch", "ids": [RETRACTED]}));
    let kept = tour.client.read(fetched["articles"][0]["resource"].as_str().unwrap()).unwrap();
    tour.say(&format!("\n> resources/read\n{}", kept.lines().take(4).collect::<Vec<_>>().join("\n")));
}
