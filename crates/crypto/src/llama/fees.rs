//! Fees, revenue and DEX volume, which share one form of reply.

use model::Source;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply, Request};

use super::subject::Subject;
use super::{Llama, request, unless_unknown};
use crate::figures::total;
use crate::loose::{self, Flag, List, Number, Object, Row, Rows, Text};
use crate::names::{same_chain, slug};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// Paid by users.
    Fees,
    /// The part of the fees that the protocol keeps.
    Revenue,
    DexVolume,
}

/// One protocol's or chain's totals.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Summary {
    pub defillama_id: Text,
    pub slug: Text,
    pub name: Text,
    #[serde(rename = "gecko_id")]
    gecko_id: Text,
    pub protocol_type: Text,
    pub category: Text,
    pub parent_protocol: Text,
    /// The parent's name comes first.
    pub linked_protocols: List<Text>,
    /// Whether it is also part of another protocol's figure, as a front end's trades are.
    pub doublecounted: Flag,
    pub total_24h: Number,
    pub total_7d: Number,
    pub total_30d: Number,
    pub total_all_time: Number,
}

impl Row for Summary {
    fn is_usable(&self) -> bool {
        self.name.0.is_some()
    }
}

impl Summary {
    pub fn is_chain(&self) -> bool {
        self.protocol_type.as_str() == "chain"
    }

    /// A chain, a parent and a child can share a slug, and DeFiLlama then answers for only one of them.
    fn answers_for(&self, subject: &Subject) -> bool {
        match subject.family().map(|family| &family.parent_id) {
            None => self.is_chain(),
            Some(None) => !self.is_chain() && !self.defillama_id.as_str().starts_with("parent#"),
            Some(Some(parent)) => self.defillama_id.0.as_ref().is_none_or(|id| id == parent),
        }
    }

    fn is_part_of(&self, subject: &Subject) -> bool {
        match subject.family() {
            None => self.is_chain() && same_chain(self.name.as_str(), subject.name()),
            Some(family) if family.parent_id.is_some() => self.parent_protocol.0 == family.parent_id,
            Some(family) => !self.is_chain() && self.slug.as_str() == family.slug,
        }
    }
}

/// All protocols' totals, and those of chains.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub protocols: Rows<Summary>,
    /// Less than the sum of the rows, which overlap.
    #[serde(default)]
    pub total_24h: Number,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub usd_24h: Option<f64>,
    pub usd_7d: Option<f64>,
    pub usd_30d: Option<f64>,
    pub usd_all_time: Option<f64>,
}

impl Totals {
    pub fn of(parts: &[&Summary]) -> Self {
        let sum = |field: fn(&Summary) -> &Number| total(parts.iter().map(|part| field(part).0));
        Self {
            usd_24h: sum(|it| &it.total_24h),
            usd_7d: sum(|it| &it.total_7d),
            usd_30d: sum(|it| &it.total_30d),
            usd_all_time: sum(|it| &it.total_all_time),
        }
    }

    fn is_known(&self) -> bool {
        [self.usd_24h, self.usd_7d, self.usd_30d, self.usd_all_time].iter().any(Option::is_some)
    }
}

pub fn read_summary(reply: &Reply) -> Result<Answer<Option<Summary>>, Fault> {
    unless_unknown(reply, |reply| {
        let summary = reply.json::<Object<Summary>>()?.0.filter(Summary::is_usable);
        summary.ok_or_else(|| Fault::BadReply("the reply names no protocol".into()))
    })
}

pub fn read_overview(reply: &Reply) -> Result<Answer<Overview>, Fault> {
    loose::whole(reply).map(Answer::Found)
}

impl Flow {
    fn request(self, form: &str, of: Option<&str>) -> Result<Request, ToolError> {
        let path: Vec<_> =
            [form, if self == Self::DexVolume { "dexs" } else { "fees" }].into_iter().chain(of).collect();
        let request = request("api", &path)?;
        let request = request.query("excludeTotalDataChart", "true").query("excludeTotalDataChartBreakdown", "true");
        Ok(match self {
            Self::Fees => request.query("dataType", "dailyFees"),
            Self::Revenue => request.query("dataType", "dailyRevenue"),
            Self::DexVolume => request,
        })
    }
}

impl Llama {
    pub async fn overview(
        &self,
        session: &Session,
        flow: Flow,
        chain: Option<&str>,
    ) -> Result<Fetched<Overview>, ToolError> {
        self.get(session, flow.request("overview", chain)?, read_overview).await
    }

    async fn summary(
        &self,
        session: &Session,
        flow: Flow,
        subject: &Subject,
    ) -> Result<Fetched<Option<Summary>>, ToolError> {
        let name = subject.family().map_or_else(|| slug(subject.name()), |family| family.slug.clone());
        self.get(session, flow.request("summary", Some(&name))?, read_summary).await
    }

    /// A parent's own CoinGecko id, which the list of protocols lacks. The reply is the one that gives its fees.
    pub async fn gecko_id(&self, session: &Session, subject: &Subject) -> Result<Option<String>, ToolError> {
        let summary = self.summary(session, Flow::Fees, subject).await?.value;
        Ok(summary.filter(|summary| summary.answers_for(subject)).and_then(|summary| summary.gecko_id.0))
    }

    /// `None` if DeFiLlama does not track it.
    pub async fn totals(
        &self,
        session: &Session,
        flow: Flow,
        subject: &Subject,
    ) -> Result<Option<(Totals, Source)>, ToolError> {
        let summary = self.summary(session, flow, subject).await?;
        let (totals, retrieved_at) = match &summary.value {
            Some(own) if own.answers_for(subject) => (Totals::of(&[own]), summary.retrieved_at),
            None if subject.family().is_some_and(|family| family.has_stated_slug()) => return Ok(None),
            // The slug was a guess, or another's. Only the whole list can tell.
            _ => {
                let all = self.overview(session, flow, None).await?;
                let parts: Vec<_> = all.value.protocols.rows.iter().filter(|row| row.is_part_of(subject)).collect();
                (Totals::of(&parts), all.retrieved_at)
            }
        };
        Ok(totals.is_known().then(|| (totals, subject.source(retrieved_at))))
    }
}
