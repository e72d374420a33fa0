//! `research_with_keywords`.

use std::time::Instant;

use futures::{StreamExt, stream};
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolkit::{Session, ToolError};
use url::Url;

use crate::Workspace;
use crate::text::{head, one_line};

const AT_ONCE: usize = 6;
/// Further results to ask for, which stand in for pages that another keyword found too.
const SPARE_RESULTS: usize = 2;
/// A topic may be a long question, and search engines take short queries.
const LONGEST_TOPIC: usize = 150;
const LONGEST_KEYWORD: usize = 150;
/// What a page's fields take besides its passages.
const PAGE_OVERHEAD: usize = 300;
const PASSAGE_BYTES: (usize, usize) = (300, 2000);

/// Search the web for the topic plus each keyword; save the best pages and give matching passages.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// One search each
    #[schemars(length(max = 10))]
    keywords: Vec<String>,
    /// Such as docs, news, vesting, raises
    source: Option<String>,
    /// Domains
    #[serde(default)]
    sites: Vec<String>,
    /// Per keyword, default 3
    #[schemars(range(min = 1, max = 5))]
    pages: Option<usize>,
    /// Token, as topic
    token_name: Option<String>,
    /// Its ticker
    token_ticker: Option<String>,
    /// Research id
    research: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    research: Option<String>,
    searches: Vec<Searched>,
    pages: Vec<Page>,
}

#[derive(Serialize, JsonSchema)]
struct Searched {
    query: String,
    /// found, no_results, failed or pending
    status: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Page {
    url: String,
    title: Option<String>,
    /// read, no_match (saved, but no passage has the keyword), failed or pending
    status: &'static str,
    resource: Option<String>,
    passages: Option<Vec<String>>,
}

/// How `source` and `sites` narrow a search.
#[derive(Default)]
struct Narrowing {
    terms: String,
    sites: Vec<String>,
    is_news: bool,
}

impl Narrowing {
    /// A `source` that is no preset is a domain, or else more words to search for.
    fn new(source: &str, mut sites: Vec<String>) -> Self {
        let preset = source.to_lowercase().replace([' ', '-', '_'], "");
        let (terms, site) = match preset.as_str() {
            "news" => ("", None),
            "docs" => ("documentation", None),
            "vesting" => ("vesting unlock schedule", None),
            "raise" | "raises" => ("funding round investors", None),
            "dashboard" => ("analytics dashboard", None),
            "dune" => ("", Some("dune.com")),
            "coinmarketcap" => ("", Some("coinmarketcap.com")),
            "iqwiki" => ("", Some("iq.wiki")),
            _ if source.contains('.') && !source.contains(' ') => ("", Some(source)),
            _ => (source, None),
        };
        sites.extend(site.map(str::to_owned));
        Self { terms: terms.to_owned(), sites, is_news: preset == "news" }
    }
}

pub async fn run(workspace: &Workspace, session: &Session, input: Input) -> Result<Output, ToolError> {
    if ["search", "fetch_content"].iter().any(|tool| session.registry().tool(tool).is_none()) {
        return Err(ToolError::new("TOOLSET_OFF", "This needs the web toolset").context("See SOURCEBOOK_TOOLSETS"));
    }
    let keywords: IndexSet<_> = input.keywords.iter().map(|it| one_line(it)).filter(|it| !it.is_empty()).collect();
    super::at_most(LONGEST_KEYWORD, "A keyword or source", keywords.iter().chain(&input.source))?;
    let token = [input.token_name, input.token_ticker].into_iter().flatten().reduce(|name, it| name + " " + &it);
    // A token can be looked into with no research at all, but not while it is unclear which one the pages are for.
    let needs_one = token.is_none() || input.research.is_some() || !workspace.candidates(session).await?.is_empty();
    let research = if needs_one { Some(workspace.open(session, input.research.as_deref()).await?) } else { None };
    let topic = token.or(research.as_ref().map(|it| it.topic.clone())).unwrap_or_default();
    let topic = head(&topic.replace(['(', ')', ':'], ""), LONGEST_TOPIC).replace('…', "");

    let started = Instant::now();
    let narrowing = Narrowing::new(input.source.as_deref().unwrap_or_default().trim(), input.sites);
    let per_keyword = input.pages.unwrap_or(3);
    let queries = keywords.iter().map(|keyword| one_line(&format!("{topic} {keyword} {}", narrowing.terms)));
    let searches: Vec<_> = queries.map(|query| search(session, query, &narrowing, per_keyword)).collect();
    let (searches, results): (Vec<_>, Vec<_>) = stream::iter(searches).buffered(AT_ONCE).unzip().await;

    let chosen = best_distinct(&results, per_keyword);
    let share = session.budget().map_or(usize::MAX, |budget| budget * 4 / 5 / chosen.len().max(1));
    let room = share.saturating_sub(PAGE_OVERHEAD).clamp(PASSAGE_BYTES.0, PASSAGE_BYTES.1);
    let about = |finders: &[usize]| finders.iter().map(|index| keywords[*index].as_str()).collect::<Vec<_>>().join(" ");
    let reads: Vec<_> = chosen.iter().map(|(url, finders)| read(session, url, about(finders), room)).collect();
    let (mut reading, mut pages) = (stream::iter(reads).buffered(AT_ONCE), Vec::new());
    while let Some(page) = reading.next().await {
        pages.push(page);
        session.progress(pages.len(), Some(chosen.len()), "pages");
    }

    if searches.iter().all(|search| search.status == "failed") {
        return Err(ToolError::recorded());
    }
    let statuses = searches.iter().map(|it| it.status).chain(pages.iter().map(|it| it.status));
    let (total, pending) = (statuses.clone().count(), statuses.filter(|status| *status == "pending").count());
    if pending > 0 {
        let done = total - pending;
        session.unfinished(done, total, started.elapsed() * pending as u32 / done.max(1) as u32);
    } else if !pages.is_empty() && pages.iter().all(|page| page.status == "failed") {
        return Err(ToolError::recorded());
    }
    Ok(Output { research: research.map(|it| it.id), searches, pages })
}

/// The result of an inner call, or the status of its row.
async fn attempt(session: &Session, tool: &str, arguments: Value, input: &str) -> Result<Value, &'static str> {
    session.call(tool, arguments).await.map(toolkit::Success::into_json).map_err(|failure| {
        let error = ToolError::from(failure);
        if error.is_deadline() {
            return "pending";
        }
        let context = format!("{input}: {}", error.context).trim_end_matches([':', ' ']).to_owned();
        session.error(error.context(context));
        "failed"
    })
}

