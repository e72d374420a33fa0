//! The few types that crates exchange: where an answer came from ([`Source`]), and what it takes to cite one document
//! ([`Origin`], [`Citation`]).
//!
//! ```
//! use sourcebook_model::{Flag, Origin, Source};
//!
//! let source = Source::new("PubMed", "https://pubmed.ncbi.nlm.nih.gov/1/", jiff::Timestamp::UNIX_EPOCH);
//! let origin = Origin { flags: vec![Flag::Retracted], ..Origin::new(source, "A title") };
//! assert_eq!(origin.source.retrieved_at.to_string(), "1970-01-01T00:00:00Z");
//! ```

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// The `source` field of a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub provider: String,
    // An address that a person can open, never one with a key in it.
    pub url: String,
    // When the upstream sent it, also on a cache hit.
    #[schemars(with = "String")]
    pub retrieved_at: Timestamp,
}

impl Source {
    pub fn new(provider: impl Into<String>, url: impl Into<String>, retrieved_at: Timestamp) -> Self {
        Self { provider: provider.into(), url: url.into(), retrieved_at: whole_seconds(retrieved_at) }
    }
}

/// A time as results and reports show it.
pub fn whole_seconds(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}

/// What is kept about a document besides its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    #[serde(flatten)]
    pub source: Source,
    pub title: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub citation: Option<Citation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<Caveat>,
}

impl Origin {
    pub fn new(source: Source, title: impl Into<String>) -> Self {
        Self { source, title: title.into(), flags: Vec::new(), citation: None, caveats: Vec::new() }
    }
}

/// A warning about a document's text, such as that it may be only its opening. Whoever reads the text gets it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caveat {
    pub code: String,
    pub message: String,
}

/// Something that whoever cites a document must know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Flag {
    Retracted,
    ExpressionOfConcern,
    /// An erratum or a newer version exists.
    Corrected,
    /// Computed here from other sources, not published by anyone.
    Derived,
    /// From a file that a user or a script supplied, or computed from one. No upstream vouches for it.
    Imported,
    /// From a dataset that lacks some of its rows.
    Incomplete,
}

/// What a reference list needs. Anything unknown is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Citation {
    /// A person as `Family, Given` or `Family, Given, Jr`; a group as its name, in braces if that holds a comma.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub authors: Vec<String>,
    /// The journal, book or site.
    pub container: Option<String>,
    /// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`.
    pub date: Option<String>,
    pub volume: Option<String>,
    pub issue: Option<String>,
    pub pages: Option<String>,
    pub doi: Option<String>,
    pub pmid: Option<String>,
}
