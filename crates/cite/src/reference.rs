//! What a reference list says about one work.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use model::{Flag, Origin};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Article,
    Chapter,
    Book,
    #[default]
    WebPage,
}

/// An author or editor. A group has only `family`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub family: String,
    pub given: Option<String>,
    pub suffix: Option<String>,
}

impl Name {
    /// Reads the form of [`model::Citation::authors`], which `Display` writes.
    pub fn parse(text: &str) -> Self {
        let whole = |name: &str| Self { family: name.trim().to_owned(), ..Self::default() };
        if let Some(group) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            return whole(group);
        }
        let part = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            [family, given] => Self { given: part(given), ..whole(family) },
            [family, given, suffix] if suffix.len() <= 4 => {
                Self { family: family.to_owned(), given: part(given), suffix: part(suffix) }
            }
            _ => whole(text),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.given, &self.suffix) {
            (Some(given), Some(suffix)) => write!(f, "{}, {given}, {suffix}", self.family),
            (Some(given), None) => write!(f, "{}, {given}", self.family),
            (None, _) if self.family.contains(',') => write!(f, "{{{}}}", self.family),
            (None, _) => f.write_str(&self.family),
        }
    }
}

/// One work. Anything unknown is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reference {
    pub kind: Kind,
    pub title: String,
    pub authors: Vec<Name>,
    pub editors: Vec<Name>,
    /// The journal, book or site.
    pub container: Option<String>,
    /// The journal's abbreviation.
    pub container_short: Option<String>,
    pub publisher: Option<String>,
    /// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`.
    pub date: Option<String>,
    pub volume: Option<String>,
    pub issue: Option<String>,
    pub pages: Option<String>,
    pub doi: Option<String>,
    pub pmid: Option<String>,
    pub pmcid: Option<String>,
    pub url: Option<String>,
    /// When a web page was read, as `YYYY-MM-DD`.
    pub accessed: Option<String>,
    /// Goes only into RIS and CSL-JSON.
    pub summary: Option<String>,
    pub flags: Vec<Flag>,
}

impl From<&Origin> for Reference {
    fn from(origin: &Origin) -> Self {
        let citation = origin.citation.clone().unwrap_or_default();
        let is_article = citation.pmid.is_some() || citation.volume.is_some() || citation.doi.is_some();
        Self {
            kind: if is_article { Kind::Article } else { Kind::WebPage },
            title: origin.title.clone(),
            authors: citation.authors.iter().map(|name| Name::parse(name)).collect(),
            container: citation.container.or_else(|| (!is_article).then(|| origin.source.provider.clone())),
            date: citation.date,
            volume: citation.volume,
            issue: citation.issue,
            pages: citation.pages,
            url: citation.doi.is_none().then(|| origin.source.url.clone()),
            doi: citation.doi,
            pmid: citation.pmid,
            accessed: (!is_article).then(|| origin.source.retrieved_at.strftime("%F").to_string()),
            flags: origin.flags.clone(),
            ..Self::default()
        }
    }
}

impl Reference {
    /// The same for the same work, and different for different ones.
    pub(crate) fn key(&self) -> String {
        if let Some(pmid) = self.pmid.as_ref().filter(|pmid| pmid.bytes().all(|byte| byte.is_ascii_digit())) {
            return format!("pmid{pmid}");
        }
        let mut hasher = DefaultHasher::new();
        (&self.doi, &self.url, &self.title).hash(&mut hasher);
        format!("ref{:012x}", hasher.finish() >> 16)
    }

    /// What a reader must know before relying on the work.
    pub(crate) fn note(&self) -> Option<String> {
        let word = |flag: &Flag| match flag {
            Flag::Retracted => Some("Retracted"),
            Flag::ExpressionOfConcern => Some("Expression of concern"),
            Flag::Corrected => Some("Corrected or updated"),
            Flag::Imported => Some("Imported file, origin not checked"),
            Flag::Derived | Flag::Incomplete => None,
        };
        Some(self.flags.iter().filter_map(word).collect::<Vec<_>>().join("; ")).filter(|note| !note.is_empty())
    }

    /// The title without the full stop that indexes add.
    pub(crate) fn bare_title(&self) -> &str {
        self.title.trim().strip_suffix('.').filter(|rest| !rest.ends_with('.')).unwrap_or(self.title.trim())
    }

    /// The first and last page, with MEDLINE's `637-41` written out. Anything else is one page.
    pub(crate) fn page_range(&self) -> Option<(&str, Option<String>)> {
        let pages = self.pages.as_deref()?;
        let is_page = |page: &str| {
            page.ends_with(|c: char| c.is_ascii_digit()) && page.chars().all(|c| c.is_ascii_alphanumeric())
        };
        let Some((first, last)) = pages.split_once(['-', '–']).filter(|(a, b)| is_page(a) && is_page(b)) else {
            return Some((pages, None));
        };
        let is_short = last.len() < first.len() && last.bytes().all(|byte| byte.is_ascii_digit());
        let last = if is_short { format!("{}{last}", &first[..first.len() - last.len()]) } else { last.to_owned() };
        // An article number such as e00562-20 is no range.
        let is_range = (last.len(), last.as_str()) > (first.len(), first);
        Some(if is_range { (first, Some(last)) } else { (pages, None) })
    }
}

/// The year, month and day of a date, as far as they are given and possible.
pub(crate) fn date_parts(date: Option<&String>) -> Vec<u16> {
    let parts = date.into_iter().flat_map(|date| date.split(['-', 'T'])).zip([9999, 12, 31]);
    parts.map_while(|(part, most)| part.parse().ok().filter(|part| (1..=most).contains(part))).collect()
}

/// `text` with single spaces and no control characters, so that it cannot start a new field or record.
pub fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
