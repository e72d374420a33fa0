//! Simulated Brave Search, for a key of the old free plan.

use std::time::Duration;

use serde_json::{Value, json};

use super::{BRAVE_KEY, HITS, bounded, escape, hits, is_range, one_of};
use crate::{Host, Reply, Request};

pub(super) struct Brave;

fn error(status: u16, code: &str, meta: &Value) -> Reply {
    let error = json!({"status": status, "code": code, "detail": "The request was refused.", "meta": meta});
    Reply::json(&json!({"type": "ErrorResponse", "error": error})).status(status)
}

impl Host for Brave {
    fn serves(&self, host: &str) -> bool {
        host == "api.search.brave.com"
    }

    fn limit(&self, _request: &Request) -> Option<(usize, Duration, Reply)> {
        Some((1, Duration::from_secs(1), error(429, "RATE_LIMITED", &json!({}))))
    }

    fn answer(&self, request: &Request) -> Reply {
        if request.header("x-subscription-token") != Some(BRAVE_KEY) {
            return error(422, "SUBSCRIPTION_TOKEN_INVALID", &json!({}));
        }
        let kind = request.path.strip_prefix("/res/v1/").and_then(|rest| rest.strip_suffix("/search"));
        let (most, last_page, safe_levels) = match kind {
            Some("web") => (20, 9, "off moderate strict"),
            Some("news" | "videos") => (50, 9, "off moderate strict"),
            Some("images") => (200, 0, "off strict"),
            _ => return error(404, "RESOURCE_NOT_FOUND", &json!({})),
        };
        let given = |name| request.param(name);
        let (count, page) = (bounded(given("count"), 20, 1..=most), bounded(given("offset"), 0, 0..=last_page));
        let checks = [
            ("q", given("q").is_some_and(|query| query.chars().count() <= 400)),
            ("count", count.is_some()),
            ("offset", page.is_some()),
            ("freshness", one_of(given("freshness"), "pd pw pm py") || is_range(given("freshness"))),
            ("search_lang", one_of(given("search_lang"), "en en-gb de fr jp pt-br zh-hans zh-hant")),
            ("country", one_of(given("country"), "US GB DE FR JP CN")),
            ("safesearch", one_of(given("safesearch"), safe_levels)),
        ];
        if let Some((name, _)) = checks.into_iter().find(|(_, valid)| !valid) {
            return error(422, "VALIDATION", &json!({"errors": [{"loc": ["query", name]}]}));
        }
        let (query, count, page) = (given("q").unwrap(), count.unwrap(), page.unwrap());
        let row = |hit: &super::Hit| {
            let description = escape(&hit.snippet).replace("rise", "<strong>rise</strong>");
            let mut row = json!({"url": hit.url, "title": hit.title, "description": description, "page_age": hit.date});
            match kind {
                Some("images") => row["properties"] = json!({"url": format!("{}.png", hit.url)}),
                Some("videos") => row["video"] = json!({"duration": "09:28", "views": 12}),
                _ => {}
            }
            row
        };
        let rows: Vec<_> = hits(query, page * count, count).iter().map(row).collect();
        let about = json!({"original": query, "more_results_available": !rows.is_empty() && (page + 1) * count < HITS});
        let body = match kind {
            Some("web") if rows.is_empty() => json!({"type": "search", "query": about}),
            Some("web") => json!({"type": "search", "query": about, "web": {"results": rows}}),
            _ => json!({"type": kind, "query": {"original": query}, "results": rows}),
        };
        Reply::json(&body).header("x-ratelimit-limit", "1, 2000").header("x-ratelimit-remaining", "0, 1999")
    }
}
