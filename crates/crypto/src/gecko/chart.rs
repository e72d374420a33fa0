//! `/coins/{id}/market_chart`: past prices.

use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::{Gecko, known, refusal};
use crate::loose::{List, Number};
use crate::series::Point;

/// How far back keyless and Demo users may ask.
pub const FREE_DAYS: i64 = 365;
const LIFETIME: Duration = Duration::from_secs(5 * 60);

#[derive(Deserialize)]
struct Chart {
    prices: Vec<List<Number>>,
}

pub fn read(reply: &Reply) -> Result<Answer<Option<Vec<Point>>>, Fault> {
    if refusal::is_not_found(reply) {
        return Ok(Answer::Absent(None));
    }
    let point = |pair: &List<Number>| {
        let [milliseconds, price] = pair.0.as_slice() else { return None };
        Some(Point { time: Timestamp::from_second(milliseconds.0? as i64 / 1000).ok()?, value: price.positive()? })
    };
    let pairs = reply.json::<Chart>()?.prices;
    let points: Vec<_> = pairs.iter().filter_map(point).collect();
    if points.is_empty() && !pairs.is_empty() {
        return Err(Fault::BadReply("no point of the chart could be read".into()));
    }
    Ok(Answer::Found(Some(points)))
}

impl Gecko {
    /// Every 5 minutes for one day, hourly for up to 90, and daily beyond. The last point is the present.
    pub async fn prices(
        &self,
        session: &Session,
        id: &str,
        currency: &str,
        days: i64,
    ) -> Result<Fetched<Vec<Point>>, ToolError> {
        let query = [("vs_currency", currency), ("days", &days.to_string())];
        known(id, self.get(session, &["coins", id, "market_chart"], &query, LIFETIME, read).await?)
    }
}
