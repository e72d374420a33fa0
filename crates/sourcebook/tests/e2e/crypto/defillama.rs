//! DeFiLlama's tools.

use serde_json::json;
use testbed::Reply;

use super::{column, product};

#[test]
fn a_parent_is_all_its_versions_and_borrowed_is_not_a_chain() {
    let product = product();
    let data = product.run(&["defillama-data", "--json", "--token-name", "Aave"]).json();
    assert_eq!(data["tvl"]["usd"], 1.2e10);
    assert_eq!(column(&data["children"], "tvlUsd"), json!([9e9, 3e9]));
    assert_eq!(column(&data["chains"], "chain"), json!(["Ethereum", "Arbitrum", "Gnosis"]));
    assert_eq!(column(&data["chains"], "tvlUsd"), json!([1.1e10, 9e8, 1e8]));
    assert_eq!(data["notInTvl"], json!([{"kind": "borrowed", "usd": 5e9}, {"kind": "staking", "usd": 3e8}]));
    assert_eq!([&data["fees"]["usd24h"], &data["revenue"]["usd24h"]], [1e6, 2e5]);
    assert_eq!(data["audits"], json!(["https://aave.example/audits"]));
    assert_eq!((product.simulator.count("/protocol/"), product.simulator.count("coingecko.com")), (0, 0));
}

#[test]
fn a_child_asked_for_by_slug_says_whose_part_it_is() {
    let data = product().run(&["defillama-data", "--json", "--id", "aave-v3"]).json();
    assert_eq!([&data["tvl"]["usd"], &data["fees"]["usd24h"]], [9e9, 9e5]);
    assert_eq!(data["covers"], "Lending: only this part of aave");
}

#[test]
fn children_that_overlap_are_never_added_up() {
    let product = product();
    let mut client = product.client();
    assert_eq!(client.call("defillama_data", json!({"id": "curve-finance"})).data()["tvl"]["usd"], 2.1e9);
    assert_eq!(client.call("defillama_search", json!({"query": "crv"})).data()["matches"][0]["tvlUsd"], 2.1e9);

    let product = super::product();
    product.simulator.stub("/tvl/", Reply::text("Protocol not found").status(400));
    let answer = product.client().call("defillama_data", json!({"id": "curve-finance"}));
    assert_eq!(answer.data()["tvl"], json!({"status": "failed"}));
    assert_eq!(column(&answer.data()["children"], "tvlUsd"), json!([2e9, 4e8]));
}

#[test]
fn a_wrong_guess_at_a_parents_slug_is_not_taken_for_no_fees() {
    let product = product();
    let mut client = product.client();
    assert_eq!(client.call("defillama_data", json!({"id": "maker"})).data()["fees"]["usd24h"], 7e5);
    assert_eq!(
        client.call("defillama_data", json!({"id": "plain-pool"})).data()["fees"],
        json!({"status": "notTracked"})
    );
}

#[test]
fn arb_is_the_chain_and_not_its_bridge() {
    let product = product();
    let mut client = product.client();
    for arguments in [json!({"tokenTicker": "ARB"}), json!({"id": "arbitrum"}), json!({"id": "chain#arbitrum"})] {
        assert_eq!(client.call("defillama_data", arguments).data()["tvl"]["usd"], 2.5e9);
    }
    let found = client.call("defillama_search", json!({"query": "ARB"}));
    assert_eq!(column(&found.data()["matches"], "id"), json!(["chain#arbitrum", "arbitrum-bridge"]));
    let bridge = client.call("defillama_data", json!({"id": "arbitrum-bridge"}));
    assert!(bridge.data()["covers"].as_str().unwrap().contains("not DeFi TVL"));
}

#[test]
fn a_protocol_that_only_shares_the_ticker_is_offered_and_not_taken() {
    let error = product().client().call("defillama_data", json!({"tokenTicker": "PEPE"})).error();
    assert_eq!(error["code"], "NOT_TRACKED");
    assert!(error["contexts"][0].as_str().unwrap().contains("pepe-vault"));

    let product = product();
    product.simulator.stub("coingecko.com", Reply::text("Bad gateway").status(502));
    let answer = product.client().call("defillama_data", json!({"tokenTicker": "PEPE"}));
    assert_eq!(column(&answer.data()["candidates"], "id"), json!(["pepe-vault"]));
}

#[test]
fn a_raise_of_25_is_25_million() {
    let funding = &product().run(&["defillama-data", "--json", "--id", "aave", "--raises"]).json()["funding"];
    assert_eq!(column(&funding["raises"], "usd"), json!([25e6, null, 16.2e6]));
    assert_eq!(funding["disclosedUsd"], 41.2e6);
}

#[test]
fn odd_rows_are_counted_and_a_second_process_makes_no_request() {
    let product = product();
    let rows = json!([null, {"name": 5}, {"slug": "odd", "name": "Odd", "tvl": "12", "symbol": "-", "deadFrom": [], "chainTvls": 3}]);
    product.simulator.stub("llama.fi/protocols", Reply::json(&rows));
    for _ in 0..2 {
        let answer = product.client().call("defillama_search", json!({"query": "odd"}));
        assert_eq!(
            answer.data()["matches"],
            json!([{"id": "odd", "name": "Odd", "covers": "protocol", "tvlUsd": 12.0}])
        );
        assert!(answer.warning("ODD_ROWS").unwrap().contains("2 of the protocols"));
    }
    assert_eq!(product.simulator.requests().len(), 2);
}

#[test]
fn a_chain_found_by_an_exchanges_name_has_the_exchange_as_a_rival() {
    let answer = product().client().call("defillama_data", json!({"id": "Binance"}));
    assert_eq!([&answer.data()["id"], &answer.data()["rivals"][0]["id"]], ["chain#bsc", "binance-cex"]);
}
