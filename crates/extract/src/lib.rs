//! Reads the main content of a web page, a PDF or a text file. It knows no network.
//!
//! [`read`] takes an [`Input`] and gives a [`Reading`]: a [`Document`], or the target of a meta refresh. What must
//! not be passed off as content, such as a bot check or a scanned PDF, is an [`Unreadable`].
//!
//! ```
//! use sourcebook_extract::{Format, Input, Reading, read};
//!
//! let bytes = b"<title>Tides</title><p>The moon pulls the sea towards it twice a day.</p>";
//! let input = Input { bytes, content_type: Some("text/html"), url: None };
//! let Ok(Reading::Document(page)) = read(input, Format::Markdown) else { unreachable!() };
//! assert_eq!(page.metadata.title.as_deref(), Some("Tides"));
//! assert_eq!(page.content, "The moon pulls the sea towards it twice a day.");
//! ```

mod date;
mod document;
mod html;
mod media;
mod pdf;
#[cfg(test)]
mod tests;
mod text;
mod unreadable;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use document::{Document, Format, Input, Kind, Metadata, Notice, Reading};
#[doc(hidden)]
pub use html::fitting;
pub use text::one_line;
pub use unreadable::Unreadable;

/// The largest PDF that is read, and so the most that a caller needs to download.
pub const MAX_BYTES: usize = 64 << 20;
/// The largest HTML page or text that is read.
pub const MAX_TEXT_BYTES: usize = 32 << 20;
/// The deepest nesting of HTML elements that is read.
pub const MAX_DEPTH: usize = 512;
/// The most pages in a PDF that is read.
pub const MAX_PAGES: usize = 2000;
/// The most elements and runs of text in a page that is read.
pub const MAX_NODES: usize = 2_000_000;

/// Reads `input`. This is CPU work: call it off the async threads.
pub fn read(input: Input<'_>, format: Format) -> Result<Reading, Unreadable> {
    let media = media::identify(input.bytes, input.content_type)?;
    let limit = if media.kind == Kind::Pdf { MAX_BYTES } else { MAX_TEXT_BYTES };
    if input.bytes.len() > limit {
        return Err(Unreadable::TooLarge { unit: "bytes", limit });
    }
    let reader = || match media.kind {
        Kind::Html => html::read(input, media.encoding, format),
        Kind::Pdf => pdf::read(input.bytes, format).map(Reading::Document),
        Kind::Markdown | Kind::Json | Kind::Text => text::read(input.bytes, media).map(Reading::Document),
    };
    catch_unwind(AssertUnwindSafe(reader)).unwrap_or(Err(Unreadable::Damaged("its parser gave up".into())))
}
