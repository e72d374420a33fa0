//! `list_resources`.

use jiff::Timestamp;
use model::{Flag, Origin};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{KeptSource, Search, SourceList, SourceSummary, Sources};
use toolkit::{Session, ToolError};

use crate::Workspace;
use crate::text::snippet::{Snippets, phrases};

/// List or search saved sources.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Words or "a phrase"
    query: Option<String>,
    /// Research id
    research: Option<String>,
    /// Ignore the research
    #[serde(default)]
    all: bool,
    /// Default 10
    #[schemars(range(min = 1, max = 1000))]
    limit: Option<u32>,
    /// To skip
    offset: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    research: Option<String>,
    count: u64,
    next_offset: Option<u64>,
    resources: Vec<Row>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    resource: String,
    title: String,
    url: String,
    #[schemars(with = "String")]
    retrieved_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<String>>")]
    flags: Option<Vec<Flag>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chars: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    snippet: Option<String>,
}

impl Row {
    fn new(id: &str, Origin { source, title, flags, .. }: Origin) -> Self {
        let (url, retrieved_at, flags) = (source.url, source.retrieved_at, Some(flags).filter(|it| !it.is_empty()));
        Self { resource: Sources::uri(id), title, url, retrieved_at, flags, chars: None, snippet: None }
    }
}

impl From<SourceSummary> for Row {
    fn from(source: SourceSummary) -> Self {
        Self { chars: Some(source.chars), ..Self::new(&source.id, source.origin) }
    }
}

pub async fn run(workspace: &Workspace, session: &Session, input: Input) -> Result<Output, ToolError> {
    super::at_most(500, "query", &input.query)?;
    let research = match input.research {
        _ if input.all => None,
        Some(given) => Some(workspace.open(session, Some(&given)).await?.id),
        None => workspace.current(session).await?,
    };
    let (offset, limit) = (input.offset.unwrap_or(0), input.limit.unwrap_or(10));
    let SourceList { total, sources } = match &input.query {
        Some(query) => {
            let terms = Search { phrases: phrases(query), any: false, research: research.clone(), offset, limit };
            search(workspace, session, query, terms).await?
        }
        None => {
            let list =
                workspace.store.sources().list(&session.caller().subject, research.as_deref(), offset, limit).await?;
            SourceList { total: list.total, sources: list.sources.into_iter().map(Row::from).collect() }
        }
    };
    if total == 0 && research.is_some() {
        session.suggest("all=true looks beyond this research");
    }
    let next_offset = Some(u64::from(offset) + u64::from(limit)).filter(|next| *next < total);
    Ok(Output { research, count: total, next_offset, resources: sources })
}

async fn search(
    workspace: &Workspace,
    session: &Session,
    query: &str,
    terms: Search,
) -> Result<SourceList<Row>, ToolError> {
    if terms.phrases.is_empty() {
        return Err(ToolError::invalid("query holds no word or number"));
    }
    let find = async |terms| {
        let snippets = Snippets::new(query);
        let row = move |it: KeptSource| Row { snippet: Some(snippets.of(&it.text)), ..Row::new(&it.id, it.origin) };
        workspace.store.sources().search(&session.caller().subject, terms, row).await
    };
    let with_all = find(terms.clone()).await?;
    if with_all.total > 0 || terms.phrases.len() == 1 {
        return Ok(with_all);
    }
    let with_some = find(Search { any: true, ..terms }).await?;
    if with_some.total > 0 {
        session.warn(ToolError::new("PARTIAL_MATCH", "No source has all the words; these have some"));
    }
    Ok(with_some)
}
