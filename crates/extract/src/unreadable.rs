//! The verdicts on input that has no content to give.

use crate::Metadata;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    #[error("the page is an empty shell that JavaScript fills in")]
    JavaScriptShell(Box<Metadata>),
    #[error("the page asks for a login in place of its content")]
    LoginWall(Box<Metadata>),
    #[error("the site sent a bot check in place of the page")]
    BotCheck(Box<Metadata>),
    #[error("the site sent an error page")]
    ErrorPage(Box<Metadata>),
    #[error("it holds no text")]
    Empty(Box<Metadata>),
    #[error("the PDF ({pages} pages) is scanned or has no readable text layer; it needs OCR")]
    ScannedPdf { pages: u32, metadata: Box<Metadata> },
    #[error("the PDF is encrypted and needs a password")]
    EncryptedPdf,
    #[error("the PDF is cut short after {bytes} bytes")]
    CutPdf { bytes: usize },
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("{media_type} ({bytes} bytes) is not HTML, PDF or text")]
    Unsupported { media_type: String, bytes: usize },
    #[error("it is over the limit of {limit} {unit}")]
    TooLarge { unit: &'static str, limit: usize },
    #[error("its elements are nested deeper than the limit of {limit}")]
    TooDeep { limit: usize },
}

impl Unreadable {
    pub fn code(&self) -> &'static str {
        match self {
            Self::JavaScriptShell(_) => "PAGE_NEEDS_JAVASCRIPT",
            Self::LoginWall(_) => "PAGE_NEEDS_LOGIN",
            Self::BotCheck(_) => "PAGE_BOT_CHECK",
            Self::ErrorPage(_) => "PAGE_IS_ERROR",
            Self::Empty(_) => "CONTENT_EMPTY",
            Self::ScannedPdf { .. } => "PDF_SCANNED",
            Self::EncryptedPdf => "PDF_ENCRYPTED",
            Self::CutPdf { .. } => "PDF_CUT_SHORT",
            Self::Damaged(_) => "CONTENT_DAMAGED",
            Self::Unsupported { .. } => "CONTENT_TYPE_UNSUPPORTED",
            Self::TooLarge { .. } => "CONTENT_TOO_LARGE",
            Self::TooDeep { .. } => "CONTENT_TOO_DEEP",
        }
    }

    /// The title and description, where the input got far enough to have them.
    pub fn metadata(&self) -> Option<&Metadata> {
        match self {
            Self::JavaScriptShell(metadata)
            | Self::LoginWall(metadata)
            | Self::BotCheck(metadata)
            | Self::ErrorPage(metadata)
            | Self::Empty(metadata)
            | Self::ScannedPdf { metadata, .. } => Some(metadata),
            _ => None,
        }
    }
}
