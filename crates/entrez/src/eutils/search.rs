//! ESearch: the ids that match a query, and what NCBI made of the query.

use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::{HOUR, Ncbi, Params, reply};
use crate::ids::{Database, Id, looks_like_id};
use crate::markup::Node;

/// PubMed gives only this many ids of any search, with history or without.
pub const CAP: usize = 9999;

pub fn past_cap() -> ToolError {
    ToolError::new("PAST_RESULT_CAP", "NCBI gives only the first 9,999 hits of this search")
        .context("entrez_data gets them all")
}

#[derive(Clone, Debug)]
pub struct Search {
    pub database: Database,
    pub term: String,
    pub start: usize,
    pub count: usize,
    /// Sort order, dates, history.
    pub options: Params,
}

#[derive(Clone, Debug, Default)]
pub struct Hits {
    pub count: usize,
    pub ids: Vec<Id>,
    pub translation: Option<String>,
    pub web_env: Option<String>,
    pub query_key: Option<u32>,
    /// Every entry of NCBI's error and warning lists.
    pub remarks: Vec<ToolError>,
}

impl Hits {
    /// Passes NCBI's remarks on. They matter most when there are hits, which then answer another question.
    pub fn report(&self, session: &Session) {
        self.remarks.iter().cloned().for_each(|remark| session.warn(remark));
        if self.remarks.iter().any(|remark| remark.code == "TERM_DROPPED") {
            session.suggest("Check queryTranslation; try another spelling of the dropped term, or leave it out");
        } else if self.count == 0 {
            session.suggest("Try fewer terms or filters, or check the spelling");
        }
    }
}

impl Search {
    pub fn new(database: &Database, term: impl Into<String>, count: usize) -> Self {
        Self { database: database.clone(), term: term.into(), start: 0, count, options: Params::new() }
    }

    pub async fn run(&self, ncbi: &Ncbi, session: &Session) -> Result<Fetched<Hits>, ToolError> {
        let is_pubmed = self.database == Database::pubmed();
        if is_pubmed && self.start >= CAP {
            return Err(past_cap());
        }
        let (start, count) = (self.start, if is_pubmed { self.count.min(CAP - self.start) } else { self.count });
        let mut params = vec![
            ("db", self.database.name().to_owned()),
            ("term", self.term.clone()),
            ("retmode", "json".into()),
            ("retstart", start.to_string()),
            ("retmax", count.to_string()),
        ];
        params.extend(self.options.iter().cloned());
        let request = ncbi.request("esearch.fcgi", &params)?;
        // A cached WebEnv may have expired, and would be shared with whoever adds to it.
        let uses_history = params.iter().any(|(name, _)| *name == "usehistory");
        let request = if uses_history { request } else { request.cache_for(HOUR) };
        let checked = move |reply: &Reply| match read(reply)? {
            hits if hits.count == 0 => Ok(Answer::Absent(hits)),
            hits if hits.ids.is_empty() && count > 0 && start < hits.count.min(CAP) => Err(reply::missing("ids")),
            hits => Ok(Answer::Found(hits)),
        };
        ncbi.upstream.fetch(session, request, checked).await
    }
}

pub fn read(reply: &Reply) -> Result<Hits, Fault> {
    let tree = reply::document(reply)?;
    let root = tree.root();
    let lists = root.items("ErrorList").chain(root.items("WarningList"));
    let id = |id: Node| id.filled().filter(|id| looks_like_id(id)).map(|id| Id::of(&id));
    Ok(Hits {
        count: root.number("Count").ok_or_else(|| reply::missing("count"))?,
        ids: root.items("IdList").map(id).collect::<Option<_>>().ok_or_else(|| reply::missing("ids"))?,
        translation: root.get("QueryTranslation"),
        web_env: root.get("WebEnv"),
        query_key: root.number("QueryKey"),
        remarks: lists.flat_map(remarks).collect(),
    })
}

/// XML has an element for each entry, and JSON a list for each kind.
fn remarks(entry: Node) -> Vec<ToolError> {
    let (code, message) = match entry.name().to_ascii_lowercase().as_str() {
        "phrasenotfound" | "phrasesnotfound" => ("TERM_DROPPED", "NCBI did not find this term and searched without it"),
        "phraseignored" | "phrasesignored" => ("TERM_IGNORED", "NCBI ignored this term"),
        "quotedphrasenotfound" | "quotedphrasesnotfound" => {
            ("PHRASE_NOT_FOUND", "NCBI does not index this exact phrase")
        }
        "fieldnotfound" | "fieldsnotfound" => {
            ("FIELD_NOT_FOUND", "NCBI does not know this field and searched without it")
        }
        _ => ("NCBI_MESSAGE", ""),
    };
    let texts = entry.children().filter_map(Node::filled).collect::<Vec<_>>();
    let texts = if texts.is_empty() { Vec::from_iter(entry.filled()) } else { texts };
    texts.into_iter().map(|text| ToolError::new(code, message).context(text)).collect()
}

/// `term` in brackets, so that a filter can be added without changing its meaning.
pub fn bracketed(term: &str) -> Result<String, ToolError> {
    let term = term.replace(['“', '”'], "\"");
    let mut unquoted = term.split('"').step_by(2).flat_map(str::chars);
    let depth = unquoted.try_fold(0usize, |depth, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    match depth == Some(0) && term.matches('"').count().is_multiple_of(2) {
        true => Ok(format!("({term})")),
        false => Err(ToolError::invalid("The query has a bracket or quotation mark without its partner")),
    }
}
