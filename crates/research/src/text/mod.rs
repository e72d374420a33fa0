//! Pure functions over a source's text: finding a quote, comparing numbers, and cutting a snippet.

pub mod numbers;
mod plain;
pub mod quote;
pub mod snippet;
mod tokens;

pub use cite::one_line;

/// At most `bytes` from the start of `text`, ending with a whole word and `…` if that is not all.
pub fn head(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.trim_end().to_owned();
    }
    let part = &text[..text.floor_char_boundary(bytes)];
    let end = part.rfind(char::is_whitespace).filter(|end| *end > bytes / 2).unwrap_or(part.len());
    format!("{}…", part[..end].trim_end())
}

/// Like [`head`], from the end.
pub fn tail(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.trim_start().to_owned();
    }
    let part = &text[text.ceil_char_boundary(text.len() - bytes)..];
    let start = part.find(char::is_whitespace).filter(|start| *start < bytes / 2).unwrap_or(0);
    format!("…{}", part[start..].trim_start())
}
