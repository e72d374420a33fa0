//! CoinGecko's ranked lists, and prices in other currencies.

use std::collections::HashMap;
use std::time::Duration;

use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::markets::{self, CHANGES, Market};
use super::{Gecko, PRICE_LIFETIME, refusal};
use crate::loose::{Map, Number, Object, Row, Rows, Text};

pub const COINS_PER_PAGE: usize = 250;
/// CoinGecko updates these lists no more often.
const LIFETIME: Duration = Duration::from_secs(5 * 60);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Category {
    pub id: Text,
    pub name: Text,
    pub market_cap: Number,
    /// In percent.
    pub market_cap_change_24h: Number,
    pub volume_24h: Number,
}

impl Row for Category {
    fn is_usable(&self) -> bool {
        self.id.0.is_some()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Trend {
    pub id: Text,
    pub name: Text,
    pub symbol: Text,
    pub data: Object<TrendFigures>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TrendFigures {
    pub price: Number,
    pub market_cap: Number,
    pub total_volume: Number,
    pub price_change_percentage_24h: Map<Number>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TrendItem {
    pub item: Object<Trend>,
}

impl Row for TrendItem {
    fn is_usable(&self) -> bool {
        self.item.0.as_ref().is_some_and(|trend| trend.id.0.is_some())
    }
}

#[derive(Deserialize)]
pub struct Trending {
    pub coins: Rows<TrendItem>,
}

/// By id, and then by currency. An id or a currency that CoinGecko does not know is simply absent.
pub type Prices = HashMap<String, Map<Number>>;

pub fn read_categories(reply: &Reply) -> Result<Answer<Rows<Category>>, Fault> {
    reply.json::<Rows<_>>()?.non_empty().map(Answer::Found)
}

pub fn read_trending(reply: &Reply) -> Result<Answer<Trending>, Fault> {
    reply.json().map(Answer::Found)
}

pub fn read_prices(reply: &Reply) -> Result<Answer<Prices>, Fault> {
    reply.json().map(Answer::Found)
}

/// An unknown category gives an empty page.
fn read_top(reply: &Reply) -> Result<Answer<Rows<Market>>, Fault> {
    if reply.status == 404 && refusal::is_not_found(reply) {
        return Ok(Answer::Absent(Rows { rows: Vec::new(), skipped: 0 }));
    }
    markets::read(reply)
}

impl Gecko {
    /// One page of coins by market cap, without wrapped and staked ones.
    pub async fn top_coins(
        &self,
        session: &Session,
        category: Option<&str>,
        page: usize,
    ) -> Result<Fetched<Rows<Market>>, ToolError> {
        let (size, page) = (COINS_PER_PAGE.to_string(), page.to_string());
        let mut query = vec![("vs_currency", "usd"), ("per_page", &size), ("page", &page), CHANGES];
        query.extend(category.map(|id| ("category", id)));
        self.get(session, &["coins", "markets"], &query, PRICE_LIFETIME, read_top).await
    }

    pub async fn categories(&self, session: &Session) -> Result<Fetched<Rows<Category>>, ToolError> {
        self.get(session, &["coins", "categories"], &[], LIFETIME, read_categories).await
    }

    pub async fn trending(&self, session: &Session) -> Result<Fetched<Trending>, ToolError> {
        self.get(session, &["search", "trending"], &[], LIFETIME, read_trending).await
    }

    /// A space after a comma would make CoinGecko drop the next id.
    pub async fn prices_in(&self, session: &Session, ids: &[&str], currencies: &[&str]) -> Result<Prices, ToolError> {
        let query = [("ids", &*ids.join(",")), ("vs_currencies", &currencies.join(",")), ("precision", "full")];
        Ok(self.get(session, &["simple", "price"], &query, LIFETIME, read_prices).await?.value)
    }
}
