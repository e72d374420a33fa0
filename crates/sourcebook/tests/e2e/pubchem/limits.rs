//! The limits that docs/pubchem.md states, under caps on memory and time.

use std::time::Duration;

use serde_json::{Value, json};
use testbed::upstreams::pubchem::generated_cid;
use testbed::{Answer, Client, Fault, Reply};

use super::{LOOKUP, column};
use crate::observe::minutes_cached;

const BIOACTIVITY: &str = "pubchem_get_bioactivity";

fn cids(count: u32) -> Value {
    (0..count).map(generated_cid).collect()
}

/// The one row that `query` gives, where `TABLE` stands for `table` of the answer's dataset.
fn select(client: &mut Client, answer: &Answer, table: &str, query: &str) -> Value {
    let table = format!("{}.{table}", answer.data()["dataset"]["name"].as_str().unwrap());
    client.call("sql", json!({"query": query.replace("TABLE", &table)})).data()["rows"][0].clone()
}

#[test]
fn ten_thousand_inputs_each_get_their_row_in_little_memory() {
    for (tool, list) in [("pubchem_get_compound", "cids"), (LOOKUP, "identifiers")] {
        let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "170").capped(96, 60);
        let mut client = product.client();
        let answer = client.call(tool, json!({list: cids(10_000)}));
        assert!(answer.warning("FIRST_ROWS_ONLY").unwrap().contains("of 10000"));
        let in_place = format!("SELECT count(title) AS n FROM TABLE WHERE cid = {} + rowid - 1", generated_cid(0));
        assert_eq!(select(&mut client, &answer, "compounds", &in_place)["n"], 10_000);
    }
}

#[test]
fn one_input_more_is_refused_before_any_request() {
    let product = crate::product().capped(64, 10);
    let mut client = product.client();
    let many = cids(10_001);
    for (tool, arguments) in [
        (LOOKUP, json!({"identifiers": many})),
        ("pubchem_get_compound", json!({"cids": many})),
        ("pubchem_get_safety", json!({"cids": cids(10_000), "identifiers": "benzene"})),
        ("pubchem_get_summary", json!({"type": "assay", "ids": many})),
        ("pubchem_search_compounds", json!({"searchType": "formula", "query": "CH4", "limit": 10_001})),
    ] {
        let answer = client.call(tool, arguments);
        assert!(answer.code() == "INVALID_ARGUMENT" && answer.text().contains("at most 10000"), "{}", answer.text());
    }
    assert!(product.simulator.requests().is_empty());
}

#[test]
fn a_table_is_cut_at_a_hundred_thousand_rows_and_says_so() {
    let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "170").capped(128, 90);
    let mut client = product.client();
    let answer = client.call(BIOACTIVITY, json!({"aid": 1_100_001}));
    assert!(answer.data()["count"] == 100_001 && answer.warning("LIST_CUT").is_some());
    let counts = select(&mut client, &answer, "activities", "SELECT count(*) AS n, count(rank) AS ranked FROM TABLE");
    assert_eq!(counts, json!({"n": 100_000, "ranked": 20_001}));
}

#[test]
fn an_endless_table_is_refused() {
    let product = crate::product().capped(64, 30);
    product.simulator.stub("concise", Reply::text(" ".repeat(1 << 20)));
    product.simulator.inject("concise", [Fault::Endless(Duration::ZERO)]);
    let answer = product.client().call(BIOACTIVITY, json!({"aid": 1001}));
    assert!(answer.code() == "REPLY_TOO_LARGE" && answer.text().contains("256"), "{}", answer.text());
}

fn ids_in(request: &testbed::Request) -> Vec<u32> {
    let list = request.path.rsplit('/').nth(2).unwrap().replace("%2C", ",");
    list.split(',').map(|id| id.parse().unwrap()).collect()
}

#[test]
fn the_two_hundred_most_active_targets_get_their_symbols() {
    let product = crate::product().capped(64, 20);
    let row = |gene: u32| json!({"Cell": ["1", if gene == 1 { "Inactive" } else { "Active" }, gene.to_string()]});
    let columns = json!({"Column": ["AID", "Activity Outcome", "Target GeneID"]});
    let table = json!({"Table": {"Columns": columns, "Row": Vec::from_iter((1..=201).map(row))}});
    product.simulator.stub("assaysummary", Reply::json(&table));
    product.simulator.stub_with("/gene/", |request| {
        let genes: Value = ids_in(request).into_iter().map(|id| json!({"GeneID": id, "Symbol": "G"})).collect();
        Reply::json(&json!({"GeneSummaries": {"GeneSummary": genes}}))
    });
    let targets = &product.run(&[BIOACTIVITY, "--cid", "2244", "--json"]).json()["targets"];
    assert_eq!(
        column(targets, "symbol"),
        Value::from_iter([json!("G")].into_iter().cycle().take(200).chain([json!(null)]))
    );
    assert_eq!(targets[200]["geneId"], "1");
}

#[test]
fn a_protein_name_is_learnt_from_at_most_five_hundred_assays() {
    let product = crate::product().capped(64, 20);
    product.simulator.stub("proteinname", Reply::json(&json!({"IdentifierList": {"AID": Vec::from_iter(1..=5000)}})));
    product.simulator.stub_with("/assay/aid/", |request| {
        let assay = |aid| json!({"AID": aid, "Target": [{"Accession": "P35354", "Name": "A synthase"}]});
        Reply::json(
            &json!({"AssaySummaries": {"AssaySummary": Vec::from_iter(ids_in(request).into_iter().map(assay))}}),
        )
    });
    assert!(product.client().call(BIOACTIVITY, json!({"target": "A synthase"})).warning("TARGETS_SAMPLED").is_some());
    let asked = product.simulator.requests().into_iter().filter(|request| request.path.contains("/assay/aid/"));
    assert_eq!(asked.map(|request| ids_in(&request).len()).sum::<usize>(), 500);
}

#[test]
fn records_searches_and_misses_are_cached_for_their_own_times() {
    const DAY: i64 = 24 * 60;
    let product = crate::product();
    let minutes = |tool, arguments| minutes_cached(&product, tool, arguments);
    assert_eq!(minutes(LOOKUP, json!({"identifier": "aspirin"})), [7 * DAY]);
    assert_eq!(minutes(LOOKUP, json!({"identifier": "406870990"})), [15]);
    assert_eq!(
        minutes("pubchem_search_compounds", json!({"searchType": "formula", "query": "C9H8O4"})),
        [DAY, 7 * DAY]
    );
    assert_eq!(minutes(BIOACTIVITY, json!({"aid": 1007})), [DAY]);
}
