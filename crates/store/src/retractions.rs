//! A retraction seen at any time also marks the other copies of that work, such as its full text.

use std::collections::{HashMap, HashSet};

use model::{Flag, Origin};

use crate::db::Tx;
use crate::sources::strings;
use crate::{Error, Result, params};

/// The works that one subject has seen retracted.
#[derive(Default)]
pub(crate) struct Retractions {
    urls: HashSet<String>,
    pmids: HashSet<String>,
    /// In lower case, each with whether it was seen without a PMID.
    dois: HashMap<String, bool>,
}

impl Retractions {
    pub(crate) fn of(tx: &mut dyn Tx, subject: &str) -> Result<Self> {
        let mut all = Self::default();
        for json in strings(tx, "SELECT origin FROM sources WHERE subject = ?1 AND retracted = 1", params![subject])? {
            let origin: Origin = serde_json::from_str(&json).map_err(Error::damaged)?;
            let citation = origin.citation.unwrap_or_default();
            if let Some(doi) = citation.doi {
                *all.dois.entry(doi.to_lowercase()).or_default() |= citation.pmid.is_none();
            }
            all.pmids.extend(citation.pmid);
            all.urls.insert(origin.source.url);
        }
        Ok(all)
    }

    pub(crate) fn mark(&self, origin: &mut Origin) {
        let is_same_work = origin.citation.as_ref().is_some_and(|own| {
            let by_doi = own.doi.as_ref().and_then(|doi| self.dois.get(&doi.to_lowercase()));
            // Two PMIDs are two works even under one DOI, which letters and notices may share.
            own.pmid.as_ref().is_some_and(|pmid| self.pmids.contains(pmid))
                || by_doi.is_some_and(|lacks_pmid| *lacks_pmid || own.pmid.is_none())
        });
        if (is_same_work || self.urls.contains(&origin.source.url)) && !origin.flags.contains(&Flag::Retracted) {
            origin.flags.insert(0, Flag::Retracted);
        }
    }
}
