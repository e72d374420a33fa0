//! Which part of a page is its content.

use super::*;

#[track_caller]
fn without_chrome(html: &str) -> String {
    let text = markdown(html);
    assert!(!text.contains("Chrome"), "{text}");
    text
}

#[test]
fn an_article_comes_whole_and_alone() {
    let middle = "<h2>Neaps</h2><p>No.</p><ul><li>ebb<li><a href=/flood>flood</a></ul><pre>h = 2</pre>
        <table><tr><th>Port<th>Range<tr><td>Dover<td>5.9</table>";
    let article =
        format!("<article><h1>Tides</h1>{}{middle}{}<p>That is all.</p></article>", paragraphs(0..4), paragraphs(4..8));
    let text = without_chrome(&site(&article));
    assert_holds(&text, (0..8).map(prose));
    assert_holds(
        &text,
        [
            "## Neaps\n\nNo.\n\n- ebb\n- [flood](https://example.org/flood)\n\n```\nh = 2\n```",
            "| Dover | 5.9 |",
            "That is all.",
        ],
    );
}

#[test]
fn an_article_is_found_without_telling_tags_or_classes() {
    let links = (0..12).map(|n| format!("<div><a href=/{n}>Chrome {n}</a></div>")).collect::<String>();
    let html = format!("<div>{links}</div><div><h1>Tides</h1>{}</div><div>{links}</div>", paragraphs(0..8));
    assert_holds(&without_chrome(&html), (0..8).map(prose));
}

#[test]
fn several_sections_are_all_kept() {
    let section = |n: usize| format!("<section><div><h2>Part {n}</h2>{}</div></section>", paragraphs(2 * n..2 * n + 2));
    let text = without_chrome(&site(&format!("<h1>Tides</h1>{}", (0..5).map(section).collect::<String>())));
    assert_holds(&text, (0..10).map(prose).chain((0..5).map(|n| format!("## Part {n}"))));
}

fn thread() -> String {
    let post = |n: usize| {
        let said = if n == 3 { "Thanks, that worked.".into() } else { prose(n) };
        format!(
            "<div class=post><div class=author><a href=/u/{n}>sailor{n}</a></div><div class=post-body><p>{said}</p></div></div>"
        )
    };
    format!("<h1>Tides</h1><div class=topic>{}</div>", (0..7).map(post).collect::<String>())
}

#[test]
fn every_post_of_a_thread_keeps_its_speaker() {
    let text = without_chrome(&site(&thread()));
    assert_holds(
        &text,
        [1, 2, 4, 5, 6].map(|n| format!("---\n\n[sailor{n}](https://example.org/u/{n})\n\n{}", prose(n))),
    );
    assert_holds(&text, ["[sailor3](https://example.org/u/3)\n\nThanks, that worked."]);
}

#[test]
fn a_thread_inside_noscript_is_content() {
    let html = format!(
        "<title>Tides</title><script src=app.js></script><body><div id=app></div><noscript>{}</noscript>",
        thread()
    );
    assert_holds(&markdown(&html), [0, 1, 2, 4, 5, 6].map(prose));
}

#[test]
fn the_cards_of_a_listing_are_content_and_link_once() {
    let card =
        |n: usize| format!("<div class=card><a href=/s/{n}><h2>Survey number {n}</h2><p>{}</p></a></div>", prose(n));
    let text = without_chrome(&site(&format!("<h1>Surveys</h1><div>{}</div>", (0..9).map(card).collect::<String>())));
    assert_holds(&text, (0..9).map(|n| format!("## [Survey number {n}](https://example.org/s/{n})\n\n{}", prose(n))));
}

#[test]
fn an_index_of_links_is_content() {
    for count in [5, 400] {
        let items: String = (0..count).map(|n| format!("<li><a href='gauge{n}.csv'>gauge{n}.csv</a></li>")).collect();
        let text = markdown(&format!(
            "<title>Index of /data</title><h1>Index of /data</h1><ul>{items}</ul><address>A web server at port 443</address>"
        ));
        assert_holds(&text, (0..count).map(|n| format!("(https://example.org/notes/gauge{n}.csv)")));
    }
}

#[test]
fn a_page_that_is_one_table_keeps_every_row() {
    let rows: String = (0..300).map(|n| format!("<tr><td><a href=/g/{n}>G{n}</a><td>{n}.5<td>{}", n * 7)).collect();
    let text = without_chrome(&site(&format!("<h1>Gauges</h1><table><tr><th>Gauge<th>Range<th>Days{rows}</table>")));
    assert_eq!(text.lines().filter(|line| line.starts_with('|')).count(), 302);
}

