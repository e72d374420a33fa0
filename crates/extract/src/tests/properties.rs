use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::*;

fn soup(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces.split('¦').collect::<Vec<_>>()), 1..most).prop_map(|pieces| pieces.concat())
}

const MARKUP: &str = "<p>¦</p>¦<div>¦</div>¦<b>¦</b>¦<a href=x>¦</a>¦<table>¦<tr>¦<td rowspan=3>¦<th colspan=2>¦</table>¦<ul>¦<li>¦</ul>¦\
    <pre>¦</pre>¦<code>¦<h1>¦</h1>¦<br>¦<sup>¦<math>¦<svg>¦<select>¦<template id=B:0>¦</template>¦<div hidden id=S:0>¦<!--/$-->¦\
    <noscript>¦<script>¦</script>¦<frameset>¦<body>¦<button>¦<blockquote>¦<img alt=é src=y>¦<meta charset=gbk>¦ebb ¦潮¦\0¦\u{8}¦\r¦&#0;¦<¦&";
const PUNCTUATION: &str = "a¦b1¦1¦ ¦ ¦*¦_¦`¦[¦]¦(¦)¦!¦#¦-¦+¦=¦.¦:¦>¦<¦&¦amp;¦\\¦|¦~¦/¦http://x¦@¦?";
const OPERATORS: &str = "BT ¦ET ¦q ¦Q ¦/F1 10 Tf ¦72 500 Td ¦0 -14 Td ¦50 Tc ¦-3 Tc ¦(ebb) Tj ¦(12 34) Tj ¦[(4) -500 (19)] TJ ¦(\\033[1m) ' ¦\
    0 0 0 0 0 0 Tm ¦2 0 0 2 0 0 cm ¦0 400 600 1 re f ¦T* ¦(¦[¦<¦9 ";

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() }
}

fn is_clean(outcome: Result<Reading, Unreadable>) -> Result<(), TestCaseError> {
    match outcome {
        Ok(Reading::Document(read)) => {
            prop_assert!(!read.content.trim().is_empty());
            prop_assert!(!read.content.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')));
        }
        other => prop_assert!(!matches!(other, Err(Unreadable::Damaged(_))), "the reader panicked"),
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_markup_gives_clean_text_or_a_verdict(html in soup(MARKUP, 60), format in select(&[Format::Markdown, Format::Text, Format::Html][..])) {
        is_clean(reading(&html, "text/html", format))?;
    }

    #[test]
    fn a_pages_text_stays_text_in_markdown(parts in prop::collection::vec(soup(PUNCTUATION, 5), 1..4)) {
        let spans: String = parts.iter().map(|part| format!("{}<wbr>", html_escape::encode_text(part))).collect();
        let written = markdown(&format!("<p>Ebb</p><p>{spans}</p>"));
        let mut shown = String::new();
        for event in Parser::new_ext(&written, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
            match event {
                Event::Text(text) => shown += &text,
                Event::Start(Tag::Paragraph) | Event::End(_) => {}
                other => prop_assert!(false, "{written:?} holds {other:?}"),
            }
        }
        prop_assert_eq!(shown.replace(' ', ""), format!("Ebb{}", parts.concat().replace(' ', "")), "{}", written);
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn any_bytes_under_any_header_give_clean_text_or_a_verdict(
        start in select(vec![&b""[..], b"\xff\xfe", b"\xef\xbb\xbf", b"{", b"# ", b"<html>", b"ebb \x1b["]),
        bytes in prop::collection::vec(prop_oneof![9 => 32..127_u8, 1 => any::<u8>()], 0..200),
        header in "(text/plain|text/html|text/markdown|application/json|image/png|)(; charset=(gbk|utf-16|\"|é))?",
    ) {
        is_clean(reading([start, &bytes].concat(), &header, Format::Markdown))?;
    }

    #[test]
    fn any_page_of_a_pdf_gives_clean_text_or_a_verdict(content in soup(OPERATORS, 40), format in select(&[Format::Markdown, Format::Text][..])) {
        let outcome = reading(pdf::file(&[&pdf::lines("neap"), &content], ""), "application/pdf", format);
        prop_assert!(matches!(&outcome, Ok(Reading::Document(read)) if read.content.contains("The neap tide")), "{outcome:?}");
        is_clean(outcome)?;
    }

    #[test]
    fn a_day_is_read_back_from_any_plain_form(
        days in 0..36_000,
        form in select(&["%F", "%FT10:15:00+02:00", "%B %-d, %Y", "%-d %b %Y", "D:%Y%m%d101500Z", "%Y/%m/%d", "%a, %d %b %Y 10:15 GMT"][..]),
        noise in "[0-9a-zé/ -]{0,16}",
    ) {
        let date = jiff::civil::date(1971, 1, 1) + jiff::Span::new().days(days);
        prop_assert_eq!(crate::date::day(&date.strftime(form).to_string()), Some(date.to_string()));
        prop_assert!(crate::date::day(&noise).is_none_or(|day| day.parse::<jiff::civil::Date>().is_ok()));
    }
}
