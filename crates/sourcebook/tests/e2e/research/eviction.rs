//! What goes after 30 days unused, and what never does.

use serde_json::json;
use store::params;
use testbed::Product;

use super::{cite, each, import, in_library, origin, save, start, text};
use crate::product;

fn let_days_pass(product: &Product, days: i64) {
    in_library(product, move |tx| {
        for (table, column) in [("sources", "used_at"), ("datasets", "used_at"), ("chores", "done_at")] {
            tx.execute(&format!("UPDATE {table} SET {column} = {column} - ?1"), params![days * 86_400_000])?;
        }
        Ok(())
    });
}

#[test]
fn only_what_nobody_holds_or_uses_is_evicted() {
    let product = product().with("SOURCEBOOK_RESULT_CHARS", "2000");
    let source = |name: &str| save(&product, origin(&format!("https://docs.example/{name}"), name), "Some words.");
    let (unused, used, cited) = (source("unused"), source("used"), source("cited"));
    let mut client = product.client();
    let imported = text(&import(&product, &mut client, "notes.txt", "My own words.")["resource"]);
    let overflow = |client: &mut testbed::Client, rows: u32| {
        let query =
            format!("WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < {rows}) SELECT i FROM n");
        text(&client.call("sql", json!({"query": query})).data()["dataset"]["name"])
    };
    overflow(&mut client, 1000);
    client.call("sql", json!({"query": "SELECT 1", "saveAs": "named"})).data();
    let id = start(&mut client, "Words");
    let held = overflow(&mut client, 2000);
    cite(&mut client, &cited, "There are words", "Some words").data();
    let read =
        text(&client.call("fetch_content", json!({"url": "https://docs.example/on/words/1"})).data()["resource"]);

    let_days_pass(&product, 29);
    assert_eq!(product.run(&["cache", "prune", "--json"]).json()["evictedSources"], 0);
    product.client().read(&used).unwrap();
    let_days_pass(&product, 3);
    // Starting and reading evict nothing. The next call that saves something does.
    let mut later = product.client();
    assert_eq!(later.call("list_resources", json!({"query": "words"})).data()["count"], 5);
    later.call("fetch_content", json!({"url": "https://docs.example/on/other/1"})).data();
    assert_eq!(later.call("list_resources", json!({"query": "words"})).data()["count"], 4);
    assert!(later.read(&unused).is_err());
    assert!([&used, &cited, &imported, &read].iter().all(|uri| later.read(uri).is_ok()));
    let datasets = product.run(&["dataset", "list", "--json"]).json();
    assert_eq!(each(&datasets["datasets"], "name"), [held.as_str(), "named"]);

    product.run(&["research", "delete", &id]);
    let_days_pass(&product, 32);
    let pruned = product.run(&["cache", "prune", "--json"]).json();
    assert_eq!((&pruned["evictedSources"], &pruned["evictedDatasets"]), (&json!(4), &json!(1)));
    assert_eq!(each(&later.call("list_resources", json!({})).data()["resources"], "resource"), [imported.as_str()]);
}

#[test]
fn pruning_the_cache_leaves_the_sources() {
    let product = product();
    let page = product.run(&["fetch-content", "--url", "https://docs.example/on/words/1", "--json"]).json();
    let entries = product.run(&["cache", "show", "--json"]).json()["entries"].take();
    assert!(entries.as_u64() > Some(0));
    assert_eq!(product.run(&["cache", "prune", "--keep-mib", "1", "--json"]).json()["entries"], entries);
    assert_eq!(product.run(&["cache", "prune", "--json"]).json()["removedEntries"], entries);
    assert!(product.client().read(&text(&page["resource"])).unwrap().contains("steady rise"));
}

#[test]
fn a_dataset_that_could_not_join_its_research_says_so() {
    let product = product().with("SOURCEBOOK_RESULT_CHARS", "2000");
    let mut client = product.client();
    start(&mut client, "Numbers");
    let run = |sql: &'static str| in_library(&product, move |tx| tx.execute(sql, &[]));
    let long =
        json!({"query": "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 999) SELECT i FROM n"});
    run("CREATE TRIGGER refuse BEFORE INSERT ON research_datasets BEGIN SELECT RAISE(ABORT, 'no'); END");
    let refused = client.call("sql", long.clone());
    assert!(refused.warning("NOT_ADDED_TO_RESEARCH").is_some() && refused.warning("FIRST_ROWS_ONLY").is_some());
    assert!(refused.text().contains("The same call again adds it"));

    run("DROP TRIGGER refuse");
    assert!(client.call("sql", long).warning("NOT_ADDED_TO_RESEARCH").is_none());
    let_days_pass(&product, 32);
    assert_eq!(product.run(&["cache", "prune", "--json"]).json()["evictedDatasets"], 0);
}
