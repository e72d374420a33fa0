//! DuckDuckGo, which has no API for results: its HTML page for the web, and its page's own JSON for the rest.
//!
//! A challenge is never retried or solved. The lite page is behind the same blocker, so it is no fallback.

pub mod parse;

use std::time::Duration;

use toolkit::{Session, ToolError};
use upstream::{Answer, Fetched, Pace, Request, Service};

use super::{Place, with_params};
use crate::Web;
use crate::search::locale::Region;
use crate::search::query::quote_commands;
use crate::search::{Batch, Freshness, Kind, Query, SafeSearch};

const TOKEN_LIFETIME: Duration = Duration::from_mins(30);

/// The `freshness` that DuckDuckGo can apply to this kind of search.
pub fn period(query: &Query) -> Option<&'static str> {
    match query.freshness? {
        Freshness::Past("year") if query.kind == Kind::Videos => None,
        Freshness::Past(period) => Some(period),
        Freshness::Between(..) => None,
    }
}

fn request(url: &str) -> Result<Request, ToolError> {
    // No limit is published; other clients keep to between 10 and 30 a minute.
    let service =
        Service { at_once: 2, ..Service::new("DuckDuckGo", Pace::new("duckduckgo", 20, Duration::from_mins(1))) };
    Ok(Request::get(&service, url)?.attempts(2).wait_at_most(Duration::from_mins(1)))
}

pub async fn page(web: &Web, session: &Session, query: &Query, place: &Place) -> Result<Fetched<Batch>, ToolError> {
    // A bang, `!w` or `w!`, or a leading backslash would redirect to another site.
    let words = quote_commands(&query.with_operators(), |word| word.starts_with(['!', '\\']) || word.ends_with('!'));
    if words.chars().count() >= 500 {
        return Err(ToolError::new("QUERY_TOO_LONG", "DuckDuckGo: it takes 499 characters, filters included"));
    }
    let region = Region::nearest(query.language.as_ref(), query.country.as_ref()).code;
    let safe_search = match (query.kind, query.safe_search) {
        (Kind::Images, Some(SafeSearch::Off)) => "-1",
        (Kind::Images, _) | (_, Some(SafeSearch::Strict)) => "1",
        (_, Some(SafeSearch::Off)) => "-2",
        _ => "-1",
    };
    let (kind, period) = (query.kind, period(query));
    let letter = period.map_or("", |period| &period[..1]);
    let (path, step, filter) = match kind {
        Kind::Web => {
            let own = [("q", words.as_str()), ("kl", region), ("kp", safe_search), ("df", letter)];
            let request = web_request(&own, &place.carry)?.cache_for(query.lifetime());
            return web.upstream.fetch(session, request, |reply| parse::page(reply).map(super::answer)).await;
        }
        Kind::News => ("news.js", 30, ("df", period.map(|_| letter.to_owned()))),
        Kind::Videos => ("v.js", 60, ("f", period.map(|_| format!("publishedAfter:{letter},,,")))),
        Kind::Images => {
            ("i.js", 100, ("f", period.map(|period| format!("time:{}{},,,,,", letter.to_uppercase(), &period[1..]))))
        }
    };
    let token = request("https://duckduckgo.com/")?.query("q", &words).cache_for(TOKEN_LIFETIME);
    let token = web.upstream.fetch(session, token, |reply| parse::token(reply).map(Answer::Found)).await?.value;
    let params = [
        ("q", Some(words)),
        ("vqd", Some(token)),
        ("o", Some("json".into())),
        ("l", Some(region.into())),
        ("p", Some(safe_search.into())),
        ("noamp", (kind == Kind::News).then(|| "1".into())),
        ("s", (place.page > 0).then(|| (place.page * step).to_string())),
        filter,
    ];
    let request = with_params(request(&format!("https://duckduckgo.com/{path}"))?, params).cache_for(query.lifetime());
    web.upstream.fetch(session, request, move |reply| parse::json(reply, kind).map(super::answer)).await
}

/// A later page posts the Next form of the one before, since a request without its token draws a block.
fn web_request(own: &[(&str, &str)], next_form: &[(String, String)]) -> Result<Request, ToolError> {
    let given = next_form.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let missing =
        own.iter().copied().filter(|(name, value)| !value.is_empty() && !next_form.iter().any(|it| it.0 == *name));
    let request = request("https://html.duckduckgo.com/html/")?;
    Ok(given.chain(missing).fold(request, |request, (name, value)| request.form(name, value)))
}
