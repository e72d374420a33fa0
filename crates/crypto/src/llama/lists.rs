//! Stablecoins and yield pools.

use serde::Deserialize;
use serde_json::value::RawValue;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::{Llama, request};
use crate::figures::total;
use crate::loose::{self, Flag, List, Map, Number, Object, Row, Rows, Text};
use crate::names::same_chain;

/// Amounts under keys such as `peggedEUR`. Whatever the key, they are in dollars.
type Pegged = Map<Number>;

fn dollars(amounts: &Pegged) -> Option<f64> {
    total(amounts.0.iter().map(|(_, usd)| usd.0))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Stablecoin {
    pub name: Text,
    pub symbol: Text,
    #[serde(rename = "gecko_id")]
    pub gecko_id: Text,
    peg_type: Text,
    pub peg_mechanism: Text,
    /// In dollars.
    pub price: Number,
    pub yield_bearing: Flag,
    circulating: Pegged,
    circulating_prev_month: Pegged,
    /// Most of the reply, and parsed only for a ranking by chain.
    chain_circulating: Option<Box<RawValue>>,
}

impl Row for Stablecoin {
    fn is_usable(&self) -> bool {
        self.name.0.is_some()
    }
}

impl Stablecoin {
    /// The code of the currency that it follows. `None` if it floats.
    pub fn peg(&self) -> Option<&str> {
        match self.peg_type.as_str().strip_prefix("pegged")? {
            "VAR" => None,
            "REAL" => Some("BRL"),
            code => Some(code),
        }
    }

    /// Dollars in circulation now and a month ago. `None` if it is not on the chain.
    pub fn circulation(&self, chain: Option<&str>) -> Option<[Option<f64>; 2]> {
        let Some(chain) = chain else { return Some([&self.circulating, &self.circulating_prev_month].map(dollars)) };
        let by_chain: Map<Map<Pegged>> = serde_json::from_str(self.chain_circulating.as_ref()?.get()).ok()?;
        let (_, amounts) = by_chain.0.iter().find(|(name, _)| same_chain(name, chain))?;
        Some(["current", "circulatingPrevMonth"].map(|when| dollars(&amounts.at(when))))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ChainTotal {
    name: Text,
    #[serde(rename = "totalCirculatingUSD")]
    circulating: Pegged,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stablecoins {
    pub pegged_assets: Rows<Stablecoin>,
    #[serde(default)]
    chains: List<Object<ChainTotal>>,
}

impl Stablecoins {
    /// From DeFiLlama's totals by chain, since coins that are backed by other stablecoins count twice in the rows.
    pub fn total_usd(&self, chain: Option<&str>) -> Option<f64> {
        let chains = self.chains.0.iter().filter_map(|row| row.0.as_ref());
        let wanted = chains.filter(|row| chain.is_none_or(|chain| same_chain(row.name.as_str(), chain)));
        total(wanted.map(|row| dollars(&row.circulating)))
    }
}

/// Its yields are in percent.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Pool {
    pub pool: Text,
    pub project: Text,
    pub chain: Text,
    pub symbol: Text,
    pub pool_meta: Text,
    pub tvl_usd: Number,
    pub apy: Number,
    pub apy_base: Number,
    pub apy_reward: Number,
    pub apy_mean_30d: Number,
    pub stablecoin: Flag,
    pub il_risk: Text,
    pub outlier: Flag,
}

impl Row for Pool {
    fn is_usable(&self) -> bool {
        self.project.0.is_some() && self.tvl_usd.0.is_some()
    }
}

#[derive(Deserialize)]
struct Pools {
    data: Rows<Pool>,
}

pub fn read_stablecoins(reply: &Reply) -> Result<Answer<Stablecoins>, Fault> {
    let all: Stablecoins = loose::whole(reply)?;
    Ok(Answer::Found(Stablecoins { pegged_assets: all.pegged_assets.non_empty()?, ..all }))
}

pub fn read_pools(reply: &Reply) -> Result<Answer<Rows<Pool>>, Fault> {
    loose::whole::<Pools>(reply)?.data.non_empty().map(Answer::Found)
}

impl Llama {
    pub async fn stablecoins(&self, session: &Session) -> Result<Fetched<Stablecoins>, ToolError> {
        let request = request("stablecoins", &["stablecoins"])?.query("includePrices", "true");
        self.get(session, request, read_stablecoins).await
    }

    pub async fn pools(&self, session: &Session) -> Result<Fetched<Rows<Pool>>, ToolError> {
        self.get(session, request("yields", &["pools"])?, read_pools).await
    }
}
