//! An article in a line or two, for lists.

use model::Flag;
use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Session, ToolError};

use super::{Article, Notice};

const AUTHORS_SHOWN: usize = 3;

/// Whether an article can still be relied on.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Standing {
    retracted: Option<bool>,
    notices: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Brief {
    pmid: Option<String>,
    title: String,
    authors: Option<String>,
    journal: Option<String>,
    year: Option<u16>,
    doi: Option<String>,
    pmcid: Option<String>,
    #[serde(flatten)]
    standing: Standing,
    #[serde(rename = "abstract")]
    summary: Option<String>,
}

impl Article {
    pub fn standing(&self) -> Standing {
        let line = |notice: &Notice| match &notice.pmid {
            Some(pmid) => format!("{} PMID {pmid}", notice.kind),
            None => format!("{} {}", notice.kind, notice.citation.as_deref().unwrap_or_default()),
        };
        let notices = (!self.notices.is_empty()).then(|| self.notices.iter().map(line).collect());
        Standing { retracted: self.retracted, notices }
    }

    pub fn brief(&self, with_abstract: bool) -> Brief {
        let mut authors: Vec<_> = self.authors.iter().take(AUTHORS_SHOWN).map(|author| author.short()).collect();
        authors.extend((self.authors.len() > AUTHORS_SHOWN).then(|| "et al.".to_owned()));
        Brief {
            pmid: self.pmid.clone(),
            title: self.title.clone(),
            authors: (!authors.is_empty()).then(|| authors.join(", ")),
            journal: [&self.journal_abbreviation, &self.journal, &self.book].into_iter().find_map(Option::clone),
            year: self.year,
            doi: self.doi.clone(),
            pmcid: self.pmcid.clone(),
            standing: self.standing(),
            summary: self.summary.as_ref().filter(|_| with_abstract).cloned(),
        }
    }

    /// Puts a retraction or a concern at the top of the answer, where it shows even if the article's row does not.
    pub fn warn_if_unsound(&self, session: &Session) {
        if self.retracted == Some(true) {
            session.warn(ToolError::new("RETRACTED", "").context(self.label()));
        } else if self.has_notice(Flag::ExpressionOfConcern) {
            session.warn(ToolError::new("EXPRESSION_OF_CONCERN", "").context(self.label()));
        }
    }
}
