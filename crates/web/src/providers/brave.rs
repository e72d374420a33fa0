//! Brave's search API.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use secrecy::SecretString;
use serde_json::Value;
use toolkit::{Session, ToolError};
use upstream::{Fault, Fetched, Pace, Reply, Request, Service};

use super::{Place, complaint, with_params};
use crate::Web;
use crate::search::hit::{date, marked_text, text, web_address};
use crate::search::{Batch, Freshness, Hit, Kind, Query, SafeSearch};

pub struct Account {
    key: SecretString,
    /// Requests a second: that of the slowest plan, until a reply states the key's own.
    rate: Arc<AtomicU32>,
}

impl Account {
    pub fn new(key: SecretString) -> Self {
        Self { key, rate: Arc::new(AtomicU32::new(1)) }
    }
}

pub fn page_size(kind: Kind) -> usize {
    match kind {
        Kind::Web => 20,
        Kind::News | Kind::Videos => 50,
        // Images have no second page.
        Kind::Images => 100,
    }
}

pub async fn page(web: &Web, session: &Session, query: &Query, place: &Place) -> Result<Fetched<Batch>, ToolError> {
    let account = web.brave.as_ref().ok_or_else(|| super::unset("BRAVE_API_KEY"))?;
    let (kind, words) = (query.kind, query.with_operators());
    if words.chars().count() > 400 || words.split(' ').count() > 50 {
        return Err(ToolError::new("QUERY_TOO_LONG", "Brave: it takes 400 characters and 50 words, filters included"));
    }
    let freshness = query.freshness.filter(|_| kind != Kind::Images).map(|freshness| match freshness {
        Freshness::Past(period) => format!("p{}", &period[..1]),
        range => range.spelled(),
    });
    let safe_search = query.safe_search.map(|level| match (kind, level) {
        (Kind::Images, SafeSearch::Moderate) => "strict",
        _ => level.name(),
    });
    let params = [
        ("q", Some(words)),
        ("count", Some(page_size(kind).to_string())),
        ("offset", (place.page > 0).then(|| place.page.to_string())),
        ("freshness", freshness),
        ("country", query.country.as_ref().and_then(|it| it.for_apis()).map(str::to_owned)),
        ("search_lang", query.language.as_ref().and_then(|it| it.for_apis()).map(str::to_owned)),
        ("safesearch", safe_search.map(str::to_owned)),
        // Otherwise Brave may search for another word, such as a commoner drug's name.
        ("spellcheck", Some("false".into())),
    ];
    let service = Service::new("Brave", Pace::per_second("brave", account.rate.load(Relaxed)));
    let request = Request::get(&service, &format!("https://api.search.brave.com/res/v1/{}/search", kind.name()))?;
    let request = with_params(request, params).header("accept", "application/json");
    let request = web.paid(request.secret_header("x-subscription-token", &account.key)).cache_for(query.lifetime());
    let rate = account.rate.clone();
    let reader = move |reply: &Reply| {
        if let Some((per_second @ 1.., _)) = second_and_month(reply, "x-ratelimit-limit") {
            rate.store(per_second, Relaxed);
        }
        read(reply, kind).map(super::answer)
    };
    web.upstream.fetch(session, request, reader).await
}

fn second_and_month(reply: &Reply, header: &str) -> Option<(u32, u32)> {
    let (second, month) = reply.header(header)?.split_once(',')?;
    Some((second.trim().parse().ok()?, month.trim().parse().ok()?))
}

/// Brave answers 422 both to a wrong key and to a wrong parameter, and 429 both to haste and to a spent quota.
fn check(reply: &Reply) -> Result<(), Fault> {
    if !matches!(reply.status, 401..=403 | 422 | 429) {
        return Ok(());
    }
    let body: Value = serde_json::from_str(&reply.head(16 << 10)).unwrap_or_default();
    let code = body["error"]["code"].as_str().unwrap_or_default();
    // A monthly limit of 0 means that there is none.
    let month_spent = matches!(second_and_month(reply, "x-ratelimit-limit"), Some((_, 1..)))
        && matches!(second_and_month(reply, "x-ratelimit-remaining"), Some((_, 0)));
    let failure =
        |code, advice: &str| Err(ToolError::new(code, format!("Brave: {}", complaint(reply))).context(advice).into());
    match (reply.status, code) {
        (_, "SUBSCRIPTION_TOKEN_INVALID") | (401, _) => failure("API_KEY_REFUSED", "Check BRAVE_API_KEY"),
        (402 | 429, _) if reply.status == 402 || code == "QUOTA_LIMITED" || month_spent => {
            failure("QUOTA_SPENT", "Check the plan of BRAVE_API_KEY")
        }
        (422, _) => {
            let field = body.pointer("/error/meta/errors/0/loc").and_then(|path| path.as_array()?.last()?.as_str());
            failure("QUERY_REFUSED", &field.map(|field| format!("The parameter is {field}")).unwrap_or_default())
        }
        _ => reply.check_status(),
    }
}

pub fn read(reply: &Reply, kind: Kind) -> Result<Batch, Fault> {
    check(reply)?;
    let body: Value = reply.json()?;
    let mut batch = match (kind, body.get("web")) {
        (Kind::Web, None) if body["type"] == "search" && body["query"].is_object() => Batch::default(),
        (Kind::Web, _) => Batch::of(&body["web"]["results"], |row| hit(row, kind))?,
        _ => Batch::of(&body["results"], |row| hit(row, kind))?,
    };
    let is_full = kind != Kind::Images && batch.hits.len() >= page_size(kind);
    batch.has_more = body["query"]["more_results_available"].as_bool().unwrap_or(is_full) && kind != Kind::Images;
    if let Some(altered) = text(&body["query"]["altered"]) {
        batch.warnings.push(ToolError::new("QUERY_CHANGED", format!("Brave searched for {altered:?}")));
    }
    Ok(batch)
}

fn hit(row: &Value, kind: Kind) -> Option<Hit> {
    let (video, image) = (&row["video"], &row["properties"]);
    Some(Hit {
        date: [&row["page_age"], &row["age"]].into_iter().find_map(|field| date(field.as_str()?)),
        publisher: text(&video["creator"]).filter(|_| kind == Kind::Videos),
        duration: text(&video["duration"]).filter(|_| kind == Kind::Videos),
        views: video["views"].as_u64().filter(|_| kind == Kind::Videos),
        image_url: image["url"].as_str().and_then(web_address),
        width: image["width"].as_u64(),
        height: image["height"].as_u64(),
        ..Hit::new(row["url"].as_str()?, text(&row["title"]), marked_text(&row["description"]))?
    })
}
