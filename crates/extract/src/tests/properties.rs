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

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_markup_gives_clean_text_or_a_verdict(html in soup(MARKUP, 60), format in select(&[Format::Markdown, Format::Text, Format::Html][..])) {
        match reading(&html, "text/html", format) {
            Ok(Reading::Document(read)) => {
                prop_assert!(!read.content.trim().is_empty());
                prop_assert!(!read.content.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')));
            }
            other => prop_assert!(!matches!(other, Err(Unreadable::Damaged(_))), "the reader panicked"),
        }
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
