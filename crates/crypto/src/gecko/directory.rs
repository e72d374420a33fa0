//! Finding coins: the list of all of them, and the search.

use std::time::Duration;

use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::Gecko;
use crate::address::Address;
use crate::loose::{self, Map, Number, Row, Rows, Text};
use crate::memo::Shared;

/// Any longer, and an old namesake would stand in for a coin on the day of its launch.
const DIRECTORY_LIFETIME: Duration = Duration::from_secs(3600);
const SEARCH_LIFETIME: Duration = Duration::from_secs(15 * 60);

/// What identifies a coin.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Listing {
    pub id: Text,
    pub symbol: Text,
    pub name: Text,
    pub platforms: Map<Text>,
    pub market_cap_rank: Number,
}

impl Row for Listing {
    fn is_usable(&self) -> bool {
        self.id.0.is_some()
    }
}

impl Listing {
    pub fn ticker(&self) -> Option<String> {
        self.symbol.0.as_deref().map(str::to_uppercase)
    }

    /// A native coin has none.
    pub fn contracts(&self) -> impl Iterator<Item = Address<'_>> {
        let contracts = self.platforms.0.iter();
        contracts.filter_map(|(chain, address)| Some(Address { chain: Some(chain), address: address.0.as_deref()? }))
    }

    pub fn has_contract(&self, address: Address<'_>) -> bool {
        self.contracts().any(|contract| address.is(contract))
    }
}

#[derive(Deserialize)]
pub struct Matches {
    pub coins: Rows<Listing>,
}

pub fn read_directory(reply: &Reply) -> Result<Answer<Vec<Listing>>, Fault> {
    Ok(Answer::Found(loose::whole::<Rows<Listing>>(reply)?.non_empty()?.rows))
}

pub fn read_search(reply: &Reply) -> Result<Answer<Matches>, Fault> {
    reply.json().map(Answer::Found)
}

impl Gecko {
    /// Every active coin. One request an hour settles any number of ids, names, tickers and addresses.
    pub async fn directory(&self, session: &Session) -> Result<Shared<Vec<Listing>>, ToolError> {
        let query = [("include_platform", "true")];
        let fetch = self.get(session, &["coins", "list"], &query, DIRECTORY_LIFETIME, read_directory);
        self.directory.get(session, DIRECTORY_LIFETIME, fetch).await
    }

    /// The largest coins whose name or ticker holds `text`.
    pub async fn search(&self, session: &Session, text: &str) -> Result<Fetched<Matches>, ToolError> {
        self.get(session, &["search"], &[("query", &text.to_lowercase())], SEARCH_LIFETIME, read_search).await
    }
}
