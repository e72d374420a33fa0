//! What DeFiLlama has figures for: a protocol or a chain.

use jiff::Timestamp;
use model::Source;
use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Session, ToolError};

use super::Llama;
use super::chains::Chain;
use super::family::Family;
use super::fees::{Flow, Totals};
use super::protocols::Protocol;
use crate::figures::amount;
use crate::group::{Group, Status};
use crate::names::slug;

#[derive(Clone, Debug)]
pub enum Subject {
    Protocol(Family),
    Chain(Chain),
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tvl {
    pub usd: f64,
    pub change_1d_pct: Option<f64>,
    pub change_7d_pct: Option<f64>,
}

/// Something that a reader should know, with the figure or statement that shows it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Finding {
    pub flag: &'static str,
    pub evidence: String,
}

impl Subject {
    /// What `id` takes to mean exactly this.
    pub fn id(&self) -> String {
        match self {
            Self::Protocol(family) => family.slug.clone(),
            Self::Chain(chain) => format!("chain#{}", slug(chain.name.as_str())),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Protocol(family) => &family.name,
            Self::Chain(chain) => chain.name.as_str(),
        }
    }

    pub fn ticker(&self) -> Option<&str> {
        match self {
            Self::Protocol(family) => family.first(|member| &member.symbol),
            Self::Chain(chain) => chain.symbol.0.as_deref(),
        }
    }

    pub fn family(&self) -> Option<&Family> {
        if let Self::Protocol(family) = self { Some(family) } else { None }
    }

    /// What the figures are of, in words.
    pub fn covers(&self) -> String {
        let Some(family) = self.family() else { return "chain: TVL is all DeFi on it, fees are gas".to_owned() };
        let category = family.first(|member| &member.category).unwrap_or("protocol");
        match (family.part_of(), family.members.len()) {
            _ if family.is_holder() => {
                format!("{category}: assets held by an exchange, bridge or foundation, not DeFi TVL")
            }
            (Some(parent), _) => format!("{category}: only this part of {parent}"),
            (None, 1) => category.to_owned(),
            (None, count) => format!("{category}: {count} children together"),
        }
    }

    /// TVL as the lists give it, which is too high for a parent whose children overlap.
    pub fn listed_tvl(&self) -> Option<f64> {
        match self {
            Self::Protocol(family) => family.sum(),
            Self::Chain(chain) => chain.tvl.0.map(amount),
        }
    }

    pub fn source(&self, retrieved_at: Timestamp) -> Source {
        let page = match self {
            Self::Protocol(family) => format!("protocol/{}", family.slug),
            Self::Chain(chain) => format!("chain/{}", slug(chain.name.as_str())),
        };
        super::source(&page, retrieved_at)
    }

    /// What DeFiLlama itself says against a protocol or its children.
    pub fn findings(&self) -> Vec<Finding> {
        let members = self.family().map_or(&[][..], |family| &family.members);
        let marked = |flag, what: &str, mark: fn(&Protocol) -> Option<String>| {
            let names: Vec<_> = members.iter().filter_map(|member| mark(member)).collect();
            (!names.is_empty()).then(|| Finding { flag, evidence: format!("DeFiLlama {what}: {}", names.join(", ")) })
        };
        let findings = [
            marked("RUGGED", "marks as a rug pull", |it| it.name.get().filter(|_| it.rugged.0)),
            marked("DEAD", "marks as dead", |it| Some(format!("{} from {}", it.name.as_str(), it.dead_from()?))),
            marked("DEAD_WEBSITE", "marks the website as dead", |it| it.name.get().filter(|_| it.dead_url.0)),
            marked("MISREPRESENTED_TOKENS", "values some tokens as if they were others in", |it| {
                it.name.get().filter(|_| it.misrepresented_tokens.0)
            }),
            marked("NO_AUDIT_LISTED", "lists no audit for", |it| {
                let is_unaudited = it.audits.0 == Some(0.0) && it.audit_links.texts().next().is_none();
                it.name.get().filter(|_| is_unaudited && !it.is_holder())
            }),
        ];
        findings.into_iter().flatten().collect()
    }
}

/// The current figures, each group with its own fate.
pub struct Current {
    pub tvl: Group<Tvl>,
    pub fees: Group<Totals>,
    pub revenue: Group<Totals>,
}

impl Current {
    pub fn missing(status: Status) -> Self {
        let (fees, revenue) = (Group::without_figures(status), Group::without_figures(status));
        Self { tvl: Group::without_figures(status), fees, revenue }
    }

    pub fn statuses(&self) -> [Status; 3] {
        [self.tvl.status, self.fees.status, self.revenue.status]
    }
}

impl Llama {
    pub async fn figures(&self, session: &Session, subject: &Subject, listed_at: Timestamp) -> Current {
        let (tvl, fees, revenue) = futures::join!(
            self.tvl(session, subject, listed_at),
            self.totals(session, Flow::Fees, subject),
            self.totals(session, Flow::Revenue, subject)
        );
        Current { tvl: Group::of(session, tvl), fees: Group::of(session, fees), revenue: Group::of(session, revenue) }
    }

    /// The current TVL. `listed_at` is when the list that `subject` came from was sent.
    pub async fn tvl(
        &self,
        session: &Session,
        subject: &Subject,
        listed_at: Timestamp,
    ) -> Result<Option<(Tvl, Source)>, ToolError> {
        if let Some(family) = subject.family().filter(|family| family.overlaps()) {
            let total = self.parent_tvl(session, &family.slug).await?;
            let tvl = Tvl { usd: amount(total.value), change_1d_pct: None, change_7d_pct: None };
            return Ok(Some((tvl, subject.source(total.retrieved_at))));
        }
        let change = |field| subject.family()?.change_pct(field);
        let tvl =
            |usd| Tvl { usd, change_1d_pct: change(|it| &it.change_1d), change_7d_pct: change(|it| &it.change_7d) };
        Ok(subject.listed_tvl().map(|usd| (tvl(usd), subject.source(listed_at))))
    }
}
