//! `defillama_search`.

use std::sync::Arc;

use futures::future::join_all;
use model::Source;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Session, ToolError};

use crate::address::Address;
use crate::figures::descending;
use crate::group::Group;
use crate::llama::family::Family;
use crate::llama::subject::Subject;
use crate::names::{chain_name, key, same_name, same_ticker};
use crate::{Crypto, llama, loose};

const SHOWN: usize = 10;

/// Find DeFi protocols and chains, with TVL. A protocol is all its versions.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Name, ticker or contract address
    #[schemars(length(max = 200))]
    query: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    total: usize,
    matches: Vec<Match>,
    source: Source,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Match {
    id: String,
    name: String,
    ticker: Option<String>,
    covers: String,
    tvl_usd: Option<f64>,
}

/// The best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    /// Exact, but a bridge or an exchange that only holds assets.
    Holder,
    Start,
    Partial,
}

struct Query<'a> {
    text: &'a str,
    key: String,
    address: Option<Address<'a>>,
}

impl Query<'_> {
    fn fit(&self, name: &str, ticker: &str, gecko_id: &str) -> Option<Fit> {
        let is_exact = same_name(name, self.text) || same_ticker(ticker, self.text) || gecko_id == self.text;
        if is_exact {
            return Some(Fit::Exact);
        }
        let place = key(name).find(&self.key).filter(|_| !self.key.is_empty())?;
        Some(if place == 0 { Fit::Start } else { Fit::Partial })
    }

    fn family_fit(&self, family: &Family) -> Option<Fit> {
        let members = family.members.iter().filter_map(|member| match self.address {
            Some(address) => member.address().filter(|it| address.is(*it)).map(|_| Fit::Exact),
            None => self.fit(member.name.as_str(), member.symbol.as_str(), member.gecko_id.as_str()),
        });
        let best = members.chain(family.parent_id.as_ref().and_then(|_| self.fit(&family.name, "", ""))).min()?;
        Some(if best == Fit::Exact && family.is_holder() { Fit::Holder } else { best })
    }
}

pub async fn run(crypto: &Arc<Crypto>, session: &Session, input: Input) -> Result<Output, ToolError> {
    let text = input.query.trim();
    let query = Query { text, key: key(text), address: Address::typed(text) };
    let lists = crypto.lists(session).await?;
    loose::report_skipped(session, lists.catalogue.value.skipped, "protocols");

    let families = lists.catalogue.value.families.iter();
    let protocols = families.filter_map(|family| Some((query.family_fit(family)?, Subject::Protocol(family.clone()))));
    let chains = lists.chains.value.iter().filter_map(|chain| {
        let fit = query.fit(chain.name.as_str(), chain.symbol.as_str(), chain.gecko_id.as_str());
        let by_old_name = same_name(chain_name(text), chain.name.as_str()).then_some(Fit::Exact);
        Some((by_old_name.or(fit)?, Subject::Chain(chain.clone())))
    });
    let mut found: Vec<_> =
        protocols.chain(chains).map(|(fit, subject)| (fit, subject.listed_tvl(), subject)).collect();
    found.sort_by(|a, b| a.0.cmp(&b.0).then(descending(a.1, b.1)));

    let row = async |subject: &Subject| Match {
        id: subject.id(),
        name: subject.name().to_owned(),
        ticker: subject.ticker().map(str::to_owned),
        covers: subject.covers(),
        tvl_usd: Group::of(session, crypto.llama.tvl(session, subject, lists.listed_at(subject)).await)
            .figures
            .map(|it| it.usd),
    };
    let shown: Vec<_> = found.iter().take(SHOWN).map(|(.., subject)| row(subject)).collect();
    if found.len() > SHOWN {
        session.suggest("crypto_rankings with kind protocols and a query lists every protocol of that name");
    }
    Ok(Output {
        total: found.len(),
        matches: join_all(shown).await,
        source: llama::source("", lists.catalogue.retrieved_at),
    })
}
