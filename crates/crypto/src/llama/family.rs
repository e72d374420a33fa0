//! A protocol as people mean it: all its versions together.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::protocols::Protocol;
use crate::figures::{amount, change_pct, descending, total};
use crate::loose::{Number, Text};
use crate::names::{chain_name, key};

/// Keys of `chainTvls`, bare or after `Chain-`, that are amounts outside TVL.
const OUTSIDE_TVL: [&str; 6] = ["borrowed", "staking", "pool2", "vesting", "offers", "treasury"];
/// Keys that mark a part of the TVL itself.
const MARKERS: [&str; 5] = ["doublecounted", "liquidstaking", "dcAndLsOverlap", "excludeParent", "OwnTokens"];

/// A parent with its children, or one protocol by itself.
#[derive(Clone, Debug)]
pub struct Family {
    pub slug: String,
    pub name: String,
    /// Such as `parent#aave`, if this stands for a parent.
    pub parent_id: Option<String>,
    /// The largest first. Never empty.
    pub members: Vec<Arc<Protocol>>,
}

/// TVL by real chain, and the amounts that are no part of it. The largest first.
#[derive(Default)]
pub struct Split {
    pub chains: IndexMap<String, f64>,
    pub outside: IndexMap<String, f64>,
}

impl Family {
    pub fn new(mut members: Vec<Arc<Protocol>>) -> Self {
        members.sort_by(|a, b| descending(a.tvl.0, b.tvl.0));
        let Some(parent_id) = members[0].parent_protocol.get() else { return Self::of_one(&members[0]) };
        // Older replies do not give the parent's slug, and none gives its name.
        let stated = members.iter().find_map(|member| member.parent_protocol_slug.get());
        let slug = stated.unwrap_or_else(|| parent_id.trim_start_matches("parent#").to_lowercase());
        let capitalise =
            |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
        let name = slug.split('-').map(capitalise).collect::<Vec<String>>().join(" ");
        Self { slug, name, parent_id: Some(parent_id), members }
    }

    pub fn of_one(member: &Arc<Protocol>) -> Self {
        let (slug, name) = (member.slug.as_str().to_owned(), member.name.as_str().to_owned());
        Self { slug, name, parent_id: None, members: vec![member.clone()] }
    }

    /// The slug of the parent, if this is one child of it.
    pub fn part_of(&self) -> Option<String> {
        let is_child = self.parent_id.is_none() && self.members[0].parent_protocol.0.is_some();
        is_child.then(|| Self::new(self.members.clone()).slug)
    }

    /// Whether DeFiLlama is known to answer to [`Self::slug`].
    pub fn has_stated_slug(&self) -> bool {
        self.parent_id.is_none() || self.members.iter().any(|member| member.parent_protocol_slug.0.is_some())
    }

    /// The value of the largest member that has one.
    pub fn first(&self, field: fn(&Protocol) -> &Text) -> Option<&str> {
        self.members.iter().find_map(|member| field(member).0.as_deref())
    }

    pub fn gecko_ids(&self) -> IndexSet<&str> {
        self.members.iter().filter_map(|member| member.gecko_id.0.as_deref()).collect()
    }

    /// A bridge's parent may have small working children too, so the largest decides.
    pub fn is_holder(&self) -> bool {
        self.members[0].is_holder()
    }

    fn counted(&self) -> impl Iterator<Item = &Arc<Protocol>> {
        self.members.iter().filter(|member| self.parent_id.is_none() || !member.exclude_tvl_from_parent.0)
    }

    /// Whether one child holds another's tokens, so that [`Self::sum`] counts them twice.
    pub fn overlaps(&self) -> bool {
        self.members.len() > 1 && self.counted().any(|member| member.tokens_excluded_from_parent.0)
    }

    pub fn sum(&self) -> Option<f64> {
        total(self.counted().map(|member| member.tvl.0))
    }

    /// The change of the sum. Unknown if members without a stated change hold over a hundredth of it.
    pub fn change_pct(&self, change: fn(&Protocol) -> &Number) -> Option<f64> {
        let now_and_then = |member: &Arc<Protocol>| {
            let (now, percent) = (member.tvl.0?, change(member).0.filter(|percent| *percent > -100.0)?);
            Some((now, now / (1.0 + percent / 100.0)))
        };
        let (now, then) = self.counted().filter_map(now_and_then).reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
        change_pct(then, now).filter(|_| now >= self.sum().unwrap_or_default() * 0.99)
    }

    pub fn split(&self) -> Split {
        let mut split = Split::default();
        for member in self.counted() {
            // A row can give one chain twice, as `op_bnb` and `Op_Bnb`.
            let mut seen = IndexSet::new();
            for (name, Number(usd)) in member.chain_tvls().0 {
                let Some(usd) = usd.filter(|usd| *usd != 0.0) else { continue };
                let ending = name.rsplit('-').next().unwrap_or_default();
                if OUTSIDE_TVL.contains(&name.as_str()) {
                    *split.outside.entry(name).or_default() += usd;
                } else if !OUTSIDE_TVL.contains(&ending) && !MARKERS.contains(&ending) {
                    let chain = chain_name(&name);
                    if seen.insert(key(chain)) {
                        *split.chains.entry(chain.to_owned()).or_default() += usd;
                    }
                }
            }
        }
        for amounts in [&mut split.chains, &mut split.outside] {
            amounts.values_mut().for_each(|usd| *usd = amount(*usd));
            amounts.sort_by(|_, a, _, b| b.total_cmp(a));
        }
        split
    }
}
