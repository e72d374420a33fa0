//! `/protocols`: every protocol with its current TVL. It lists versions (Aave V3), never their parents (Aave).

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::family::Family;
use super::{LIFETIME, Llama, request, unless_unknown};
use crate::address::Address;
use crate::loose::{self, Flag, List, Map, Number, Row, Rows, Text, Time};
use crate::memo::Shared;

/// Categories whose "TVL" is what an exchange, a chain's own bridge or a foundation holds.
const HOLDERS: [&str; 4] = ["CEX", "Chain", "Canonical Bridge", "Foundation"];

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Protocol {
    pub slug: Text,
    pub name: Text,
    pub symbol: Text,
    #[serde(rename = "gecko_id")]
    pub gecko_id: Text,
    address: Text,
    pub category: Text,
    pub url: Text,
    pub parent_protocol: Text,
    pub parent_protocol_slug: Text,
    pub tvl: Number,
    /// Parsed only for the few rows that are shown.
    chain_tvls: Option<Box<RawValue>>,
    #[serde(rename = "change_1d")]
    pub change_1d: Number,
    #[serde(rename = "change_7d")]
    pub change_7d: Number,
    pub audits: Number,
    #[serde(rename = "audit_links")]
    pub audit_links: List<Text>,
    pub tokens_excluded_from_parent: Flag,
    pub exclude_tvl_from_parent: Flag,
    dead_from: Text,
    pub dead_url: Flag,
    pub rugged: Flag,
    pub misrepresented_tokens: Flag,
}

impl Row for Protocol {
    fn is_usable(&self) -> bool {
        self.slug.0.is_some() && self.name.0.is_some()
    }
}

impl Protocol {
    pub fn address(&self) -> Option<Address<'_>> {
        Address::listed(self.address.as_str())
    }

    /// A date that makes no sense, such as `2023-20-20`, still marks it as dead.
    pub fn dead_from(&self) -> Option<String> {
        Time::written(self.dead_from.0.as_deref()?).date().or(self.dead_from.get())
    }

    pub fn is_holder(&self) -> bool {
        HOLDERS.contains(&self.category.as_str())
    }

    /// Amounts by chain, mixed with keys that are no chains.
    pub fn chain_tvls(&self) -> Map<Number> {
        self.chain_tvls.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
    }
}

pub struct Catalogue {
    pub families: Vec<Family>,
    pub skipped: usize,
}

pub fn read(reply: &Reply) -> Result<Answer<Catalogue>, Fault> {
    let Rows { rows, skipped } = loose::whole::<Rows<Arc<Protocol>>>(reply)?.non_empty()?;
    let mut by_parent: IndexMap<&str, Vec<Arc<Protocol>>> = IndexMap::with_capacity(rows.len());
    for row in &rows {
        by_parent.entry(row.parent_protocol.0.as_deref().unwrap_or(row.slug.as_str())).or_default().push(row.clone());
    }
    Ok(Answer::Found(Catalogue { families: by_parent.into_values().map(Family::new).collect(), skipped }))
}

impl Row for Arc<Protocol> {
    fn is_usable(&self) -> bool {
        Protocol::is_usable(self)
    }
}

pub fn read_tvl(reply: &Reply) -> Result<Answer<Option<f64>>, Fault> {
    unless_unknown(reply, Reply::json)
}

impl Llama {
    pub async fn catalogue(&self, session: &Session) -> Result<Shared<Catalogue>, ToolError> {
        let fetch = async { self.get(session, request("api", &["protocols"])?, read).await };
        self.catalogue.get(session, LIFETIME, fetch).await
    }

    /// DeFiLlama's own total for a parent, in which deposits of one child in another count once.
    pub async fn parent_tvl(&self, session: &Session, slug: &str) -> Result<Fetched<f64>, ToolError> {
        let total = self.get(session, request("api", &["tvl", slug])?, read_tvl).await?;
        let missing = || {
            ToolError::new("TOTAL_UNKNOWN", format!("DeFiLlama gives no total for {slug}"))
                .context("Its children overlap, so their sum would be too high")
        };
        total.try_map(|usd| usd.ok_or_else(missing))
    }
}
