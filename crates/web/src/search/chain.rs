//! Asks providers in turn until one answers, and turns its pages into one list.
//!
//! An offset counts a provider's own results, so that it stays true whatever is filtered out here. Earlier pages come
//! from the cache.

use std::collections::HashSet;

use jiff::Timestamp;
use model::Source;
use toolkit::{Session, ToolError};

use super::query::Extraction;
use super::{Hit, Output, Query};
use crate::Web;
use crate::providers::{Place, Provider};

/// You.com and Brave give no more than this.
const MOST_PAGES: usize = 10;

pub async fn search(
    web: &Web,
    session: &Session,
    providers: &[Provider],
    query: &Query,
) -> Result<Output<Hit>, ToolError> {
    let able: Vec<_> = providers.iter().filter(|provider| provider.can_answer(query)).collect();
    if able.is_empty() {
        let names: Vec<_> = providers.iter().map(|provider| provider.name()).collect();
        let message = format!("{} cannot do this {} search", names.join(", "), query.kind.name());
        let advice = "search does every kind if SOURCEBOOK_SEARCH_PROVIDERS has brave, duckduckgo or searxng";
        return Err(ToolError::new("SEARCH_UNSUPPORTED", message).context(advice));
    }
    let lone_phrases = [&query.exact, &query.excluded].into_iter().filter(|terms| terms.len() == 1).flatten();
    for phrase in lone_phrases.filter(|phrase| phrase.contains(", ")) {
        session.warn(ToolError::new("READ_AS", "Read as one phrase; give several as items of a list").context(phrase));
    }
    let mut failures = Vec::new();
    for (index, provider) in able.iter().enumerate() {
        // A provider that hangs must leave time for the next.
        let share = session.time_left() / if index + 1 < able.len() { 2 } else { 1 };
        let asked = tokio::time::timeout(share, list(web, session, **provider, query)).await.unwrap_or_else(|_| {
            Err(ToolError::new(ToolError::DEADLINE, format!("{}: no answer in time", provider.name())))
        });
        let stands_in = **provider == Provider::Wikipedia && !failures.is_empty();
        match asked {
            // That one site has nothing does not mean that the web has nothing.
            Ok(found) if stands_in && !found.hits.iter().any(|hit| passes(**provider, query, &found, hit)) => {
                session.warn(ToolError::new("WIKIPEDIA_ONLY", "Wikipedia alone was searched, and has no match"));
            }
            Ok(found) => {
                for ToolError { code, message, context } in failures {
                    session.warn(ToolError::new("PROVIDER_FAILED", format!("{message} ({code})")).context(context));
                }
                if stands_in {
                    session.warn(ToolError::new("WIKIPEDIA_ONLY", "These are Wikipedia articles, not a web search"));
                }
                return Ok(answer(web, session, **provider, query, found));
            }
            Err(error) => failures.push(error),
        }
    }
    failures.into_iter().for_each(|failure| session.error(failure));
    Err(ToolError::recorded())
}

/// A provider's results, from its result number `first` on.
struct Found {
    first: usize,
    hits: Vec<Hit>,
    has_more: bool,
    retrieved_at: Timestamp,
}

async fn list(web: &Web, session: &Session, provider: Provider, query: &Query) -> Result<Found, ToolError> {
    // Each extracted page is paid for, so these come `count` to a page and earlier ones are not asked for.
    let by_page = query.extraction == Some(Extraction::FullPage);
    let page = if by_page { query.offset / query.count } else { 0 };
    if page >= MOST_PAGES {
        return Err(ToolError::invalid(format!("offset must be less than {MOST_PAGES} times count")));
    }
    let mut found = Found { first: page * query.count, hits: Vec::new(), has_more: true, retrieved_at: Timestamp::MAX };
    let mut place = Place { page, carry: Vec::new() };
    let mut seen = HashSet::new();
    while found.has_more && found.first + found.hits.len() < query.offset + query.count {
        let fetched = match provider.page(web, session, query, &place).await {
            Ok(fetched) => fetched,
            Err(error) if found.first + found.hits.len() > query.offset => {
                session.warn(ToolError::new("FEWER_RESULTS", format!("A further page failed: {error}")));
                break;
            }
            Err(error) => return Err(error),
        };
        let (batch, before) = (fetched.value, found.hits.len());
        batch.warnings.into_iter().for_each(|warning| session.warn(warning));
        found.hits.extend(batch.hits.into_iter().filter(|hit| seen.insert((hit.url.clone(), hit.image_url.clone()))));
        found.retrieved_at = found.retrieved_at.min(fetched.retrieved_at);
        place = Place { page: place.page + 1, carry: batch.carry };
        found.has_more = batch.has_more && found.hits.len() > before && place.page < MOST_PAGES;
        // A page that came short is not made up for with another paid request.
        let paid_up =
            provider.paid_page_size(query).is_some_and(|size| place.page * size >= query.offset + query.count);
        if by_page || (paid_up && found.first + found.hits.len() > query.offset) {
            break;
        }
    }
    Ok(found)
}

/// Whether a hit passes the filters that are checked here.
fn passes(provider: Provider, query: &Query, found: &Found, hit: &Hit) -> bool {
    let checks_dates = || provider.may_widen_freshness() || provider.unapplied(query).contains(&"freshness");
    query.admits(hit) && !(query.is_outdated(hit, found.retrieved_at) && checks_dates())
}

fn answer(web: &Web, session: &Session, provider: Provider, query: &Query, found: Found) -> Output<Hit> {
    let unapplied = provider.unapplied(query);
    let end = found.first + found.hits.len();
    let (mut results, mut next, mut dropped) = (Vec::new(), query.offset, 0);
    for hit in found.hits.iter().skip(query.offset - found.first) {
        if results.len() == query.count {
            break;
        }
        next += 1;
        match passes(provider, query, &found, hit) {
            true => results.push(hit.clone()),
            false => dropped += 1,
        }
    }
    // The next call finds its page by division, so a page that came short must still count as whole.
    if query.extraction == Some(Extraction::FullPage) && next >= end {
        next = next.max(found.first + query.count);
    }
    let next_offset = (next < end || found.has_more).then_some(next);
    if !unapplied.is_empty() {
        let verb = if provider == Provider::YouKeyless { "may have ignored" } else { "cannot apply" };
        let message = format!("{} {verb} {}", provider.name(), unapplied.join(", "));
        let by_date = unapplied
            .contains(&"freshness")
            .then_some("Results dated outside the period were left out; undated ones were kept");
        session.warn(ToolError::new("FILTER_NOT_APPLIED", message).context(by_date.unwrap_or_default()));
    }
    if dropped > 0 && results.len() < query.count {
        session.warn(ToolError::new("FEWER_RESULTS", format!("{dropped} did not pass the filters and were left out")));
    }
    if results.is_empty() {
        let (what, advice) = match (next_offset, dropped, end) {
            (Some(_), ..) => {
                (" gave nothing here that passes the filters", "It has more results: go on from nextOffset")
            }
            (None, 0, 1..) => ("'s results end before this offset", ""),
            (None, 0, 0) => (" has no match", "Use fewer words or filters"),
            (None, ..) => (" gave nothing that passes the filters", "Use fewer filters"),
        };
        session.warn(ToolError::new("NOTHING_MATCHED", format!("{}{what}", provider.name())).context(advice));
    }
    Output {
        source: Source::new(provider.name(), provider.public_url(web, query), found.retrieved_at),
        count: results.len(),
        next_offset,
        results,
    }
}
