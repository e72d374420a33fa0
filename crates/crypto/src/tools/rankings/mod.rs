//! `crypto_rankings`.

mod coingecko;
mod defillama;
mod stablecoins;

use std::collections::BTreeSet;
use std::sync::Arc;

use datasets::Dataset;
use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolkit::{Keep, List, Object, Session, ToolError};

use crate::figures::descending;
use crate::llama::fees::Flow;
use crate::names::{holds, key, same_chain, same_name};
use crate::{Crypto, gecko};

const USUAL_LIMIT: usize = 20;
/// So many categories or chains fit in an error.
const MOST_LISTED: usize = 80;

/// Ranked crypto lists. The whole list becomes a dataset for sql.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// What to rank
    kind: Kind,
    /// Such as Lending, or Meme for coins
    category: Option<String>,
    /// Only on this chain
    chain: Option<String>,
    /// Part of a name or ticker
    query: Option<String>,
    /// Least cap, TVL or 24 h figure
    #[schemars(range(min = 0))]
    min_usd: Option<f64>,
    /// Default 20
    #[schemars(range(min = 1, max = 2500))]
    limit: Option<usize>,
    /// Dataset name
    save_as: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Coins,
    Trending,
    Categories,
    Chains,
    Protocols,
    Fees,
    Revenue,
    Dexs,
    Stablecoins,
    Yields,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    ranked_by: &'static str,
    chain: Option<String>,
    /// For the whole market or chain. Rows overlap, so it is not their sum.
    market_total_usd: Option<f64>,
    left_out: Option<String>,
    total_rows: usize,
    rows: Vec<Value>,
    dataset: Option<Dataset>,
    source: Source,
    credit: Option<&'static str>,
    resource: Keep<Origin>,
}

/// One kind's whole list.
struct Ranking {
    ranked_by: &'static str,
    entries: Vec<Entry>,
    market_total_usd: Option<f64>,
    left_out: Option<String>,
    source: Source,
}

struct Entry {
    row: Value,
    /// What `minUsd` is compared with.
    usd: Option<f64>,
    /// What it is ranked by.
    score: Option<f64>,
}

impl Entry {
    fn new(usd: Option<f64>, row: Value) -> Self {
        Self { row, usd, score: usd }
    }

    fn is_called(&self, part: &str) -> bool {
        ["id", "name", "ticker", "project"]
            .iter()
            .filter_map(|field| self.row[field].as_str())
            .any(|it| holds(it, part))
    }
}

impl Ranking {
    fn new(ranked_by: &'static str, entries: impl IntoIterator<Item = Entry>, source: Source) -> Self {
        Self { ranked_by, entries: entries.into_iter().collect(), market_total_usd: None, left_out: None, source }
    }

    fn titled(&self, chain: Option<&str>, category: Option<&str>) -> String {
        let scope: Vec<_> = [category, chain].into_iter().flatten().map(|part| format!(", {part}")).collect();
        format!("Ranking by {}{}", self.ranked_by, scope.concat())
    }
}

impl Kind {
    /// Its table's name, and whether it can be limited to a category and to a chain.
    fn traits(self) -> (&'static str, bool, bool) {
        match self {
            Self::Coins => ("coins", true, false),
            Self::Trending => ("trending", false, false),
            Self::Categories => ("categories", false, false),
            Self::Chains => ("chains", false, false),
            Self::Protocols => ("protocols", true, true),
            Self::Fees => ("fees", true, true),
            Self::Revenue => ("revenue", true, true),
            Self::Dexs => ("dexs", true, true),
            Self::Stablecoins => ("stablecoins", false, true),
            Self::Yields => ("yields", false, true),
        }
    }
}

/// Which of `known` is meant. A filter that matches nothing is an error, so that a typo is not an empty market.
fn one_of<'a>(
    what: &str,
    given: &str,
    known: impl IntoIterator<Item = &'a str>,
    is_same: fn(&str, &str) -> bool,
) -> Result<String, ToolError> {
    let known = BTreeSet::from_iter(known);
    known.iter().find(|name| is_same(name, given)).map(|name| (*name).to_owned()).ok_or_else(|| {
        let mut near: Vec<_> = known.iter().copied().filter(|name| holds(name, &key(given))).take(20).collect();
        let advice = match near.is_empty() && known.len() <= MOST_LISTED {
            true => format!("All: {}", Vec::from_iter(known.iter().copied()).join(", ")),
            false => {
                near.extend(toolkit::names::nearest(given, known.iter().copied()).filter(|_| near.is_empty()));
                format!("The nearest: {}", near.join(", "))
            }
        };
        ToolError::invalid(format!("There is no {what} {given}")).context(advice)
    })
}

