//! `/coins/{id}/tickers`: where a coin trades.

use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::{Gecko, PRICE_LIFETIME, known, refusal};
use crate::loose::{Flag, Map, Number, Row, Rows, Text};

pub const PER_PAGE: usize = 100;

/// One pair on one exchange.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Ticker {
    pub base: Text,
    pub target: Text,
    market: Map<Text>,
    /// The price of the coin asked for, also where it is the target of the pair.
    pub converted_last: Map<Number>,
    converted_volume: Map<Number>,
    pub bid_ask_spread_percentage: Number,
    pub cost_to_move_up_usd: Number,
    pub cost_to_move_down_usd: Number,
    pub trust_score: Text,
    pub trade_url: Text,
    pub is_stale: Flag,
    pub is_anomaly: Flag,
}

impl Row for Ticker {
    fn is_usable(&self) -> bool {
        self.exchange().is_some()
    }
}

impl Ticker {
    pub fn exchange(&self) -> Option<String> {
        self.market.at("name").0
    }

    pub fn volume_usd(&self) -> Option<f64> {
        self.converted_volume.at("usd").0
    }

    pub fn is_sound(&self) -> bool {
        !self.is_stale.0 && !self.is_anomaly.0
    }
}

#[derive(Deserialize)]
pub struct Page {
    pub tickers: Rows<Ticker>,
    /// Markets on all pages, which only a header tells.
    #[serde(skip)]
    pub total: Option<usize>,
}

pub fn read(reply: &Reply) -> Result<Answer<Option<Page>>, Fault> {
    if refusal::is_not_found(reply) {
        return Ok(Answer::Absent(None));
    }
    let total = reply.header("total").and_then(|total| total.parse().ok());
    Ok(Answer::Found(Some(Page { total, ..reply.json()? })))
}

impl Gecko {
    /// The default order is by a trust score that CoinGecko no longer gives.
    pub async fn tickers(&self, session: &Session, id: &str, page: usize) -> Result<Fetched<Page>, ToolError> {
        let query =
            [("order", "volume_desc"), ("depth", "true"), ("dex_pair_format", "symbol"), ("page", &page.to_string())];
        let fetched = self.get(session, &["coins", id, "tickers"], &query, PRICE_LIFETIME, read).await?;
        known(id, fetched)
    }
}
