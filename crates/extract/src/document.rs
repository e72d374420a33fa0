//! What goes into the reader and what comes out.

use std::fmt;

use url::Url;

#[derive(Debug, Clone, Copy)]
pub struct Input<'a> {
    /// The body, with any Content-Encoding undone.
    pub bytes: &'a [u8],
    /// The Content-Type header. Without one, the first bytes decide.
    pub content_type: Option<&'a str>,
    /// The address after redirects. Links are resolved against it.
    pub url: Option<&'a Url>,
}

/// How the content is written. Text, Markdown and JSON inputs come back as they are in every format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Format {
    #[default]
    Markdown,
    Text,
    /// Structure and links only: no scripts, styles or classes.
    Html,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Reading {
    Document(Document),
    /// The page only forwards to this address with a meta refresh. Never given for an input without a URL.
    Redirect(Url),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Document {
    pub kind: Kind,
    pub metadata: Metadata,
    /// The main content. Never blank.
    pub content: String,
    /// How many pages a PDF has.
    pub pages: Option<u32>,
    /// What the reader of `content` should know about it.
    pub notices: Vec<Notice>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Html,
    Pdf,
    Markdown,
    Json,
    Text,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Pdf => "pdf",
            Self::Markdown => "markdown",
            Self::Json => "json",
            Self::Text => "text",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Metadata {
    pub title: Option<String>,
    /// Several are joined with `; `.
    pub author: Option<String>,
    /// The day of publication, as `YYYY-MM-DD`.
    pub date: Option<String>,
    pub description: Option<String>,
}

/// A way in which the content is less than the whole.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// These pages of a PDF, counted from 1, have no readable text.
    ScannedPages(Vec<u32>),
    /// These pages of a PDF hold a table whose rows are whole but whose columns could not be told apart.
    LooseTables(Vec<u32>),
    /// The PDF lacks its end, and was read as far as it goes.
    CutShort,
    /// Some bytes were not valid in this encoding and became U+FFFD.
    Undecodable(&'static str),
    /// The page says that its full text is for subscribers.
    Paywalled,
}

impl Notice {
    pub fn code(&self) -> &'static str {
        match self {
            Self::ScannedPages(_) => "PDF_PAGES_SCANNED",
            Self::LooseTables(_) => "PDF_COLUMNS_UNSURE",
            Self::CutShort => "PDF_CUT_SHORT",
            Self::Undecodable(_) => "TEXT_UNDECODABLE",
            Self::Paywalled => "PAGE_PAYWALLED",
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ScannedPages(pages) => {
                write!(f, "these pages are scanned, damaged or blank, and are left out: {}", runs(pages))
            }
            Self::LooseTables(pages) => write!(
                f,
                "a table is given row by row without its empty cells, so values may not line up with headings, on pages: {}",
                runs(pages)
            ),
            Self::Undecodable(encoding) => write!(
                f,
                "some bytes are not valid {encoding} and show as \u{fffd}; the encoding is undeclared or wrongly declared"
            ),
            Self::CutShort => f.write_str("the PDF is cut short, so text may be missing"),
            Self::Paywalled => f.write_str("the page is marked as for subscribers, so this may be only its opening"),
        }
    }
}

fn runs(pages: &[u32]) -> String {
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    pages.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(", ")
}
