//! The limits that docs/crypto.md states, under caps on memory and time.

use std::time::Duration;

use serde_json::{Value, json};
use testbed::upstreams::crypto::{PRO_KEY, coin_list, protocol_history, protocol_list};
use testbed::{Fault, Reply};

use super::{column, product};
use crate::observe::{minutes_cached, time_for_all};

const HISTORY: [&str; 6] = ["crypto-history", "--json", "--kind", "tvl", "--id", "uniswap"];

#[test]
fn a_dossier_of_fifty_takes_two_coingecko_requests_and_one_more_token_is_refused() {
    let product = product().with("SOURCEBOOK_CALL_SECONDS", "170").capped(128, 60);
    product.simulator.stub("coins/list", coin_list(20_000));
    product.simulator.stub("llama.fi/protocols", protocol_list(1000));
    product.simulator.stub_with("coins/markets", |request| {
        let ids = request.param("ids").unwrap().split(',');
        Reply::json(&ids.map(|id| json!({"id": id, "current_price": 1, "market_cap": 1e7})).collect())
    });
    let ids = |count: usize| Value::from_iter((0..count).map(|number| format!("coin-{}", 990 + number)));
    let dossier = product.run(&["token-dossier", "--json", "--ids", &ids(50).to_string()]).json();
    assert_eq!((column(&dossier["comparison"], "id"), product.simulator.count("coingecko.com")), (ids(50), 2));
    assert_eq!(product.client().call("token_dossier", json!({"ids": ids(51)})).code(), "INVALID_ARGUMENT");
}

#[test]
fn a_history_larger_than_the_memory_cap_is_streamed_and_then_cached() {
    let product = product().capped(64, 120);
    product.simulator.stub("/protocol/uniswap", protocol_history(70 << 20));
    for _ in 0..2 {
        assert!(product.run(&HISTORY).json()["end"]["value"].as_f64().unwrap() > 3.9e9);
    }
    assert_eq!(product.simulator.count("/protocol/"), 1);
}

#[test]
#[ignore = "writes a gibibyte to disk"]
fn an_endless_history_is_refused() {
    let product = product().capped(64, 60);
    product.simulator.stub("/protocol/uniswap", Reply::text(" ".repeat(1 << 20)));
    product.simulator.inject("/protocol/uniswap", [Fault::Endless(Duration::ZERO)]);
    let run = product.run(&HISTORY);
    assert!(run.stdout.contains("REPLY_TOO_LARGE") && run.stdout.contains("1024 MiB"), "{run:?}");
}

#[test]
fn a_key_keeps_to_its_plans_requests_a_minute() {
    // A Pro key's first request goes to the Demo host.
    for (product, allowed, sent) in [(product(), 30, 30), (product().with("COINGECKO_API_KEY", PRO_KEY), 250, 251)] {
        let product = product.with("SOURCEBOOK_CALL_SECONDS", "8").capped(64, 60);
        let mut client = product.client();
        let mut search = |number: usize| client.call("coingecko_search", json!({"query": format!("q{number}")}));
        assert!((0..allowed).all(|number| !search(number).is_error()));
        search(allowed);
        let requests = product.simulator.requests();
        // A slow machine may have reached the next minute.
        let first_minute = requests.iter().filter(|it| it.arrived - requests[0].arrived < Duration::from_secs(60));
        assert!(first_minute.count() <= sent && product.simulator.over_limit() == 0);
    }
}

#[test]
fn defillama_gets_ten_requests_a_second() {
    let product = product().capped(128, 30);
    product.simulator.stub("llama.fi/protocols", protocol_list(100));
    let calls = (80..95).map(|number| json!({"id": format!("protocol-{number}")}));
    let took = time_for_all(&mut product.client(), "defillama_data", calls);
    assert!(product.simulator.count("llama.fi") > 30 && took >= Duration::from_secs(3), "{took:?}");
}

#[test]
fn prices_lists_and_histories_are_cached_for_their_own_times() {
    let product = product();
    let minutes = |tool, arguments| minutes_cached(&product, tool, arguments);
    assert_eq!(minutes("coingecko_data", json!({"id": "bitcoin"})), [1, 60]);
    assert_eq!(minutes("defillama_search", json!({"query": "aave"})), [15]);
    assert_eq!(minutes("crypto_history", json!({"kind": "tvl", "saveAs": "all_defi"})), [60]);
}
