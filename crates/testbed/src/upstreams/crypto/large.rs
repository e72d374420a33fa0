//! Replies of real size, for the benchmark.

use serde_json::{Value, json};

use super::coins::COINS;
use super::{DAY, FIRST_DAY, defillama, protocols};
use crate::Reply;

/// `/protocols` with this many rows of about 1 KB, the usual ones among them.
pub fn protocol_list(rows: usize) -> Reply {
    let mut all = protocols::protocols();
    let filler = |number: usize| {
        let (name, slug, tvl) = (format!("Protocol {number}"), format!("protocol-{number}"), 1e9 / (number + 1) as f64);
        json!({
            "id": number.to_string(), "name": name, "address": format!("0x{number:040x}"), "symbol": format!("P{number}"),
            "url": format!("https://{slug}.example"), "description": "A simulated protocol. ".repeat(12), "chain": "Ethereum",
            "logo": format!("https://icons.example/{slug}.png"), "audits": "2", "gecko_id": format!("coin-{number}"),
            "cmcId": null, "category": "Yield", "chains": ["Ethereum", "Base"], "module": format!("{slug}/index.js"),
            "twitter": slug, "forkedFrom": [], "oracles": [], "listedAt": 1_650_000_000 + number,
            "methodology": "Counts the tokens in its pools. ".repeat(5), "slug": slug, "tvl": tvl,
            "chainTvls": {"Ethereum": tvl * 0.7, "Base": tvl * 0.3, "Base-staking": tvl / 7.0, "staking": tvl / 7.0},
            "change_1h": 1.0 / 7.0, "change_1d": 9.0 / 7.0, "change_7d": -30.0 / 7.0, "tokenBreakdowns": {}, "mcap": tvl / 3.0,
        })
    };
    all.extend((all.len()..rows).map(filler));
    Reply::json(&all.into())
}

/// `/coins/list` with this many rows, the usual ones among them.
pub fn coin_list(rows: usize) -> Reply {
    let filler = |number: usize| {
        let platforms = json!({"ethereum": format!("0x{number:040x}"), "base": format!("0x{:040x}", !number)});
        json!({"id": format!("coin-{number}"), "symbol": format!("p{number}"), "name": format!("Coin {number}"), "platforms": platforms})
    };
    Reply::json(&COINS.iter().map(|coin| coin.listing(true)).chain((COINS.len()..rows).map(filler)).collect())
}

/// `/protocol/uniswap` of at least this size, nearly all of it series by token.
pub fn protocol_history(bytes: usize) -> Reply {
    let tokens: Value = (1..=400).map(|number| (format!("TOKEN{number}"), 1e9 / f64::from(number * 7))).collect();
    let tokens = tokens.to_string();
    let days = (0..=(bytes / tokens.len()) as i64)
        .map(|day| format!(r#"{{"date":{},"tokens":{tokens}}}"#, (FIRST_DAY + day) * DAY));
    let (days, tvl) = (days.collect::<Vec<_>>().join(","), defillama::series(4e9, "totalLiquidityUSD"));
    let body = format!(
        r#"{{"id":"parent#uniswap","chainTvls":{{"Ethereum":{{"tokensInUsd":[{days}]}}}},"tvl":{tvl},"raises":[]}}"#
    );
    Reply::new("application/json", body)
}
