//! ChatGPT's `search` and `fetch`.

use serde_json::{Value, json};
use testbed::upstreams::entrez::articles::{ASPIRIN, RETRACTED};
use testbed::upstreams::web::NO_HITS;
use testbed::{Answer, Fault, Product, Reply};

use super::{mint, with_tokens};

fn connector() -> Product {
    crate::product().with("SOURCEBOOK_MODE", "connector")
}

/// The contract: one text block, which is the structured content as JSON.
fn document(answer: &Answer) -> Value {
    assert_eq!(answer.0["content"].as_array().unwrap().len(), 1);
    assert_eq!(answer.data(), &serde_json::from_str::<Value>(answer.text()).unwrap());
    answer.data().clone()
}

fn ids(found: &Value) -> Vec<&str> {
    found["results"].as_array().unwrap().iter().map(|hit| hit["id"].as_str().unwrap()).collect()
}

#[test]
fn two_tools_find_and_read_articles_compounds_and_pages() {
    let product = connector();
    let server = product.serve_http();
    let mut client = server.client();
    let listed = client.tools();
    assert_eq!(listed.iter().map(|tool| &tool["name"]).collect::<Vec<_>>(), ["search", "fetch"]);
    assert!(listed.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    client.post_call("pubmed_search", json!({"query": "aspirin"})).outcome().unwrap_err();

    let found = document(&client.call("search", json!({"query": "aspirin"})));
    let page = ids(&found).into_iter().find(|id| id.starts_with("https://")).unwrap();
    for (id, title, text) in [
        ("cid:2244", "Aspirin", &["C9H8O4", "50-78-2", "H302"][..]),
        (&format!("pmid:{ASPIRIN}"), "spirin", &["abstract", "# Full text\n", "## "]),
        (&format!("pmid:{RETRACTED}"), "[RETRACTED] ", &["retracted: true"]),
        (page, "aspirin", &["a steady rise"]),
    ] {
        let hit = found["results"].as_array().unwrap().iter().find(|hit| hit["id"] == id).expect(id);
        let read = document(&client.call("fetch", json!({"id": id})));
        assert_eq!((&read["id"], &read["url"]), (&hit["id"], &hit["url"]));
        assert!([hit, &read].iter().all(|it| it["title"].as_str().unwrap().contains(title)), "{hit} {read}");
        let whole = read["text"].as_str().unwrap();
        assert!(text.iter().all(|part| whole.contains(part)) && !whole.contains("left out"), "{whole}");
    }
    assert_eq!(client.call("fetch", json!({"id": "2244"})).code(), "INVALID_ARGUMENT");
    assert!(client.call("fetch", json!({"id": "pmid:89999999"})).code().contains("NOT_FOUND"));
}

#[test]
fn a_long_text_comes_in_parts_that_join_up() {
    let product = connector();
    let text: String = (0..20_000).map(|number| format!("Line {number}.\n")).collect();
    product.simulator.stub("docs.example/long.txt", Reply::text(&text));
    let (mut client, mut id, mut parts) = (product.client(), json!("https://docs.example/long.txt"), Vec::new());
    while !id.is_null() {
        let mut part = document(&client.call("fetch", json!({"id": id})));
        assert_eq!(part["warnings"], Value::Null);
        id = part["metadata"]["nextId"].take();
        parts.push(part["text"].as_str().unwrap().split("\n\n[The text goes on").next().unwrap().to_owned());
    }
    assert!(parts.len() == 3 && parts.concat().trim() == text.trim(), "{} parts", parts.len());
}

#[test]
fn a_later_part_warns_only_if_the_page_has_changed() {
    let (product, text) = (connector(), "A line of text.\n".repeat(10_000));
    let serve = |text: &str| product.simulator.stub("docs.example/long.txt", Reply::text(text));
    serve(&text);
    let first = product.client().call("fetch", json!({"id": "https://docs.example/long.txt"}));
    for (text, warns) in [(text.clone(), false), (format!("A new start.\n{text}"), true)] {
        serve(&text);
        assert_eq!(product.run(&["cache", "prune"]).status, Some(0));
        let next = product.client().call("fetch", json!({"id": first.data()["metadata"]["nextId"]}));
        assert_eq!(next.data()["warnings"].to_string().contains("OFFSET_MAY_NOT_FIT"), warns);
    }
    assert_eq!(product.simulator.count("long.txt"), 3);
}

#[test]
fn a_source_gives_ten_hits_and_pubchem_is_asked_for_up_to_four_words() {
    let product = connector();
    let mut client = product.client();
    let found = document(&client.call("search", json!({"query": "cohort"})));
    assert_eq!(ids(&found).iter().filter(|id| id.starts_with("https:")).count(), 10);
    for (query, is_asked) in [("one two three four", true), ("one two three four five", false)] {
        let before = product.simulator.count("pubchem");
        client.call("search", json!({"query": query}));
        assert_eq!(product.simulator.count("pubchem") > before, is_asked, "{query}");
    }
}

#[test]
fn a_source_that_fails_is_never_no_results() {
    let product = connector();
    let mut client = product.client();
    assert_eq!(document(&client.call("search", json!({"query": NO_HITS})))["results"], json!([]));

    let refusal = Fault::Reply(Reply::text("no").status(400));
    product.simulator.inject("eutils", std::iter::repeat(refusal.clone()));
    let partial = client.call("search", json!({"query": "aspirin"}));
    assert!(ids(partial.data()).contains(&"cid:2244") && partial.text().contains("PubMed is left out"));
    let nothing = client.call("search", json!({"query": format!("{NO_HITS} again")}));
    assert!(nothing.is_error() && nothing.text().contains("PubMed is left out"), "{}", nothing.text());

    product.simulator.inject("Hazards", std::iter::repeat(refusal));
    let compound = client.call("fetch", json!({"id": "cid:2244"}));
    assert!(compound.data()["text"].as_str().unwrap().split_once("# Hazards").unwrap().1.contains("left out"));
}

#[test]
fn each_source_needs_its_own_scope() {
    let product = with_tokens().with("SOURCEBOOK_MODE", "connector");
    let server = product.serve_http();
    let mut client =
        server.connection().token(&mint(&product, &["--subject", "a", "--scopes", "pubchem:read"])).blocking();
    assert_eq!(ids(client.call("search", json!({"query": "aspirin"})).data()), ["cid:2244"]);
    assert_eq!(client.call("fetch", json!({"id": format!("pmid:{ASPIRIN}")})).code(), "INSUFFICIENT_SCOPE");
    assert_eq!(product.simulator.count("pubchem"), product.simulator.requests().len());
}