#[test]
fn a_long_plain_page_loses_no_paragraph() {
    let same = "<p>The same short line.</p>".repeat(500);
    assert_eq!(markdown(&same).matches("short line").count(), 500);
    let numbered: String = (0..2000).map(|n| format!("<p>Paragraph {n} says little.</p>")).collect();
    assert_eq!(markdown(&site(&format!("<article>{numbered}</article>"))).matches("says little").count(), 2000);
    assert_holds(&markdown(&paragraphs(0..300)), (0..300).map(prose));
}

#[test]
fn a_streamed_react_page_is_put_together() {
    let shell = site("<h1>Tides</h1><!--$?--><template id='B:0'></template><p>Loading the tides</p><!--/$-->");
    let late = format!(
        "<div hidden id='S:0'>{}<template id='P:1'></template>{}</div><div hidden id='S:1'>{}</div><script>$RC('B:0','S:0')</script>",
        paragraphs(0..2),
        paragraphs(4..6),
        paragraphs(2..4),
    );
    let text = without_chrome(&(shell + &late));
    assert_holds(&text, [(0..6).map(prose).collect::<Vec<_>>().join("\n\n")]);
    assert!(!text.contains("Loading"));
}

#[test]
fn a_thin_body_gives_way_to_the_article_in_json_ld() {
    let data = serde_json::json!({"@type": "NewsArticle", "articleBody": format!("{}\n{}", prose(0), prose(1))});
    let html = format!("<script type='application/ld+json'>{data}</script><div id=root></div>");
    assert_eq!(markdown(&html), format!("{}\n\n{}", prose(0), prose(1)));
}

#[test]
fn a_dialog_is_not_content_however_long() {
    let html = site(&format!("<h1>Tides</h1>{}", paragraphs(0..2)))
        + &format!("<div role=dialog>{}</div>", paragraphs(10..40));
    let text = without_chrome(&html);
    assert!(text.contains(&prose(1)) && !text.contains("reading 20"), "{text}");
}

#[test]
fn a_tiny_page_is_given_whole() {
    assert_eq!(markdown("<h1>Status</h1><p>Open.</p>"), "# Status\n\nOpen.");
    assert_eq!(markdown("42"), "42");
    assert_holds(&without_chrome(&site("<h1>Tides</h1><p>High water is at noon.</p>")), ["High water is at noon."]);
}

#[test]
fn a_signature_is_left_out_of_a_post_but_not_of_a_manual() {
    let signed = thread().replace("</p>", &format!("</p><div class=signature><p>{}</p></div>", prose(50)));
    let text = without_chrome(&site(&signed));
    assert_holds(&text, [0, 1, 2, 4, 5, 6].map(prose));
    assert!(!text.contains("reading 50"), "{text}");

    let entry = |n: usize| format!("<dl class=entry><dt class=sig>tide{n}(port, day)<dd><p>{}</p></dl>", prose(n));
    let text = without_chrome(&site(&format!("<h1>Tides</h1>{}", (0..6).map(entry).collect::<String>())));
    assert_holds(&text, (0..6).map(|n| format!("tide{n}(port, day)")));
}

#[test]
fn a_passage_laid_out_for_several_screens_comes_once() {
    let layouts = ["wide", "middling", "narrow"].map(|name| format!("<div class={name}>{}</div>", paragraphs(2..4)));
    let html = format!("<h1>Tides</h1>{}{}{}", paragraphs(0..2), layouts.concat(), paragraphs(4..6));
    let text = without_chrome(&site(&html));
    assert_eq!((0..6).map(|n| text.matches(&prose(n)).count()).collect::<Vec<_>>(), [1; 6], "{text}");
}

#[test]
fn a_passage_that_is_meant_twice_comes_twice() {
    let (said, other) = (paragraphs(2..3), paragraphs(3..4));
    for again in [
        format!("{other}{said}"),
        format!("<h2>Springs</h2><div class=part>{said}</div>"),
        format!("<pre>h = 2</pre>{other}<div class=part>{said}</div>"),
        format!("<div class=part>{}</div>", said.replace("reading 2", "reading -2")),
    ] {
        let text = markdown(&site(&format!("<h1>Tides</h1>{}{again}{}", paragraphs(0..3), paragraphs(4..8))));
        assert_eq!(text.matches(prose(2).trim_end_matches("2.")).count(), 2, "{text}");
    }
}
