//! `/coins/{id}/tickers`: where a coin trades.

use serde::Deserialize;

use crate::loose::{Flag, Map, Number, Row, Text};

/// One pair on one exchange.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Ticker {
    market: Map<Text>,
    converted_volume: Map<Number>,
    pub bid_ask_spread_percentage: Number,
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
