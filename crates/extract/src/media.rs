//! Tells what the bytes are, from the Content-Type header and the bytes themselves.

use encoding_rs::Encoding;

use crate::{Kind, Unreadable};

#[derive(Debug, Clone, Copy)]
pub struct Media {
    pub kind: Kind,
    /// The encoding that a byte order mark or the header gives.
    pub encoding: Option<&'static Encoding>,
}

const SNIFFED_BYTES: usize = 1024;
const SIGNATURES: [(&[u8], &str); 5] = [
    (b"\x89PNG", "image/png"),
    (b"\xff\xd8\xff", "image/jpeg"),
    (b"GIF8", "image/gif"),
    (b"PK\x03\x04", "application/zip"),
    (b"\x1f\x8b", "application/gzip"),
];

pub fn identify(bytes: &[u8], content_type: Option<&str>) -> Result<Media, Unreadable> {
    let header = content_type.unwrap_or_default().to_ascii_lowercase();
    let mut parts = header.split([';', ',']).map(str::trim);
    let declared = parts.next().unwrap_or_default();
    let charset =
        parts.find_map(|part| part.strip_prefix("charset")).map(|label| label.trim_matches([' ', '=', '"', '\'']));
    let encoding = Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or_else(|| Encoding::for_label_no_replacement(charset?.as_bytes()));

    let (start, ..) = encoding.unwrap_or(encoding_rs::UTF_8).decode(&bytes[..bytes.len().min(SNIFFED_BYTES)]);
    let start = start.trim_start();
    let unlabelled = matches!(declared, "" | "*/*" | "unknown/unknown" | "application/unknown")
        || ["octet-stream", "download"].iter().any(|ending| declared.ends_with(ending));
    let refuse = |media_type: &str| Unreadable::Unsupported { media_type: media_type.into(), bytes: bytes.len() };

    // PDF readers accept a few stray bytes before the signature.
    let kind = if start.starts_with("%PDF-") || (declared.ends_with("pdf") && start.contains("%PDF-")) {
        Kind::Pdf
    } else if is_binary(start) && !looks_like_html(start) {
        let sniffed = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)).map(|(_, name)| *name);
        let mislabelled = unlabelled || declared.starts_with("text/") || declared.ends_with("pdf");
        return Err(refuse(if mislabelled { sniffed.unwrap_or("binary data") } else { declared }));
    } else if matches!(declared, "text/html" | "application/xhtml+xml") {
        if is_json(start, bytes) { Kind::Json } else { Kind::Html }
    } else if declared.ends_with("json") {
        Kind::Json
    } else if declared.ends_with("markdown") {
        Kind::Markdown
    } else if unlabelled || declared.ends_with("pdf") {
        match (looks_like_html(start), is_json(start, bytes)) {
            (true, _) => Kind::Html,
            (_, true) => Kind::Json,
            _ => Kind::Text,
        }
    } else if declared.starts_with("text/") || (declared.starts_with("application/") && !is_typeset(declared)) {
        Kind::Text
    } else {
        return Err(refuse(declared));
    };
    Ok(Media { kind, encoding })
}

/// A stray control character does not make a page binary; one character in fifty does.
fn is_binary(start: &str) -> bool {
    let controls = start.bytes().filter(|byte| matches!(byte, 0..=8 | 0x0e..=0x1a | 0x1c..=0x1f)).count();
    controls > 2 && controls * 50 > start.len()
}

/// Formats whose bytes are printable but are not the text that they show.
fn is_typeset(media_type: &str) -> bool {
    ["rtf", "postscript", "msword"].iter().any(|ending| media_type.ends_with(ending))
}

fn is_json(start: &str, bytes: &[u8]) -> bool {
    start.starts_with(['{', '[']) && serde_json::from_slice::<&serde_json::value::RawValue>(bytes).is_ok()
}

fn looks_like_html(start: &str) -> bool {
    const TAGS: [&str; 11] =
        ["<!doctype html", "<html", "<head", "<body", "<title>", "<meta ", "<script", "<div", "<p>", "<h1", "<table"];
    let start = start.to_ascii_lowercase();
    if start.starts_with("<?xml") {
        return start.contains("<html");
    }
    start.starts_with('<') && TAGS.iter().any(|tag| start.contains(tag))
}
