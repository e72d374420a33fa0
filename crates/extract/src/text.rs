//! Text, Markdown and JSON, which pass through as they are.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use crate::media::Media;
use crate::{Document, Kind, Metadata, Notice, Unreadable};

pub fn read(bytes: &[u8], media: Media) -> Result<Document, Unreadable> {
    let (text, notice) = decode(bytes, media.encoding);
    let content = without_controls(&text).into_owned();
    if content.trim().is_empty() {
        return Err(Unreadable::Empty(Box::default()));
    }
    let heading = content.trim_start().lines().next().and_then(|line| line.strip_prefix("# "));
    let title = heading.filter(|_| media.kind == Kind::Markdown).and_then(one_line);
    let metadata = Metadata { title, ..Metadata::default() };
    Ok(Document { kind: media.kind, metadata, content, pages: None, notices: notice.into_iter().collect() })
}

pub fn decode<'a>(bytes: &'a [u8], encoding: Option<&'static Encoding>) -> (Cow<'a, str>, Option<Notice>) {
    let (text, used, had_errors) = encoding.unwrap_or(UTF_8).decode(bytes);
    (text, had_errors.then(|| Notice::Undecodable(used.name())))
}

/// Drops control characters and terminal codes, and ends every line with a line feed alone.
pub fn without_controls(text: &str) -> Cow<'_, str> {
    let unwanted = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if !text.contains(unwanted) {
        return Cow::Borrowed(text);
    }
    let mut parts = text.split('\x1b');
    let text: String = parts.next().into_iter().chain(parts.map(|part| after_code(part).unwrap_or(part))).collect();
    text.replace("\r\n", "\n").replace(['\r', '\x0b', '\x0c'], "\n").replace(unwanted, "").into()
}

/// What follows the terminal code with which `part`, the text from one escape character to the next, begins.
///
/// A terminal's own parser would let a stray escape character swallow the lines after it.
fn after_code(part: &str) -> Option<&str> {
    let rest = part.get(1..)?;
    match part.as_bytes()[0] {
        b'[' => rest.trim_start_matches(|c| matches!(c, ' '..='?')).strip_prefix(|c| matches!(c, '@'..='~')),
        b'(' | b')' => rest.strip_prefix(['0', 'A', 'B']),
        // A window title or a link's target, which ends with a bell or with an escape and a backslash.
        b']' => Some(rest.trim_start_matches(|c: char| !c.is_control())),
        b'\\' => Some(rest),
        _ => None,
    }
}

/// The words of `text` with one space between them, if it has any.
pub fn one_line(text: &str) -> Option<String> {
    let line = without_controls(text).split_whitespace().collect::<Vec<_>>().join(" ");
    (!line.is_empty()).then_some(line)
}
