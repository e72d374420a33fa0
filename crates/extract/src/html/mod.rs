//! HTML pages: parse, read the head, select the main content, judge it, render it.

mod dom;
pub mod fitting;
mod head;
mod render;
mod select;
mod verdict;

use encoding_rs::{Encoding, UTF_8};
use pulldown_cmark::{Event, Options, Parser};

use self::dom::Dom;
use self::head::Head;
use self::select::Selection;
use crate::{Document, Format, Input, Kind, Notice, Reading, Unreadable};

/// A page that waits longer before it refreshes, or has more to say, is meant to be read.
const FORWARDING_SECONDS: u32 = 10;
const FORWARDING_WORDS: usize = 100;
/// A page that is marked as paid often holds its whole text all the same.
const TEASER_WORDS: usize = 400;

pub fn read(input: Input<'_>, encoding: Option<&'static Encoding>, format: Format) -> Result<Reading, Unreadable> {
    let (dom, undecodable) = Dom::parse(input.bytes, encoding)?;
    let head = Head::read(&dom, input.url);
    let selection = select::main_content(&dom, &head);
    if let Some((seconds, target)) = &head.refresh
        && (*seconds <= FORWARDING_SECONDS && selection.words <= FORWARDING_WORDS)
        && input.url.is_some_and(|url| url[..url::Position::AfterQuery] != target[..url::Position::AfterQuery])
    {
        return Ok(Reading::Redirect(target.clone()));
    }
    let (dom, selection) = embedded(&head, &selection).unwrap_or((dom, selection));
    if let Some(verdict) = verdict::judge(&dom, &head, &selection) {
        return Err(verdict);
    }
    let content = render::render(&dom, &selection, head.base.as_ref(), format);
    if content.is_empty() {
        return Err(Unreadable::Empty(head.metadata.into()));
    }
    let undecodable = undecodable.filter(|_| content.contains('\u{fffd}'));
    let paywalled = (head.is_paywalled && selection.words <= TEASER_WORDS).then_some(Notice::Paywalled);
    let notices = undecodable.into_iter().chain(paywalled).collect();
    Ok(Reading::Document(Document { kind: Kind::Html, metadata: head.metadata, content, pages: None, notices }))
}

/// The text in the page's JSON-LD, when the body is thin beside it.
fn embedded(head: &Head, body: &Selection) -> Option<(Dom, Selection)> {
    // Anything shorter is a summary, which must not pass for the page.
    const FEWEST_WORDS: usize = 60;
    let text = head.embedded_text.as_ref()?;
    if text.split_whitespace().count() < FEWEST_WORDS.max(3 * body.words) {
        return None;
    }
    let html = if text.contains("</") { text.clone() } else { text.replace('<', "&lt;").replace('\n', "<p>") };
    let (dom, _) = Dom::parse(html.as_bytes(), Some(UTF_8)).ok()?;
    let selection = select::everything(&dom);
    Some((dom, selection))
}

/// Markdown in another format. Whatever in it looks like HTML stays text.
pub fn from_markdown(markdown: &str, format: Format) -> Result<String, Unreadable> {
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::InlineHtml(tag) if matches!(&*tag, "<sup>" | "</sup>" | "<sub>" | "</sub>" | "<br>") => {
            Event::InlineHtml(tag)
        }
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    let (dom, _) = Dom::parse(html.as_bytes(), Some(UTF_8))?;
    Ok(render::render(&dom, &select::everything(&dom), None, format))
}
