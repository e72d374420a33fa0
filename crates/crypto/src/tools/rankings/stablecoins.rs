//! The ranking of stablecoins.

use std::collections::BTreeSet;

use serde_json::json;
use toolkit::{Session, ToolError};

use super::{Entry, Ranking};
use crate::figures::change_pct;
use crate::gecko::lists::Prices;
use crate::llama::lists::Stablecoin;
use crate::{Crypto, llama};

/// The currency that its price should stay at 1 of. One that earns interest is meant to drift up.
fn fixed_peg(coin: &Stablecoin) -> Option<String> {
    coin.peg().filter(|_| !coin.yield_bearing.0).map(str::to_lowercase)
}

/// DeFiLlama's prices are all in dollars, so other pegs are judged by CoinGecko's price in their own currency.
async fn own_currency_prices(crypto: &Crypto, session: &Session, coins: &[Stablecoin]) -> Prices {
    let foreign = coins
        .iter()
        .filter_map(|coin| Some((coin.gecko_id.0.as_deref()?, fixed_peg(coin).filter(|peg| peg != "usd")?)));
    let (ids, currencies): (BTreeSet<_>, BTreeSet<_>) = foreign.unzip();
    if ids.is_empty() {
        return Prices::new();
    }
    let currencies: Vec<_> = currencies.iter().map(String::as_str).collect();
    crypto.gecko.prices_in(session, &Vec::from_iter(ids), &currencies).await.unwrap_or_else(|error| {
        session.warn(ToolError { message: format!("Only dollar pegs are judged. {}", error.message), ..error });
        Prices::new()
    })
}

pub async fn ranking(crypto: &Crypto, session: &Session, chain: Option<&str>) -> Result<Ranking, ToolError> {
    let all = crypto.llama.stablecoins(session).await?;
    let market_total_usd = all.value.total_usd(chain);
    let coins = all.value.pegged_assets.reported(session, "stablecoins");
    let prices = own_currency_prices(crypto, session, &coins).await;
    let entry = |coin: &Stablecoin| {
        let [usd, month_ago] = coin.circulation(chain)?;
        let peg = fixed_peg(coin);
        let is_dollar = peg.as_deref() == Some("usd");
        let in_peg = peg.filter(|_| !is_dollar).and_then(|peg| prices.get(coin.gecko_id.as_str())?.at(&peg).positive());
        let row = json!({
            "name": coin.name.0,
            "ticker": coin.symbol.0,
            "peg": coin.peg(),
            "backing": coin.peg_mechanism.0,
            "circulatingUsd": usd,
            "change30dPct": month_ago.zip(usd).and_then(|(then, now)| change_pct(then, now)),
            "priceUsd": coin.price.positive(),
            "priceInPeg": in_peg,
            "offPegPct": in_peg.or(coin.price.positive().filter(|_| is_dollar)).and_then(|price| change_pct(1.0, price)),
            "yieldBearing": coin.yield_bearing.0.then_some(true),
        });
        Some(Entry::new(usd, row))
    };
    let source = llama::source("stablecoins", all.retrieved_at);
    Ok(Ranking {
        market_total_usd,
        ..Ranking::new("dollar value in circulation", coins.iter().filter_map(entry), source)
    })
}
