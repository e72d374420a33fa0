//! CoinGecko: the host, header and pace that suit the key, and one module for each family of endpoints.

pub mod chart;
pub mod coin;
pub mod directory;
pub mod lists;
pub mod markets;
pub mod refusal;
pub mod tickers;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use jiff::Timestamp;
use model::Source;
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::OnceCell;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Pace, Reply, Request, Service, Upstream};

use crate::memo::Memo;

/// CoinGecko's terms ask for a linked credit beside its data.
pub const CREDIT: &str = "Data provided by CoinGecko, https://www.coingecko.com";
/// CoinGecko's own cache holds prices for as long.
const PRICE_LIFETIME: Duration = Duration::from_secs(60);
/// How long an unfinished call may go on using a price.
const SHORTEST_HOLD: Duration = Duration::from_secs(5 * 60);
const PLAN_LIFETIME: Duration = Duration::from_secs(30 * 86_400);

pub fn source(page: &str, retrieved_at: Timestamp) -> Source {
    Source::new("CoinGecko", format!("https://www.coingecko.com/en/{page}"), retrieved_at)
}

pub fn coin_source(id: &str, retrieved_at: Timestamp) -> Source {
    source(&format!("coins/{id}"), retrieved_at)
}

/// A quote currency as CoinGecko writes it. The default is `usd`.
pub fn currency(given: Option<&str>) -> String {
    given.unwrap_or("usd").trim().to_lowercase()
}

/// What CoinGecko sent for an id, or the error that it has no such id.
fn known<T>(id: &str, fetched: Fetched<Option<T>>) -> Result<Fetched<T>, ToolError> {
    let unknown = || {
        ToolError::new(crate::resolve::NOT_FOUND, format!("CoinGecko has no coin with the id {id}"))
            .context("It may have been renamed: coingecko_search finds the current id")
    };
    fetched.try_map(|value| value.ok_or_else(unknown))
}

pub struct Gecko {
    upstream: Upstream,
    key: Option<SecretString>,
    /// Demo and Pro keys look alike. A key counts as Demo until the Demo host turns it away.
    is_pro: OnceCell<AtomicBool>,
    directory: Memo<Vec<directory::Listing>>,
}

impl Gecko {
    pub fn new(upstream: Upstream, key: Option<SecretString>) -> Self {
        Self { upstream, key, is_pro: OnceCell::new(), directory: Memo::default() }
    }

    /// Where other processes learn the key's plan, so that only the first asks the wrong host.
    fn plan_entry(&self) -> Option<String> {
        let base = self.upstream.config().base.as_ref().map_or("", |base| base.as_str());
        let identity = format!("CoinGecko plan {base} {}", self.key.as_ref()?.expose_secret());
        Some(blake3::hash(identity.as_bytes()).to_hex().to_string())
    }

    async fn plan(&self) -> &AtomicBool {
        let recall = async {
            let hit = self.upstream.store().cache().get(&self.plan_entry()?, "", |_, _| true).await.ok()??;
            Some(hit.entry.body.bytes().ok()? == "pro")
        };
        self.is_pro.get_or_init(|| async { AtomicBool::new(recall.await.unwrap_or(false)) }).await
    }

    async fn remember_plan(&self, is_pro: bool) {
        self.plan().await.store(is_pro, Relaxed);
        if let Some(entry) = self.plan_entry() {
            let plan = Reply::new(200, if is_pro { "pro" } else { "demo" });
            // Without this note, the next process spends one request to find out again.
            self.upstream.store().cache().put(&entry, plan.into(), PLAN_LIFETIME, None).await.ok();
        }
    }

    pub async fn is_pro(&self) -> bool {
        self.plan().await.load(Relaxed)
    }

    fn request(&self, is_pro: bool) -> Result<Request, ToolError> {
        let (host, header, pace, per_minute) = match (&self.key, is_pro) {
            (None, _) => ("api", "", "coingecko", 5),
            (Some(_), false) => ("api", "x-cg-demo-api-key", "coingecko-demo", 30),
            (Some(_), true) => ("pro-api", "x-cg-pro-api-key", "coingecko-pro", 250),
        };
        let service = Service::new("CoinGecko", Pace::new(pace, per_minute, Duration::from_secs(60)));
        let request = Request::get(&service, &format!("https://{host}.coingecko.com/api/v3"))?;
        Ok(match &self.key {
            Some(key) => request.secret_header(header, key),
            // Failed requests use up the five too.
            None => request.attempts(2),
        })
    }

    async fn get<T: Send + 'static>(
        &self,
        session: &Session,
        path: &[&str],
        query: &[(&str, &str)],
        lifetime: Duration,
        read: fn(&Reply) -> Result<Answer<T>, Fault>,
    ) -> Result<Fetched<T>, ToolError> {
        let ask = async |is_pro| {
            let request = path.iter().fold(self.request(is_pro)?, |request, segment| request.segment(segment));
            let request = query.iter().fold(request, |request, (name, value)| request.query(name, value));
            let request = request.cache_for(lifetime).hold_for(lifetime.max(SHORTEST_HOLD));
            self.upstream.fetch(session, request, move |reply| refusal::check(reply).and_then(|()| read(reply))).await
        };
        let is_turned_away =
            |outcome: &Result<_, ToolError>| outcome.as_ref().is_err_and(|it| it.code == refusal::BAD_KEY);
        let is_pro = self.is_pro().await;
        let first = ask(is_pro).await;
        if self.key.is_none() || !is_turned_away(&first) {
            return first;
        }
        let second = ask(!is_pro).await;
        if second.is_ok() {
            self.remember_plan(!is_pro).await;
        }
        second
    }
}
