//! You.com's search, with a key or without.

use std::time::Duration;

use serde_json::{Value, json};
use toolkit::{Session, ToolError};
use upstream::{Fault, Fetched, Pace, Reply, Request, Service};

use super::{Place, Provider, with_params};
use crate::Web;
use crate::search::hit::{date, marked_text, text};
use crate::search::query::{Extraction, as_operand};
use crate::search::{Batch, Hit, Kind, Query};
use crate::you::client;

const KEYLESS_REST: Duration = Duration::from_hours(1);

/// A request costs the same whatever its size, unless pages are extracted. Without a key, above 50 is refused.
pub fn page_size(query: &Query, keyed: bool) -> usize {
    match query.count {
        count if query.extraction == Some(Extraction::FullPage) => count,
        ..=20 => 20,
        51.. if keyed => 100,
        _ => 50,
    }
}

fn words(query: &Query) -> String {
    query.terms(|term| format!("+{}", as_operand(term))) + &query.scope()
}

fn filters(query: &Query) -> [(&'static str, Option<String>); 4] {
    [
        ("freshness", query.freshness.map(|freshness| freshness.spelled())),
        ("country", query.country.as_ref().and_then(|it| it.for_apis()).map(str::to_owned)),
        ("language", query.language.as_ref().and_then(|it| it.for_you())),
        ("safesearch", query.safe_search.map(|level| level.name().to_owned())),
    ]
}

pub async fn keyed_page(
    web: &Web,
    session: &Session,
    query: &Query,
    place: &Place,
) -> Result<Fetched<Batch>, ToolError> {
    let (size, kind, is_first) = (page_size(query, true), query.kind, place.page == 0);
    let mut body = json!({"query": words(query), "count": size, "offset": place.page});
    for (name, value) in filters(query).into_iter().filter(|(_, value)| value.is_some()) {
        body[name] = value.into();
    }
    match query.extraction {
        Some(Extraction::Highlights) => body["extraction"] = json!({"extraction_mode": "highlights"}),
        Some(Extraction::FullPage) => body["extraction"] = json!({"extraction_mode": "full_page"}),
        _ => {}
    }
    let mut request = client::request(web, "https://ydc-index.io/v1/search", &body)?.cache_for(query.lifetime());
    if query.extraction == Some(Extraction::FullPage) {
        request = request.silent_for(client::CRAWL_TIME);
    }
    let reader = move |reply: &Reply| read(&client::json(reply)?, kind, size).map(super::answer);
    with_news(web.upstream.fetch(session, request, reader).await?, kind, is_first)
}

pub async fn keyless_page(
    web: &Web,
    session: &Session,
    query: &Query,
    place: &Place,
) -> Result<Fetched<Batch>, ToolError> {
    let (size, kind) = (page_size(query, false), query.kind);
    let service = Service::new(Provider::YouKeyless.name(), Pace::per_second("you-keyless", 5));
    let request = Request::get(&service, "https://api.you.com/v1/agents/search")?;
    let request = request.query("query", words(query)).query("count", size.to_string());
    let request = with_params(request, [("offset", (place.page > 0).then(|| place.page.to_string()))]);
    let request = with_params(request, filters(query)).cache_for(query.lifetime());
    let request = request.attempts(2).wait_at_most(Duration::from_secs(10));
    let reader = move |reply: &Reply| match reply.status {
        402 => Err(Fault::Blocked {
            reason: "its 100 free searches a day are used up; YDC_API_KEY lifts that".into(),
            rest: KEYLESS_REST,
        }),
        401 | 403 => Err(Fault::Blocked { reason: "it refuses searches without a key".into(), rest: KEYLESS_REST }),
        _ => read(&reply.json()?, kind, size).map(super::answer),
    };
    with_news(web.upstream.fetch(session, request, reader).await?, kind, place.page == 0)
}

/// You.com adds news only when the query seems to be about news, so its absence says nothing.
fn with_news(fetched: Fetched<Batch>, kind: Kind, is_first: bool) -> Result<Fetched<Batch>, ToolError> {
    match kind == Kind::News && is_first && fetched.value.hits.is_empty() {
        true => Err(ToolError::new("NO_NEWS_SECTION", "You.com: it did not search news for this query")),
        false => Ok(fetched),
    }
}

pub fn read(body: &Value, kind: Kind, size: usize) -> Result<Batch, Fault> {
    let sections = body["results"].as_object().ok_or_else(|| Fault::unreadable("its results section is missing"))?;
    let Some(rows) = sections.get(kind.name()) else { return Ok(Batch::default()) };
    let batch = Batch::of(rows, hit)?;
    // A page that is not the last may still be a few short.
    Ok(Batch { has_more: batch.hits.len() * 4 > size * 3, ..batch })
}

fn hit(row: &Value) -> Option<Hit> {
    let lists = [&row["contents"]["highlights"], &row["snippets"]];
    let excerpts: Vec<_> = lists.into_iter().filter_map(Value::as_array).flatten().filter_map(text).collect();
    let snippet = marked_text(&row["description"]).or_else(|| excerpts.first().cloned());
    let page_text = row["contents"]["markdown"].as_str().filter(|page| !page.trim().is_empty());
    Some(Hit {
        date: row["page_age"].as_str().and_then(date),
        excerpts,
        page_text: page_text.map(str::to_owned),
        ..Hit::new(row["url"].as_str()?, text(&row["title"]), snippet)?
    })
}
