//! Searches by structure, formula, mass and word.

use serde_json::json;
use testbed::{Fault, Reply};

use super::{ask, column, fields};

const SEARCH: &str = "pubchem_search_compounds";

#[test]
fn every_kind_of_search_is_bounded_and_finds_its_compounds() {
    let product = crate::product();
    let mut client = product.client();
    let cases = [
        ("substructure", "C#N", json!([6342])),
        ("substructure", "[#6]#[#7]", json!([6342])),
        ("smarts", "[#6]#N", json!([6342])),
        ("superstructure", "CCO", json!([702, 887, 962])),
        ("identity", "2244", json!([2244])),
        ("sameConnectivity", "CC#N", json!([6342])),
        ("formula", "C₈H₁₀", json!([7237, 7809])),
        ("monoisotopicMass", "180.16±0.001", json!([2244, 5793])),
        ("name", "acid", json!([2244, 338, 176])),
        ("formula", "C99H2", json!([])),
    ];
    for (kind, query, cids) in cases {
        let answer = client.call(SEARCH, json!({"searchType": kind, "query": query}));
        assert_eq!(column(&answer.data()["compounds"], "cid"), cids, "{kind} {query}");
        assert_eq!(fields(answer.data(), ["total", "atLeast"]), json!([cids.as_array().unwrap().len(), null]));
    }
    let requests = product.simulator.requests();
    assert!(
        requests.iter().filter(|it| it.path.ends_with("/cids/JSON")).all(|it| it.param("MaxRecords") == Some("21"))
    );
}

#[test]
fn a_cap_is_not_taken_for_the_total() {
    let product = crate::product();
    let run = |limit| {
        product.run(&[SEARCH, "--search-type", "formula", "--query", "C8H10", "--limit", limit, "--json"]).json()
    };
    assert_eq!(fields(&run("2"), ["total", "warnings"]), json!([2, null]));
    let capped = json!([null, 2, ["MORE_HITS: These are the first 1 of at least 2"]]);
    assert_eq!(fields(&run("1"), ["total", "atLeast", "warnings"]), capped);
}

#[test]
fn similarity_finds_the_best_hits_although_pubchem_gives_any() {
    let (answer, _) = ask(SEARCH, json!({"searchType": "similarity", "query": "2244", "threshold": 60, "limit": 5}));
    // Fifty made-up compounds share the best score, and few of them are among the first hits.
    let rows = &answer.data()["compounds"];
    assert_eq!(column(rows, "tanimoto"), json!([1.0, 0.998, 0.998, 0.998, 0.998]));
    assert!(rows[0]["cid"] == 2244 && rows[0]["fingerprint2d"].is_null() && answer.warning("RANK_PARTIAL").is_none());
    assert!(answer.data()["atLeast"].as_u64() >= Some(400));
}

#[test]
fn a_structure_that_pubchem_lacks_gets_hits_that_are_said_to_be_unranked() {
    let (answer, _) = ask(SEARCH, json!({"searchType": "similarity", "query": "COOOC", "threshold": 75, "limit": 1}));
    let row = &answer.data()["compounds"][0];
    assert!(row["title"].is_string() && row["tanimoto"].is_null() && answer.warning("NOT_RANKED").is_some());
    let (unknown, _) = ask(SEARCH, json!({"searchType": "identity", "query": "406870990"}));
    assert_eq!(unknown.code(), "COMPOUND_NOT_FOUND");
}

#[test]
fn a_list_key_is_followed() {
    let product = crate::product();
    let waiting = Fault::Reply(Reply::json(&json!({"Waiting": {"ListKey": "2883150836684277104"}})).status(202));
    product.simulator.inject("/cids/JSON", [waiting.clone(), waiting]);
    let answer = product.client().call(SEARCH, json!({"searchType": "formula", "query": "C9H8O4"}));
    assert_eq!(column(&answer.data()["compounds"], "cid"), json!([2244, 338]));
    assert_eq!(product.simulator.count("compound/listkey/2883150836684277104/cids/JSON"), 2);
    let requests = product.simulator.requests().len();
    let again = product.client().call(SEARCH, json!({"searchType": "formula", "query": "C9H8O4"}));
    assert_eq!(column(&again.data()["compounds"], "cid"), json!([2244, 338]));
    assert_eq!(product.simulator.requests().len(), requests);
}

#[test]
fn a_bad_query_is_refused_here_or_sent_only_once() {
    let product = crate::product();
    let mut client = product.client();
    let impossible = ("substructure", "CC(C)(C)(C)(C)C");
    for (kind, query) in
        [("formula", "aspirin"), ("exactMass", "180"), ("identity", "aspirin"), ("smarts", "[#6"), impossible]
    {
        assert_eq!(client.call(SEARCH, json!({"searchType": kind, "query": query})).code(), "INVALID_QUERY", "{query}");
    }
    assert_eq!(product.simulator.requests().len(), 1);
}
