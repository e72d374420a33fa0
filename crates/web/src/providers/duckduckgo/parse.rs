//! DuckDuckGo's replies. Each is one of four things: results, an explicit "none", a block, or unrecognised.

use std::time::Duration;

use dom_query::{Document, Matcher, Selection};
use extract::one_line;
use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use upstream::{Fault, Reply};
use url::Url;

use crate::search::hit::{date, is_on, marked_text, text, web_address};
use crate::search::{Batch, Hit, Kind};

const REST: Duration = Duration::from_mins(30);
const CHALLENGE: &str =
    "form#challenge-form, form[action*='anomaly.js'], script[src*='anomaly.js'], [class*='anomaly-modal']";
const NO_RESULTS: &str = ".no-results, .no-results__message, .result--no-result";

fn blocked() -> Fault {
    Fault::Blocked { reason: "it answered with a bot challenge".into(), rest: REST }
}

/// A challenge comes with 202, sometimes with an empty body.
fn check_status(reply: &Reply) -> Result<(), Fault> {
    if matches!(reply.status, 202 | 403 | 418) { Err(blocked()) } else { reply.check_status() }
}

/// The body, and the page that it makes unless that is a challenge. A result may well mention `anomaly.js`, so
/// elements decide, not words.
fn document(reply: &Reply) -> Result<(String, Document), Fault> {
    let body = String::from_utf8_lossy(&reply.body.bytes()?).into_owned();
    let document = Document::from(body.as_str());
    if document.select_single(CHALLENGE).exists() { Err(blocked()) } else { Ok((body, document)) }
}

pub fn page(reply: &Reply) -> Result<Batch, Fault> {
    let (body, document) = document(reply)?;
    let results = document.select("div.web-result:not(.result--ad):not(.result--no-result)");
    if results.is_empty() && matches!(reply.status, 200 | 202) && document.select_single(NO_RESULTS).exists() {
        return Ok(Batch::default());
    }
    check_status(reply)?;
    if results.is_empty() || !body.contains("</html>") {
        return Err(Fault::BadReply("the page was cut short, or is neither results nor a notice of none".into()));
    }
    let [link, snippet, extras] = ["a.result__a", ".result__snippet", ".result__extras__url > span:not([class])"]
        .map(|selector| Matcher::new(selector).map_err(|_| Fault::unreadable(selector)));
    let (link, snippet, extras) = (link?, snippet?, extras?);
    let row = |result: Selection| {
        let words = |part: &Matcher| one_line(&result.select_single_matcher(part).text());
        let Some(url) = result.select_single_matcher(&link).attr("href").and_then(|href| target(&href)) else {
            return Some(None);
        };
        let hit = Hit::new(&url, words(&link), words(&snippet));
        let dated = words(&extras).filter(|it| it.starts_with(|c: char| c.is_ascii_digit())).and_then(|it| date(&it));
        (!is_advert(&url)).then(|| hit.map(|hit| Hit { date: dated, ..hit }))
    };
    let batch = Batch::collect(results.iter().filter_map(row))?;
    if batch.hits.is_empty() && !document.select_single(NO_RESULTS).exists() {
        return Err(Fault::BadReply("the page has only adverts".into()));
    }
    let carry = next_form(&document);
    Ok(Batch { has_more: carry.iter().any(|(name, _)| name == "vqd"), carry, ..batch })
}

/// The hidden fields of the last paging form, unless that leads back. An advert's link holds another token.
fn next_form(document: &Document) -> Vec<(String, String)> {
    let form = document.select(".nav-link form").last();
    if form.select("input[type='submit'][value*='Previous']").exists() {
        return Vec::new();
    }
    let field = |input: Selection| Some((input.attr("name")?.to_string(), input.attr_or("value", "").to_string()));
    form.select("input[type='hidden']").iter().filter_map(field).collect()
}

/// Where a link leads. Only DuckDuckGo's own `/l/` is unwrapped, and only once.
fn target(href: &str) -> Option<String> {
    let url = Url::parse("https://duckduckgo.com/").ok()?.join(href).ok()?;
    if !is_on(&url, "duckduckgo.com") {
        return Some(web_address(href).unwrap_or_else(|| url.into()));
    }
    if url.path() != "/l/" {
        return Some(url.into());
    }
    let wrapped = url.query()?.split('&').find_map(|pair| pair.strip_prefix("uddg="))?;
    Some(percent_decode_str(wrapped).decode_utf8_lossy().into_owned())
}

fn is_advert(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| {
        (is_on(&url, "duckduckgo.com") && url.path() == "/y.js") || (is_on(&url, "bing.com") && url.path() == "/aclick")
    })
}

/// The `vqd` token of a search's landing page, in any of its three forms.
pub fn token(reply: &Reply) -> Result<String, Fault> {
    let (body, _) = document(reply)?;
    check_status(reply)?;
    // The page repeats the query, which may itself hold `vqd=`; a script's own assignment is the one to trust.
    let after = ["vqd=\"", "vqd='", "vqd="].into_iter().flat_map(|opening| body.split(opening).skip(1));
    let mut tokens = after.filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit() && c != '-').next());
    let token = tokens.find(|token| token.len() > 10 && token.contains('-'));
    token.map(str::to_owned).ok_or_else(|| Fault::BadReply("the page has no search token".into()))
}

