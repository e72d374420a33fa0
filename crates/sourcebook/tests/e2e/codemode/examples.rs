//! The scripts that the docs and `examples/` hold.

use serde_json::{Value, json};
use testbed::Example;

/// The result of `sourcebook run`, which `execute` must give too.
fn result_of(file: &str) -> Value {
    let example = Example::all().into_iter().find(|example| example.file == file).unwrap();
    let product = crate::product();
    Example::prepare(&product);
    let path = example.path();
    let words = ["run", "--json", path.to_str().unwrap()].into_iter().chain(example.args.iter().map(String::as_str));
    let result = product.run(&words.collect::<Vec<_>>()).json()["result"].take();
    let over_mcp = product.client().call("execute", json!({"code": example.code(), "args": example.args}));
    assert_eq!(over_mcp.data()["result"], result);
    result
}

#[test]
fn a_compound_leads_to_its_human_targets_and_their_papers() {
    let targets = result_of("targets-and-papers.js");
    let figures = |target: &Value| json!([target["gene"], target["active"], target["papers"]]);
    let all: Value = targets.as_array().unwrap().iter().map(figures).collect();
    assert_eq!(all, json!([["PTGS1", 52, 300], ["PTGS2", 34, 200], ["EGFR", 17, 100]]));
    assert!(targets[0]["best"].is_string() && targets[0]["resource"].is_string(), "{targets}");
}

#[test]
fn a_profile_counts_what_it_read_and_names_the_retracted() {
    let profile = result_of("literature-profile.js");
    assert_eq!([&profile["hits"], &profile["read"]], [500, 300]);
    assert_eq!(profile["retracted"][0]["pmid"], "50000500");
    assert_eq!(profile["years"].as_array().unwrap().len(), 5);
}

#[test]
fn hazard_groups_keep_the_unknown_apart_from_the_safe() {
    let groups = result_of("hazard-groups.js");
    assert_eq!(
        (&groups["notFound"], &groups["notClassified"]),
        (&json!(["no such thing"]), &json!(["water"])),
        "{groups}"
    );
    assert!(groups["noData"].as_array().is_some_and(|group| group.len() >= 4), "{groups}");
    assert_eq!(groups["Flammable"][0], "acetone", "{groups}");
}

#[test]
fn the_script_in_the_docs_works_as_written() {
    let page = include_str!("../../../../../docs/code-mode.md");
    let code = page.split("```").nth(1).unwrap().strip_prefix("js").unwrap();
    let answer = crate::product().client().call("execute", json!({"code": code}));
    let result = &answer.data()["result"];
    assert!(result[0].as_u64().is_some_and(|count| count > 0) && result[2].is_array(), "{result}");
    assert_eq!(result[0], result[1].as_array().unwrap().len());
}
