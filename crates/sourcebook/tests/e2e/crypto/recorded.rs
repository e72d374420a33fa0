//! Every tool over MCP and the command line, on real replies.

use serde_json::{Value, json};
use testbed::{Product, recorded};

use super::column;

const COINGECKO: [(&str, &str); 12] = [
    ("coins/list", "coins-list"),
    ("coins/markets", "markets-top250"),
    ("category=analytics", "markets-category-analytics"),
    ("coins/categories", "categories"),
    ("search?", "search-bi"),
    ("search/trending", "trending"),
    ("coins/akash-network?", "coin-akash-network"),
    ("coins/bitcoin?", "coin-bitcoin-defaults"),
    ("coins/tether?", "contract-ethereum-usdt"),
    ("/contract/0xdAC17F", "contract-ethereum-usdt"),
    ("coins/bitcoin/tickers", "tickers-bitcoin-page1"),
    ("coins/bitcoin/market_chart", "chart-bitcoin-30d-daily"),
];
const DEFILLAMA: [(&str, &str); 12] = [
    ("llama.fi/protocols", "protocols-full"),
    ("v2/chains", "chains"),
    ("/tvl/", "doc-tvl-number"),
    ("summary/fees", "error-400-fees-not-found"),
    ("overview/fees", "overview-fees"),
    ("dataType=dailyRevenue", "error-402-paid"),
    ("overview/dexs", "overview-dexs"),
    ("llama.fi/stablecoins", "stablecoins"),
    ("llama.fi/pools", "yields-pools-5-rows"),
    ("protocol/anchor", "protocol-anchor"),
    ("historicalChainTvl?", "chain-history-all"),
    ("historicalChainTvl/Base", "chain-history-base"),
];

fn product() -> Product {
    let product = super::product();
    for (service, stubs) in [("coingecko", COINGECKO), ("defillama", DEFILLAMA)] {
        stubs.into_iter().for_each(|(text, id)| product.simulator.stub(text, recorded::reply(service, id)));
    }
    product
}

