//! Full text from PubMed Central: JATS as Markdown, and the open data bucket as a second source.

mod citation;
pub mod jats;
mod notices;
pub mod open_data;
mod table;

/// Keeps text from opening a tag, a link or an image.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find(['<', ']', '`']) {
        let (mark, after) = (&rest[at..=at], &rest[at + 1..]);
        let is_markup = match mark {
            "<" => after.starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '/' | '!' | '?')),
            "]" => after.starts_with('('),
            _ => true,
        };
        out.extend([&rest[..at], if is_markup { "\\" } else { "" }, mark]);
        rest = after;
    }
    out + rest
}
