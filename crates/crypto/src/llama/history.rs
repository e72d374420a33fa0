//! Past TVL and prices, and the few facts that come only with a protocol's whole history.

use std::time::Duration;

use futures::future::try_join_all;
use jiff::Timestamp;
use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::family::Family;
use super::{Llama, request, unless_unknown};
use crate::figures::DAY;
use crate::loose::{List, Number, Object, Row, Rows, Text, Time};
use crate::series::Point;

const LIFETIME: Duration = Duration::from_secs(3600);
/// Uniswap's history was 113 MB in 2025, and DeFiLlama can take most of a minute to start sending one.
const LARGEST_HISTORY: u64 = 1 << 30;
const SLOWEST_START: Duration = Duration::from_secs(90);
/// `/chart` refuses more.
const POINTS_PER_REQUEST: i64 = 500;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Reading {
    #[serde(alias = "timestamp")]
    date: Time,
    #[serde(rename = "tvl", alias = "totalLiquidityUSD", alias = "price")]
    value: Number,
}

impl Row for Reading {
    fn is_usable(&self) -> bool {
        self.date.0.is_some() && self.value.0.is_some()
    }
}

pub fn points(readings: &Rows<Reading>) -> Vec<Point> {
    readings.rows.iter().filter_map(|it| Some(Point { time: it.date.0?, value: it.value.0? })).collect()
}

/// `/protocol/{slug}`. Nearly all of it is series by chain and by token, which are skipped as they stream past.
#[derive(Deserialize)]
pub struct History {
    #[serde(default)]
    id: Text,
    pub tvl: Rows<Reading>,
    #[serde(default)]
    pub raises: List<Object<Raise>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Raise {
    pub date: Time,
    pub round: Text,
    /// In millions of dollars.
    amount: Number,
    pub lead_investors: List<Text>,
    pub source: Text,
}

impl Raise {
    pub fn usd(&self) -> Option<f64> {
        self.amount.positive().map(|millions| (millions * 1e6).round())
    }
}

#[derive(Deserialize)]
struct ByCoin<T> {
    coins: std::collections::HashMap<String, T>,
}

#[derive(Deserialize)]
struct Chart {
    prices: Rows<Reading>,
}

pub fn read_protocol(reply: &Reply) -> Result<Answer<Option<History>>, Fault> {
    unless_unknown(reply, Reply::json)
}

pub fn read_chain(reply: &Reply) -> Result<Answer<Vec<Point>>, Fault> {
    Ok(Answer::Found(points(&reply.json()?)))
}

/// DeFiLlama leaves out a coin that it does not know.
pub fn read_first_price(reply: &Reply) -> Result<Answer<Option<Timestamp>>, Fault> {
    match reply.json::<ByCoin<Reading>>()?.coins.into_values().next().map(|first| first.date.0) {
        None => Ok(Answer::Absent(None)),
        Some(None) => Err(Fault::BadReply("the price has no time".into())),
        Some(time) => Ok(Answer::Found(time)),
    }
}

pub fn read_prices(reply: &Reply) -> Result<Answer<Vec<Point>>, Fault> {
    let charts = reply.json::<ByCoin<Chart>>()?.coins;
    Ok(Answer::Found(charts.values().flat_map(|chart| points(&chart.prices)).filter(|it| it.value > 0.0).collect()))
}

impl Llama {
    pub async fn history(&self, session: &Session, family: &Family) -> Result<Fetched<History>, ToolError> {
        let request = request("api", &["protocol", &family.slug])?;
        let request = request.cache_for(LIFETIME).max_bytes(LARGEST_HISTORY).silent_for(SLOWEST_START);
        let Fetched { value, retrieved_at } = self.get(session, request, read_protocol).await.map_err(|error| {
            let advice = "The history is large. The command line has no deadline, and fills the same cache";
            if error.is_deadline() { error.context(advice) } else { error }
        })?;
        // A parent's slug may be a guess, or belong to a child too.
        let is_own = |history: &History| {
            family.parent_id.is_none() || family.members.len() == 1 || history.id.0 == family.parent_id
        };
        let value = value.filter(is_own).ok_or_else(|| {
            let children: Vec<_> = family.members.iter().map(|member| member.slug.as_str()).collect();
            ToolError::new("NO_HISTORY", format!("DeFiLlama has none for {} as a whole", family.name))
                .context(format!("Its parts are {}", children.join(", ")))
        })?;
        Ok(Fetched { value, retrieved_at })
    }

    /// One chain's TVL, or that of all DeFi.
    pub async fn chain_history(
        &self,
        session: &Session,
        chain: Option<&str>,
    ) -> Result<Fetched<Vec<Point>>, ToolError> {
        let path: Vec<_> = ["v2", "historicalChainTvl"].into_iter().chain(chain).collect();
        self.get(session, request("api", &path)?.cache_for(LIFETIME), read_chain).await
    }

    /// Dollar prices of a CoinGecko id, near each midnight from `from` to `to`.
    pub async fn prices(
        &self,
        session: &Session,
        id: &str,
        from: Timestamp,
        to: Timestamp,
    ) -> Result<Fetched<Vec<Point>>, ToolError> {
        let coin = format!("coingecko:{id}");
        let first = request("coins", &["prices", "first", &coin])?.cache_for(LIFETIME * 24);
        let first = self.get(session, first, read_first_price).await?;
        let Some(first_time) = first.value else { return Ok(first.map(|_| Vec::new())) };
        let (first_day, last_day) = (from.max(first_time).as_second() / DAY, to.as_second() / DAY);
        let part = async |day: i64| {
            let span = POINTS_PER_REQUEST.min(last_day - day + 1);
            let request = request("coins", &["chart", &coin])?.query("start", (day * DAY).to_string());
            let request = request.query("span", span.to_string()).query("period", "1d");
            self.get(session, request.cache_for(LIFETIME), read_prices).await
        };
        let parts = try_join_all((first_day..=last_day).step_by(POINTS_PER_REQUEST as usize).map(part)).await?;
        let retrieved_at = parts.last().map_or(first.retrieved_at, |part| part.retrieved_at);
        Ok(Fetched { value: parts.into_iter().flat_map(|part| part.value).collect(), retrieved_at })
    }
}
