//! No reply makes a parser panic, and whatever one accepts is fit to show.

use proptest::prelude::*;
use serde_json::{Value, json};
use upstream::Reply;

use super::duckduckgo::parse as duckduckgo;
use super::{brave, searxng, wikipedia, you};
use crate::search::{Batch, Kind};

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
    #![proptest_config(crate::seeded())]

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
    fn any_result_on_a_page(href in WORDS, title in WORDS) {
        let page = format!(r#"<html><div class="web-result"><a class="result__a" href='{href}'>{title}</a></div></html>"#);
        duckduckgo::page(&Reply::new(200, page)).into_iter().try_for_each(check)?;
    }
}
