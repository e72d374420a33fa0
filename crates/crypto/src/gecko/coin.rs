//! `/coins/{id}`, and the same by contract address.

use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::directory::Listing;
use super::markets::Market;
use super::tickers::Ticker;
use super::{Gecko, PRICE_LIFETIME, known, refusal};
use crate::address::Address;
use crate::loose::{Flag, List, Map, Number, Object, Rows, Text, Time};
use crate::names;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Coin {
    id: Text,
    symbol: Text,
    name: Text,
    platforms: Map<Text>,
    market_cap_rank: Number,
    pub categories: List<Text>,
    description: Map<Text>,
    pub links: Object<Links>,
    public_notice: Text,
    additional_notices: List<Text>,
    market_data: Object<MarketData>,
    pub tickers: Option<Rows<Ticker>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Links {
    pub homepage: List<Text>,
    pub whitepaper: Text,
    pub blockchain_site: List<Text>,
    pub official_forum_url: List<Text>,
    pub twitter_screen_name: Text,
    pub repos_url: Map<List<Text>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MarketData {
    current_price: Map<Number>,
    market_cap: Map<Number>,
    fully_diluted_valuation: Map<Number>,
    total_volume: Map<Number>,
    high_24h: Map<Number>,
    low_24h: Map<Number>,
    price_change_percentage_1h_in_currency: Map<Number>,
    price_change_percentage_24h_in_currency: Map<Number>,
    price_change_percentage_7d_in_currency: Map<Number>,
    price_change_percentage_30d_in_currency: Map<Number>,
    price_change_percentage_1y_in_currency: Map<Number>,
    ath: Map<Number>,
    ath_date: Map<Time>,
    ath_change_percentage: Map<Number>,
    atl: Map<Number>,
    atl_date: Map<Time>,
    atl_change_percentage: Map<Number>,
    circulating_supply: Number,
    total_supply: Number,
    max_supply: Number,
    max_supply_infinite: Flag,
    last_updated: Time,
}

/// Descriptions and notices may hold HTML.
fn plain(html: &str) -> String {
    dom_query::Document::fragment(html).root().text().trim().to_owned()
}

impl Coin {
    pub fn listing(&self) -> Listing {
        Listing {
            id: self.id.clone(),
            symbol: self.symbol.clone(),
            name: self.name.clone(),
            platforms: self.platforms.clone(),
            market_cap_rank: self.market_cap_rank.clone(),
        }
    }

    pub fn notices(&self) -> Vec<String> {
        self.public_notice.0.as_deref().into_iter().chain(self.additional_notices.texts()).map(plain).collect()
    }

    pub fn description(&self) -> Option<String> {
        self.description.at("en").0.as_deref().map(plain)
    }

    /// The currencies that it has a price in. None after a token migration.
    pub fn currencies(&self) -> Vec<&str> {
        self.market_data.0.iter().flat_map(|data| &data.current_price.0).map(|(code, _)| code.as_str()).collect()
    }

    pub fn market(&self, currency: &str) -> Market {
        let Some(data) = &self.market_data.0 else { return Market::default() };
        Market {
            id: self.id.clone(),
            symbol: self.symbol.clone(),
            name: self.name.clone(),
            current_price: data.current_price.at(currency),
            market_cap: data.market_cap.at(currency),
            market_cap_rank: self.market_cap_rank.clone(),
            fully_diluted_valuation: data.fully_diluted_valuation.at(currency),
            total_volume: data.total_volume.at(currency),
            high_24h: data.high_24h.at(currency),
            low_24h: data.low_24h.at(currency),
            price_change_percentage_1h_in_currency: data.price_change_percentage_1h_in_currency.at(currency),
            price_change_percentage_24h_in_currency: data.price_change_percentage_24h_in_currency.at(currency),
            price_change_percentage_7d_in_currency: data.price_change_percentage_7d_in_currency.at(currency),
            price_change_percentage_30d_in_currency: data.price_change_percentage_30d_in_currency.at(currency),
            price_change_percentage_1y_in_currency: data.price_change_percentage_1y_in_currency.at(currency),
            ath: data.ath.at(currency),
            ath_date: data.ath_date.at(currency),
            ath_change_percentage: data.ath_change_percentage.at(currency),
            atl: data.atl.at(currency),
            atl_date: data.atl_date.at(currency),
            atl_change_percentage: data.atl_change_percentage.at(currency),
            circulating_supply: data.circulating_supply.clone(),
            total_supply: data.total_supply.clone(),
            max_supply: data.max_supply.clone(),
            max_supply_infinite: data.max_supply_infinite.0,
            last_updated: data.last_updated.clone(),
        }
    }
}

pub fn read(reply: &Reply) -> Result<Answer<Option<Coin>>, Fault> {
    if refusal::is_not_found(reply) {
        return Ok(Answer::Absent(None));
    }
    let coin = reply.json::<Object<Coin>>()?.0.filter(|coin| coin.id.0.is_some());
    coin.map(|coin| Answer::Found(Some(coin))).ok_or_else(|| Fault::BadReply("the reply names no coin".into()))
}

/// We always ask for market data, so its absence is a fault of the reply, and not "no price".
fn read_with_market(reply: &Reply) -> Result<Answer<Option<Coin>>, Fault> {
    match read(reply)? {
        Answer::Found(Some(coin)) if coin.market_data.0.is_none() => {
            Err(Fault::BadReply("the reply has no market data".into()))
        }
        answer => Ok(answer),
    }
}

impl Gecko {
    /// With `tickers`, the reply also has the coin's first 100 markets, which saves a request.
    pub async fn coin(&self, session: &Session, id: &str, tickers: bool) -> Result<Fetched<Coin>, ToolError> {
        let mut query = vec![("localization", "false"), ("community_data", "false"), ("developer_data", "false")];
        query.push(if tickers { ("dex_pair_format", "symbol") } else { ("tickers", "false") });
        known(id, self.get(session, &["coins", id], &query, PRICE_LIFETIME, read_with_market).await?)
    }

    /// Without a chain, a hexadecimal address is taken to be Ethereum's and any other Solana's.
    pub async fn coin_at(&self, session: &Session, address: Address<'_>) -> Result<Option<Coin>, ToolError> {
        let usual = if address.address.starts_with("0x") { "ethereum" } else { "solana" };
        let path = ["coins", &names::platform(address.chain.unwrap_or(usual)), "contract", address.address];
        Ok(self.get(session, &path, &[], PRICE_LIFETIME, read).await?.value)
    }
}
