//! The pubchem tools.

use serde_json::json;

#[test]
fn a_name_gives_its_cid_and_a_source_that_can_be_read() {
    let product = crate::product();
    let mut client = product.client();
    let answer = client.call("pubchem_search_compound_by_identifier", json!({"identifier": "aspirin"}));
    assert_eq!(answer.data()["cids"], json!([2244]));
    let source = client.read(answer.data()["compounds"][0]["resource"].as_str().unwrap()).unwrap();
    assert!(source.contains("C9H8O4"), "{source}");

    let again = product.run(&["pubchem-search-compound-by-identifier", "--identifier", "aspirin"]);
    assert_eq!(again.stdout.trim_end(), answer.text());
    assert_eq!(product.simulator.requests().len(), 1);
}
