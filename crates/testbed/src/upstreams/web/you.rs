//! Simulated You.com: `api.you.com` and `ydc-index.io`, each with its own paths and errors.

use serde_json::{Value, json};

use super::{YOU_KEY, bounded, hits, is_range, one_of};
use crate::{Host, Reply, Request};

pub(super) struct You;

impl Host for You {
    fn serves(&self, host: &str) -> bool {
        matches!(host, "api.you.com" | "ydc-index.io")
    }

    fn answer(&self, request: &Request) -> Reply {
        let (host, body) = (request.host.as_str(), request.json());
        if (request.method.as_str(), host, request.path.as_str()) == ("GET", "api.you.com", "/v1/agents/search") {
            return match bounded(request.param("count"), 10, 1..=50) {
                Some(_) => search(&request.query.iter().cloned().collect()),
                None => unpaid(),
            };
        }
        match (request.header("x-api-key"), host) {
            (Some(YOU_KEY), _) => {}
            (_, "api.you.com") => return Reply::json(&json!({"detail": "The key is not valid"})).status(401),
            (None, _) => return unpaid(),
            (Some(_), _) => return Reply::json(&json!({"message": "Forbidden"})).status(403),
        }
        match (request.method.as_str(), host, request.path.as_str()) {
            ("POST", "ydc-index.io", "/v1/search") => search(&body),
            ("POST", "ydc-index.io", "/v1/contents") => contents(&body),
            ("POST", "api.you.com", "/v1/answer") => answer(&body),
            ("POST", "api.you.com", "/v1/research") => research(&body),
            _ => Reply::json(&json!({"detail": "Not Found"})).status(404),
        }
    }
}

fn unpaid() -> Reply {
    Reply::json(&json!({"error": "payment_required", "message": "The balance is spent."})).status(402)
}

fn invalid() -> Reply {
    Reply::json(&json!({"error": "a parameter is not valid"})).status(422)
}

/// News comes only for a query with the word `latest`.
fn search(given: &Value) -> Reply {
    let number = |name: &str| given.get(name).map(|value| value.to_string().replace('"', ""));
    let word = |name: &str| given[name].as_str();
    let valid = (one_of(word("freshness"), "day week month year") || is_range(word("freshness")))
        && one_of(word("language"), "EN EN-GB DE FR JA PT-BR ZH-HANS ZH-HANT")
        && one_of(word("country"), "US GB DE FR JP CN")
        && one_of(word("safesearch"), "off moderate strict");
    let (count, page) =
        (bounded(number("count").as_deref(), 10, 1..=100), bounded(number("offset").as_deref(), 0, 0..=9));
    let (true, Some(query), Some(count), Some(page)) = (valid, word("query"), count, page) else { return invalid() };
    let row = |hit: &super::Hit| {
        let mut row = json!({"url": hit.url, "title": hit.title, "description": hit.snippet, "page_age": hit.date});
        match given["extraction"]["extraction_mode"].as_str() {
            Some("highlights") => row["contents"] = json!({"highlights": [format!("Highlight: {}", hit.snippet)]}),
            Some(_) => row["contents"] = json!({"markdown": page_text(&hit.url)}),
            None => row["snippets"] = json!([format!("Snippet: {}", hit.snippet)]),
        }
        row
    };
    let rows: Vec<_> = hits(query, page * count, count).iter().map(row).collect();
    let results = match rows.is_empty() {
        true => json!({}),
        false if query.contains("latest") => json!({"web": rows, "news": rows[..rows.len().min(2)]}),
        false => json!({"web": rows}),
    };
    Reply::json(&json!({"results": results, "metadata": {"query": query}}))
}

fn page_text(url: &str) -> String {
    format!("The text of {url}.\n\n{}The end of it.", "A paragraph that goes on for a little while.\n\n".repeat(400))
}

/// In reverse order. A URL with `absent` in it is left out, and one with `blank` has no text.
fn contents(given: &Value) -> Reply {
    let (Some(urls), Some(format)) = (given["urls"].as_array(), given["formats"][0].as_str()) else { return invalid() };
    let urls = urls.iter().rev().filter_map(Value::as_str).filter(|url| !url.contains("absent"));
    let row = |url: &str| {
        let text = (!url.contains("blank")).then(|| page_text(url));
        json!({"url": url.trim_end_matches('/'), "title": format!("Title of {url}"), format: text})
    };
    Reply::json(&urls.map(row).collect())
}

fn answer(given: &Value) -> Reply {
    let Some(query) = given["query"].as_str().filter(|query| query.chars().count() <= 400) else { return invalid() };
    let found = hits(query, 0, 3);
    let citations: Vec<_> =
        found[1..].iter().map(|hit| json!({"source": hit.url, "excerpts": [hit.snippet]})).collect();
    let web = json!([{"url": found[0].url, "title": found[0].title}]);
    Reply::json(&json!({"answer": "It rose by 12 percent. [[1, 2]]", "citations": citations, "results": {"web": web}}))
}

fn research(given: &Value) -> Reply {
    let effort = given["research_effort"].as_str();
    let Some(input) = given["input"].as_str().filter(|_| one_of(effort, "lite standard deep exhaustive")) else {
        return invalid();
    };
    let topic: String = input.chars().take(40).collect();
    let source = |hit: &super::Hit| json!({"url": hit.url, "title": hit.title, "snippets": [hit.snippet]});
    let sources: Vec<_> = hits(&topic, 0, 2).iter().map(source).collect();
    Reply::json(
        &json!({"output": {"content": "Two studies agree [[1]] [[2]].", "content_type": "text", "sources": sources}}),
    )
}
