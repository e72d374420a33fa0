//! Database names and identifiers, checked once where they come in.

use std::fmt;

use percent_encoding::percent_decode_str;
use toolkit::ToolError;

/// The name of an Entrez database, in NCBI's own spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Database(String);

impl Database {
    pub fn known(name: &'static str) -> Self {
        Self(name.to_owned())
    }

    pub fn pubmed() -> Self {
        Self::known("pubmed")
    }

    pub fn pmc() -> Self {
        Self::known("pmc")
    }

    /// PubMed, if no name is given.
    pub fn parse(name: Option<&str>) -> Result<Self, ToolError> {
        match name.unwrap_or("pubmed").trim().to_ascii_lowercase() {
            name if name == "nucleotide" => Ok(Self::known("nuccore")),
            name if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) => Ok(Self(name)),
            name => Err(unknown_database(&name)),
        }
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn holds_sequences(&self) -> bool {
        matches!(self.name(), "nuccore" | "protein")
    }

    pub fn provider(&self) -> String {
        match self.name() {
            "pubmed" => "PubMed".into(),
            "pmc" => "PubMed Central".into(),
            other => format!("NCBI {other}"),
        }
    }

    /// The page that a person can open for one record.
    pub fn record_url(&self, id: &str) -> String {
        match self.name() {
            "pubmed" => format!("https://pubmed.ncbi.nlm.nih.gov/{id}/"),
            "pmc" => format!("https://pmc.ncbi.nlm.nih.gov/articles/{id}/"),
            "clinvar" => format!("https://www.ncbi.nlm.nih.gov/clinvar/variation/{id}/"),
            other => format!("https://www.ncbi.nlm.nih.gov/{other}/{id}"),
        }
    }

    pub fn search_url(&self, term: &str) -> String {
        let term = percent_encoding::utf8_percent_encode(term, percent_encoding::NON_ALPHANUMERIC).to_string();
        let page = match self.name() {
            "pubmed" => "pubmed.ncbi.nlm.nih.gov".to_owned(),
            other => format!("www.ncbi.nlm.nih.gov/{other}"),
        };
        // A long strategy would cost more tokens as an address than it is worth.
        let query = if term.is_empty() || term.len() > 300 { String::new() } else { format!("?term={term}") };
        format!("https://{page}/{}", query.replace("%20", "+"))
    }
}

pub fn unknown_database(name: &str) -> ToolError {
    ToolError::new("DATABASE_NOT_FOUND", format!("NCBI has no {name}"))
        .context("entrez_query with operation info and no database lists them")
}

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

/// Bare digits are valid as both a PMID and a PMC id, so they always mean a PMID.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ArticleId {
    Pmid(u64),
    Pmcid(u64),
    /// In lower case.
    Doi(String),
    /// A DOI in a publisher's link, which does not show where the DOI ends. Each reading, the shortest first.
    LinkedDoi(Vec<String>),
}

