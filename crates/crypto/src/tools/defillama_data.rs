//! `defillama_data`.

use std::sync::Arc;

use indexmap::IndexSet;
use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, Session, ToolError};

use crate::Crypto;
use crate::figures::{amount, total};
use crate::group::{self, Group};
use crate::llama::family::Family;
use crate::llama::fees::Totals;
use crate::llama::history;
use crate::llama::subject::{Finding, Subject, Tvl};
use crate::resolve::{Identity, Located, Resolved, Token};

/// A protocol's or chain's TVL (total, by version, by chain), fees, revenue and audits.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    #[serde(flatten)]
    token: Token,
    /// Add funding rounds (slow)
    #[serde(default)]
    raises: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    identity: Identity,
    #[serde(flatten)]
    profile: Option<Profile>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Profile {
    covers: String,
    tvl: Group<Tvl>,
    #[serde(flatten)]
    parts: Option<Parts>,
    /// Paid by users.
    fees: Group<Totals>,
    /// Kept by the protocol.
    revenue: Group<Totals>,
    funding: Option<Group<Funding>>,
    flags: Vec<Finding>,
    source: Source,
    resource: Keep<Origin>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Parts {
    overlap: Option<&'static str>,
    children: Vec<Child>,
    chains: Vec<OnChain>,
    not_in_tvl: Vec<Outside>,
    website: Option<String>,
    gecko_id: Option<String>,
    audits: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Child {
    id: Option<String>,
    name: Option<String>,
    category: Option<String>,
    tvl_usd: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct OnChain {
    chain: String,
    tvl_usd: f64,
}

#[derive(Serialize, JsonSchema)]
struct Outside {
    kind: String,
    usd: f64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Funding {
    disclosed_usd: Option<f64>,
    raises: Vec<Raise>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Raise {
    date: Option<String>,
    round: Option<String>,
    usd: Option<f64>,
    led_by: Vec<String>,
    url: Option<String>,
}

fn parts(family: &Family) -> Parts {
    let split = family.split();
    let children = family.members.iter().filter(|_| family.parent_id.is_some()).map(|member| Child {
        id: member.slug.get(),
        name: member.name.get(),
        category: member.category.get(),
        tvl_usd: member.tvl.0.map(amount),
    });
    let audits: IndexSet<_> = family.members.iter().flat_map(|member| member.audit_links.texts()).collect();
    let shares_tokens = family.overlaps() || family.members.iter().any(|it| it.exclude_tvl_from_parent.0);
    Parts {
        overlap: (shares_tokens && family.parent_id.is_some())
            .then_some("Children hold each other's tokens, so the parts add up to more than the total"),
        children: children.collect(),
        chains: split.chains.into_iter().map(|(chain, tvl_usd)| OnChain { chain, tvl_usd }).collect(),
        not_in_tvl: split.outside.into_iter().map(|(kind, usd)| Outside { kind, usd }).collect(),
        website: family.first(|member| &member.url).map(str::to_owned),
        gecko_id: family.first(|member| &member.gecko_id).map(str::to_owned),
        audits: audits.into_iter().map(str::to_owned).collect(),
    }
}

/// The only free source of raises is the protocol's whole history.
async fn funding(
    crypto: &Crypto,
    session: &Session,
    subject: &Subject,
) -> Result<Option<(Funding, Source)>, ToolError> {
    let Some(family) = subject.family() else {
        return Err(ToolError::new(group::PAID_ONLY, "DeFiLlama keeps chains' raises for its paid plan"));
    };
    let history = crypto.llama.history(session, family).await?;
    let raise = |raise: &history::Raise| Raise {
        date: raise.date.date(),
        round: raise.round.get(),
        usd: raise.usd(),
        led_by: raise.lead_investors.texts().map(str::to_owned).collect(),
        url: raise.source.get(),
    };
    let mut raises: Vec<_> = history.value.raises.0.iter().filter_map(|it| it.0.as_ref()).map(raise).collect();
    raises.sort_by(|a, b| b.date.cmp(&a.date));
    let disclosed_usd = total(raises.iter().map(|raise| raise.usd));
    Ok((!raises.is_empty()).then(|| (Funding { disclosed_usd, raises }, subject.source(history.retrieved_at))))
}

pub async fn run(crypto: &Arc<Crypto>, session: &Session, input: Input) -> Result<Output, ToolError> {
    let Resolved { chosen, identity } = crypto.subject(session, &input.token).await?;
    let Some(Located { subject, listed_at }) = chosen else { return Ok(Output { identity, profile: None }) };
    let asked_funding =
        async { if input.raises { Some(Group::of(session, funding(crypto, session, &subject).await)) } else { None } };
    let (mut groups, funding) = futures::join!(crypto.llama.figures(session, &subject, listed_at), asked_funding);
    let statuses = groups.statuses().into_iter().chain(funding.as_ref().map(|it| it.status));
    group::conclude(session, &statuses.collect::<Vec<_>>());

    let source = subject.source(listed_at);

    // One source line will do for the groups that were sent with the list.
    for own in [&mut groups.tvl.source, &mut groups.fees.source, &mut groups.revenue.source] {
        own.take_if(|own| own.retrieved_at.duration_since(source.retrieved_at).as_mins() == 0);
    }
    let profile = Profile {
        covers: subject.covers(),
        tvl: groups.tvl,
        parts: subject.family().map(parts),
        fees: groups.fees,
        revenue: groups.revenue,
        funding,
        flags: subject.findings(),
        resource: Keep(Origin::new(source.clone(), format!("{} on DeFiLlama", identity.title()))),
        source,
    };
    Ok(Output { identity, profile: Some(profile) })
}
