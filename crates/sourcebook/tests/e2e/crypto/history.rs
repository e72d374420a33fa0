//! `crypto_history`.

use serde_json::{Value, json};
use testbed::Reply;
use testbed::upstreams::crypto::PRO_KEY;

use super::product;

fn date(point: &Value) -> &str {
    &point["time"].as_str().unwrap()[..10]
}

#[test]
fn a_series_gives_its_figures_a_dataset_and_a_chart() {
    let product = product();
    // The last date comes twice: at midnight, and as the present.
    let times = [0, 24, 48, 72, 96, 101].map(|hours: i64| (1_777_680_000 + hours * 3600) * 1000);
    let prices: Vec<_> = times.iter().zip([4e-7, 8e-7, 2e-7, 9e-7, 6e-7, 5e-7]).collect();
    product.simulator.stub("market_chart", Reply::json(&json!({"prices": prices})));
    let mut client = product.client();
    let answer = client.call("crypto_history", json!({"kind": "price", "id": "BTT", "saveAs": "btt"}));
    let data = answer.data();
    assert_eq!([&data["changePct"], &data["peak"]["value"], &data["end"]["value"]], [25.0, 9e-7, 5e-7]);
    let fall = &data["largestDrawdown"];
    assert_eq!(
        (&fall["changePct"], date(&fall["from"]), date(&fall["to"])),
        (&json!(-75.0), "2026-05-03", "2026-05-04")
    );
    assert_eq!(fall["recoveredAt"], "2026-05-05T00:00:00Z");
    assert_eq!(answer.0["content"][1]["mimeType"], "image/png");
    let rows =
        client.call("sql", json!({"query": "SELECT count(DISTINCT time) AS n, min(price) AS low FROM btt.price"}));
    assert_eq!(rows.data()["rows"], json!([{"n": 6, "low": 2e-7}]));
}

#[test]
fn a_repeated_call_gives_the_same_exhibits_until_the_prices_change_or_the_dataset_goes() {
    let product = product();
    let mut client = product.client();
    let mut call = || {
        let answer = client.call("crypto_history", json!({"kind": "price", "id": "aave"}));
        let name = answer.data()["dataset"]["name"].as_str().unwrap().to_owned();
        let rows = client.call("sql", json!({"query": format!("SELECT count(*) AS n FROM {name}.price")}));
        assert_eq!(rows.data()["rows"][0]["n"], answer.data()["points"]);
        (name, answer.0["content"][1]["data"].as_str().unwrap().to_owned())
    };
    let first = call();
    assert_eq!(call(), first);
    assert_eq!(product.run(&["dataset", "delete", &first.0]).status, Some(0));
    assert_eq!(call(), first);

    let prices = json!({"prices": [[1_777_680_000_000_u64, 1], [1_777_780_000_000_u64, 2]]});
    product.simulator.stub("market_chart", Reply::json(&prices));
    product.run(&["crypto-history", "--kind", "price", "--id", "aave", "--refresh", "--json"]).json();
    let changed = call();
    assert!(changed.0 != first.0 && changed.1 != first.1);
}

#[test]
fn the_command_line_writes_the_chart() {
    let product = product();
    let data = product
        .run(&["crypto-history", "--json", "--kind", "tvl", "--id", "Aave", "--days", "30", "--image-file", "aave.png"])
        .json();
    assert!((data["end"]["value"].as_f64().unwrap() / 1.2e10 - 1.0).abs() < 1e-4 && data["points"] == 32, "{data}");
    assert!(std::fs::read(product.project().join("aave.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(product.simulator.count("coingecko.com"), 0);
}

#[test]
fn past_a_year_the_prices_are_defillamas_and_the_answer_says_so() {
    let product = product();
    let answer = product
        .client()
        .call("crypto_history", json!({"kind": "price", "id": "aave", "from": "2010-01-01", "to": "2021-12-31"}));
    assert_eq!(answer.data()["source"]["provider"], "DeFiLlama");
    assert!(answer.warning("OTHER_SOURCE").is_some() && answer.warning("SHORTER_RANGE").is_some());
    assert_eq!(answer.data()["points"], 4 * 365 + 1);
    assert_eq!((product.simulator.count("market_chart"), product.simulator.count("llama.fi/chart/")), (0, 3));
}

#[test]
fn code_10012_is_a_range_too_long_and_not_a_bad_key() {
    let product = product();
    let mut client = product.client();
    let in_euros =
        client.call("crypto_history", json!({"kind": "price", "id": "aave", "days": 400, "currency": "EUR"}));
    assert_eq!(in_euros.code(), "RANGE_TOO_LONG");
    assert_eq!(product.simulator.count("pro-api"), 0);

    product
        .simulator
        .stub("market_chart", Reply::json(&json!({"error": {"status": {"error_code": 10012}}})).status(401));
    let in_dollars = client.call("crypto_history", json!({"kind": "price", "id": "aave", "days": 365}));
    assert_eq!(in_dollars.data()["source"]["provider"], "DeFiLlama");
}

#[test]
fn a_pro_key_gets_coingeckos_own_long_history() {
    let product = crate::product().with("COINGECKO_API_KEY", PRO_KEY);
    let answer = product.client().call("crypto_history", json!({"kind": "price", "id": "aave", "days": 1000}));
    assert_eq!(answer.data()["source"]["provider"], "CoinGecko");
}

#[test]
fn tvl_is_of_a_chain_or_of_all_defi_and_starts_at_its_first_reading() {
    let product = product();
    let mut client = product.client();
    let arbitrum = client.call("crypto_history", json!({"kind": "tvl", "tokenTicker": "ARB"}));
    assert_eq!(arbitrum.data()["id"], "chain#arbitrum");
    let all = client.call("crypto_history", json!({"kind": "tvl", "from": "2017-01-01", "to": "2018-01-31"}));
    assert_eq!((date(&all.data()["start"]), date(&all.data()["end"])), ("2018-01-02", "2018-01-31"));
    assert!(all.data()["changePct"].is_number());
    let times = json!({"kind": "tvl", "from": all.data()["start"]["time"], "to": "2018-01-30T23:30:00-05:00"});
    assert_eq!(client.call("crypto_history", times).data()["points"], all.data()["points"]);
}

#[test]
fn a_range_that_cannot_be_served_says_why() {
    let product = product();
    let mut client = product.client();
    for (mut arguments, code) in [
        (json!({"from": "01/02/2024"}), "INVALID_ARGUMENT"),
        (json!({"from": "2024-02-01", "to": "2024-01-01"}), "INVALID_ARGUMENT"),
        (json!({"from": "2999-01-01"}), "INVALID_ARGUMENT"),
        (json!({"from": "2024-01-01", "to": "2024-02-01", "days": 3}), "INVALID_ARGUMENT"),
        (json!({"currency": "eur"}), "INVALID_ARGUMENT"),
        (json!({"to": "2012-01-01"}), "NO_HISTORY"),
    ] {
        (arguments["kind"], arguments["id"]) = ("tvl".into(), "aave".into());
        assert_eq!(client.call("crypto_history", arguments.clone()).code(), code, "{arguments}");
    }
    assert_eq!(client.call("crypto_history", json!({"id": "aave"})).error()["contexts"][0], "One of price, tvl");
    assert_eq!(client.call("crypto_history", json!({"kind": "price", "id": "matic-network"})).code(), "NO_HISTORY");
}
