//! The command line and settings.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::product;

#[test]
fn a_tool_prints_markdown_or_json_whatever_the_spelling_of_its_flags() {
    let product = product();
    assert_eq!(product.run(&["sql", "--query", "SELECT 1 AS a"]).stdout, "rowCount: 1\nrows:\n- a: 1\n");
    for (flag, name) in [("--save-as", "one"), ("--save_as", "two"), ("--saveAs", "three")] {
        assert_eq!(
            product.run(&["SQL", "--query=SELECT 1 AS a", flag, name, "--json"]).json()["dataset"]["name"],
            name
        );
    }
    assert!(product.run(&["sql", "--help"]).stdout.contains("--save-as <TEXT>"));
}

#[test]
fn a_failure_has_a_non_zero_status() {
    let product = product();
    let failed = product.run(&["sql", "--query", "SELEC"]);
    assert_eq!((failed.status, failed.stdout.as_str()), (Some(1), ""));
    assert!(failed.stderr.starts_with("error: SQL_ERROR: near \"SELEC\""), "{}", failed.stderr);
    let as_json = product.run(&["sql", "--query", "SELEC", "--json"]);
    assert_eq!(serde_json::from_str::<Value>(&as_json.stdout).unwrap()["errors"][0]["code"], json!("SQL_ERROR"));
    for (words, hint) in [(["sqll", "--json"], "The nearest tool is sql"), (["sql", "--qeury"], "--query")] {
        let run = product.run(&words);
        assert!(run.status == Some(2) && run.stderr.contains(hint), "{run:?}");
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let product = product();
    let rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 50000) SELECT i FROM n";
    let mut child =
        product.command().args(["sql", "--query", rows]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
}

#[test]
fn a_bad_setting_stops_start_up_and_is_named() {
    let settings = [
        ("SOURCEBOOK_HOME", "relative"),
        ("SOURCEBOOK_TOOLSETS", "pubchem,chem"),
        ("SOURCEBOOK_MODE", "fast"),
        ("SOURCEBOOK_RESULT_CHARS", "many"),
        ("SOURCEBOOK_CALL_SECONDS", "0"),
        ("SOURCEBOOK_OFFLINE", "maybe"),
        ("SOURCEBOOK_UPSTREAM_BASE", "localhost:1"),
        ("SOURCEBOOK_PROJECT_ROOTS", "/no/such/folder"),
        ("SOURCEBOOK_CONTACT_EMAIL", "nobody"),
        ("MCP_LOG_LEVEL", "loud"),
    ];
    for (name, value) in settings {
        let run = product().with(name, value).run(&["serve"]);
        assert!(run.status == Some(2) && run.stderr.contains(name), "{run:?}");
    }
}

#[test]
fn an_empty_or_unfilled_setting_is_unset_and_toolsets_choose_the_tools() {
    let product = product()
        .with("SOURCEBOOK_RESULT_CHARS", "")
        .with("YDC_API_KEY", "${user_config.ydc_api_key}")
        .with("SOURCEBOOK_TOOLSETS", "PubChem, you");
    let tools = product.client().tools();
    assert!(!tools.is_empty() && tools.iter().all(|tool| tool["name"].as_str().unwrap().starts_with("pubchem_")));
}

#[test]
fn completions_know_the_tools_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = product().run(&["completions", shell]).stdout;
        assert!(script.contains("pubchem-search-compound-by-identifier") && script.contains("save-as"), "{shell}");
    }
}
