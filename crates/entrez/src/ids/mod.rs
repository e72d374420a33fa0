//! Database names and identifiers, checked once where they come in.

mod article;
mod database;

use std::fmt;

pub use article::ArticleId;
pub use database::{Database, unknown_database};

/// A record's id within one database.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Id {
    Uid(u64),
    /// In capitals, such as `NM_000546.6`.
    Accession(Box<str>),
}

impl Id {
    pub fn parse(database: &Database, text: &str) -> Option<Self> {
        let text = text.trim();
        let numbered = |prefix| uid(strip(text, prefix).unwrap_or(text).split('.').next()?).map(Self::Uid);
        match (database.name(), ArticleId::parse(text)) {
            ("pubmed", Some(ArticleId::Pmid(pmid))) => Some(Self::Uid(pmid)),
            ("pmc", Some(ArticleId::Pmcid(number))) => Some(Self::Uid(number)),
            _ if uid(text).is_some() => uid(text).map(Self::Uid),
            ("pubmed" | "pmc" | "gene", _) => None,
            ("taxonomy", _) => uid(strip(text, "txid")?).map(Self::Uid),
            ("snp", _) => numbered("rs"),
            ("clinvar", _) => numbered("VCV"),
            // The uid of a six-digit MeSH id is its letter's character code and its digits.
            ("mesh", _) => {
                let (letter, digits) = text.split_at_checked(1).filter(|(_, digits)| digits.len() == 6)?;
                let code = ["C", "D", "Q"].iter().find(|known| known.eq_ignore_ascii_case(letter))?.as_bytes()[0];
                Some(Self::Uid(u64::from(code) * 1_000_000 + uid(digits)?))
            }
            _ => {
                let is_accession =
                    text.len() <= 40 && looks_like_id(text) && text.contains(|c: char| c.is_ascii_alphabetic());
                is_accession.then(|| Self::Accession(text.to_ascii_uppercase().into()))
            }
        }
    }

    /// An id as NCBI itself wrote it.
    pub fn of(text: &str) -> Self {
        uid(text).map_or_else(|| Self::Accession(text.to_ascii_uppercase().into()), Self::Uid)
    }

    pub fn join(ids: &[Self]) -> String {
        ids.iter().map(Self::to_string).collect::<Vec<_>>().join(",")
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uid(uid) => uid.fmt(f),
            Self::Accession(accession) => f.write_str(accession),
        }
    }
}

/// A positive number written in digits alone.
pub fn uid(text: &str) -> Option<u64> {
    text.parse().ok().filter(|uid| *uid > 0 && !text.starts_with('+'))
}

/// Whether a field of a reply holds a uid or an accession, and not a message in its place.
pub fn looks_like_id(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-'))
}

fn strip<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}
