//! `coingecko_search`.

use std::sync::Arc;

use model::Source;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Session, ToolError};

use crate::address::Address;
use crate::gecko::directory::Listing;
use crate::{Crypto, gecko};

/// CoinGecko's search gives no more.
const MOST_MATCHES: usize = 25;

/// Find coin ids, largest first.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Name, ticker or contract address
    #[schemars(length(max = 200))]
    query: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    count: usize,
    coins: Vec<Coin>,
    source: Source,
    credit: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Coin {
    id: Option<String>,
    name: Option<String>,
    ticker: Option<String>,
    rank: Option<u32>,
    chain: Option<String>,
}

pub async fn run(crypto: &Arc<Crypto>, session: &Session, input: Input) -> Result<Output, ToolError> {
    let query = input.query.trim();
    let address = Address::typed(query);
    let row = |coin: &Listing| Coin {
        id: coin.id.get(),
        name: coin.name.get(),
        ticker: coin.ticker(),
        rank: coin.market_cap_rank.rank(),
        chain: address.and_then(|address| coin.contracts().find(|it| address.is(*it))?.chain).map(str::to_owned),
    };
    let (coins, retrieved_at): (Vec<_>, _) = match address {
        Some(address) => {
            let all = crypto.gecko.directory(session).await?;
            (all.value.iter().filter(|coin| coin.has_contract(address)).map(row).collect(), all.retrieved_at)
        }
        None => {
            let found = crypto.gecko.search(session, query.strip_prefix('$').unwrap_or(query)).await?;
            let coins = found.value.coins.reported(session, "coins");
            if coins.len() >= MOST_MATCHES {
                session.suggest(format!(
                    "CoinGecko gives only the {MOST_MATCHES} largest matches; a longer query finds others"
                ));
            }
            (coins.iter().map(row).collect(), found.retrieved_at)
        }
    };
    Ok(Output { count: coins.len(), coins, source: gecko::source("", retrieved_at), credit: gecko::CREDIT })
}
