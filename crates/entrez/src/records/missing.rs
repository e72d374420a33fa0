//! The ids that gave no record, and why.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Session, ToolError};

use crate::ids::{Database, Id};

const DAMAGED: &str = "RECORD_DAMAGED";
const OTHER: &str = "OTHER_RECORD";

pub(super) fn damaged_records() -> ToolError {
    ToolError::new(DAMAGED, "NCBI sent records that lack their id or their content")
}

/// Whether a request without the id that caused `error` would succeed.
pub fn is_of_one_record(error: &ToolError) -> bool {
    error.code == DAMAGED || error.code == OTHER
}

/// The ids of one request that no record answers.
pub struct Unanswered {
    pub(super) ids: Vec<Id>,
    /// The ids of records that came unasked. One of them may stand for an id that was replaced.
    pub(super) others: Vec<Id>,
    pub(super) damaged: usize,
}

impl Unanswered {
    /// Why these ids may have records after all.
    pub(super) fn doubt(&self) -> Option<ToolError> {
        let ids = Some(Id::join(&self.ids)).filter(|ids| !ids.is_empty())?;
        if self.damaged > 0 {
            return Some(damaged_records().context(ids));
        }
        let message = "NCBI sent records with other ids, which may have replaced those asked for";
        let context = format!("{} came for {ids}", Id::join(&self.others));
        (!self.others.is_empty()).then(|| ToolError::new(OTHER, message).context(context))
    }

    /// Records them in the session, and gives their rows.
    pub fn report(&self, session: &Session, database: &Database) -> Vec<Missing> {
        let Some(error) = self.doubt() else {
            return self.ids.iter().map(|id| Missing::not_found(session, database, id)).collect();
        };
        session.error(error);
        self.ids.iter().map(Missing::failed).collect()
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Missing {
    pub id: String,
    /// not_found, invalid, failed or pending
    pub status: &'static str,
}

impl Missing {
    pub fn failed(id: &Id) -> Self {
        Self { id: id.to_string(), status: "failed" }
    }

    pub fn not_found(session: &Session, database: &Database, id: &Id) -> Self {
        let message = format!("{} has no record with this id", database.provider());
        session.error(ToolError::new("RECORD_NOT_FOUND", message).context(id.to_string()));
        Self { id: id.to_string(), status: "not_found" }
    }

    /// Reads ids, drops repeats, and reports those that cannot be ids of this database.
    pub fn sort_out(session: &Session, database: &Database, given: &[String]) -> (Vec<Id>, Vec<Self>) {
        let (mut ids, mut invalid, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for text in given {
            let words = || text.split([' ', '\t', ';']).filter(|word| !word.is_empty());
            let several = || words().map(|word| Id::parse(database, word)).collect::<Option<Vec<_>>>();
            match Id::parse(database, text).map(|id| vec![id]).or_else(several).filter(|found| !found.is_empty()) {
                Some(found) => ids.extend(found.into_iter().filter(|id| seen.insert(id.clone()))),
                None => {
                    let advice = match database.name() {
                        "pubmed" => "pubmed_cite gives the PMID of a DOI or PMCID",
                        _ => "a search gives the ids of a name",
                    };
                    let message = format!("Not an id in {}; {advice}", database.name());
                    session.error(ToolError::new("INVALID_ID", message).context(text));
                    invalid.push(Self { id: text.clone(), status: "invalid" });
                }
            }
        }
        (ids, invalid)
    }
}
