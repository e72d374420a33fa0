//! DeFiLlama's rankings of chains, protocols, fees and yields. A protocol's versions are one row.

use futures::future::join_all;
use indexmap::IndexMap;
use serde_json::json;
use toolkit::{Session, ToolError};

use super::{Entry, Ranking, one_of, same_category};
use crate::figures::{amount, short, total};
use crate::group::{self, Group};
use crate::llama::family::Family;
use crate::llama::fees::{Flow, Summary, Totals};
use crate::llama::lists::Pool;
use crate::llama::protocols::Protocol;
use crate::llama::subject::Subject;
use crate::names::{same_chain, slug};
use crate::{Crypto, llama, loose};

/// Without a floor, the highest yields are those of nearly empty pools.
const USUAL_SMALLEST_POOL: f64 = 1e6;

fn category_among<'a>(given: Option<&str>, known: impl Iterator<Item = &'a str>) -> Result<Option<String>, ToolError> {
    given.map(|given| one_of("category", given, known, same_category)).transpose()
}

pub async fn chains(crypto: &Crypto, session: &Session) -> Result<Ranking, ToolError> {
    let chains = crypto.llama.chains(session).await?;
    let entries = chains.value.iter().map(|chain| {
        let usd = chain.tvl.0.map(amount);
        Entry::new(
            usd,
            json!({"name": chain.name.0, "ticker": chain.symbol.0, "geckoId": chain.gecko_id.0, "tvlUsd": usd}),
        )
    });
    let market_total_usd = total(chains.value.iter().map(|chain| chain.tvl.0));
    Ok(Ranking { market_total_usd, ..Ranking::new("TVL", entries, llama::source("chains", chains.retrieved_at)) })
}

/// The members that pass the filter: the whole family if all do, and otherwise each by itself.
fn parts_in(family: &Family, category: Option<&str>) -> Vec<Family> {
    let passes = |member: &Protocol| category.map_or(!member.is_holder(), |it| member.category.as_str() == it);
    let members: Vec<_> = family.members.iter().filter(|member| passes(member)).collect();
    if members.len() == family.members.len() {
        vec![family.clone()]
    } else {
        members.into_iter().map(Family::of_one).collect()
    }
}

/// Where children overlap, only DeFiLlama's own total is right, and it has none by chain.
fn parts_on(family: Family, chain: &str) -> Vec<(Family, f64)> {
    let parts = if family.overlaps() { family.members.iter().map(Family::of_one).collect() } else { vec![family] };
    let with_tvl = |part: Family| {
        let (_, usd) = part.split().chains.into_iter().find(|(name, _)| same_chain(name, chain))?;
        Some((part, usd))
    };
    parts.into_iter().filter_map(with_tvl).collect()
}

fn protocol(family: &Family, usd: Option<f64>, changes: [Option<f64>; 2]) -> Entry {
    let row = json!({
        "id": family.slug,
        "name": family.name,
        "ticker": family.first(|member| &member.symbol),
        "category": family.first(|member| &member.category),
        "tvlUsd": usd,
        "change1dPct": changes[0],
        "change7dPct": changes[1],
    });
    Entry::new(usd, row)
}

pub async fn protocols(
    crypto: &Crypto,
    session: &Session,
    chain: Option<&str>,
    category: Option<&str>,
) -> Result<Ranking, ToolError> {
    let lists = crypto.lists(session).await?;
    let (all, listed_at) = (&lists.catalogue.value.families, lists.catalogue.retrieved_at);
    loose::report_skipped(session, lists.catalogue.value.skipped, "protocols");
    let category =
        category_among(category, all.iter().flat_map(|it| &it.members).map(|member| member.category.as_str()))?;
    let families = all.iter().flat_map(|family| parts_in(family, category.as_deref()));
    let mut entries = Vec::new();
    if let Some(chain) = chain {
        let parts = families.flat_map(|family| parts_on(family, chain));
        entries.extend(parts.map(|(part, usd)| protocol(&part, Some(usd), [None; 2])));
    } else {
        let (overlapping, plain): (Vec<_>, Vec<_>) = families.partition(Family::overlaps);
        entries.extend(plain.iter().map(|family| {
            protocol(
                family,
                family.sum(),
                [family.change_pct(|it| &it.change_1d), family.change_pct(|it| &it.change_7d)],
            )
        }));
        let subjects: Vec<_> = overlapping.iter().cloned().map(Subject::Protocol).collect();
        let totals = join_all(subjects.iter().map(|subject| crypto.llama.tvl(session, subject, listed_at))).await;
        let mut statuses = Vec::new();
        for (family, total) in overlapping.iter().zip(totals) {
            let Group { status, figures, .. } = Group::of(session, total);
            statuses.push(status);
            match figures {
                Some(tvl) => entries.push(protocol(family, Some(tvl.usd), [None; 2])),
                // Without the parent's total, its children stand in the ranking by themselves.
                None => entries
                    .extend(family.members.iter().map(Family::of_one).map(|it| protocol(&it, it.sum(), [None; 2]))),
            }
        }
        group::conclude(session, &statuses);
    }
    let chains = lists.chains.value.iter().filter(|it| chain.is_none_or(|chain| it.name.as_str() == chain));
    let page = chain.map_or(String::new(), |chain| format!("chain/{}", slug(chain)));
    Ok(Ranking {
        market_total_usd: total(chains.map(|chain| chain.tvl.0)),
        left_out: category.is_none().then(|| "Holdings of exchanges, foundations and chains' own bridges".to_owned()),
        ..Ranking::new("TVL", entries, llama::source(&page, listed_at))
    })
}

