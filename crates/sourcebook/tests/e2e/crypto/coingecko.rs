//! CoinGecko's tools and keys.

use serde_json::json;
use testbed::upstreams::crypto::{DEMO_KEY, PRO_KEY};

use super::{column, product};

#[test]
fn tiny_prices_never_print_as_zero() {
    let product = product();
    for (id, line) in [("pepe", "price: 0.00001462\n"), ("bittorrent", "price: 3.2e-7\n")] {
        let text = product.run(&["coingecko-data", "--id", id]).stdout;
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn every_figure_is_in_the_currency_asked_for() {
    let product = product();
    let mut client = product.client();
    let answer = client.call("coingecko_data", json!({"id": "aave", "currency": "EUR"}));
    let data = answer.data();
    assert_eq!([&data["price"], &data["marketCap"], &data["changePct"]["day"]], [160.0, 2.4e9, 2.0]);
    assert_eq!([&data["currency"], &data["about"]], ["EUR", "Aave is a coin."]);
    assert_eq!(data["links"], json!({"website": "https://aave.example", "twitter": "https://x.com/aave"}));
    assert_eq!(client.call("coingecko_data", json!({"id": "aave", "currency": "euro"})).code(), "UNKNOWN_CURRENCY");
    assert_eq!(
        client.call("crypto_history", json!({"kind": "price", "id": "aave", "currency": "euro"})).code(),
        "UNKNOWN_CURRENCY"
    );
}

#[test]
fn a_null_max_supply_is_unknown_unless_it_is_said_to_be_infinite() {
    let product = product();
    let mut client = product.client();
    let mut limit = |id| {
        let supply = client.call("coingecko_data", json!({"id": id})).data()["supply"].clone();
        json!([supply["max"], supply["uncapped"]])
    };
    assert_eq!(
        ["bitcoin", "ethereum", "aave"].map(&mut limit),
        [json!([21e6, null]), json!([null, true]), json!([null, null])]
    );
}

#[test]
fn a_migrated_coin_has_no_price_but_a_notice_and_an_age() {
    let answer = product().client().call("coingecko_data", json!({"id": "matic-network"}));
    assert_eq!(answer.data()["notices"], json!(["MATIC has migrated to POL & no longer trades."]));
    assert!(answer.warning("NO_PRICE").is_some() && answer.warning("STALE_DATA").unwrap().contains("2024-09-04"));
    assert!(["price", "marketCap", "volume24h"].iter().all(|field| answer.data().get(field).is_none()));
}

#[test]
fn a_renamed_id_that_gets_an_empty_object_is_not_found() {
    let product = product();
    let mut client = product.client();
    for tool in ["coingecko_data", "coingecko_tickers", "token_dossier"] {
        assert_eq!(client.call(tool, json!({"id": "renamed-coin"})).code(), "TOKEN_NOT_FOUND", "{tool}");
    }
}

#[test]
fn ids_are_trimmed_and_each_that_vanishes_is_named() {
    let answer =
        product().client().call("token_dossier", json!({"ids": "bitcoin, ethereum, renamed-coin, not-a-coin"}));
    assert_eq!(column(&answer.data()["tokens"], "status"), json!(["found", "found", "notFound", "notFound"]));
    let errors = answer.data()["errors"].to_string();
    assert!(errors.contains("renamed-coin") && errors.contains("not-a-coin"), "{errors}");
}

#[test]
fn markets_come_with_the_true_total_and_what_was_left_out() {
    let product = product();
    let data = product.run(&["coingecko-tickers", "--json", "--id", "bitcoin", "--limit", "2"]).json();
    assert_eq!([&data["totalMarkets"], &data["onThisPage"]], [250, 100]);
    assert_eq!(data["leftOut"], json!({"stale": 1, "anomalous": 1, "pastLimit": 96}));
    assert_eq!(column(&data["markets"], "exchange"), json!(["Exchange 1", "Exchange 4"]));
    assert!(data["markets"][0]["depthUpUsd"].is_number() && data["markets"][0].get("trust").is_none());
    let last = product.run(&["coingecko-tickers", "--json", "--id", "bitcoin", "--page", "3"]).json();
    assert_eq!((&last["onThisPage"], &last["markets"][0]["exchange"]), (&json!(50), &json!("Exchange 201")));
}

#[test]
fn a_search_lists_the_largest_first_and_may_be_empty() {
    let product = product();
    let mut client = product.client();
    let found = client.call("coingecko_search", json!({"query": "$BOND"}));
    assert_eq!(column(&found.data()["coins"], "id"), json!(["barnbridge", "bond-street"]));
    assert!(found.data()["credit"].as_str().unwrap().contains("https://www.coingecko.com"));
    assert_eq!(client.call("coingecko_search", json!({"query": "zzz"})).data()["count"], 0);
}

#[test]
fn a_demo_key_never_goes_to_the_pro_host() {
    let product = product();
    product.run(&["coingecko-data", "--json", "--id", "aave"]).json();
    let requests = product.simulator.requests();
    assert!(
        requests.iter().all(|it| it.host == "api.coingecko.com" && it.header("x-cg-demo-api-key") == Some(DEMO_KEY))
    );
}

#[test]
fn a_pro_key_switches_host_once_for_all_processes_and_gets_its_pace() {
    let product = crate::product().with("COINGECKO_API_KEY", PRO_KEY).with("SOURCEBOOK_CALL_SECONDS", "20");
    product.run(&["coingecko-search", "--json", "--query", "aave"]).json();
    let mut client = product.client();
    for number in 0..40 {
        assert_eq!(client.call("coingecko_search", json!({"query": format!("q{number}")})).data()["count"], 0);
    }
    assert_eq!((product.simulator.count("coingecko.com"), product.simulator.count("pro-api.")), (42, 41));
}

#[test]
fn a_bad_key_is_named_as_the_cause_and_never_shown() {
    let answer =
        crate::product().with("COINGECKO_API_KEY", "CG-wrong").client().call("coingecko_data", json!({"id": "aave"}));
    assert_eq!(answer.code(), "API_KEY_REFUSED");
    assert!(answer.text().contains("COINGECKO_API_KEY") && !answer.text().contains("CG-wrong"));
}

#[test]
fn keyless_calls_stay_within_five_a_minute_and_say_when_to_try_again() {
    let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "8");
    let mut client = product.client();
    let answers: Vec<_> =
        (0..6).map(|number| client.call("coingecko_search", json!({"query": format!("q{number}")}))).collect();
    assert!(answers[5].error()["contexts"][0].as_str().unwrap().starts_with("Try again in "));
    assert_eq!((product.simulator.requests().len(), product.simulator.over_limit()), (5, 0));
}

#[test]
fn a_page_past_the_last_is_not_taken_for_no_markets() {
    let answer = product().client().call("coingecko_tickers", json!({"id": "bitcoin", "page": 4}));
    assert!(answer.code() == "INVALID_ARGUMENT" && answer.text().contains("The last is 3"), "{}", answer.text());
}
