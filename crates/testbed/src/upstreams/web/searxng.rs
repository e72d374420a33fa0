//! A simulated SearXNG instance.

use serde_json::json;

use super::{bounded, hits, one_of};
use crate::{Host, Reply, Request};

pub(super) struct SearXng;

impl Host for SearXng {
    fn serves(&self, host: &str) -> bool {
        host == "searxng.example"
    }

    fn answer(&self, request: &Request) -> Reply {
        let given = |name| request.param(name);
        if request.path != "/search" || given("format") != Some("json") {
            return Reply::html("<!DOCTYPE html><html><body>Page not found</body></html>").status(404);
        }
        let valid = one_of(given("categories"), "general news images videos")
            && one_of(given("time_range"), "day week month year")
            && one_of(given("safesearch"), "0 1 2");
        let (true, Some(query), Some(page)) = (valid, given("q"), bounded(given("pageno"), 1, 1..=99)) else {
            return Reply::json(&json!({"error": "A parameter has a wrong value"})).status(400);
        };
        let row = |hit: &super::Hit| {
            let image = if given("categories") == Some("images") { format!("{}.png", hit.url) } else { String::new() };
            json!({"url": hit.url, "title": hit.title, "content": hit.snippet, "publishedDate": hit.date, "img_src": image})
        };
        let rows: Vec<_> = hits(query, (page - 1) * 27, 27).iter().map(row).collect();
        Reply::json(&json!({"query": query, "results": rows, "unresponsive_engines": []}))
    }
}
