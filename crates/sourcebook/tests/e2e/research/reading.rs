//! What is read: keyword research, how it joins a research, and search over it.

use std::time::Duration;

use serde_json::json;
use testbed::upstreams::web::{NO_HITS, sites};
use testbed::{Fault, Reply};

use super::{cite, each, origin, save, start, text, view};
use crate::product;

#[test]
fn keywords_give_passages_that_can_be_cited_and_a_failure_spoils_nothing_else() {
    let product = product();
    product.simulator.stub("news.example/on/Tides+moon", Reply::text("Gone").status(404));
    let mut client = product.client();
    let id = start(&mut client, "Tides");
    let answer = client.call("research_with_keywords", json!({"keywords": ["moon", "wind", NO_HITS], "pages": 2}));
    let data = answer.data();
    assert_eq!(each(&data["searches"], "status"), ["found", "found", "no_results"]);
    assert_eq!(each(&data["pages"], "status"), ["read", "read", "failed", "read"]);
    assert!(data["errors"].to_string().contains("news.example/on/Tides+moon/2"), "{data}");

    let finding = sites::finding("Tides wind", 1);
    assert!(data["pages"][1]["passages"].to_string().contains(&finding), "{data}");
    let page = text(&data["pages"][1]["resource"]);
    let held = product.run(&["list-resources", "--research", &id, "--limit", "99", "--json"]).json();
    assert!(each(&held["resources"], "resource").contains(&&json!(page)));
    cite(&mut client, &page, "A rise of 11 percent", &finding).data();
    assert!(client.read("research://logs").unwrap().contains("Partly failed: research_with_keywords"));
}

#[test]
fn a_token_needs_no_plan_and_a_source_narrows_the_search() {
    let product = product();
    let mut client = product.client();
    assert_eq!(client.call("research_with_keywords", json!({"keywords": "team"})).code(), "RESEARCH_REQUIRED");
    let mut ask = |source: &str| {
        let arguments =
            json!({"tokenName": "Aave", "tokenTicker": "AAVE", "keywords": "team", "source": source, "pages": 1});
        client.call("research-with-keywords", arguments).data().clone()
    };
    assert_eq!(ask("vesting")["searches"][0]["query"], "Aave AAVE team vesting unlock schedule");
    assert!(text(&ask("forum.example")["pages"][0]["url"]).starts_with("https://forum.example/"));
    product
        .simulator
        .stub("iq.wiki/on", sites::page("Aave", &"<p>The team behind the protocol is small.</p>".repeat(9)));
    assert!(text(&ask("IQ Wiki")["pages"][0]["url"]).starts_with("https://iq.wiki/"));
}

#[test]
fn a_call_that_runs_out_of_time_keeps_what_it_read_and_carries_on() {
    let product = product().with("SOURCEBOOK_CALL_SECONDS", "10");
    product.simulator.inject("news.example/on", [Fault::Stall(Duration::from_secs(60))]);
    let mut client = product.client();
    start(&mut client, "Tides");
    let arguments = json!({"keywords": "moon", "pages": 2});
    let first = client.call("research_with_keywords", arguments.clone());
    assert_eq!(
        (&first.data()["complete"], each(&first.data()["pages"], "status")[1]),
        (&json!(false), &json!("pending"))
    );
    let second = client.call("research_with_keywords", arguments);
    assert_eq!(each(&second.data()["pages"], "status"), ["read", "read"]);
    assert_eq!((product.simulator.count("api.you.com"), product.simulator.count("docs.example/on")), (1, 1));
}

