//! Code Mode.

mod examples;
mod limits;

use serde_json::{Value, json};

#[test]
fn code_mode_lists_two_small_tools_that_reach_all_the_others() {
    let product = crate::product();
    let mut all = product.client().tools();
    let product = product.with("SOURCEBOOK_MODE", "code");
    let mut client = product.client();
    let listed = client.tools();
    assert_eq!(listed.iter().map(|tool| &tool["name"]).collect::<Vec<_>>(), ["execute", "describe_tools"]);
    assert!(json!(listed).to_string().len() <= 2500, "{} bytes", json!(listed).to_string().len());

    let own = all.split_off(all.len() - 2);
    assert!(testbed::model_bytes(&own) <= 900, "{} bytes", testbed::model_bytes(&own));
    for name in all.iter().map(|tool| tool["name"].as_str().unwrap()) {
        assert!(listed[0]["description"].as_str().unwrap().contains(name));
        let declared = client.call("describe_tools", json!({"query": name}));
        assert!(declared.text().contains(&format!("\n{name}(input")), "{}", declared.text());
    }
}

#[test]
fn a_tool_is_found_by_the_words_that_a_model_would_use() {
    let product = crate::product();
    let mut client = product.client();
    for (query, tool) in [
        ("paper", "pubmed_search"),
        ("find recent studies on a disease", "pubmed_search"),
        ("read the full text of a paper", "pubmed_fulltext"),
        ("check citations", "pubmed_cite"),
        ("genes", "entrez_query"),
        ("protein sequence alignment", "blast"),
        ("chemical", "pubchem_search_compound_by_identifier"),
        ("molecular weight", "pubchem_get_compound"),
        ("toxicity", "pubchem_get_safety"),
        ("is it toxic", "pubchem_get_safety"),
        ("boiling point", "pubchem_get_annotations"),
        ("IC50", "pubchem_get_bioactivity"),
        ("price", "coingecko_data"),
        ("bitcoin pricing last year", "crypto_history"),
        ("top stablecoins", "crypto_rankings"),
        ("latest news", "search"),
        ("scrape a URL", "fetch_content"),
        ("load an Excel spreadsheet", "import_file"),
    ] {
        let declared = client.call("describe_tools", json!({"query": query}));
        assert!(declared.text().contains(&format!("\n{tool}(input")), "{query}: {}", declared.text());
    }
}

#[test]
fn inner_calls_use_the_cache_and_keep_their_sources() {
    let product = crate::product().with("SOURCEBOOK_MODE", "code");
    let mut client = product.client();
    let code = "(await tools.pubchem_search_compound_by_identifier({identifier: args[0]})).compounds[0].resource";
    let resource = client.call("execute", json!({"code": code, "args": "aspirin"})).data()["result"].clone();
    assert!(client.read(resource.as_str().unwrap()).unwrap().contains("2244"));

    let requests = product.simulator.requests().len();
    std::fs::write(product.project().join("find.js"), code).unwrap();
    assert_eq!(product.run(&["run", "find.js", "aspirin", "--json"]).json(), json!({"result": resource}));
    assert_eq!(product.simulator.requests().len(), requests);
}

#[test]
fn a_long_result_becomes_a_dataset_that_cannot_be_cited() {
    let product = crate::product();
    let mut client = product.client();
    let answer =
        client.call("execute", json!({"code": "Array.from({length: 5000}, (_, n) => ({n, claim: 'made up'}))"}));
    let name = answer.data()["dataset"]["name"].as_str().unwrap();
    let copy = client.call("sql", json!({"query": format!("SELECT * FROM {name}"), "saveAs": "copy"}));
    let count = client.call("sql", json!({"query": "SELECT count(*) AS n FROM copy"}));
    assert_eq!(count.data()["rows"], json!([{"n": 5000}]));
    assert_eq!([&answer, &copy, &count].map(|it| &it.data()["resource"]), [&Value::Null; 3]);
}

#[test]
fn the_server_answers_while_a_script_loops_and_the_deadline_ends_it() {
    let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "5");
    let mut client = product.client();
    let looping = client.begin_call("execute", json!({"code": "for (;;) {}"}));
    assert_eq!(client.call("execute", json!({"code": "1 + 1"})).text(), "result: 2");
    assert!(client.unclaimed.iter().all(|message| message["id"] != looping));
    assert_eq!(client.wait_call(looping).code(), "DEADLINE_EXCEEDED");
}

#[test]
fn run_reports_a_failure_with_its_line_and_prints_csv() {
    let product = crate::product();
    std::fs::write(product.project().join("bad.js"), "// A comment\r\nmissing();\r\n").unwrap();
    let run = product.run(&["run", "bad.js"]);
    assert!(run.status == Some(1) && run.stderr.contains("Line 2: missing();"), "{run:?}");
    assert!(product.run(&["run", "none.js"]).stderr.contains("FILE_UNREADABLE"));

    std::fs::write(product.project().join("rows.js"), "console.log('hi'); args.map((word) => ({word}))").unwrap();
    let run = product.run(&["run", "rows.js", "a", "b,c", "--csv"]);
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("word\na\n\"b,c\"\n", "logs: hi\n"));
}
