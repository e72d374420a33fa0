//! No reply makes a parser panic, and whatever one accepts is fit to show.

use proptest::prelude::*;
use serde_json::{Value, json};
use upstream::Reply;

use super::duckduckgo::parse as duckduckgo;
use super::{brave, searxng, wikipedia, you};
use crate::search::{Batch, Hit, Input, Kind, Query};
use crate::you::{contents, express};

const WORDS: &str = "(https://a\\.example/|javascript:|/l/\\?uddg=|%2F|%|<b>|</b>|&amp;|&#8;|2026-03-02|T00:00:00|\\.|語| |\n|\u{8}|\"){0,12}";

fn rows() -> impl Strategy<Value = Value> {
    let names =
        "url content title description snippet snippets excerpt page_age date published publishedDate image contents";
    let name = prop::sample::select(names.split(' ').map(str::to_owned).collect::<Vec<_>>());
    let words = || WORDS.prop_map(Value::from);
    let field =
        prop_oneof![words(), any::<i64>().prop_map(Value::from), Just(Value::Null), words().prop_map(|it| json!([it]))];
    let row = (WORDS, prop::collection::vec((name, field), 0..8)).prop_map(|(path, fields)| {
        let url = ("url".to_owned(), format!("https://a.example/{path}").into());
        Value::Object([url].into_iter().chain(fields).collect())
    });
    prop::collection::vec(row, 0..5).prop_map(Value::from)
}

fn check(batch: Batch) -> Result<(), TestCaseError> {
    for hit in batch.hits {
        prop_assert!(hit.url.starts_with("http") && !hit.url.contains(char::is_whitespace), "{}", hit.url);
        for text in [hit.title, hit.snippet, hit.date].into_iter().flatten() {
            prop_assert!(!text.is_empty() && !text.contains(char::is_control), "{text:?}");
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(testbed::seeded!(64))]

    #[test]
    fn any_rows(rows in rows(), kind in prop::sample::select(&[Kind::Web, Kind::News, Kind::Images, Kind::Videos][..])) {
        let body = json!({"results": rows, "web": {"results": rows}, "query": {"search": rows}});
        let reply = Reply::new(200, body.to_string());
        let batches = [
            you::read(&json!({"results": {kind.name(): rows}}), kind, 20),
            brave::read(&reply, kind),
            duckduckgo::json(&reply, kind),
            searxng::read(&reply, kind).map(upstream::Answer::into_value),
            wikipedia::read(&reply, "https://en.wikipedia.org"),
        ];
        batches.into_iter().flatten().try_for_each(check)?;
    }

    #[test]
    fn any_citation_keeps_its_number_and_any_page_has_text(rows in rows()) {
        let answer = Reply::new(200, json!({"output": {"content": "So it is [[1]].", "sources": rows}}).to_string());
        prop_assert_eq!(express::read(&answer).unwrap().1.len(), rows.as_array().unwrap().len());
        let pages = contents::read(&Reply::new(200, rows.to_string()), "content").unwrap();
        prop_assert!(pages.iter().all(|page| !page.text.trim().is_empty()));
    }

    #[test]
    fn any_filter_is_refused_by_name_or_adds_no_open_quote(
        name in "freshness|site|fileType|language|country|exactTerms|excludeTerms",
        value in r#"(week|2026-03-02|to|de|-|_|a\.example|/|\*|\||"| |é|語){1,4}"#,
        date in r"([0-9]{1,6}|days|years|ago|PM|2026-03-02|/| |語){1,5}",
    ) {
        let value = if name == "site" || name.ends_with("Terms") { json!([value]) } else { json!(value) };
        let input: Input = serde_json::from_value(json!({"query": "tides", &name: value})).unwrap();
        match Query::try_from(input) {
            Err(error) => prop_assert!(error.message.starts_with(&name), "{error}"),
            Ok(query) => {
                prop_assert!(query.with_operators().matches('"').count() % 2 == 0, "{}", query.with_operators());
                let hit = Hit { date: Some(date), ..Hit::default() };
                prop_assert!(!query.is_outdated(&hit, jiff::Timestamp::UNIX_EPOCH) || name == "freshness");
            }
        }
    }

    #[test]
    fn the_token_is_found_after_any_text(before in WORDS, token in "4-[0-9]{12,40}") {
        let page = format!("<title>{before} vqd=1</title><script>vqd=\"{token}\"</script>");
        prop_assert_eq!(duckduckgo::token(&Reply::new(200, page)), Ok(token));
    }

    #[test]
    fn any_result_on_a_page(href in WORDS, title in WORDS) {
        let page = format!(r#"<html><div class="web-result"><a class="result__a" href='{href}'>{title}</a></div></html>"#);
        duckduckgo::page(&Reply::new(200, page)).into_iter().try_for_each(check)?;
    }
}
