//! `fetch_content`.

pub mod address;
mod document;
mod download;
mod ncbi;
mod passages;
mod robots;

use std::sync::Arc;

use model::{Flag, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Page, Session, ToolError};

use self::document::Document;
use self::passages::Passage;
use crate::Web;

/// Read the main content of a web page, PDF or text file, and save it as a source.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// A web address, or a research://resource/ID
    #[schemars(length(max = 8000))]
    url: String,
    /// Default markdown
    format: Option<Format>,
    /// Start at this character: a nextOffset or a passage's offset
    offset: Option<usize>,
    /// Give only the passages that match these words
    #[schemars(length(max = 1000))]
    query: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Markdown,
    Text,
    Html,
    Json,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    title: Option<String>,
    url: String,
    author: Option<String>,
    date: Option<String>,
    #[schemars(with = "Option<Vec<String>>")]
    flags: Option<Vec<Flag>>,
    pdf_pages: Option<u32>,
    source: Source,
    resource: Option<String>,
    total_chars: Option<usize>,
    next_offset: Option<usize>,
    passages: Option<Vec<Passage>>,
    text: Option<String>,
}

pub async fn run(web: &Arc<Web>, session: &Session, input: Input) -> Result<Output, ToolError> {
    let (format, offset) = (input.format.unwrap_or_default(), input.offset.unwrap_or(0));
    let document = match input.url.trim() {
        uri if uri.starts_with("research://") => Document::kept(web, session, uri).await?,
        url => download::document(web, session, address::parse(url)?, format, offset > 0).await?,
    };
    let Document { origin, text, pdf_pages, resource } = document;
    for caveat in &origin.caveats {
        session.warn(ToolError::new(caveat.code.clone(), &caveat.message));
    }
    let (page, passages, text) = match input.query {
        None => (Some(Page::of(session, &text, offset)?), None, text),
        Some(query) => {
            let (passages, text) = passages::find(session, text, query, offset).await?;
            (None, Some(passages), text)
        }
    };
    let total_chars = page.as_ref().map_or_else(|| Some(text.chars().count()), |page| page.total_chars);
    let resource = match resource {
        None => session.keep(&origin, text).await,
        kept => kept,
    };
    let citation = origin.citation.unwrap_or_default();
    Ok(Output {
        title: Some(origin.title).filter(|title| *title != origin.source.url),
        url: origin.source.url.clone(),
        author: authors(&citation.authors),
        date: citation.date,
        flags: Some(origin.flags).filter(|flags| !flags.is_empty()),
        pdf_pages,
        source: origin.source,
        resource,
        total_chars,
        next_offset: page.as_ref().and_then(|page| page.next_offset),
        passages,
        text: page.map(|page| page.text),
    })
}

fn authors(names: &[String]) -> Option<String> {
    const MOST: usize = 6;
    match names.len() {
        0 => None,
        1..=MOST => Some(names.join("; ")),
        all => Some(format!("{}; and {} more", names[..MOST].join("; "), all - MOST)),
    }
}
