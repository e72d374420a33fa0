//! DeFiLlama's free hosts, with one module for each family of endpoints.

pub mod chains;
pub mod family;
pub mod fees;
pub mod history;
pub mod lists;
pub mod protocols;
pub mod subject;

use std::time::Duration;

use jiff::Timestamp;
use model::Source;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Pace, Reply, Request, Service, Upstream};

use crate::group::PAID_ONLY;
use crate::memo::Memo;

/// DeFiLlama refreshes most figures hourly.
const LIFETIME: Duration = Duration::from_secs(15 * 60);
const HOLD: Duration = Duration::from_secs(3600);

pub fn source(page: &str, retrieved_at: Timestamp) -> Source {
    Source::new("DeFiLlama", format!("https://defillama.com/{page}"), retrieved_at)
}

pub struct Llama {
    upstream: Upstream,
    catalogue: Memo<protocols::Catalogue>,
    chains: Memo<Vec<chains::Chain>>,
}

impl Llama {
    pub fn new(upstream: Upstream) -> Self {
        Self { upstream, catalogue: Memo::default(), chains: Memo::default() }
    }

    async fn get<T: Send + 'static>(
        &self,
        session: &Session,
        request: Request,
        read: fn(&Reply) -> Result<Answer<T>, Fault>,
    ) -> Result<Fetched<T>, ToolError> {
        self.upstream.fetch(session, request, move |reply| check_free(reply).and_then(|()| read(reply))).await
    }
}

/// A request to `{host}.llama.fi`. DeFiLlama publishes no limit, so the pace is our own.
fn request(host: &str, path: &[&str]) -> Result<Request, ToolError> {
    let service = Service::new("DeFiLlama", Pace::per_second("defillama", 10));
    let request = Request::get(&service, &format!("https://{host}.llama.fi"))?;
    Ok(path.iter().fold(request, |request, segment| request.segment(segment)).cache_for(LIFETIME).hold_for(HOLD))
}

pub fn check_free(reply: &Reply) -> Result<(), Fault> {
    match reply.status {
        402 => Err(ToolError::new(PAID_ONLY, "DeFiLlama keeps this for its paid plan").into()),
        _ => Ok(()),
    }
}

/// Reads a reply that may be DeFiLlama's "not found": plain text with status 400, or by its specification 404.
fn unless_unknown<T>(reply: &Reply, read: impl Fn(&Reply) -> Result<T, Fault>) -> Result<Answer<Option<T>>, Fault> {
    if matches!(reply.status, 400 | 404) && !reply.is_html() && reply.head(300).to_lowercase().contains("not found") {
        return Ok(Answer::Absent(None));
    }
    read(reply).map(|value| Answer::Found(Some(value)))
}
