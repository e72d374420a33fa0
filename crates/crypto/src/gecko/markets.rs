//! `/coins/markets`, and the figures that it shares with `/coins/{id}`.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::{Gecko, PRICE_LIFETIME};
use crate::figures::{amount, short};
use crate::loose::{Number, Row, Rows, Text, Time};

/// Keeps the URL to about 2 KB.
const IDS_PER_REQUEST: usize = 100;
const SIZE_LIFETIME: Duration = Duration::from_secs(6 * 3600);
pub const CHANGES: (&str, &str) = ("price_change_percentage", "1h,24h,7d,30d,1y");

/// A coin's figures in one currency.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Market {
    pub id: Text,
    pub symbol: Text,
    pub name: Text,
    pub current_price: Number,
    pub market_cap: Number,
    pub market_cap_rank: Number,
    pub fully_diluted_valuation: Number,
    pub total_volume: Number,
    pub high_24h: Number,
    pub low_24h: Number,
    pub price_change_percentage_1h_in_currency: Number,
    pub price_change_percentage_24h_in_currency: Number,
    pub price_change_percentage_7d_in_currency: Number,
    pub price_change_percentage_30d_in_currency: Number,
    pub price_change_percentage_1y_in_currency: Number,
    pub ath: Number,
    pub ath_date: Time,
    pub ath_change_percentage: Number,
    pub atl: Number,
    pub atl_date: Time,
    pub atl_change_percentage: Number,
    pub circulating_supply: Number,
    pub total_supply: Number,
    pub max_supply: Number,
    #[serde(skip)]
    pub max_supply_infinite: bool,
    pub last_updated: Time,
}

impl Row for Market {
    fn is_usable(&self) -> bool {
        self.id.0.is_some()
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Quote {
    pub price: Option<f64>,
    pub market_cap: Option<f64>,
    pub rank: Option<u32>,
    pub diluted_value: Option<f64>,
    pub volume_24h: Option<f64>,
    pub change_pct: Changes,
    pub high_24h: Option<f64>,
    pub low_24h: Option<f64>,
    pub all_time_high: Option<Extreme>,
    pub all_time_low: Option<Extreme>,
    pub supply: Supply,
    #[schemars(with = "Option<String>")]
    pub updated_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Changes {
    pub hour: Option<f64>,
    pub day: Option<f64>,
    pub week: Option<f64>,
    pub month: Option<f64>,
    pub year: Option<f64>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Extreme {
    pub price: f64,
    pub date: Option<String>,
    pub change_since_pct: Option<f64>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Supply {
    pub circulating: Option<f64>,
    pub total: Option<f64>,
    pub max: Option<f64>,
    /// Without this and max, the limit is unknown.
    pub uncapped: Option<bool>,
}

impl Market {
    /// For telling which of two namesakes is the larger.
    pub fn size(&self) -> Option<f64> {
        self.market_cap.positive().or(self.fully_diluted_valuation.positive())
    }

    pub fn quote(&self) -> Quote {
        let price = self.current_price.positive();
        // Without a price, these are zeros or left over from when there was one.
        let priced = |figure: Option<f64>| price.and(figure);
        let percent = |change: &Number| priced(change.0).map(short);
        let extreme = |price: &Number, date: &Time, change| {
            Some(Extreme { price: price.positive()?, date: date.date(), change_since_pct: percent(change) })
        };
        Quote {
            price,
            market_cap: priced(self.market_cap.positive()).map(amount),
            rank: self.market_cap_rank.rank(),
            diluted_value: priced(self.fully_diluted_valuation.positive()).map(amount),
            volume_24h: priced(self.total_volume.0).map(amount),
            change_pct: Changes {
                hour: percent(&self.price_change_percentage_1h_in_currency),
                day: percent(&self.price_change_percentage_24h_in_currency),
                week: percent(&self.price_change_percentage_7d_in_currency),
                month: percent(&self.price_change_percentage_30d_in_currency),
                year: percent(&self.price_change_percentage_1y_in_currency),
            },
            high_24h: self.high_24h.positive(),
            low_24h: self.low_24h.positive(),
            all_time_high: extreme(&self.ath, &self.ath_date, &self.ath_change_percentage),
            all_time_low: extreme(&self.atl, &self.atl_date, &self.atl_change_percentage),
            supply: Supply {
                circulating: self.circulating_supply.positive().map(amount),
                total: self.total_supply.positive().map(amount),
                max: self.max_supply.positive().map(amount),
                uncapped: self.max_supply_infinite.then_some(true),
            },
            updated_at: self.last_updated.0,
        }
    }
}

impl Quote {
    /// Says how old the figures are, if CoinGecko had not updated them for a day when it sent them.
    pub fn staleness(&self, retrieved_at: Timestamp) -> Option<String> {
        let updated_at = self.updated_at?;
        let days = retrieved_at.duration_since(updated_at).as_hours() / 24;
        (days >= 1).then(|| format!("CoinGecko last updated it on {}, {days} days ago", updated_at.strftime("%F")))
    }
}

pub fn read(reply: &Reply) -> Result<Answer<Rows<Market>>, Fault> {
    reply.json().map(Answer::Found)
}

/// What dollar figures are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To choose among namesakes, for which figures some hours old will do.
    Sizes,
    /// To be shown.
    Quotes,
}

pub type Markets = HashMap<String, Fetched<Market>>;

impl Gecko {
    /// Dollar figures by id. CoinGecko leaves out an id that it does not know, without a word.
    pub async fn markets(
        &self,
        session: &Session,
        ids: BTreeSet<&str>,
        purpose: Purpose,
    ) -> Result<Markets, ToolError> {
        let mut markets = Markets::new();
        for ids in Vec::from_iter(ids).chunks(IDS_PER_REQUEST) {
            let ids = ids.join(",");
            let mut query =
                vec![("vs_currency", "usd"), ("ids", &ids), ("per_page", "250"), ("include_rehypothecated", "true")];
            query.extend((purpose == Purpose::Quotes).then_some(CHANGES));
            let lifetime = if purpose == Purpose::Quotes { PRICE_LIFETIME } else { SIZE_LIFETIME };
            let Fetched { value, retrieved_at } =
                self.get(session, &["coins", "markets"], &query, lifetime, read).await?;
            let by_id = |value: Market| (value.id.as_str().to_owned(), Fetched { value, retrieved_at });
            markets.extend(value.reported(session, "coins").into_iter().map(by_id));
        }
        Ok(markets)
    }
}
