//! `crypto_rankings`.

use serde_json::{Value, json};
use testbed::Reply;
use testbed::upstreams::crypto::protocol_list;

use super::{column, product};

fn ranking(arguments: Value) -> Value {
    product().client().call("crypto_rankings", arguments).data().clone()
}

#[test]
fn protocols_are_whole_families_without_exchanges_and_the_total_is_the_chains() {
    let data = ranking(json!({"kind": "protocols", "minUsd": 1e9}));
    assert_eq!(column(&data["rows"], "id"), json!(["lido", "aave", "maker", "uniswap", "curve-finance"]));
    assert_eq!(column(&data["rows"], "tvlUsd"), json!([2.5e10, 1.2e10, 5e9, 4e9, 2.1e9]));
    assert_eq!(data["marketTotalUsd"], 6.16e10);
}

#[test]
fn a_filter_counts_only_what_passes_it() {
    let on_gnosis = ranking(json!({"kind": "protocols", "chain": "xdai"}));
    assert_eq!((column(&on_gnosis["rows"], "tvlUsd"), &on_gnosis["chain"]), (json!([1e8]), &json!("Gnosis")));
    let exchanges = ranking(json!({"kind": "protocols", "category": "dexes", "minUsd": 1}));
    assert_eq!(column(&exchanges["rows"], "id"), json!(["uniswap", "curve-dex"]));
    assert_eq!(column(&ranking(json!({"kind": "protocols", "query": "AAVE"}))["rows"], "rank"), json!([2]));
    assert_eq!(column(&ranking(json!({"kind": "coins", "category": "Meme"}))["rows"], "id"), json!(["pepe"]));
}

#[test]
fn a_filter_that_cannot_apply_is_an_error_and_not_an_empty_list() {
    let product = product();
    let mut client = product.client();
    for (arguments, advice) in [
        (json!({"kind": "fees", "chain": "Etherium"}), "Ethereum"),
        (json!({"kind": "protocols", "category": "Lend"}), "Lending"),
        (json!({"kind": "protocols", "category": "defi"}), "Lending, "),
        (json!({"kind": "coins", "category": "layer"}), "layer-1"),
        (json!({"kind": "trending", "chain": "Base"}), "takes no chain"),
    ] {
        let answer = client.call("crypto_rankings", arguments);
        assert!(answer.code() == "INVALID_ARGUMENT" && answer.text().contains(advice), "{}", answer.text());
    }
}

#[test]
fn the_whole_markets_total_is_not_shown_beside_one_category() {
    let lending = ranking(json!({"kind": "protocols", "category": "Lending"}));
    assert!(lending["rows"][0]["id"] == "aave" && lending["marketTotalUsd"].is_null());
}

#[test]
fn fees_revenue_and_volume_are_apart_and_their_totals_are_defillamas() {
    let fees = ranking(json!({"kind": "fees"}));
    assert_eq!(column(&fees["rows"], "name"), json!(["Uniswap", "Lido", "Aave", "Sky"]));
    assert_eq!([&fees["rows"][2]["usd24h"], &fees["marketTotalUsd"]], [1e6, 7_192_500.0]);
    assert_eq!(ranking(json!({"kind": "revenue"}))["rows"][0]["usd24h"], 3e5);
    assert_eq!(ranking(json!({"kind": "dexs", "chain": "ethereum"}))["rows"][0]["usd24h"], 5e8);
    assert_eq!(
        column(&ranking(json!({"kind": "fees", "category": "chain"}))["rows"], "name"),
        json!(["Ethereum", "Arbitrum"])
    );
}

#[test]
fn stablecoin_amounts_stay_dollars_and_each_peg_is_judged_in_its_own_currency() {
    let rows = &ranking(json!({"kind": "stablecoins"}))["rows"];
    assert_eq!(column(rows, "ticker"), json!(["USDT", "USDY", "EURC", "LOST"]));
    assert_eq!(column(rows, "offPegPct"), json!([-0.1, null, 0.0, null]));
    assert_eq!([&rows[2]["circulatingUsd"], &rows[2]["priceUsd"], &rows[2]["priceInPeg"]], [4e8, 1.25, 1.0]);
    let on_ethereum = ranking(json!({"kind": "stablecoins", "chain": "Ethereum"}));
    assert_eq!([&on_ethereum["rows"][0]["circulatingUsd"], &on_ethereum["marketTotalUsd"]], [9e10, 9.02e10]);
}

#[test]
fn yields_leave_out_small_pools_and_outliers_and_say_so() {
    let data = ranking(json!({"kind": "yields"}));
    assert_eq!(column(&data["rows"], "apyPct"), json!([4.5, 2.75]));
    assert!(data["leftOut"].as_str().unwrap().starts_with("1 pools under minUsd (1000000), and 1 "));
    assert_eq!(ranking(json!({"kind": "yields", "minUsd": 0}))["rows"][0]["apyPct"], 310.0);
}

#[test]
fn an_unknown_cap_is_absent_and_ranks_last() {
    assert_eq!(column(&ranking(json!({"kind": "trending"}))["rows"], "marketCapUsd"), json!([6e9, null]));
    assert_eq!(column(&ranking(json!({"kind": "categories"}))["rows"], "marketCapUsd"), json!([1.9e12, 6e9, null]));
    assert_eq!(
        column(&ranking(json!({"kind": "chains"}))["rows"], "name"),
        json!(["Ethereum", "BSC", "Base", "Arbitrum", "Gnosis"])
    );
}

#[test]
fn the_whole_list_is_one_dataset_however_many_rows_are_asked_for() {
    let product = product();
    product.simulator.stub("llama.fi/protocols", protocol_list(600));
    let mut client = product.client();
    let answer = client.call("crypto_rankings", json!({"kind": "protocols", "limit": 500, "saveAs": "defi"}));
    assert!(answer.data().get("overflow").is_none() && answer.data().to_string().len() <= 16_000);
    let count = client.call("sql", json!({"query": "SELECT count(*) AS n FROM defi.protocols"}));
    assert_eq!([&count.data()["rows"][0]["n"], &answer.data()["totalRows"]], [595, 595]);
}

#[test]
fn pages_of_coins_that_the_rate_limit_holds_back_leave_the_rest_marked_incomplete() {
    let product = product().with("SOURCEBOOK_CALL_SECONDS", "20");
    let page: Value = (0..250)
        .map(|number| json!({"id": format!("c{number}"), "current_price": 1, "market_cap": 999 - number}))
        .collect();
    product.simulator.stub("&page=1&", Reply::json(&page));
    product.simulator.stub("&page=2&", Reply::json(&json!({})).status(429).header("retry-after", "90"));
    let answer = product.client().call("crypto_rankings", json!({"kind": "coins", "limit": 600}));
    assert_eq!([&answer.data()["complete"], &answer.data()["dataset"]["complete"]], [false, false]);
    assert_eq!(answer.data()["totalRows"], 250);
}
