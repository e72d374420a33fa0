//! The limits of plans, findings and views, under caps on memory and time.

use serde_json::json;
use store::research::Activity;
use store::{NewSource, Store};

use super::{cite, import, origin, save, start, text, view, with_store};
use crate::product;

#[test]
fn a_plan_and_a_finding_have_limits() {
    let product = product().capped(192, 30);
    let mut client = product.client();
    let mut plan = |count| {
        let sections: Vec<_> = (1..count).map(|number| format!("Part {number}")).chain(["Evidence".into()]).collect();
        client.call("create_research_plan", json!({"topic": "Long", "sections": sections}))
    };
    assert!(plan(101).text().contains("at most 100"));
    assert_eq!(plan(100).data()["sections"].as_array().unwrap().len(), 100);

    let long = "é ".repeat(2000);
    let source = save(&product, origin("https://docs.example/long", "Long"), &long.repeat(100));
    assert_eq!(cite(&mut client, &source, &long, &long).data()["status"], "verified");
    let longer = format!("{long}é");
    for (claim, quote) in [(&long, &longer), (&longer, &long)] {
        assert!(cite(&mut client, &source, claim, quote).text().contains("at most 4000 characters"));
    }
}

#[test]
fn a_view_shows_the_latest_and_says_how_many_there_are() {
    let product = product().capped(192, 30);
    let mut client = product.client();
    let id = start(&mut client, "Many");
    with_store(&product, async |store: Store| {
        let page = |number| {
            let origin = origin(&format!("https://docs.example/{number}"), "A page");
            NewSource { origin, upstream_base: None, text: "Words".into(), for_good: false }
        };
        store.sources().keep_in("", Some(&id), (0..201).map(page).collect()).await?;
        for number in 0..1000 {
            store
                .researches("")
                .record(&id, Activity { failed: Some(format!("Try {number}")), ..Activity::default() })
                .await?;
        }
        Ok(())
    });
    let sources = view(&mut client, "resources");
    assert_eq!((&sources["count"], sources["resources"].as_array().unwrap().len()), (&json!(201), 200));
    let log = client.read("research://logs").unwrap();
    assert!(log.contains("the last 1000 of 1001") && log.ends_with("Try 999") && !log.contains("Planned"));
}

#[test]
fn a_cited_query_keeps_its_first_rows_and_shows_its_start() {
    let product = product().capped(192, 30);
    let mut client = product.client();
    let id = start(&mut client, "Lots");
    import(&product, &mut client, "lots.csv", &(0..=501).map(|number| format!("lot{number}\n")).collect::<String>());
    let query = format!("SELECT * FROM lots -- {}end", "é".repeat(189));
    let result = text(&client.call("sql", json!({"query": query})).data()["resource"]);
    cite(&mut client, &result, "It is there", "lot500").data();
    assert_eq!(cite(&mut client, &result, "It is there", "lot501").code(), "QUOTE_NOT_FOUND");
    assert!(product.run(&["research", "show", &id]).stdout.contains(&format!("{}…", &query["SELECT *".len()..400])));
}
