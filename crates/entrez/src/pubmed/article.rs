//! One article, book or chapter.

use cite::{Kind, Name, Reference};
use jiff::Timestamp;
use model::{Citation, Flag, Origin, Source};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::Published;
use crate::ids::{ArticleId, Database, Id};
use crate::records::Record;

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Article {
    pub pmid: Option<String>,
    pub title: String,
    // Always given when known, so that it is never NULL for a sound article in a dataset.
    pub retracted: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original_title: Option<String>,
    pub journal: Option<String>,
    #[serde(rename = "journalShort")]
    pub journal_abbreviation: Option<String>,
    pub issn: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub book: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub publisher: Option<String>,
    pub year: Option<u16>,
    pub date: Option<String>,
    pub online_date: Option<String>,
    #[serde(skip)]
    pub entry_date: Option<String>,
    pub volume: Option<String>,
    pub issue: Option<String>,
    pub pages: Option<String>,
    pub doi: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pmcid: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub publication_types: Vec<String>,
    pub language: Option<String>,
    #[serde(rename = "abstract")]
    pub summary: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub authors: Vec<Author>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub editors: Vec<Author>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub affiliations: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub mesh: Vec<Heading>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub grants: Vec<Grant>,
    // Trial registrations and data deposits.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accessions: Vec<String>,
    #[serde(skip)]
    pub references: Vec<CitedReference>,
    #[serde(skip)]
    pub is_whole_book: bool,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Author {
    #[serde(serialize_with = "readable")]
    #[schemars(with = "String")]
    pub name: Name,
    #[serde(skip)]
    pub initials: Option<String>,
    /// Places in the article's affiliations, from 1
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub affiliations: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orcid: Option<String>,
}

fn readable<S: Serializer>(name: &Name, serializer: S) -> Result<S::Ok, S::Error> {
    if name.given.is_some() { serializer.collect_str(name) } else { serializer.serialize_str(&name.family) }
}

impl Author {
    /// As PubMed lists it: `Smith JA`.
    pub fn short(&self) -> String {
        let parts =
            [Some(&self.name.family), self.initials.as_ref().or(self.name.given.as_ref()), self.name.suffix.as_ref()];
        parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" ")
    }
}

/// A link to or from a retraction, an expression of concern, an erratum or a new version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Notice {
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub pmid: Option<String>,
    pub citation: Option<String>,
}

/// PubMed's link types. Those without a flag mark this record as the notice, not as the work that it concerns.
const NOTICES: [(&str, Option<Flag>); 14] = [
    ("RetractionIn", Some(Flag::Retracted)),
    ("RetractedandRepublishedIn", Some(Flag::Retracted)),
    ("PartialRetractionIn", Some(Flag::Corrected)),
    ("ExpressionOfConcernIn", Some(Flag::ExpressionOfConcern)),
    ("ErratumIn", Some(Flag::Corrected)),
    ("CorrectedandRepublishedIn", Some(Flag::Corrected)),
    ("UpdateIn", Some(Flag::Corrected)),
    ("RetractionOf", None),
    ("RetractedandRepublishedFrom", None),
    ("PartialRetractionOf", None),
    ("ExpressionOfConcernFor", None),
    ("ErratumFor", None),
    ("CorrectedandRepublishedFrom", None),
    ("UpdateOf", None),
];

impl Notice {
    /// `None` for a link that says nothing about soundness, such as a comment. Summaries write `Retraction in`.
    pub fn new(kind: &str, pmid: Option<String>, citation: Option<String>) -> Option<Self> {
        let kind = kind.replace(' ', "");
        NOTICES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&kind)).map(|(kind, _)| Self {
            kind,
            pmid,
            citation,
        })
    }

    fn flag(&self) -> Option<Flag> {
        NOTICES.iter().find(|(known, _)| *known == self.kind)?.1
    }
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub term: String,
    pub id: Option<String>,
    pub major: bool,
    /// A major one ends in `*`.
    pub qualifiers: Vec<String>,
}

/// As `Aspirin/therapeutic use* (D001241 major)`, which takes far fewer tokens than fields do.
impl Serialize for Heading {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut text = self.term.clone();
        text.extend(self.qualifiers.iter().flat_map(|qualifier| ["/", qualifier]));
        match (&self.id, self.major) {
            (Some(id), major) => text.extend([" (", id, if major { " major)" } else { ")" }]),
            (None, major) => text.push_str(if major { " (major)" } else { "" }),
        }
        serializer.serialize_str(&text)
    }
}

#[derive(Clone, Debug)]
pub struct Grant {
    pub id: Option<String>,
    pub agency: Option<String>,
    pub country: Option<String>,
}

/// As `R01 1234/Agency/Country`, MEDLINE's own form.
impl Serialize for Grant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parts = [&self.id, &self.agency, &self.country].into_iter().flatten().map(String::as_str);
        serializer.serialize_str(&parts.collect::<Vec<_>>().join("/"))
    }
}

#[derive(Clone, Debug)]
pub struct CitedReference {
    pub citation: Option<String>,
    pub pmid: Option<String>,
    pub doi: Option<String>,
}

