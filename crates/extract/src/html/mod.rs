//! HTML pages.

use encoding_rs::Encoding;

use crate::text::{decode, one_line};
use crate::{Document, Format, Input, Kind, Metadata, Reading, Unreadable};

pub fn read(input: Input<'_>, encoding: Option<&'static Encoding>, _format: Format) -> Result<Reading, Unreadable> {
    let (text, notice) = decode(input.bytes, encoding);
    let page = dom_query::Document::from(&*text);
    let metadata = Metadata { title: one_line(&page.select("title").text()), ..Metadata::default() };
    page.select("script, style, nav, footer").remove();
    let blocks = page.select("h1, h2, h3, p, li, pre, td");
    let blocks: Vec<String> = blocks.iter().filter_map(|block| one_line(&block.text())).collect();
    if blocks.is_empty() {
        return Err(Unreadable::Empty(metadata.into()));
    }
    let (content, notices) = (blocks.join("\n\n"), notice.into_iter().collect());
    Ok(Reading::Document(Document { kind: Kind::Html, metadata, content, pages: None, notices }))
}
