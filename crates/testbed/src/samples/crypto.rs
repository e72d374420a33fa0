//! Sample calls of the crypto tools.

use serde_json::json;

use super::Sample;
use crate::upstreams::crypto::{DEMO_KEY, coin_list, protocol_list};

pub fn all() -> Vec<Sample> {
    let ids = ["aave", "UNI", "lido", "BTC", "ETH", "ARB", "pepe", "tether", "curve-finance", "maker"];
    let all = [
        Sample::new("token_dossier", json!({"tokenName": "Aave", "tokenTicker": "AAVE"}), "capToTvl=0.25"),
        Sample::new("crypto_history", json!({"kind": "price", "id": "aave"}), "largestDrawdown"),
        Sample::new("crypto_history", json!({"kind": "price", "id": "aave", "from": "2019-01-01"}), "largestDrawdown"),
        Sample::new("crypto_history", json!({"kind": "tvl", "id": "aave"}), "largestDrawdown"),
        Sample::new("coingecko_search", json!({"query": "bond"}), "barnbridge"),
        Sample::new("coingecko_data", json!({"tokenTicker": "BTC"}), "price: 80000"),
        Sample::new("coingecko_tickers", json!({"id": "bitcoin"}), "|Exchange 1|BTC/USDT|80000|"),
        Sample::new("defillama_search", json!({"query": "aave"}), "12000000000"),
        Sample::new("defillama_data", json!({"id": "aave", "raises": true}), "usd30d=30000000"),
        Sample::new("crypto_rankings", json!({"kind": "coins"}), "|ethereum|"),
        Sample::new("crypto_rankings", json!({"kind": "fees"}), "|Uniswap|"),
        Sample::new("crypto_rankings", json!({"kind": "yields"}), "|aave-v3|"),
        Sample::new("token_dossier", json!({"ids": ids}), "capToTvl=0.25").large(),
        Sample::new("defillama_search", json!({"query": "aave"}), "12000000000")
            .large()
            .prepared_by(|product, _| product.simulator.stub("llama.fi/protocols", protocol_list(8000))),
        Sample::new("coingecko_data", json!({"tokenTicker": "BTC"}), "price: 80000")
            .large()
            .prepared_by(|product, _| product.simulator.stub("coins/list", coin_list(20_000))),
        Sample::new("crypto_rankings", json!({"kind": "protocols"}), "|aave|")
            .large()
            .prepared_by(|product, _| product.simulator.stub("llama.fi/protocols", protocol_list(8000))),
    ];
    all.map(|sample| sample.with("COINGECKO_API_KEY", DEMO_KEY)).into()
}
