//! Simulated DuckDuckGo. Its first page has an advert and 12 results, and later ones 23.

use serde_json::json;
use url::form_urlencoded::byte_serialize;

use super::{HITS, bounded, escape, hits, one_of};
use crate::{Host, Reply, Request};

pub(super) struct DuckDuckGo;

pub fn challenge() -> Reply {
    let form = r#"<form id="challenge-form" action="//duckduckgo.com/anomaly.js?sv=html"></form>"#;
    Reply::html(format!("<!DOCTYPE html><html><body>{form}</body></html>")).status(202)
}

fn token(query: &str) -> String {
    format!("4-{:030}", query.bytes().map(u64::from).sum::<u64>())
}

impl Host for DuckDuckGo {
    fn serves(&self, host: &str) -> bool {
        matches!(host, "duckduckgo.com" | "html.duckduckgo.com")
    }

    fn answer(&self, request: &Request) -> Reply {
        let query = request.param("q").unwrap_or_default();
        if query.split(' ').any(|word| word.starts_with('!')) {
            return Reply::text("").status(302).header("location", "https://elsewhere.example/");
        }
        let first = bounded(request.param("s"), 0, 0..=1000).unwrap_or(0);
        let has_token = request.param("vqd") == Some(&token(query));
        match (request.host.as_str(), request.path.as_str()) {
            ("html.duckduckgo.com", "/html/") if first > 0 && !has_token => challenge(),
            ("html.duckduckgo.com", "/html/") if one_of(request.param("df"), "d w m y") => page(query, first),
            ("duckduckgo.com", "/") => Reply::html(format!("<html><script>vqd=\"{}\";</script></html>", token(query))),
            ("duckduckgo.com", "/news.js" | "/i.js" | "/v.js") if !has_token => Reply::text("").status(403),
            ("duckduckgo.com", path @ ("/news.js" | "/i.js" | "/v.js")) => list(query, path, first),
            _ => Reply::text("Bad request").status(400),
        }
    }
}

fn result(class: &str, url: &str, title: &str, snippet: &str, date: &str) -> String {
    let wrapped = byte_serialize(url.as_bytes()).collect::<String>();
    format!(
        r#"<div class="result {class}"><h2><a class="result__a" href="//duckduckgo.com/l/?uddg={wrapped}&amp;rut=1">{}</a></h2>
        <div class="result__extras__url"><span class="result__icon"></span><span>&nbsp; {date}</span></div>
        <a class="result__snippet">{}</a></div>"#,
        escape(title),
        escape(snippet).replace("rise", "<b>rise</b>")
    )
}

fn page(query: &str, first: usize) -> Reply {
    let found = hits(query, first, if first == 0 { 12 } else { 23 });
    let end = first + found.len();
    let form = |label, from: usize| {
        let fields = [("q", escape(query)), ("s", from.to_string()), ("vqd", token(query))];
        let fields = fields.map(|(name, value)| format!(r#"<input type="hidden" name="{name}" value="{value}">"#));
        format!(r#"<div class="nav-link"><form><input type="submit" value="{label}">{}</form></div>"#, fields.concat())
    };
    let mut body = match found.is_empty() {
        true => r#"<div class="no-results">No results.</div>"#.to_owned(),
        false => result("result--ad", "https://duckduckgo.com/y.js?vqd=4-000000000000001", "An advert", "Buy it", ""),
    };
    body.extend(found.iter().map(|hit| result("web-result", &hit.url, &hit.title, &hit.snippet, hit.date)));
    body.extend((first > 0).then(|| form("Previous", 0)));
    body.extend((!found.is_empty() && end < HITS).then(|| form("Next", end)));
    Reply::html(format!("<!DOCTYPE html><html><body>{body}</body></html>"))
}

fn list(query: &str, path: &str, first: usize) -> Reply {
    let row = |hit: &super::Hit| match path {
        "/news.js" => {
            json!({"title": hit.title, "url": hit.url, "excerpt": hit.snippet, "date": 1_772_409_600, "source": "Desk"})
        }
        "/i.js" => {
            json!({"title": hit.title, "url": hit.url, "image": format!("{}.png", hit.url), "width": 640, "height": 480})
        }
        _ => json!({"title": hit.title, "content": hit.url, "description": hit.snippet, "duration": "09:28"}),
    };
    let step = [("/news.js", 30), ("/i.js", 100)].into_iter().find(|(known, _)| *known == path).map_or(60, |it| it.1);
    let rows: Vec<_> = hits(query, first, step).iter().map(row).collect();
    Reply::json(&json!({"results": rows, "next": (first + step < HITS).then(|| format!("{path}?s={}", first + step))}))
}
