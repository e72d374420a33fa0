use super::*;
use crate::{Metadata, Notice, date};

fn fields(head: &str) -> [String; 4] {
    let Metadata { title, author, date, description } = page(&format!("{head}{}", paragraphs(0..2))).metadata;
    [title, author, date, description].map(Option::unwrap_or_default)
}

#[test]
fn meta_tags_json_ld_and_citation_tags_are_read() {
    let tags = "<title>Tides | Coast</title><meta property=og:site_name content=Coast><meta name=Author content='Survey Desk'>
        <meta property=article:published_time content=2024-03-05T23:30:00-08:00><meta name=description content=' On  tides '>";
    assert_eq!(fields(tags), ["Tides", "Survey Desk", "2024-03-05", "On tides"]);

    let linked = r##"<script type=application/ld+json>{"@graph": [{"@type": "WebSite", "name": "Coast"},
        {"@type": ["BlogPosting"], "headline": "Ebb &amp; flood", "datePublished": "2023-01-02", "author": [{"@id": "#a"}, "Chart Room"]},
        {"@id": "#a", "name": "Survey Desk"}]}</script><script type=application/ld+json>{broken</script>"##;
    assert_eq!(fields(linked), ["Ebb & flood", "Survey Desk; Chart Room", "2023-01-02", ""]);

    let paper = "<title>Journal</title><meta name=citation_title content='Tides - a review'><meta name=citation_author content='One, A'>
        <meta name=citation_author content='Two, B'><meta name=citation_publication_date content=2020/7/9>";
    assert_eq!(fields(paper), ["Tides - a review", "One, A; Two, B", "2020-07-09", ""]);
}

#[test]
fn nothing_is_guessed() {
    let html = "<svg><title>Icon</title></svg><meta property=article:author content=https://social.example/desk>
        <time class=published datetime=2020-01-01></time><time class=published datetime=2021-01-01></time>";
    assert_eq!(fields(html), ["", "", "", ""]);
}

#[test]
fn dates_are_read_only_where_they_are_plain() {
    for text in [
        "2024-03-05",
        "20240305",
        "D:20240305101500+01'00'",
        "March 5th, 2024",
        "Tue, 05 Mar 2024 10:00 GMT",
        "2024 Mar 5",
    ] {
        assert_eq!(date::day(text).as_deref(), Some("2024-03-05"), "{text}");
    }
    for text in ["03/05/2024", "2024", "2024-02-30", "0001-01-01T00:00:00", "1970-01-01", "1709632800", "é"] {
        assert_eq!(date::day(text), None, "{text}");
    }
}

#[test]
fn the_opening_of_a_paid_article_is_marked() {
    let mark = r#"<script type=application/ld+json>{"@type": "NewsArticle", "isAccessibleForFree": "False"}</script>"#;
    assert_eq!(page(&format!("{mark}{}", paragraphs(0..2))).notices, [Notice::Paywalled]);
    assert_eq!(page(&format!("{mark}{}", paragraphs(0..20))).notices, []);
}

#[test]
fn a_meta_refresh_forwards_only_a_page_with_nothing_to_read() {
    let with = |content: &str, body: &str| {
        reading(format!("<meta http-equiv=Refresh content=\"{content}\">{body}"), "text/html", Format::Markdown)
            .unwrap()
    };
    for content in ["0;url=next", "3; URL = 'next'", "0.5, next"] {
        assert_eq!(with(content, "<p>Moved."), Reading::Redirect("https://example.org/notes/next".parse().unwrap()));
    }
    for content in ["30", "600; url=/logout", "0; url=javascript:go()", "0; url=tides?page=1#top"] {
        assert!(matches!(with(content, "<p>Slack water."), Reading::Document(_)), "{content}");
    }
    assert!(matches!(with("0; url=/no-script", &paragraphs(0..9)), Reading::Document(_)));
}