async fn search(session: &Session, query: String, narrowing: &Narrowing, pages: usize) -> (Searched, Vec<String>) {
    let kind = if narrowing.is_news { "news" } else { "web" };
    let arguments =
        json!({"query": query, "searchType": kind, "site": narrowing.sites, "count": pages + SPARE_RESULTS});
    let answer = attempt(session, "search", arguments, &query).await;
    let results = answer.iter().filter_map(|answer| answer["results"].as_array()).flatten();
    let urls: Vec<_> = results.filter_map(|result| Some(result["url"].as_str()?.to_owned())).collect();
    let status = answer.err().unwrap_or(if urls.is_empty() { "no_results" } else { "found" });
    (Searched { query, status }, urls)
}

async fn read(session: &Session, url: &str, about: String, room: usize) -> Page {
    let url = url.to_owned();
    let page = match attempt(session, "fetch_content", json!({"url": url, "query": about}), &url).await {
        Ok(page) => page,
        Err(status) => return Page { url, title: None, status, resource: None, passages: None },
    };
    let (mut passages, mut left) = (Vec::new(), room);
    for text in page["passages"].as_array().into_iter().flatten().filter_map(|passage| passage["text"].as_str()) {
        if text.len() > left && !passages.is_empty() {
            break;
        }
        passages.push(head(text, left));
        left = left.saturating_sub(text.len());
    }
    let field = |name: &str| page[name].as_str().map(str::to_owned);
    let status = if passages.is_empty() { "no_match" } else { "read" };
    Page { url, title: field("title"), status, resource: field("resource"), passages: Some(passages) }
}

/// Up to `each` pages for every keyword, none twice, with the keywords that found each. Keywords take turns, so that
/// the first cannot take the best pages of the others.
fn best_distinct(results: &[Vec<String>], each: usize) -> Vec<(&str, Vec<usize>)> {
    let mut chosen: IndexMap<String, (&str, Vec<usize>)> = IndexMap::new();
    let mut unseen: Vec<_> = results.iter().map(|urls| urls.iter()).collect();
    for _ in 0..each {
        for (keyword, urls) in unseen.iter_mut().enumerate() {
            for url in urls {
                let (_, finders) = chosen.entry(page_key(url)).or_insert((url, Vec::new()));
                if !finders.contains(&keyword) {
                    finders.push(keyword);
                    if finders.len() == 1 {
                        break;
                    }
                }
            }
        }
    }
    chosen.into_values().collect()
}

/// The same for addresses that differ only in scheme, `www.`, a last slash, a fragment or campaign tags.
fn page_key(address: &str) -> String {
    let Ok(url) = Url::parse(address) else { return address.to_owned() };
    let query: Vec<_> = url.query_pairs().filter(|(name, _)| !name.starts_with("utm_")).collect();
    let host = url.host_str().unwrap_or_default().trim_start_matches("www.");
    format!("{host}:{:?}{}{query:?}", url.port(), url.path().trim_end_matches('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_take_turns_and_share_no_page() {
        let urls = |list: &[&str]| list.iter().map(|url| format!("https://{url}")).collect::<Vec<_>>();
        let results = [urls(&["a.org/1", "a.org/2", "a.org/3"]), urls(&["www.a.org/1/?utm_source=x#top", "a.org/2"])];
        let expected = [("https://a.org/1", vec![0, 1]), ("https://a.org/2", vec![1, 0]), ("https://a.org/3", vec![0])];
        assert_eq!(best_distinct(&results, 2), expected);
    }
}
