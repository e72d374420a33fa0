//! The ids of an article, as people type, paste and link them.

use std::fmt;

use percent_encoding::percent_decode_str;
use toolkit::ToolError;

use super::{strip, uid};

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

    pub fn from_argument(text: &str) -> Result<Self, ToolError> {
        let invalid = || ToolError::new("INVALID_ID", format!("{text} is not a PMID, PMCID or DOI"));
        Self::parse(text).ok_or_else(|| invalid().context("pubmed_search or pubmed_cite finds it"))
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
