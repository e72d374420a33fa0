//! Which token a call means.

use serde_json::json;
use testbed::Reply;
use testbed::upstreams::crypto::{AAVE_ADDRESS, SHARED_ADDRESS};

use super::{column, product};

#[test]
fn an_id_slug_address_name_or_ticker_finds_the_same_token_in_every_tool() {
    let product = product();
    let mut client = product.client();
    let address = format!("0x{}", AAVE_ADDRESS[2..].to_uppercase());
    let forms = [
        json!({"id": "aave"}),
        json!({"id": " AAVE "}),
        json!({"id": address}),
        json!({"id": format!("ethereum:{address}")}),
        json!({"token_name": "aave"}),
        json!({"protocol": "aave"}),
        json!({"symbol": "AAVE"}),
        json!({"tokenTicker": "$aave"}),
        json!({"tokenName": "Aave Protocol", "tokenTicker": "AAVE"}),
    ];
    for tool in ["coingecko_data", "coingecko_tickers", "defillama_data"] {
        for form in &forms {
            let answer = client.call(tool, form.clone());
            assert!(
                answer.data()["id"] == "aave" && answer.data()["matchedBy"].is_string(),
                "{tool} {form}: {}",
                answer.text()
            );
        }
    }
    assert_eq!(client.call("coingecko_data", json!({"id": "aave-v3"})).data()["id"], "aave");
    assert_eq!(client.call("coingecko_data", json!({"id": "curve-finance"})).data()["id"], "curve-dao-token");
    assert_eq!(client.call("defillama_data", json!({"id": "curve-dao-token"})).data()["id"], "curve-finance");
}

#[test]
fn a_shared_ticker_gives_candidates_and_no_figures_in_every_tool() {
    let product = product();
    let mut client = product.client();
    for (ticker, ids) in [("BOND", ["barnbridge", "bond-street"]), ("FARM", ["harvest-finance", "farmland"])] {
        for tool in ["coingecko_data", "coingecko_tickers", "defillama_data", "crypto_history"] {
            let kind = (tool == "crypto_history").then_some("price");
            let answer = client.call(tool, json!({"tokenTicker": ticker, "kind": kind}));
            assert_eq!(column(&answer.data()["candidates"], "id"), json!(ids), "{tool}");
            assert!(answer.warning("TOKEN_AMBIGUOUS").is_some() && answer.data().get("source").is_none());
        }
    }
    let settled = client.call("coingecko_data", json!({"tokenName": "Farmland", "tokenTicker": "FARM"}));
    assert_eq!(settled.data()["price"], 0.02);
    assert_eq!(column(&settled.data()["rivals"], "id"), json!(["harvest-finance"]));
}

#[test]
fn a_clear_leader_is_chosen_and_its_rivals_are_listed() {
    let product = product();
    let mut client = product.client();
    let uniswap = client.call("coingecko_data", json!({"tokenTicker": "uni"}));
    assert_eq!(uniswap.data()["id"], "uniswap");
    assert_eq!(uniswap.data()["rivals"], json!([{"id": "uni", "name": "Uni", "ticker": "UNI", "marketCapUsd": 5e4}]));
    let uni = client.call("coingecko_data", json!({"id": "uni"}));
    assert_eq!(uni.data()["price"], 0.002);
    assert!(uni.warning("LARGER_NAMESAKE").unwrap().contains("uniswap"));
}

#[test]
fn a_name_and_ticker_that_disagree_give_both_as_candidates() {
    let product = product();
    for tool in ["coingecko_data", "defillama_data"] {
        let answer = product.client().call(tool, json!({"tokenName": "Aave", "tokenTicker": "UNI"}));
        assert_eq!(answer.data()["status"], "mismatch");
        let ids = column(&answer.data()["candidates"], "id");
        assert!(["aave", "uniswap"].iter().all(|id| ids.as_array().unwrap().contains(&json!(id))), "{ids}");
    }
}

#[test]
fn an_address_of_two_tokens_needs_its_chain_whatever_their_sizes() {
    let product = product();
    let mut client = product.client();
    assert_eq!(client.call("coingecko_data", json!({"id": SHARED_ADDRESS})).data()["status"], "ambiguous");
    assert_eq!(
        client.call("coingecko_data", json!({"id": format!("optimism:{SHARED_ADDRESS}")})).data()["id"],
        "op-weth"
    );
    let found = client.call("coingecko_search", json!({"query": SHARED_ADDRESS}));
    assert_eq!(column(&found.data()["coins"], "chain"), json!(["base", "optimistic-ethereum"]));
}

#[test]
fn a_near_match_is_offered_and_never_taken() {
    let error = product().client().call("coingecko_data", json!({"tokenName": "Harv"})).error();
    assert_eq!(error["code"], "TOKEN_NOT_FOUND");
    assert_eq!(error["contexts"][0], "Candidates, by id: harvest-finance (Harvest Finance, FARM)");
}

#[test]
fn a_coin_that_is_newer_than_the_directory_is_still_found() {
    let product = product();
    product.simulator.stub("coins/list", Reply::json(&json!([{"id": "bitcoin", "symbol": "btc", "name": "Bitcoin"}])));
    let mut client = product.client();
    for (id, expected) in [("farmland", "farmland"), ("BTT", "bittorrent"), (AAVE_ADDRESS, "aave")] {
        assert_eq!(client.call("coingecko_data", json!({"id": id})).data()["id"], expected);
    }
}

#[test]
fn without_market_caps_a_shared_ticker_is_an_error_and_not_a_guess() {
    let product = product();
    product.simulator.stub("coins/markets", Reply::text("Bad gateway").status(502));
    assert_eq!(product.client().call("coingecko_data", json!({"tokenTicker": "BTC"})).code(), "UPSTREAM_UNAVAILABLE");
}

#[test]
fn odd_input_is_refused_or_not_found_and_stays_out_of_the_path() {
    let product = product();
    let mut client = product.client();
    assert_eq!(client.call("coingecko_data", json!({})).code(), "MISSING_ARGUMENT");
    assert_eq!(client.call("token_dossier", json!({"id": "x".repeat(201)})).code(), "INVALID_ARGUMENT");
    for id in ["list", "../ping?a=b", "柴犬", "$"] {
        assert_eq!(client.call("coingecko_data", json!({"id": id})).code(), "TOKEN_NOT_FOUND", "{id}");
    }
    assert!(product.simulator.requests().iter().all(|request| !request.path.contains("ping")));
}