impl ArticleId {
    /// Reads one id, bare, labelled or as a link.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some(link) = ["https://", "http://"].iter().find_map(|scheme| strip(text, scheme)) {
            return Self::from_link(link);
        }
        let unlabelled = |label| strip(text, label).map(|rest| rest.trim_start_matches([':', ' ', '\u{a0}']));
        // A spreadsheet writes a whole number as 123.0.
        let number = |text: &str| uid(text.strip_suffix(".0").unwrap_or(text).trim_end_matches(['.', ',', ';']));
        let pmcid = |text: &str| uid(strip(text, "PMC")?.trim_start().split('.').next()?).map(Self::Pmcid);
        None.or_else(|| number(unlabelled("PMID").unwrap_or(text)).map(Self::Pmid))
            .or_else(|| pmcid(unlabelled("PMCID").unwrap_or(text)))
            .or_else(|| Self::doi(unlabelled("DOI").unwrap_or(text)))
            .or_else(|| Self::from_link(text))
    }

    fn from_link(link: &str) -> Option<Self> {
        let (host, path) = link.split(['?', '#']).next()?.split_once('/')?;
        let mut steps = path.split('/');
        match host.to_ascii_lowercase().trim_start_matches("www.") {
            "doi.org" | "dx.doi.org" => Self::doi(&percent_decode_str(path).decode_utf8_lossy()),
            "pubmed.ncbi.nlm.nih.gov" | "pubmed.gov" => uid(steps.next()?.trim_end_matches('.')).map(Self::Pmid),
            "ncbi.nlm.nih.gov" if path.starts_with("pubmed/") => uid(steps.nth(1)?).map(Self::Pmid),
            "ncbi.nlm.nih.gov" | "pmc.ncbi.nlm.nih.gov" => {
                let id = steps.skip_while(|step| *step != "articles").nth(1)?;
                uid(strip(id, "PMC").unwrap_or(id).split('.').next()?).map(Self::Pmcid)
            }
            host if host.contains('.') && !link.contains(char::is_whitespace) => Self::from_publishers_link(link),
            _ => None,
        }
    }

    /// As in `/doi/full/10.1056/x`, `/10.3389/x/full`, `/pdf/10.1007%2Fx.pdf`, `/10.1101/xv2.full` and `?id=10.1371/x`.
    fn from_publishers_link(link: &str) -> Option<Self> {
        const MOST_SLASHES: usize = 4;
        let read = |part: &str| {
            let part = percent_decode_str(part).decode_utf8_lossy().to_lowercase();
            let part = part.split(";jsessionid").next()?;
            let mut starts = part.match_indices("10.").filter(|(at, _)| part[..*at].ends_with(['/', '=', ':']));
            starts.find_map(|(at, _)| Self::doi(&part[at..]))
        };
        let Some(Self::Doi(rest)) = link.split(['?', '#', '&']).find_map(read) else { return None };
        let mut readings = Vec::new();
        for end in rest.match_indices('/').map(|(at, _)| at).chain([rest.len()]).skip(1).take(MOST_SLASHES) {
            let views = [".pdf", ".full", ".full-text", ".abstract", ".html", ".xml"];
            let bare = views.iter().fold(&rest[..end], |doi, view| doi.strip_suffix(view).unwrap_or(doi));
            // A preprint's page names a version, which is mostly no part of its DOI.
            let unversioned = bare.rsplit_once('v').filter(|(_, version)| version.len() <= 2 && uid(version).is_some());
            readings.extend(unversioned.map(|(doi, _)| doi).into_iter().chain([bare]).map(str::to_owned));
        }
        readings.retain(|doi| !doi.ends_with('/'));
        (!readings.is_empty()).then_some(Self::LinkedDoi(readings))
    }

    /// The DOIs that it may stand for.
    pub fn dois(&self) -> &[String] {
        match self {
            Self::Pmid(_) | Self::Pmcid(_) => &[],
            Self::Doi(doi) => std::slice::from_ref(doi),
            Self::LinkedDoi(readings) => readings,
        }
    }

    fn doi(text: &str) -> Option<Self> {
        let mut doi = text.trim_end_matches(['.', ',', ';']);
        for (open, close) in [('(', ')'), ('[', ']'), ('<', '>')] {
            if doi.matches(close).count() > doi.matches(open).count() {
                doi = doi.strip_suffix(close).unwrap_or(doi).trim_end_matches('.');
            }
        }
        let (registrant, suffix) = doi.strip_prefix("10.")?.split_once('/')?;
        let is_doi = registrant.len() >= 4
            && registrant.chars().all(|c| c.is_ascii_digit() || c == '.')
            && !suffix.is_empty()
            && !suffix.contains(|c: char| c.is_whitespace() || c == '"');
        is_doi.then(|| Self::Doi(doi.to_lowercase()))
    }
}

impl fmt::Display for ArticleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pmid(pmid) => write!(f, "PMID {pmid}"),
            Self::Pmcid(number) => write!(f, "PMC{number}"),
            Self::Doi(_) | Self::LinkedDoi(_) => f.write_str(&self.dois().join(" or ")),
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