impl Article {
    pub fn set_date(&mut self, date: Option<Published>) {
        if let Some(Published { text, year }) = date {
            (self.date, self.year) = (Some(text), year);
        }
    }

    /// Call once the types and notices are in. Either may come without the other.
    pub fn settle_retraction(&mut self) {
        let by_type = self.publication_types.iter().any(|kind| kind.eq_ignore_ascii_case("Retracted Publication"));
        let is_retracted = by_type || self.has_notice(Flag::Retracted);
        // PubMed gives every journal article a type, so one without has lost the part that would tell.
        let is_known = !self.publication_types.is_empty() || self.journal.is_none();
        self.retracted = (is_retracted || is_known).then_some(is_retracted);
    }

    /// Adds what another record of this article says against it.
    pub fn heed(&mut self, other: &Self) {
        if other.retracted == Some(true) {
            self.retracted = Some(true);
        }
        let known: Vec<_> = self.notices.iter().map(|notice| notice.kind).collect();
        self.notices.extend(other.notices.iter().filter(|notice| !known.contains(&notice.kind)).cloned());
    }

    pub fn has_notice(&self, flag: Flag) -> bool {
        self.notices.iter().any(|notice| notice.flag() == Some(flag))
    }

    pub fn flags(&self) -> Vec<Flag> {
        let others = [Flag::ExpressionOfConcern, Flag::Corrected].into_iter().filter(|flag| self.has_notice(*flag));
        (self.retracted == Some(true)).then_some(Flag::Retracted).into_iter().chain(others).collect()
    }

    pub fn pmid_number(&self) -> Option<u64> {
        self.pmid.as_deref()?.parse().ok()
    }

    pub fn pmc_number(&self) -> Option<u64> {
        self.pmcid.as_deref()?.strip_prefix("PMC")?.parse().ok()
    }

    pub fn has_id(&self, id: &ArticleId) -> bool {
        match id {
            ArticleId::Pmid(pmid) => self.pmid_number() == Some(*pmid),
            ArticleId::Pmcid(number) => self.pmc_number() == Some(*number),
            ArticleId::Doi(_) | ArticleId::LinkedDoi(_) => {
                let own = self.doi.as_deref().unwrap_or_default().to_lowercase();
                id.dois().iter().any(|doi| doi == own.trim_end_matches('.'))
            }
        }
    }

    /// How messages name it.
    pub fn label(&self) -> String {
        self.pmid.as_ref().map(|pmid| format!("PMID {pmid}")).or(self.pmcid.clone()).unwrap_or_default()
    }

    /// The date as far as it is exact.
    fn iso_date(&self) -> Option<String> {
        let is_iso = |date: &&String| {
            date.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') && matches!(date.len(), 7 | 10)
        };
        self.date.as_ref().filter(is_iso).cloned().or(self.year.map(|year| year.to_string()))
    }

    pub fn reference(&self) -> Reference {
        let names = |people: &[Author]| people.iter().map(|person| person.name.clone()).collect();
        let link = || self.pmid.as_ref().map(|pmid| Database::pubmed().record_url(pmid));
        Reference {
            kind: match (self.is_whole_book, &self.book) {
                (true, _) => Kind::Book,
                (false, Some(_)) => Kind::Chapter,
                (false, None) => Kind::Article,
            },
            title: self.title.clone(),
            authors: names(&self.authors),
            editors: names(&self.editors),
            container: self.journal.clone().or(self.book.clone()),
            container_short: self.journal_abbreviation.clone(),
            publisher: self.publisher.clone(),
            date: self.iso_date(),
            volume: self.volume.clone(),
            issue: self.issue.clone(),
            pages: self.pages.clone(),
            doi: self.doi.clone(),
            pmid: self.pmid.clone(),
            pmcid: self.pmcid.clone(),
            url: if self.doi.is_none() && self.journal.is_none() { link() } else { None },
            flags: self.flags(),
            ..Reference::default()
        }
    }
}

impl Record for Article {
    fn ids(&self, database: &Database) -> Vec<Id> {
        let uid = if *database == Database::pmc() { self.pmc_number() } else { self.pmid_number() };
        uid.map(Id::Uid).into_iter().collect()
    }

    fn origin(&self, database: &Database, retrieved_at: Timestamp) -> Origin {
        let id = if *database == Database::pmc() { &self.pmcid } else { &self.pmid };
        let source =
            Source::new(database.provider(), database.record_url(id.as_deref().unwrap_or_default()), retrieved_at);
        let citation = Citation {
            authors: self.authors.iter().map(|author| author.name.to_string()).collect(),
            container: self.journal_abbreviation.clone().or_else(|| self.journal.clone()).or_else(|| self.book.clone()),
            date: self.iso_date(),
            volume: self.volume.clone(),
            issue: self.issue.clone(),
            pages: self.pages.clone(),
            doi: self.doi.clone(),
            pmid: self.pmid.clone(),
        };
        Origin { flags: self.flags(), citation: Some(citation), ..Origin::new(source, &self.title) }
    }
}