/// DeFiLlama has written both `Dexes` and `Dexs`.
fn same_category(a: &str, b: &str) -> bool {
    let is_dex = |name: &str| ["dex", "dexs", "dexes"].contains(&key(name).as_str());
    same_name(a, b) || (is_dex(a) && is_dex(b))
}

/// How many rows leave room in the answer for the rest of it.
fn rows_within(rows: &[Value], budget: Option<usize>) -> usize {
    let mut left = budget.map_or(usize::MAX, |budget| budget.saturating_sub(1500) * 9 / 10);
    let fits = |row: &&Value| left.checked_sub(row.to_string().len()).map(|rest| left = rest).is_some();
    rows.iter().take_while(fits).count().max(1)
}

pub async fn run(crypto: &Arc<Crypto>, session: &Session, input: Input) -> Result<Output, ToolError> {
    let (table, has_categories, has_chains) = input.kind.traits();
    for (name, value, applies) in [("category", &input.category, has_categories), ("chain", &input.chain, has_chains)] {
        if value.is_some() && !applies {
            return Err(ToolError::invalid(format!("A ranking of {table} takes no {name}")));
        }
    }
    if let Some(name) = &input.save_as {
        crypto.datasets.check_name(session, name).await?;
    }
    let chain = match &input.chain {
        Some(given) => {
            let chains = crypto.llama.chains(session).await?.value;
            Some(one_of("chain", given, chains.iter().map(|chain| chain.name.as_str()), same_chain)?)
        }
        None => None,
    };
    let (on, category, limit) = (chain.as_deref(), input.category.as_deref(), input.limit.unwrap_or(USUAL_LIMIT));
    let mut ranking = match input.kind {
        Kind::Coins => coingecko::coins(crypto, session, category, limit).await,
        Kind::Trending => coingecko::trending(crypto, session).await,
        Kind::Categories => coingecko::categories(crypto, session).await,
        Kind::Chains => defillama::chains(crypto, session).await,
        Kind::Protocols => defillama::protocols(crypto, session, on, category).await,
        Kind::Fees => defillama::flows(crypto, session, Flow::Fees, on, category).await,
        Kind::Revenue => defillama::flows(crypto, session, Flow::Revenue, on, category).await,
        Kind::Dexs => defillama::flows(crypto, session, Flow::DexVolume, on, category).await,
        Kind::Stablecoins => stablecoins::ranking(crypto, session, on).await,
        Kind::Yields => defillama::yields(crypto, session, on, input.min_usd).await,
    }?;

    let mut entries = std::mem::take(&mut ranking.entries);
    entries.retain(|entry| input.min_usd.is_none_or(|least| entry.usd.unwrap_or_default() >= least));
    entries.sort_by(|a, b| descending(a.score, b.score));
    let part = input.query.as_deref().map(key);
    let wanted =
        entries.into_iter().zip(1..).filter(|(entry, _)| part.as_ref().is_none_or(|part| entry.is_called(part)));
    let ranked = |(Entry { mut row, .. }, rank): (Entry, u32)| {
        row.as_object_mut().map(|fields: &mut Object| fields.shift_insert(0, "rank".into(), rank.into()));
        row
    };
    let all: Vec<_> = wanted.map(ranked).collect();
    let total_rows = all.len();
    let first = &all[..limit.min(total_rows)];
    let rows: Vec<_> = first.iter().take(rows_within(first, session.budget())).cloned().collect();
    let dataset = match rows.len() < total_rows || input.save_as.is_some() {
        true => Some(crypto.datasets.save_lists(session, vec![List::new(table, all)], input.save_as.as_deref()).await?),
        false => None,
    };
    let resource = Keep(Origin::new(ranking.source.clone(), format!("{}: {table}", ranking.titled(on, category))));
    let Ranking { ranked_by, market_total_usd, left_out, source, .. } = ranking;
    // Beside one category's rows it would read as that category's total.
    let market_total_usd = market_total_usd.filter(|_| category.is_none());
    let has_own_pegs = rows.iter().any(|row| row["priceInPeg"].is_number());
    let credit = (source.provider == "CoinGecko" || has_own_pegs).then_some(gecko::CREDIT);
    Ok(Output { ranked_by, chain, market_total_usd, left_out, total_rows, rows, dataset, source, credit, resource })
}