/// `children` are all of one parent's rows, or one row by itself.
fn flow(children: &[&Summary], as_parent: bool) -> Entry {
    let largest =
        children.iter().max_by(|a, b| a.total_30d.0.unwrap_or_default().total_cmp(&b.total_30d.0.unwrap_or_default()));
    let largest = largest.unwrap_or(&children[0]);
    let parent_name = largest.linked_protocols.texts().next().filter(|_| as_parent);
    let totals = Totals::of(children);
    let row = json!({
        "name": parent_name.unwrap_or(largest.name.as_str()),
        "category": largest.category.0,
        "usd24h": totals.usd_24h,
        "usd7d": totals.usd_7d,
        "usd30d": totals.usd_30d,
        "alsoInAnotherRow": children.iter().all(|child| child.doublecounted.0).then_some(true),
    });
    Entry::new(totals.usd_24h, row)
}

pub async fn flows(
    crypto: &Crypto,
    session: &Session,
    kind: Flow,
    chain: Option<&str>,
    category: Option<&str>,
) -> Result<Ranking, ToolError> {
    let overview = crypto.llama.overview(session, kind, chain.map(slug).as_deref()).await?;
    let rows = overview.value.protocols.reported(session, "protocols");
    let category = category_among(category, rows.iter().map(|row| row.category.as_str()))?;
    let is_wanted =
        |row: &&Summary| category.as_ref().map_or(!row.is_chain(), |category| row.category.as_str() == category);
    let mut by_parent: IndexMap<_, Vec<_>> = IndexMap::new();
    for (place, row) in rows.iter().enumerate() {
        by_parent.entry(row.parent_protocol.0.as_deref().ok_or(place)).or_default().push(row);
    }
    let mut entries = Vec::new();
    for children in by_parent.values() {
        let wanted: Vec<_> = children.iter().copied().filter(is_wanted).collect();
        match wanted.len() == children.len() {
            true => entries.push(flow(children, true)),
            false => entries.extend(wanted.iter().map(|child| flow(&[child], false))),
        }
    }
    let (ranked_by, page) = match kind {
        Flow::Fees => ("fees paid by users in 24 h", "fees"),
        Flow::Revenue => ("revenue kept by the protocol in 24 h", "revenue"),
        Flow::DexVolume => ("DEX volume in 24 h", "dexs"),
    };
    let page = chain.map_or(page.to_owned(), |chain| format!("{page}/chain/{}", slug(chain)));
    let has_chains = category.is_none() && rows.iter().any(Summary::is_chain);
    Ok(Ranking {
        market_total_usd: overview.value.total_24h.0.map(amount),
        left_out: has_chains.then(|| "Chains, which category Chain ranks".to_owned()),
        ..Ranking::new(ranked_by, entries, llama::source(&page, overview.retrieved_at))
    })
}

fn pool(pool: Pool) -> Entry {
    let usd = pool.tvl_usd.0.map(amount);
    let row = json!({
        "project": pool.project.0,
        "ticker": pool.symbol.0,
        "chain": pool.chain.0,
        "tvlUsd": usd,
        "apyPct": pool.apy.0.map(short),
        "basePct": pool.apy_base.0.map(short),
        "rewardPct": pool.apy_reward.0.map(short),
        "mean30dPct": pool.apy_mean_30d.0.map(short),
        "stablecoin": pool.stablecoin.0,
        "impermanentLoss": pool.il_risk.0,
        "terms": pool.pool_meta.0,
        "pool": pool.pool.0,
    });
    Entry { score: pool.apy.0, ..Entry::new(usd, row) }
}

pub async fn yields(
    crypto: &Crypto,
    session: &Session,
    chain: Option<&str>,
    min_usd: Option<f64>,
) -> Result<Ranking, ToolError> {
    let all = crypto.llama.pools(session).await?;
    let least = min_usd.unwrap_or(USUAL_SMALLEST_POOL);
    let pools = all.value.reported(session, "pools").into_iter();
    let pools = pools.filter(|pool| chain.is_none_or(|chain| same_chain(pool.chain.as_str(), chain)));
    let (large, small): (Vec<_>, Vec<_>) = pools.partition(|pool| pool.tvl_usd.0.unwrap_or_default() >= least);
    let (outliers, usual): (Vec<_>, Vec<_>) = large.into_iter().partition(|pool| pool.outlier.0);
    let left_out = format!(
        "{} pools under minUsd ({least}), and {} that DeFiLlama marks as outliers",
        small.len(),
        outliers.len()
    );
    let source = llama::source("yields", all.retrieved_at);
    Ok(Ranking { left_out: Some(left_out), ..Ranking::new("APY", usual.into_iter().map(pool), source) })
}
