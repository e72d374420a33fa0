//! `token_dossier`.

mod analysis;
mod gather;

use std::sync::Arc;

use futures::future::join_all;
use model::Origin;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, Session, ToolError};

use self::analysis::{Liquidity, Ratios};
use crate::gecko::markets::{Purpose, Quote};
use crate::group::{self, Group};
use crate::llama::fees::Totals;
use crate::llama::subject::{Finding, Tvl};
use crate::resolve::{Identity, Status, Token};
use crate::{Crypto, gecko};

/// Start here for a token: market, TVL, fees, revenue, ratios, liquidity and flags with evidence, in USD.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    #[serde(flatten)]
    token: Token,
    /// Several, to compare
    #[serde(default)]
    #[schemars(length(max = 50))]
    ids: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    comparison: Option<Vec<Comparison>>,
    tokens: Vec<Dossier>,
    not_checked: Option<&'static str>,
    credit: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Dossier {
    input: String,
    #[serde(flatten)]
    identity: Identity,
    #[serde(flatten)]
    figures: Option<Figures>,
}

#[derive(Serialize, JsonSchema)]
struct Figures {
    currency: &'static str,
    market: Group<Quote>,
    liquidity: Option<Liquidity>,
    defillama: Option<Link>,
    tvl: Group<Tvl>,
    /// Paid by users.
    fees: Group<Totals>,
    /// Kept by the protocol.
    revenue: Group<Totals>,
    unlocks: group::Status,
    ratios: Option<Ratios>,
    flags: Vec<Finding>,
    resource: Keep<Origin>,
}

// What the TVL, fees and revenue are of.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Link {
    id: String,
    covers: String,
    joined_by: Option<String>,
    also_linked: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Comparison {
    id: Option<String>,
    price: Option<f64>,
    market_cap: Option<f64>,
    tvl: Option<f64>,
    fees_30d: Option<f64>,
    cap_to_tvl: Option<f64>,
    cap_to_annual_fees: Option<f64>,
    diluted_to_cap: Option<f64>,
}

impl Dossier {
    /// A token without figures has a row too, so that the table lines up with the list.
    fn comparison(&self) -> Comparison {
        let Some(figures) = &self.figures else {
            let status = serde_json::json!(self.identity.status);
            let id = format!("{} ({})", self.input, status.as_str().unwrap_or_default()).trim_start().to_owned();
            return Comparison { id: Some(id), ..Comparison::default() };
        };
        let (quote, ratios) = (figures.market.figures.as_ref(), figures.ratios.as_ref());
        Comparison {
            id: self.identity.id.clone(),
            price: quote.and_then(|it| it.price),
            market_cap: quote.and_then(|it| it.market_cap),
            tvl: figures.tvl.figures.as_ref().map(|it| it.usd),
            fees_30d: figures.fees.figures.as_ref().and_then(|it| it.usd_30d),
            cap_to_tvl: ratios.and_then(|it| it.cap_to_tvl),
            cap_to_annual_fees: ratios.and_then(|it| it.cap_to_annual_fees),
            diluted_to_cap: ratios.and_then(|it| it.diluted_to_cap),
        }
    }

    fn statuses(&self) -> Vec<group::Status> {
        match (&self.figures, self.identity.status) {
            (Some(it), _) => vec![it.market.status, it.tvl.status, it.fees.status, it.revenue.status],
            (None, Status::Pending) => vec![group::Status::Pending; 4],
            (None, _) => Vec::new(),
        }
    }
}

pub async fn run(crypto: &Arc<Crypto>, session: &Session, input: Input) -> Result<Output, ToolError> {
    if input.ids.is_empty() {
        input.token.check()?;
    }
    let own = Some(input.token).filter(|token| !token.is_blank());
    let tokens: Vec<_> = own.into_iter().chain(input.ids.iter().map(|id| Token::of(id))).collect();
    // One coin's own page has its notices and markets too. A list shares a single request instead.
    let purpose = if tokens.len() > 1 { Purpose::Quotes } else { Purpose::Sizes };
    let (coins, lists) = futures::join!(crypto.coins(session, &tokens, purpose), crypto.lists(session));
    let work = gather::Work { crypto, session, lists, purpose };
    let dossiers = join_all(tokens.iter().zip(coins).map(|(token, coin)| work.dossier(token, coin))).await;

    if !dossiers.iter().any(|it| matches!(it.identity.status, Status::Found | Status::Ambiguous | Status::Mismatch)) {
        return Err(ToolError::recorded());
    }
    group::conclude(session, &dossiers.iter().flat_map(Dossier::statuses).collect::<Vec<_>>());
    let is_list = purpose == Purpose::Quotes;
    let is_credited = |it: &Dossier| it.figures.as_ref().is_none_or(|figures| figures.market.source.is_some());
    Ok(Output {
        comparison: is_list.then(|| dossiers.iter().map(Dossier::comparison).collect()),
        not_checked: is_list.then_some("Notices and exchanges, which need a dossier of one token"),
        credit: dossiers.iter().any(is_credited).then_some(gecko::CREDIT),
        tokens: dossiers,
    })
}
