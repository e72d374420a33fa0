//! Formats a [`Reference`] to an article, a book or a web page in a [`Style`].
//!
//! ```
//! use sourcebook_cite::{Kind, Name, Reference, Style};
//!
//! let reference = Reference {
//!     kind: Kind::Article,
//!     title: "On salt".into(),
//!     authors: vec![Name::parse("Sample, Ann B")],
//!     container: Some("Salt Letters".into()),
//!     date: Some("2020".into()),
//!     volume: Some("7".into()),
//!     pages: Some("11-19".into()),
//!     ..Reference::default()
//! };
//! assert_eq!(reference.format(Style::Apa), "Sample, A. B. (2020). On salt. Salt Letters, 7, 11–19.");
//! ```

mod bibtex;
mod csl;
mod reference;
mod ris;
#[cfg(test)]
mod tests;

pub use reference::{Kind, Name, Reference, one_line};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    #[default]
    Apa,
    Mla,
    Vancouver,
    Bibtex,
    Ris,
    CslJson,
}

impl Reference {
    /// One entry, as plain text without a number or a final line break. A retraction shows in every style.
    pub fn format(&self, style: Style) -> String {
        match style {
            Style::Apa => csl::styled(self, &csl::APA, false),
            Style::Mla => csl::styled(self, &csl::MLA, false),
            Style::Vancouver => csl::styled(self, &csl::VANCOUVER, true),
            Style::Bibtex => bibtex::entry(self),
            Style::Ris => ris::entry(self),
            Style::CslJson => self.csl_json().to_string(),
        }
    }

    /// One CSL-JSON item.
    pub fn csl_json(&self) -> serde_json::Value {
        csl::item(self)
    }
}
