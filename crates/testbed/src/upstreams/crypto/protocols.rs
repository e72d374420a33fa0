//! What the simulated DeFiLlama tracks.

use serde_json::{Value, json};

use super::coins::{AAVE_ADDRESS, ARB_ADDRESS, CRV_ADDRESS, UNI_ADDRESS};

/// A row of `/protocols`. Its TVL is the sum of the keys of `amounts` that are chains.
fn row(name: &str, symbol: &str, category: &str, amounts: Value, more: Value) -> Value {
    let is_chain = |key: &String| !key.contains('-') && !["borrowed", "staking", "pool2"].contains(&key.as_str());
    let tvl: f64 =
        amounts.as_object().unwrap().iter().filter(|(key, _)| is_chain(key)).filter_map(|(_, usd)| usd.as_f64()).sum();
    let slug = name.to_lowercase().replace(' ', "-");
    let mut row = json!({
        "id": slug.len().to_string(), "name": name, "slug": slug, "symbol": symbol, "category": category, "address": null,
        "gecko_id": null, "url": format!("https://{slug}.example"), "description": format!("{name} is simulated."),
        "audits": "2", "tvl": tvl, "chainTvls": amounts, "change_1d": 1.0, "change_7d": 5.0, "mcap": null,
    });
    row.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    row
}

pub fn protocols() -> Vec<Value> {
    let child = |parent: &str, address: &str, mut more: Value| {
        (more["parentProtocol"], more["address"]) = (format!("parent#{parent}").into(), address.into());
        more
    };
    let v3 = json!({"Ethereum": 8e9, "Ethereum-borrowed": 4e9, "Arbitrum": 9e8, "xDai": 1e8, "borrowed": 4e9});
    let v2 =
        json!({"Ethereum": 3e9, "Ethereum-staking": 3e8, "staking": 3e8, "Ethereum-borrowed": 1e9, "borrowed": 1e9});
    let on_ethereum = |usd: f64| json!({"Ethereum": usd});
    vec![
        row("Binance CEX", "-", "CEX", on_ethereum(1.2e11), json!({"audits": "0"})),
        row("Lido", "LDO", "Liquid Staking", on_ethereum(2.5e10), json!({"gecko_id": "lido-dao"})),
        row(
            "Arbitrum Bridge",
            "ARB",
            "Chain",
            on_ethereum(1.1e10),
            json!({"address": format!("arbitrum:{ARB_ADDRESS}")}),
        ),
        row(
            "Aave V3",
            "AAVE",
            "Lending",
            v3,
            child("aave", AAVE_ADDRESS, json!({"audit_links": ["https://aave.example/audits"]})),
        ),
        row("Sky Lending", "SKY", "CDP", on_ethereum(5e9), child("maker", "-", json!({"gecko_id": "maker"}))),
        row("Aave V2", "AAVE", "Lending", v2, child("aave", AAVE_ADDRESS, json!({"gecko_id": "aave"}))),
        row(
            "Uniswap V3",
            "UNI",
            "Dexs",
            json!({"Ethereum": 2e9, "zkSync Era": 5e8}),
            child("uniswap", UNI_ADDRESS, json!({})),
        ),
        row("Curve DEX", "CRV", "Dexs", on_ethereum(2e9), child("curve-finance", CRV_ADDRESS, json!({}))),
        row("Uniswap V2", "UNI", "Dexs", on_ethereum(1.5e9), child("uniswap", UNI_ADDRESS, json!({}))),
        row(
            "crvUSD",
            "CRV",
            "CDP",
            on_ethereum(4e8),
            child("curve-finance", CRV_ADDRESS, json!({"tokensExcludedFromParent": {"Ethereum": ["CRVUSD"]}})),
        ),
        row(
            "Harvest Finance",
            "FARM",
            "Yield",
            on_ethereum(1.5e7),
            json!({"gecko_id": "harvest-finance", "change_7d": -40.0}),
        ),
        row(
            "Pepe Vault",
            "PEPE",
            "Yield",
            on_ethereum(2e6),
            json!({"address": "bsc:0x1111111111111111111111111111111111111111"}),
        ),
        row("Plain Pool", "-", "Yield", json!({"Binance": 1e6}), json!({"address": "-", "mcap": 0})),
        row(
            "BarnBridge",
            "BOND",
            "Yield",
            on_ethereum(3e5),
            json!({"gecko_id": "barnbridge", "deadFrom": "2023-11-15", "deadUrl": true}),
        ),
        row(
            "Gone Swap",
            "GONE",
            "Dexs",
            json!({}),
            json!({"tvl": null, "audits": "0", "deadFrom": 1_648_765_747, "rugged": true, "misrepresentedTokens": true}),
        ),
    ]
}

