//! Simulated Wikipedia search, in any language.

use serde_json::json;

use super::{HITS, bounded, escape, hits};
use crate::{Host, Reply, Request};

pub(super) struct Wikipedia;

impl Host for Wikipedia {
    fn serves(&self, host: &str) -> bool {
        host.ends_with(".wikipedia.org")
    }

    fn answer(&self, request: &Request) -> Reply {
        let given = |name| request.param(name);
        if request.path != "/w/api.php" {
            return Reply::text("Not found").status(404);
        }
        let asks = [given("action"), given("format"), given("list")] == [Some("query"), Some("json"), Some("search")];
        let (count, first) = (bounded(given("srlimit"), 10, 1..=500), bounded(given("sroffset"), 0, 0..=9999));
        let (true, Some(query), Some(count), Some(first)) = (asks, given("srsearch"), count, first) else {
            return Reply::json(&json!({"error": {"code": "badvalue", "info": "A parameter has a wrong value."}}));
        };
        let row = |hit: &super::Hit| {
            let snippet = escape(&hit.snippet).replace("rise", "<span class=\"searchmatch\">rise</span>");
            json!({"title": hit.title, "snippet": snippet, "timestamp": "2026-03-02T08:11:08Z"})
        };
        let rows: Vec<_> = hits(query, first, count).iter().map(row).collect();
        let mut body = json!({"query": {"searchinfo": {"totalhits": rows.len()}, "search": rows}});
        if !rows.is_empty() && first + count < HITS {
            body["continue"] = json!({"sroffset": first + count});
        }
        Reply::json(&body)
    }
}
