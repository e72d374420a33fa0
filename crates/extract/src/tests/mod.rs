mod content;
mod formatting;
mod limits;
mod media;
mod metadata;
mod pdf;
mod properties;
mod recorded;
mod verdicts;

use crate::{Document, Format, Input, Reading, Unreadable, read};

const URL: &str = "https://example.org/notes/tides?page=1";

fn reading(bytes: impl AsRef<[u8]>, content_type: &str, format: Format) -> Result<Reading, Unreadable> {
    let content_type = Some(content_type).filter(|header| !header.is_empty());
    read(Input { bytes: bytes.as_ref(), content_type, url: Some(&URL.parse().unwrap()) }, format)
}

fn document(bytes: impl AsRef<[u8]>, content_type: &str, format: Format) -> Document {
    match reading(bytes, content_type, format) {
        Ok(Reading::Document(document)) => document,
        other => panic!("{other:?}"),
    }
}

fn page(html: &str) -> Document {
    document(html, "text/html", Format::Markdown)
}

fn markdown(html: &str) -> String {
    page(html).content
}

fn refusal(bytes: impl AsRef<[u8]>, content_type: &str) -> Unreadable {
    reading(bytes, content_type, Format::Markdown).expect_err("the input is refused")
}

/// A paragraph of running text that differs for each `number`.
fn prose(number: usize) -> String {
    const SUBJECTS: [&str; 7] = ["harbour", "estuary", "lagoon", "channel", "marsh", "sandbar", "inlet"];
    const SENTENCES: [&str; 5] = [
        "The tide in the @ rises for six hours, and it falls again for as long.",
        "Surveyors who measured the @ found that wind matters more than they had thought.",
        "A gauge at the mouth of the @ has kept its record since the wall was built.",
        "Boats that draw over a fathom cannot leave the @ until the flood is half done.",
        "In spring the range is greatest, because sun and moon then pull the @ in one line.",
    ];
    let sentence = |step: usize| SENTENCES[(number + 2 * step) % 5].replace('@', SUBJECTS[(number + step) % 7]);
    format!("{} {} {} That was reading {number}.", sentence(0), sentence(1), sentence(2))
}

fn paragraphs(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("<p>{}</p>", prose(number))).collect()
}

/// `main` inside the menus, banners and footers of a usual site. All of their text holds the word `Chrome`.
fn site(main: &str) -> String {
    let links = |name: &str| {
        (1..9).map(|n| format!("<li><a href='/{name}/{n}'>Chrome {name} {n}</a></li>")).collect::<String>()
    };
    format!(
        "<!doctype html><title>Tides | Coast Notes</title>
        <header class=site-header><a href=/>Chrome home</a><nav><ul>{}</ul></nav></header>
        <div class=layout><main>{main}</main>
        <aside class=sidebar><h3>Chrome popular posts</h3><ul>{}</ul>
        <div class=newsletter><p>Chrome: subscribe to our newsletter and get every new post in your inbox.</p></div></aside></div>
        <div id=cookie-banner><p>Chrome: {} We use cookies.</p><button>Chrome accept</button></div>
        <footer><ul>{}</ul><p>Chrome copyright 2026. All rights reserved.</p></footer>",
        links("menu"),
        links("story"),
        prose(99),
        links("legal"),
    )
}

#[track_caller]
fn assert_holds(text: &str, parts: impl IntoIterator<Item: AsRef<str>>) {
    for part in parts {
        assert!(text.contains(part.as_ref()), "{:?} is missing from:\n{text}", part.as_ref());
    }
}