/// Each parent's id, its slug, and how much its children overlap. Maker's slug is not the end of its id.
pub const PARENTS: [(&str, &str, f64); 4] = [
    ("parent#aave", "aave", 0.0),
    ("parent#uniswap", "uniswap", 0.0),
    ("parent#curve-finance", "curve-finance", 3e8),
    ("parent#maker", "sky", 0.0),
];

pub fn chains() -> Value {
    json!([
        {"name": "Binance", "tvl": 0, "gecko_id": "binancecoin", "tokenSymbol": "BNB", "chainId": 56},
        {"name": "Arbitrum", "tvl": 2.5e9, "gecko_id": "arbitrum", "tokenSymbol": "ARB", "chainId": "42161"},
        {"name": "Ethereum", "tvl": 5e10, "gecko_id": "ethereum", "tokenSymbol": "ETH", "chainId": 1},
        {"name": "BSC", "tvl": 5e9, "gecko_id": "binancecoin", "tokenSymbol": "BNB", "chainId": 56},
        {"name": "Gnosis", "tvl": 1e8, "gecko_id": "gnosis", "tokenSymbol": "GNO", "chainId": 100},
        {"name": "Base", "tvl": 4e9, "gecko_id": null, "tokenSymbol": null, "chainId": null},
    ])
}

/// Rows of `/overview`, in which each day's figure is multiplied by `scale`. Uniswap keeps no revenue.
pub fn flows(scale: f64, is_revenue: bool) -> Vec<Value> {
    let daily = [
        ("Aave V3", "Lending", "parent#aave", "Aave", 9e5),
        ("Aave V2", "Lending", "parent#aave", "Aave", 1e5),
        ("Uniswap V3", "Dexs", "parent#uniswap", "Uniswap", 2e6),
        ("Sky Lending", "CDP", "parent#maker", "Sky", 7e5),
        ("Lido", "Liquid Staking", "", "", 1.5e6),
        ("Ethereum", "Chain", "", "", 3e6),
        ("Arbitrum", "Chain", "", "", 2e4),
    ];
    let row = |(name, category, parent, parent_name, usd): (&str, &str, &str, &str, f64)| {
        let (usd, slug) = (usd * scale, name.to_lowercase().replace(' ', "-"));
        json!({
            "name": name, "slug": slug, "defillamaId": slug.len().to_string(), "category": category,
            "protocolType": if category == "Chain" { "chain" } else { "protocol" },
            "parentProtocol": (!parent.is_empty()).then_some(parent), "linkedProtocols": (!parent.is_empty()).then_some([parent_name, name]),
            "total24h": usd, "total7d": usd * 7.0, "total30d": usd * 30.0, "totalAllTime": usd * 1000.0,
        })
    };
    daily.into_iter().filter(|(name, ..)| !is_revenue || *name != "Uniswap V3").map(row).collect()
}

pub fn stablecoins() -> Value {
    let asset = |name: &str, gecko: Option<&str>, peg: &str, usd: f64, price: Option<f64>| {
        json!({
            "name": name, "symbol": name.to_uppercase(), "gecko_id": gecko, "pegType": peg, "pegMechanism": "fiat-backed",
            "circulating": {peg: usd}, "circulatingPrevMonth": {peg: usd / 1.25}, "price": price,
            "chainCirculating": {"Ethereum": {"current": {peg: usd / 2.0}, "circulatingPrevMonth": {peg: usd / 2.0}}},
        })
    };
    let mut earning = asset("usdy", None, "peggedUSD", 6e8, Some(1.13));
    earning["yieldBearing"] = true.into();
    json!({"peggedAssets": [
        asset("usdt", Some("tether"), "peggedUSD", 1.8e11, Some(0.999)),
        asset("eurc", Some("euro-coin"), "peggedEUR", 4e8, Some(1.25)),
        earning,
        asset("lost", None, "peggedUSD", 2e6, None),
    ], "chains": [
        {"name": "Ethereum", "totalCirculatingUSD": {"peggedUSD": 9e10, "peggedEUR": 2e8}},
        {"name": "Tron", "totalCirculatingUSD": {"peggedUSD": 9e10}},
    ]})
}

pub fn pools() -> Value {
    let pool = |project: &str, chain: &str, symbol: &str, usd: f64, apy: f64| {
        json!({
            "pool": format!("{project}-{symbol}"), "project": project, "chain": chain, "symbol": symbol, "tvlUsd": usd,
            "apy": apy, "apyBase": apy, "apyReward": null, "apyMean30d": apy / 2.0, "ilRisk": "no",
            "stablecoin": symbol == "USDT", "outlier": apy > 1000.0,
        })
    };
    json!({"status": "success", "data": [
        pool("lido", "Ethereum", "STETH", 2.5e10, 2.75),
        pool("aave-v3", "Arbitrum", "USDT", 2e8, 4.5),
        pool("plain-pool", "BSC", "PLAIN", 2e6, 90_000.0),
        pool("pepe-vault", "Ethereum", "PEPE", 4e4, 310.0),
    ]})
}
