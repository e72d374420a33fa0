//! Simulated search providers, and the sites that their results lead to.
//!
//! Every provider answers any query from one list of results, except a query with [`NO_HITS`] in it.

mod brave;
mod duckduckgo;
mod searxng;
pub mod sites;
mod wikipedia;
mod you;

use std::sync::Arc;

pub use duckduckgo::challenge as duckduckgo_challenge;

use crate::Host;

/// A word that no provider has results for.
pub const NO_HITS: &str = "zzqxqzzv";
pub const YOU_KEY: &str = "simulated-you-key";
/// Limited to one request a second.
pub const BRAVE_KEY: &str = "simulated-brave-key";
pub const SEARXNG_URL: &str = "http://searxng.example";
/// How many results a query has.
pub const HITS: usize = 120;

pub(super) fn hosts() -> Vec<Arc<dyn Host>> {
    vec![
        Arc::new(you::You),
        Arc::new(brave::Brave),
        Arc::new(duckduckgo::DuckDuckGo),
        Arc::new(searxng::SearXng),
        Arc::new(wikipedia::Wikipedia),
        Arc::new(sites::Sites),
    ]
}

struct Hit {
    title: String,
    url: String,
    snippet: String,
    date: &'static str,
}

/// `count` results from number `first` on. They lie on the query's `site:`s, or else on [`sites::HOSTS`] in turn.
fn hits(query: &str, first: usize, count: usize) -> Vec<Hit> {
    let operands = query.split(' ').map(|word| word.trim_matches(['(', ')', '"', '+']));
    let mut hosts: Vec<_> = operands.clone().filter_map(|word| word.strip_prefix("site:")).collect();
    if hosts.is_empty() {
        hosts.extend(sites::HOSTS);
    }
    let words: Vec<_> =
        operands.filter(|word| !word.contains(':') && !word.starts_with('-') && *word != "OR").collect();
    let topic = words.join(" ");
    let slug: String = url::form_urlencoded::byte_serialize(topic.as_bytes()).collect();
    let hit = |index: usize| Hit {
        title: sites::title(&topic, index + 1),
        url: format!("https://{}/on/{slug}/{}", hosts[index % hosts.len()], index + 1),
        snippet: sites::finding(&topic, index + 1),
        date: if index.is_multiple_of(2) { "2026-03-02T00:00:00" } else { "" },
    };
    let end = if query.contains(NO_HITS) { 0 } else { HITS.min(first + count) };
    (first..end).map(hit).collect()
}

/// A whole number within `range`, `default` if there is none, or `None` if it is wrong.
fn bounded(given: Option<&str>, default: usize, range: std::ops::RangeInclusive<usize>) -> Option<usize> {
    given.map_or(Some(default), |given| given.parse().ok().filter(|number| range.contains(number)))
}

/// Whether `given`, if there is one, is among the words of `known`.
fn one_of(given: Option<&str>, known: &str) -> bool {
    given.is_none_or(|given| known.split(' ').any(|word| word == given))
}

fn is_range(given: Option<&str>) -> bool {
    given.and_then(|given| given.split_once("to")).is_some_and(|(from, to)| from.len() == 10 && to.len() == 10)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\'', "&#x27;")
}
