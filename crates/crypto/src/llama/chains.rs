//! `/v2/chains`: the DeFi TVL on each chain, with nothing counted twice.

use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Reply};

use super::{LIFETIME, Llama, request};
use crate::figures::descending;
use crate::loose::{Number, Row, Rows, Text};
use crate::memo::Shared;
use crate::names::{chain_name, key};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Chain {
    pub name: Text,
    #[serde(rename = "tokenSymbol")]
    pub symbol: Text,
    pub gecko_id: Text,
    pub tvl: Number,
}

impl Row for Chain {
    fn is_usable(&self) -> bool {
        self.name.0.is_some()
    }
}

/// The largest first. A renamed chain is also listed under its old name, with 0; that row is dropped.
pub fn read(reply: &Reply) -> Result<Answer<Vec<Chain>>, Fault> {
    let mut chains = reply.json::<Rows<Chain>>()?.non_empty()?.rows;
    chains.sort_by(|a, b| descending(a.tvl.0, b.tvl.0));
    let mut seen = std::collections::HashSet::new();
    chains.retain(|chain| seen.insert(key(chain_name(chain.name.as_str()))) || chain.tvl.positive().is_some());
    Ok(Answer::Found(chains))
}

impl Llama {
    pub async fn chains(&self, session: &Session) -> Result<Shared<Vec<Chain>>, ToolError> {
        let fetch = async { self.get(session, request("api", &["v2", "chains"])?, read).await };
        self.chains.get(session, LIFETIME, fetch).await
    }
}
