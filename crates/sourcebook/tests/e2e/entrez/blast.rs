//! `blast`.

use serde_json::{Value, json};
use testbed::Answer;

use super::product;

/// Each has its own product, since one may contact BLAST only every 10 s.
fn alone(arguments: Value) -> Answer {
    let product = product();
    product.client().call("blast", arguments)
}

#[test]
fn a_search_is_submitted_once_and_its_hits_come_later() {
    let product = product();
    let search = json!({"program": "blastn", "query": "ACGTACGTACGT"});
    let submitted = product.client().call("blast", search.clone());
    assert_eq!([&submitted.data()["rid"], &submitted.data()["status"]], ["READY000001", "submitted"]);
    assert_eq!(product.client().call("blast", search).text(), submitted.text());

    let ready = product.run(&["blast", "--rid", "READY000001", "--json"]).json();
    let hit = &ready["hits"][0];
    assert_eq!(
        (&hit["accession"], &hit["identityPercent"], &hit["evalue"]),
        (&json!("NM_900001.2"), &json!(91.66), &json!(2e-9))
    );
    assert_eq!(
        (product.simulator.requests().len(), product.simulator.over_limit(), product.simulator.count("api_key")),
        (2, 0, 0)
    );
}

#[test]
fn a_job_is_polled_once_a_minute_over_all_processes() {
    let product = product();
    let poll = || product.client().call("blast", json!({"rid": "WAITING0001"}));
    let (first, second) = (poll(), poll());
    assert_eq!([&first.data()["status"], &second.data()["status"]], ["waiting", "waiting"]);
    assert!(first.warning("POLLED_TOO_SOON").is_none() && second.warning("POLLED_TOO_SOON").is_some());
    assert_eq!(product.simulator.requests().len(), 1);
}

#[test]
fn a_failed_job_is_never_no_hits() {
    assert_eq!(alone(json!({"rid": "NOHITS00001"})).data()["hitCount"], 0);
    assert_eq!(alone(json!({"rid": "CPULIMIT001"})).code(), "BLAST_FAILED");
    assert_eq!(alone(json!({"rid": "FAILED00001"})).code(), "BLAST_FAILED");
    assert_eq!(alone(json!({"rid": "EXPIRED0001"})).code(), "RID_NOT_FOUND");
    assert_eq!(alone(json!({"program": "blastp", "query": "MKV", "database": "nonesuch"})).code(), "BLAST_REFUSED");
}
