//! The only code that makes outgoing HTTP requests.
//!
//! A source describes a [`Request`] to its [`Service`] and supplies a function that reads the [`Reply`]. That
//! function is both parser and classifier: it gives an [`Answer`], or a [`Fault`] that says whether to try again.
//! [`Upstream::fetch`] does the rest: cache, merging, pacing, time-outs and retries. Only a reply that was read
//! without a fault is cached.
//!
//! ```no_run
//! use std::time::Duration;
//! use sourcebook_upstream::{Answer, Pace, Request, Service, Upstream};
//!
//! # async fn example(upstream: &Upstream, session: &toolkit::Session) -> Result<(), toolkit::ToolError> {
//! let service = Service::new("Example", Pace::per_second("example", 2));
//! let request = Request::get(&service, "https://example.org/count")?.query("of", "cats");
//! let fetched = upstream
//!     .fetch(session, request.cache_for(Duration::from_secs(60)), |reply| match reply.status {
//!         404 => Ok(Answer::Absent(None)),
//!         _ => Ok(Answer::Found(Some(reply.json::<u64>()?))),
//!     })
//!     .await?;
//! println!("{:?} at {}", fetched.value, fetched.retrieved_at);
//! # Ok(())
//! # }
//! ```

mod checkpoint;
mod direct;
mod fault;
mod fetch;
mod guard;
mod keyed;
mod memo;
mod pacer;
mod reply;
mod request;
#[cfg(test)]
mod tests;
mod wire;

use std::sync::Arc;

pub use fault::{Answer, Fault};
pub use fetch::Fetched;
pub use guard::{AllowedHost, Guard};
pub use reply::Reply;
pub use request::{Request, Service};
use store::Store;
pub use store::{Body, Pace};
use url::Url;

/// Whether only time or a rate limit stood in the way, so that the same call again would get further.
pub fn is_pending(error: &toolkit::ToolError) -> bool {
    error.is_deadline() || error.code == "UPSTREAM_RATE_LIMITED"
}

/// How every request is made.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Sends a request for `https://HOST/PATH` to `BASE/HOST/PATH` instead.
    pub base: Option<Url>,
    /// Answers from the cache alone, stale entries included.
    pub offline: bool,
    /// Lets subjects use each other's cache entries.
    pub shared_cache: bool,
    /// Which addresses a [`Request::guarded`] request may reach.
    pub guard: Guard,
}

/// The way out. Clones share connections and queues. Nothing is set up until the first request.
#[derive(Clone)]
pub struct Upstream(Arc<Inner>);

struct Inner {
    config: Config,
    store: Store,
    wire: wire::Wire,
    pacer: pacer::Pacer,
    in_flight: keyed::Keyed<tokio::sync::OnceCell<Reply>>,
}

impl Upstream {
    /// Names the product and poses as nothing else.
    pub const USER_AGENT: &'static str = concat!("Sourcebook/", env!("CARGO_PKG_VERSION"));

    pub fn new(store: Store, config: Config) -> Self {
        let (wire, pacer, in_flight) = Default::default();
        Self(Arc::new(Inner { config, store, wire, pacer, in_flight }))
    }

    pub fn config(&self) -> &Config {
        &self.0.config
    }

    pub fn store(&self) -> &Store {
        &self.0.store
    }

    /// What cache entries are kept apart by: the subject and the base.
    fn cache_scope<'a>(&'a self, session: &'a toolkit::Session) -> [&'a str; 2] {
        let config = self.config();
        let subject = if config.shared_cache { "" } else { &session.caller().subject };
        [subject, config.base.as_ref().map_or("", Url::as_str)]
    }
}
