//! Huge, deep and misnested input.

use super::*;
use crate::{MAX_DEPTH, MAX_TEXT_BYTES};

#[test]
fn deep_nesting_is_refused() {
    for tag in ["<div>", "<b>", "<ul><li>", "<table><tr><td>", "<svg>", "<template>", "<blockquote>"] {
        assert_eq!(refusal(tag.repeat(100_000), "text/html"), Unreadable::TooDeep { limit: MAX_DEPTH }, "{tag}");
    }
}

#[test]
fn nesting_just_under_the_limit_is_read_on_a_threads_usual_stack() {
    for (start, tag) in
        [("", "<div>"), ("", "<b>"), ("", "<blockquote>"), ("<pre>", "<span>"), ("<math>", "<mrow>"), ("", "<ul>")]
    {
        let html = format!("{start}{}ebb", tag.repeat(MAX_DEPTH - 5));
        for format in [Format::Markdown, Format::Text, Format::Html] {
            assert_holds(&document(&html, "text/html", format).content, ["ebb"]);
        }
    }
}

#[test]
fn too_many_bytes_are_refused() {
    assert_eq!(refusal(vec![b'a'; MAX_TEXT_BYTES + 1], "text/html").code(), "CONTENT_TOO_LARGE");
}

#[test]
fn tags_that_make_the_parser_search_again_and_again_are_refused() {
    let html = "<span>".repeat(500) + &"</i>".repeat(100_000);
    assert_eq!(refusal(html, "text/html").code(), "CONTENT_TOO_LARGE");
}

#[test]
fn a_tag_with_very_many_attributes_is_read() {
    let attributes: String = (0..200_000).map(|n| format!(" attribute{n}=1")).collect();
    assert_eq!(markdown(&format!("<p{attributes}>ebb")), "ebb");
}

#[test]
fn output_stays_in_proportion_to_input() {
    let spans = format!("<table>{}</table>", "<tr><th colspan=1000 rowspan=1000>a<th>b".repeat(500));
    let quotes = "<blockquote>".repeat(400) + &"<p>ebb and flood".repeat(2000);
    let base = format!("<base href='/{}/'>{}", "a".repeat(50_000), "<p>See <a href=b>the tide</a> now.".repeat(500));
    let card = format!("<a href='/{}'>{}</a>", "a".repeat(50_000), "<div>ebb and flood</div>".repeat(500));
    for html in [spans, quotes, base, card] {
        assert!(markdown(&html).len() < 20 * html.len());
    }
}