#[test]
fn what_is_read_joins_the_one_open_research_and_a_repeated_call_writes_nothing() {
    let product = product();
    let mut client = product.client();
    let page = |number| json!({"url": format!("https://docs.example/on/tides/{number}")});
    let earlier = text(&client.call("fetch_content", page(1)).data()["resource"]);
    start(&mut client, "Tides");
    let during = text(&client.call("fetch_content", page(2)).data()["resource"]);
    assert_eq!(each(&view(&mut client, "resources")["resources"], "resource"), [during.as_str()]);

    let journal = || std::fs::read(product.home().join("library.db-wal")).unwrap();
    let before = journal();
    assert_eq!(client.call("fetch_content", page(2)).data()["resource"], during);
    assert!(journal() == before, "the library was written to");

    client.call("fetch_content", json!({"url": earlier})).data();
    assert_eq!(view(&mut client, "resources")["count"], 2);
    assert!(client.call("fetch_content", json!({"url": "https://docs.example/absent"})).is_error());
    let log = client.read("research://logs").unwrap();
    assert!(log.matches("/on/tides/2").count() == 1 && log.contains("Failed: fetch_content"), "{log}");

    let second = start(&mut client, "Winds");
    client.call("fetch_content", page(3)).data();
    assert_eq!(client.call("list_resources", json!({"research": second})).data()["count"], 0);
}

#[test]
fn a_page_that_changed_is_a_new_source_and_old_findings_keep_their_text() {
    let product = product();
    let mut client = product.client();
    let id = start(&mut client, "Fees");
    let mut read = |fee: &str| {
        product.simulator.stub("docs.example/fees", Reply::text(format!("The fee is {fee} a month.")));
        let page = client.call("fetch_content", json!({"url": "https://docs.example/fees", "refresh": true}));
        let resource = text(&page.data()["resource"]);
        cite(&mut client, &resource, &format!("It is {fee}"), &format!("fee is {fee}")).data();
        resource
    };
    let (old, new) = (read("5"), read("7"));
    assert!(client.read(&old).unwrap().contains("fee is 5") && client.read(&new).unwrap().contains("fee is 7"));
    let report = product.run(&["research", "show", &id, "--json"]).json();
    let quotes =
        report["sections"][1]["claims"].as_array().unwrap().iter().map(|claim| &claim["citations"][0]["quote"]);
    assert_eq!(quotes.collect::<Vec<_>>(), ["fee is 5", "fee is 7"]);
    assert_eq!(report["references"].as_array().unwrap().len(), 1);
}

#[test]
fn search_ranks_saved_sources_and_takes_no_query_as_syntax() {
    let product = product();
    let filler = "Nothing here is of note. ".repeat(50);
    for (title, text) in [
        ("Passing mention", format!("{filler}Aspirin can cause gastric bleeding. {filler}")),
        ("Aspirin and bleeding", "Aspirin, at any dose, bleeds. IL-6 rose at the café.".to_owned()),
        ("Chinese", "阿司匹林可降低风险".to_owned()),
    ] {
        save(&product, origin(&format!("https://docs.example/{}", title.len()), title), &text);
    }
    let mut client = product.client();
    let mut search = |query: &str| client.call("list_resources", json!({"query": query}));
    let both = search("aspirin bleeding");
    assert_eq!(each(&both.data()["resources"], "title"), ["Aspirin and bleeding", "Passing mention"]);
    assert!(text(&both.data()["resources"][1]["snippet"]).contains("Aspirin can cause gastric bleeding."));
    for (query, count) in
        [("\"gastric bleeding\"", 1), ("\"bleeding gastric\"", 0), ("IL-6", 1), ("CAFE", 1), ("降低", 1)]
    {
        assert_eq!(search(query).data()["count"], count, "{query}");
    }
    assert!(search("gastric zebra").warning("PARTIAL_MATCH").is_some());
    for query in ["title:zebra*", "NEAR(zebra", "\"zebra", "zebra AND ^(-"] {
        search(query).data();
    }
    assert_eq!(search("* -").code(), "INVALID_ARGUMENT");

    let first = client.call("list_resources", json!({"limit": 2}));
    assert_eq!((&first.data()["count"], &first.data()["nextOffset"]), (&json!(3), &json!(2)));
    assert_eq!(
        each(&client.call("list_resources", json!({"offset": 2})).data()["resources"], "title"),
        ["Passing mention"]
    );
    start(&mut client, "Other");
    assert_eq!(client.call("list_resources", json!({"query": "aspirin"})).data()["count"], 0);
    assert_eq!(client.call("list_resources", json!({"query": "aspirin", "all": true})).data()["count"], 2);
}
