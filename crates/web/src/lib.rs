//! Web search and page reading: `search`, `fetch_content`, and with a You.com key the `you` toolset.
//!
//! [`tools`] makes them from a [`Config`]. A search goes to each [`Provider`] in turn until one answers. A page is
//! downloaded here and made readable by the `extract` crate.
//!
//! ```
//! use sourcebook_web::{Config, tools};
//!
//! let store = store::Store::in_folder("unused".as_ref());
//! let upstream = upstream::Upstream::new(store, upstream::Config::default());
//! let tools = tools(&upstream, Config::default())?;
//! assert_eq!(tools.iter().map(toolkit::Tool::name).collect::<Vec<_>>(), ["search", "fetch_content"]);
//! # Ok::<(), toolkit::ToolError>(())
//! ```

mod fetch;
mod providers;
mod search;
mod you;

use std::sync::Arc;
use std::time::Duration;

pub use providers::Provider;
use providers::{brave, searxng};
use secrecy::SecretString;
use toolkit::{Tool, ToolError};
use upstream::{Pace, Request, Upstream};
use url::Url;

/// The default cap on paid requests: a dollar a day at the price of a search.
pub const PAID_CALLS_PER_DAY: u32 = 200;

pub struct Config {
    pub you_key: Option<SecretString>,
    pub brave_key: Option<SecretString>,
    pub searxng_url: Option<Url>,
    /// The providers to ask, in order. If empty, the other settings decide.
    pub providers: Vec<Provider>,
    pub paid_calls_per_day: u32,
    /// Sent to Wikipedia.
    pub contact_email: Option<String>,
    pub ignores_robots: bool,
}

impl Default for Config {
    fn default() -> Self {
        let (you_key, brave_key, searxng_url, providers, contact_email, ignores_robots) = Default::default();
        let paid_calls_per_day = PAID_CALLS_PER_DAY;
        Self { you_key, brave_key, searxng_url, providers, paid_calls_per_day, contact_email, ignores_robots }
    }
}

impl Config {
    fn missing_setting(&self, provider: Provider) -> Option<&'static str> {
        match provider {
            Provider::You if self.you_key.is_none() => Some("YDC_API_KEY"),
            Provider::Brave if self.brave_key.is_none() => Some("BRAVE_API_KEY"),
            Provider::SearXng if self.searxng_url.is_none() => Some("SEARXNG_URL"),
            _ => None,
        }
    }

    fn provider_order(&self) -> Result<Vec<Provider>, ToolError> {
        use Provider::{Brave, DuckDuckGo, SearXng, Wikipedia, You, YouKeyless};
        if let Some(setting) = self.providers.iter().find_map(|provider| self.missing_setting(*provider)) {
            let message = format!("SOURCEBOOK_SEARCH_PROVIDERS lists a provider that needs {setting}");
            return Err(ToolError::new("INVALID_SETTING", message));
        }
        let order = match self.providers.as_slice() {
            // Whoever runs their own instance may do so to keep their queries from the others.
            [] if self.searxng_url.is_some() => &[SearXng],
            [] => &[You, Brave, YouKeyless, DuckDuckGo, Wikipedia][..],
            listed => listed,
        };
        Ok(order.iter().copied().filter(|provider| self.missing_setting(*provider).is_none()).collect())
    }
}

/// What the tools share.
struct Web {
    upstream: Upstream,
    providers: Vec<Provider>,
    you_key: Option<SecretString>,
    brave: Option<brave::Account>,
    searxng: Option<searxng::Instance>,
    paid_calls_per_day: u32,
    contact_email: Option<String>,
    ignores_robots: bool,
}

impl Web {
    /// Counts a request against the daily cap, and never sends it again if it may have been billed.
    fn paid(&self, request: Request) -> Request {
        let cap = self.paid_calls_per_day;
        let message = format!("The {cap} paid requests that SOURCEBOOK_PAID_CALLS_PER_DAY allows are used up");
        request
            .also_paced(Pace::new("paid web calls", cap, Duration::from_hours(24)))
            .wait_at_most(Duration::from_mins(1))
            .when_used_up(ToolError::new("DAILY_CAP_REACHED", message))
            .at_most_once()
    }
}

/// Fails if a listed provider lacks its setting.
pub fn tools(upstream: &Upstream, config: Config) -> Result<Vec<Tool>, ToolError> {
    let web = Arc::new(Web {
        upstream: upstream.clone(),
        providers: config.provider_order()?,
        you_key: config.you_key,
        brave: config.brave_key.map(brave::Account::new),
        searxng: config.searxng_url.map(searxng::Instance::new),
        paid_calls_per_day: config.paid_calls_per_day,
        contact_email: config.contact_email,
        ignores_robots: config.ignores_robots,
    });
    let searching = |tool: Tool| {
        tool.comma_list("site")
            .alias("q", "query")
            .alias("sites", "site")
            .alias("type", "searchType")
            .alias("limit", "count")
            .alias("maxResults", "count")
            .alias("numResults", "count")
    };
    let mut tools = vec![
        searching(Tool::new("search", web.clone(), search::run)).in_toolset("web"),
        Tool::new("fetch_content", web.clone(), fetch::run)
            .alias("resource", "url")
            .alias("startIndex", "offset")
            .in_toolset("web"),
    ];
    if web.you_key.is_some() {
        let paid = [
            searching(Tool::new("you_search", web.clone(), you::search::run)),
            Tool::new("you_express", web.clone(), you::express::run).alias("query", "input"),
            Tool::new("you_contents", web, you::contents::run).alias("url", "urls").row_list("urls", &[]),
        ];
        tools.extend(paid.map(|tool| tool.in_toolset("you")));
    }
    Ok(tools.into_iter().map(|tool| tool.read_only().open_world().refreshable()).collect())
}
