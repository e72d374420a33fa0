//! The you toolset.

use serde_json::json;
use testbed::upstreams::web::YOU_KEY;
use testbed::{Product, Reply};

use super::column;

fn product() -> Product {
    crate::product().with("YDC_API_KEY", YOU_KEY)
}

#[test]
fn you_search_is_held_to_you_com_and_shows_what_was_paid_for() {
    let product = product();
    let mut client = product.client();
    let highlights = client.call("you-search", json!({"query": "tides", "count": 1, "extraction": "highlights"}));
    assert!(highlights.text().contains("Highlight: Study 1 of tides"), "{}", highlights.text());

    let pages =
        client.call("you_search", json!({"query": "tides", "count": 3, "offset": 6, "extraction": "full_page"}));
    let sent = product.simulator.requests().pop().unwrap().json();
    assert_eq!((&sent["count"], &sent["offset"], product.simulator.requests().len()), (&json!(3), &json!(2), 2));
    assert!(pages.data().get("dataset").is_none());
    let page = column(&pages, "page")[0];
    assert!(page["text"].as_str().unwrap().starts_with("The text of https://docs.example/on/tides/7"));
    let rest = client.call("fetch_content", json!({"url": page["resource"], "offset": 10_000}));
    assert!(rest.text().ends_with("The end of it."));

    product.simulator.stub("ydc-index.io", Reply::text("").status(503));
    assert_eq!(client.call("you_search", json!({"query": "winds"})).code(), "UPSTREAM_UNAVAILABLE");
    assert_eq!(product.simulator.count("ydc-index.io"), product.simulator.requests().len());
}

#[test]
fn an_answers_numbers_point_at_its_citations() {
    let product = product();
    let mut client = product.client();
    let answer = client.call("you_express", json!({"input": "tides"}));
    let first = &answer.data()["citations"][0];
    assert_eq!((&first["number"], &first["url"]), (&json!(1), &json!("https://news.example/on/tides/2")));
    assert!(client.read(first["resource"].as_str().unwrap()).unwrap().contains("12 percent"));

    product.simulator.stub("/v1/answer", Reply::json(&json!({"answer": "So. [[1, 3]]", "citations": [7, {}]})));
    assert!(client.call("you_express", json!({"input": "winds"})).warning("CITATION_MISSING").unwrap().ends_with('3'));
}

#[test]
fn an_effort_selects_research_unless_the_call_could_not_wait_for_it() {
    let product = product();
    let mut client = product.client();
    let long = "why ".repeat(200);
    assert_eq!(client.call("you_express", json!({"input": long})).code(), "INVALID_ARGUMENT");
    assert_eq!(client.call("you_express", json!({"input": long, "effort": "deep"})).code(), "CALL_TIME_TOO_SHORT");
    assert!(product.simulator.requests().is_empty());

    let answer = product.run(&["you-express", "--input", &long, "--effort", "deep", "--json"]).json();
    assert_eq!(answer["answer"], "Two studies agree [[1]] [[2]].");
    assert_eq!(product.simulator.requests()[0].json()["research_effort"], "deep");
}

#[test]
fn contents_are_matched_by_url_and_the_missing_are_named() {
    let product = product();
    let own = format!("{}/a", product.simulator.base());
    let urls = ["https://a.example/one/", "https://a.example/absent", "b.example", "https://a.example/blank", &own, ""];
    let answer = product.client().call("you_contents", json!({"urls": urls}));
    let pages = answer.data()["pages"].as_array().unwrap();
    let statuses: Vec<_> = pages.iter().map(|page| page["status"].as_str().unwrap()).collect();
    assert_eq!(statuses, ["read", "failed", "read", "failed", "failed", "failed"]);
    assert!(pages[0]["text"].as_str().unwrap().starts_with("The text of https://a.example/one/."));
    assert!(pages[2]["text"].as_str().unwrap().starts_with("The text of https://b.example/."));
    assert_eq!(answer.data()["errors"][0]["contexts"], json!([urls[1], urls[3]]));
    assert!(answer.data().get("dataset").is_none() && pages[0]["nextOffset"].is_number());
    assert_eq!(product.simulator.requests()[0].json()["urls"].as_array().unwrap().len(), 4);

    assert_eq!(product.client().call("you_contents", json!({"urls": urls[1]})).code(), "PAGE_NOT_READ");
}

#[test]
fn a_short_page_of_extracted_results_leads_to_the_next_page() {
    let product = product();
    let row = |n| json!({"url": format!("https://docs.example/{n}"), "contents": {"markdown": "Text"}});
    product.simulator.stub("ydc-index.io", Reply::json(&json!({"results": {"web": Vec::from_iter((0..9).map(row))}})));
    let answer = product.client().call("you_search", json!({"query": "tides", "extraction": "fullPage"}));
    assert_eq!((&answer.data()["count"], &answer.data()["nextOffset"]), (&json!(9), &json!(10)));
}
