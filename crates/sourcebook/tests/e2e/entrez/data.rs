//! `entrez_data`.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::{Value, json};
use testbed::upstreams::entrez::generated::pmids;
use testbed::{Client, Fault, Reply};

use super::{column, product};

fn rows(client: &mut Client, query: &str) -> Value {
    client.call("sql", json!({"query": query})).data()["rows"].clone()
}

#[test]
fn a_search_becomes_six_tables() {
    let product = product();
    let mut client = product.client();
    let answer = client.call("entrez_data", json!({"term": "aspirin", "saveAs": "review"}));
    let data = answer.data();
    assert_eq!([&data["count"], &data["records"], &data["retracted"]], [3, 3, 1]);
    let tables = ["articles", "authors", "mesh", "keywords", "grants", "cited_references"];
    assert_eq!(column(&data["dataset"]["tables"], "name"), tables);
    assert_eq!(column(&data["dataset"]["tables"], "rows"), ["3", "6", "3", "1", "1", "1"]);
    let flags = rows(&mut client, "SELECT pmid, retracted + 2 * corrected AS flags FROM review.articles");
    assert_eq!(column(&flags, "flags"), ["2", "1", "0"]);
    let joined = "SELECT a.name, r.cited_pmid, g.grant_id FROM review.authors a JOIN review.cited_references r USING (pmid) \
                  JOIN review.grants g USING (pmid) WHERE a.position = 1";
    assert_eq!(
        rows(&mut client, joined),
        json!([{"name": "Sample AB", "cited_pmid": "90000004", "grant_id": "R01 4002.e26"}])
    );
}

#[test]
fn a_search_of_25000_hits_arrives_complete_past_the_cap() {
    let product = product();
    let run = product.run(&["entrez-data", "--term", "sample25000", "--save-as", "big", "--json"]);
    assert_eq!((&run.json()["records"], run.json().get("warnings")), (&json!(25_000), None));
    assert!(run.stdout.len() < 4000);
    let counts =
        rows(&mut product.client(), "SELECT count(DISTINCT pmid) AS ids, sum(retracted) AS bad FROM big.articles");
    assert_eq!(counts, json!([{"ids": 25_000, "bad": 50}]));
    assert_eq!(product.simulator.count("efetch"), 34);
}

#[test]
fn one_day_that_is_too_full_is_split_by_pmid() {
    let product = product();
    // The ids are what matters here, so no article is sent.
    product.simulator.stub("efetch", Reply::xml("<PubmedArticleSet/>"));
    product.run(&["entrez-data", "--term", "oneday10500"]);
    let requests = product.simulator.requests();
    let asked = requests.iter().filter_map(|request| request.param("id")).flat_map(|ids| ids.split(','));
    assert_eq!(asked.collect::<HashSet<_>>().len(), 10_500);
}

#[test]
fn a_total_that_falls_short_of_the_count_is_stated_and_the_dataset_is_partial() {
    let product = product();
    let hits =
        |count: u32, ids: &[&str]| Reply::json(&json!({"esearchresult": {"count": count.to_string(), "idlist": ids}}));
    product.simulator.stub("esearch", hits(3, &["90000001", "90000001"]));
    product.simulator.stub("EDAT", hits(1, &["90000002"]));
    let answer = product.client().call("entrez_data", json!({"term": "aspirin"}));
    assert!(answer.warning("COUNT_MISMATCH").unwrap().contains("3 hits but listed 2"));
    assert_eq!(answer.data()["dataset"]["complete"], false);
}

#[test]
fn it_carries_on_after_a_deadline_or_a_kill_without_fetching_a_page_twice() {
    let product = product();
    let call = json!({"ids": pmids(4100), "saveAs": "resumed", "refresh": true});
    let pages = |first: u64| product.simulator.count(&format!("id={first},"));
    let stall = || std::iter::repeat(Fault::Stall(Duration::from_secs(600)));
    // The fifth page is asked for only once the first is done.
    product.simulator.inject("id=50003001,", stall());
    let mut killed = product.client();
    killed.begin_call("entrez_data", call.clone());
    while pages(50_003_001) == 0 {
        std::thread::sleep(Duration::from_millis(20));
    }
    drop(killed);

    let mut command = product.command();
    command.env("SOURCEBOOK_CALL_SECONDS", "12");
    let late = Client::connect(command).call("entrez_data", call.clone());
    assert_eq!([&late.data()["complete"], &late.data()["dataset"]["complete"]], [false, false]);
    product.simulator.clear_faults();
    let whole = product.client().call("entrez_data", call);
    assert_eq!((&whole.data()["records"], &whole.data()["dataset"]["name"]), (&json!(4100), &json!("resumed")));
    assert_eq!(pages(50_000_001), 1);
}

#[test]
fn a_repeated_search_shows_what_is_new_or_newly_retracted() {
    let product = product();
    let mut client = product.client();
    client.call("entrez_data", json!({"term": "aspirin", "saveAs": "june"})).data();
    let retract = |reply: Reply| {
        let xml = String::from_utf8_lossy(&reply.body).replace(">Review<", ">Retracted Publication<");
        Reply { body: xml.into(), ..reply }
    };
    product.simulator.inject("efetch", [Fault::Edit(std::sync::Arc::new(retract))]);
    client.call("entrez_data", json!({"term": "aspirin", "saveAs": "july", "refresh": true})).data();
    let changed = "SELECT pmid, new.title, new.retracted FROM july.articles new LEFT JOIN june.articles old USING (pmid) \
                   WHERE old.pmid IS NULL OR new.retracted > old.retracted";
    assert_eq!(column(&rows(&mut client, changed), "pmid"), ["90000004"]);
}

#[test]
fn other_databases_and_ids_that_give_nothing() {
    let product = product();
    let mut client = product.client();
    client.call("entrez_data", json!({"db": "gene", "ids": [7157, 1, "TP53"], "saveAs": "g"})).data();
    assert_eq!(column(&rows(&mut client, "SELECT symbol FROM g.genes"), "symbol"), ["TP53"]);
    assert_eq!(column(&rows(&mut client, "SELECT status FROM g.missing"), "status"), ["invalid", "not_found"]);
    assert_eq!(client.call("entrez_data", json!({"db": "gene", "term": "sample10100"})).data()["records"], 10_100);
    assert_eq!(client.call("entrez_data", json!({"db": "pmc", "ids": "PMC9000001"})).data()["retracted"], 0);
    assert_eq!(client.call("entrez_data", json!({"term": "zzz"})).data()["records"], 0);
    assert_eq!(client.call("entrez_data", json!({"term": "sample500001"})).code(), "TOO_MANY_RECORDS");
}