/// Makes the call both ways, and checks the value at each pointer. Gives the result over MCP.
#[track_caller]
fn check(product: &Product, tool: &str, arguments: Value, expected: Value) -> Value {
    let mut words = vec![tool.replace('_', "-"), "--json".to_owned()];
    let flag = |(name, value): (&String, &Value)| {
        let name: String =
            name.chars().flat_map(|c| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase())).collect();
        format!("--{name}={}", value.as_str().map_or(value.to_string(), str::to_owned))
    };
    words.extend(arguments.as_object().unwrap().iter().map(flag));
    let over_mcp = product.client().call(tool, arguments.clone()).data().clone();
    for data in [&over_mcp, &product.run(&words.iter().map(String::as_str).collect::<Vec<_>>()).json()] {
        for (pointer, value) in expected.as_object().unwrap() {
            assert_eq!(data.pointer(pointer).unwrap_or(&Value::Null), value, "{pointer} of {tool} {arguments}: {data}");
        }
    }
    over_mcp
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn coingecko_tools() {
    let product = product();
    check(&product, "coingecko_search", json!({"query": "bi"}), json!({"/count": 25, "/coins/0/id": "bitcoin"}));
    let akash = json!({"/id": "akash-network", "/price": 0.553_596, "/contracts/0/address": "uakt"});
    check(&product, "coingecko_data", json!({"tokenTicker": "AKT", "currency": "eur"}), akash);
    let tether = json!({"/id": "tether", "/marketCap": 63_254_352_410.0, "/dilutedValue": null});
    check(&product, "coingecko_data", json!({"id": "0xdAC17F958D2ee523a2206206994597C13D831ec7"}), tether);
    check(&product, "coingecko_data", json!({"tokenTicker": "FARM"}), json!({"/status": "ambiguous", "/price": null}));
    let markets = json!({"/id": "bitcoin", "/totalMarkets": 9056, "/markets/0/volumeUsd": 3_935_187_640.0});
    check(&product, "coingecko_tickers", json!({"tokenTicker": "BTC"}), markets);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn defillama_tools() {
    let product = product();
    let first = |id: &str, usd: f64| json!({"/matches/0/id": id, "/matches/0/tvlUsd": usd});
    check(&product, "defillama_search", json!({"query": "aave"}), first("aave", 11_979_358_823.0));
    check(&product, "defillama_search", json!({"query": "ARB"}), first("chain#arbitrum", 1_463_929_876.0));
    let expected = json!({"/tvl/usd": 11_979_358_823.0, "/fees/usd30d": 29_483_660.0, "/revenue/status": "paidOnly"});
    let aave = check(&product, "defillama_data", json!({"tokenName": "Aave", "tokenTicker": "AAVE"}), expected);
    assert_eq!(column(&aave["children"], "id"), json!(["aave-v3", "aave-v2", "aave-v1", "aave-arc"]));
    assert_eq!(column(&aave["notInTvl"], "kind"), json!(["borrowed", "staking", "pool2"]));
    let by_chain: f64 = aave["chains"].as_array().unwrap().iter().map(|row| row["tvlUsd"].as_f64().unwrap()).sum();
    assert!((by_chain - 11_979_358_823.0).abs() < 20.0, "{by_chain}");
    let arbitrum = json!({"/id": "chain#arbitrum", "/tvl/usd": 1_463_929_876.0, "/fees/usd30d": 426_110.0});
    check(&product, "defillama_data", json!({"tokenTicker": "ARB"}), arbitrum);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn rankings() {
    let product = product();
    for (arguments, expected) in [
        (json!({"kind": "coins", "query": "bittorrent"}), json!({"/rows/0/priceUsd": 3.21077e-7})),
        (json!({"kind": "coins", "category": "analytics"}), json!({"/rows/0/id": "the-graph"})),
        (json!({"kind": "trending"}), json!({"/rows/0/marketCapUsd": 521_477_336.0, "/totalRows": 15})),
        (json!({"kind": "categories"}), json!({"/totalRows": 48})),
        (json!({"kind": "chains"}), json!({"/rows/0/name": "Ethereum", "/marketTotalUsd": 82_769_013_469.0})),
        (
            json!({"kind": "protocols"}),
            json!({"/rows/0/id": "lido", "/rows/1/id": "aave", "/marketTotalUsd": 82_769_013_469.0}),
        ),
        (json!({"kind": "fees"}), json!({"/rows/2/name": "Uniswap", "/marketTotalUsd": 56_643_226.0})),
        (json!({"kind": "dexs"}), json!({"/rows/0/usd24h": 1_583_790_973.0, "/marketTotalUsd": 7_921_139_942.0})),
        (
            json!({"kind": "stablecoins", "query": "A7A5"}),
            json!({"/rows/0/circulatingUsd": 566_778_630.0, "/rows/0/offPegPct": null}),
        ),
        (json!({"kind": "yields"}), json!({"/rows/0/apyPct": 9.315})),
    ] {
        check(&product, "crypto_rankings", arguments, expected);
    }
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn histories_and_dossiers() {
    let product = product();
    for (arguments, expected) in [
        (
            json!({"kind": "price", "id": "bitcoin", "days": 30}),
            json!({"/points": 31, "/start/time": "2026-05-02T00:00:00Z"}),
        ),
        (
            json!({"kind": "tvl", "id": "anchor", "from": "2021-01-01"}),
            json!({"/points": 283, "/start/value": 569_706_184.0}),
        ),
        (json!({"kind": "tvl", "id": "Base", "from": "2023-01-01"}), json!({"/end/value": 4_434_278_676.0})),
        (json!({"kind": "tvl", "from": "2021-01-01", "to": "2023-12-31"}), json!({"/peak/value": 177_488_670_948.0})),
    ] {
        check(&product, "crypto_history", arguments, expected);
    }
    let bitcoin = json!({"/tokens/0/defillama/id": "chain#bitcoin", "/tokens/0/liquidity/marketsSampled": 100});
    check(&product, "token_dossier", json!({"id": "BTC"}), bitcoin);
    let compared = json!({"/comparison/0/tvl": 11_979_358_823.0, "/comparison/1/tvl": 1_463_929_876.0, "/tokens/2/tvl/status": "notTracked", "/tokens/3/defillama/id": "chain#cronos"});
    check(&product, "token_dossier", json!({"ids": "AAVE,ARB,SHIB,CRO"}), compared);
}