/// News, images or videos.
pub fn json(reply: &Reply, kind: Kind) -> Result<Batch, Fault> {
    if reply.head(200).trim_start().starts_with("DDG.deep.anomalyDetectionBlock") {
        return Err(blocked());
    }
    if reply.is_html() {
        document(reply)?;
    }
    check_status(reply)?;
    let body: Value = reply.json()?;
    let batch = Batch::of(&body["results"], |row| hit(row, kind))?;
    Ok(Batch { has_more: body["next"].is_string(), ..batch })
}

fn hit(row: &Value, kind: Kind) -> Option<Hit> {
    let title = marked_text(&row["title"]);
    Some(match kind {
        Kind::Images => Hit {
            image_url: row["image"].as_str().and_then(web_address),
            width: row["width"].as_u64(),
            height: row["height"].as_u64(),
            ..Hit::new(row["url"].as_str()?, title, None)?
        },
        Kind::Videos => Hit {
            date: row["published"].as_str().and_then(date),
            publisher: text(&row["uploader"]).or_else(|| text(&row["publisher"])),
            duration: text(&row["duration"]),
            views: row["statistics"]["viewCount"].as_u64(),
            ..Hit::new(row["content"].as_str()?, title, marked_text(&row["description"]))?
        },
        Kind::News | Kind::Web => {
            let published = row["date"].as_i64().filter(|seconds| *seconds > 0);
            Hit {
                date: published.and_then(|seconds| Timestamp::from_second(seconds).ok()).map(|it| it.to_string()),
                publisher: text(&row["source"]),
                ..Hit::new(row["url"].as_str()?, title, marked_text(&row["excerpt"]))?
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result(class: &str, href: &str, snippet: &str) -> String {
        format!(r#"<div class="result {class}"><a class="result__a" href="{href}">Title</a>{snippet}</div>"#)
    }

    fn read(status: u16, body: &str) -> Result<Batch, Fault> {
        page(&Reply::new(status, format!("<html><body>{body}</body></html>")))
    }

    #[test]
    fn only_its_own_wrapper_is_unwrapped_and_only_once() {
        let cases = [
            ("/l/?uddg=https%3A%2F%2Fa.example%2Fx&rut=1", "https://a.example/x"),
            ("//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2F100%2525%3Fq%3Da+b", "https://a.example/100%25?q=a+b"),
            ("https://a.example/l/?uddg=https%3A%2F%2Fb.example", "https://a.example/l/?uddg=https%3A%2F%2Fb.example"),
            ("https://notduckduckgo.com/l/?uddg=x", "https://notduckduckgo.com/l/?uddg=x"),
        ];
        for (href, expected) in cases {
            assert_eq!(target(href).unwrap(), expected);
        }
    }

    #[test]
    fn adverts_and_other_schemes_are_dropped_and_a_snippet_stays_with_its_result() {
        let body = [
            result("web-result result--ad", "https://ad.example/", ""),
            result("web-result", "/l/?uddg=https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad_domain%3Dx", ""),
            result("web-result", "https://www.bing.com/aclick?ld=1", ""),
            result("web-result", "/l/?uddg=javascript%3Aalert(1)", ""),
            result("web-result", "https://a.example/y.js", ""),
            result("web-result", "https://b.example/", r#"<a class="result__snippet">B&#x27;s <b>own</b></a>"#),
        ];
        let hits = read(200, &body.concat()).unwrap().hits;
        let shown: Vec<_> = hits.iter().map(|hit| (hit.url.as_str(), hit.snippet.as_deref())).collect();
        assert_eq!(shown, [("https://a.example/y.js", None), ("https://b.example/", Some("B's own"))]);
    }

    #[test]
    fn a_result_about_the_challenge_is_a_result() {
        let snippet = r#"<a class="result__snippet">anomaly.js shows an anomaly-modal in a challenge-form</a>"#;
        assert_eq!(read(200, &result("web-result", "https://a.example/anomaly.js", snippet)).unwrap().hits.len(), 1);
    }

    #[test]
    fn none_a_block_and_an_unknown_page_are_three_things() {
        for status in [200, 202] {
            assert!(read(status, r#"<div class="no-results">No results.</div>"#).unwrap().hits.is_empty());
            assert_eq!(read(status, r#"<form id="challenge-form"></form>"#).unwrap_err(), blocked());
        }
        for (status, body) in [(202, ""), (202, "{}"), (403, ""), (418, "")] {
            assert_eq!(page(&Reply::new(status, body)).unwrap_err(), blocked());
            assert_eq!(json(&Reply::new(status, body), Kind::News).unwrap_err(), blocked());
        }
        let advert = result("web-result", "https://www.bing.com/aclick?ld=1", "");
        assert!(matches!(read(200, &advert), Err(Fault::BadReply(_))));
        assert!(matches!(read(200, "<p>Welcome</p>"), Err(Fault::BadReply(_))));
        assert!(matches!(json(&Reply::new(200, "{}"), Kind::News), Err(Fault::BadReply(_))));
    }

    #[test]
    fn the_token_is_read_in_each_form() {
        for script in [r#"vqd="4-123456789012";"#, "vqd='4-123456789012';", "d.js?vqd=4-123456789012&l=1"] {
            assert_eq!(token(&Reply::new(200, format!("<script>{script}</script>"))).unwrap(), "4-123456789012");
        }
    }
}
