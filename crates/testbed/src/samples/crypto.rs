//! Sample calls of the crypto tools.

use serde_json::json;

use super::Sample;
use crate::upstreams::crypto::DEMO_KEY;

pub fn all() -> Vec<Sample> {
    let all = [
        Sample::new("token_dossier", json!({"tokenName": "Aave", "tokenTicker": "AAVE"}), "capToTvl=0.25"),
        Sample::new("crypto_history", json!({"kind": "price", "id": "aave"}), "largestDrawdown"),
    ];
    all.map(|sample| sample.with("COINGECKO_API_KEY", DEMO_KEY)).into()
}
