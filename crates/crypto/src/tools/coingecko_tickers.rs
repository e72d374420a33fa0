//! `coingecko_tickers`.

use std::sync::Arc;

use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, Session, ToolError};
use upstream::Fetched;

use crate::figures::{amount, descending, short};
use crate::gecko::tickers::{PER_PAGE, Ticker};
use crate::resolve::{Identity, Resolved, Token};
use crate::{Crypto, gecko};

const USUAL_LIMIT: usize = 15;

/// Where a coin trades: markets by volume, with spread and 2% depth.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    #[serde(flatten)]
    token: Token,
    /// Default 15
    #[schemars(range(min = 1, max = 100))]
    limit: Option<usize>,
    /// Of 100 markets
    #[schemars(range(min = 1))]
    page: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    identity: Identity,
    #[serde(flatten)]
    listing: Option<Listing>,
    credit: &'static str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Listing {
    /// On all pages.
    total_markets: Option<usize>,
    on_this_page: usize,
    left_out: LeftOut,
    markets: Vec<Market>,
    source: Source,
    resource: Keep<Origin>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LeftOut {
    stale: usize,
    anomalous: usize,
    past_limit: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Market {
    exchange: Option<String>,
    pair: String,
    price_usd: Option<f64>,
    volume_usd: Option<f64>,
    spread_pct: Option<f64>,
    depth_up_usd: Option<f64>,
    depth_down_usd: Option<f64>,
    trust: Option<String>,
    url: Option<String>,
}

fn market(ticker: &Ticker) -> Market {
    Market {
        exchange: ticker.exchange(),
        pair: format!("{}/{}", ticker.base.as_str(), ticker.target.as_str()),
        price_usd: ticker.converted_last.at("usd").positive(),
        volume_usd: ticker.volume_usd().map(amount),
        spread_pct: ticker.bid_ask_spread_percentage.0.map(short),
        depth_up_usd: ticker.cost_to_move_up_usd.positive().map(amount),
        depth_down_usd: ticker.cost_to_move_down_usd.positive().map(amount),
        trust: ticker.trust_score.get(),
        url: ticker.trade_url.get(),
    }
}

pub async fn run(crypto: &Arc<Crypto>, session: &Session, input: Input) -> Result<Output, ToolError> {
    let Resolved { chosen, identity } = crypto.coin(session, &input.token).await?;
    let Some(coin) = chosen else { return Ok(Output { identity, listing: None, credit: gecko::CREDIT }) };
    let number = input.page.unwrap_or(1) as usize;
    let Fetched { value: page, retrieved_at } = crypto.gecko.tickers(session, coin.id.as_str(), number).await?;
    let on_this_page = page.tickers.rows.len() + page.tickers.skipped;
    if on_this_page == 0 && number > 1 {
        let last = page.total.map(|total| format!("The last is {}", total.div_ceil(PER_PAGE).max(1)));
        return Err(ToolError::invalid(format!("There is no page {number}")).context(last.unwrap_or_default()));
    }
    let total_markets = page.total.or((number == 1 && on_this_page < PER_PAGE).then_some(on_this_page));
    if total_markets.is_none() {
        session.warn(ToolError::new("TOTAL_UNKNOWN", "CoinGecko did not say how many markets other pages have"));
    }

    let (mut sound, unsound): (Vec<_>, Vec<_>) =
        page.tickers.reported(session, "markets").into_iter().partition(Ticker::is_sound);
    sound.sort_by(|a, b| descending(a.volume_usd(), b.volume_usd()));
    let markets: Vec<_> = sound.iter().take(input.limit.unwrap_or(USUAL_LIMIT)).map(market).collect();
    let stale = unsound.iter().filter(|ticker| ticker.is_stale.0).count();
    let left_out = LeftOut { stale, anomalous: unsound.len() - stale, past_limit: sound.len() - markets.len() };
    let source = gecko::coin_source(coin.id.as_str(), retrieved_at);
    let resource = Keep(Origin::new(source.clone(), format!("{} markets", identity.title())));
    let listing = Listing { total_markets, on_this_page, left_out, markets, source, resource };
    Ok(Output { identity, listing: Some(listing), credit: gecko::CREDIT })
}
