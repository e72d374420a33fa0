//! The connector's `search`.

use futures::future::join_all;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolkit::{Failure, Session, ToolError};

use super::{Document, WEB_SEARCH, left_out};

const HITS_PER_SOURCE: usize = 10;
/// A longer query is a question, not the name of a compound.
const MOST_WORDS_IN_A_NAME: usize = 4;

/// Search PubMed, PubChem and the web. Read a result with fetch.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// A few words, or one compound's name or CAS number
    #[schemars(length(max = 400))]
    query: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    results: Vec<Hit>,
}

#[derive(Serialize, JsonSchema)]
struct Hit {
    id: String,
    title: String,
    url: String,
}

/// One place to look.
struct Index {
    name: &'static str,
    tool: &'static str,
    arguments: fn(&str) -> Option<Value>,
    /// The fields of the tool's answer that hold hits.
    lists: &'static [&'static str],
    document: fn(&Value) -> Option<Document>,
}

const INDEXES: [Index; 3] = [
    Index {
        name: "PubChem",
        tool: "pubchem_search_compound_by_identifier",
        arguments: |query| {
            (query.split_whitespace().count() <= MOST_WORDS_IN_A_NAME).then(|| json!({"identifier": query}))
        },
        lists: &["compounds", "candidates"],
        document: |row| row["cid"].as_u64().map(Document::Compound),
    },
    Index {
        name: "PubMed",
        tool: "pubmed_search",
        arguments: |query| Some(json!({"query": query, "count": HITS_PER_SOURCE})),
        lists: &["articles"],
        document: |row| row["pmid"].as_str()?.parse().ok().map(Document::Article),
    },
    Index {
        name: "The web",
        tool: WEB_SEARCH,
        arguments: |query| Some(json!({"query": query, "count": HITS_PER_SOURCE})),
        lists: &["results"],
        document: |row| Document::parse(row["url"].as_str()?),
    },
];

impl Index {
    async fn search(&self, session: &Session, query: &str) -> Result<Vec<Hit>, Failure> {
        let arguments = (self.arguments)(query).filter(|_| session.registry().tool(self.tool).is_some());
        let Some(arguments) = arguments else { return Ok(Vec::new()) };
        let answer = match session.call(self.tool, arguments).await {
            Err(miss) if matches!(miss.code(), "COMPOUND_NOT_FOUND" | "INVALID_IDENTIFIER") => return Ok(Vec::new()),
            outcome => outcome?.into_json(),
        };
        let hit = |row: &Value| {
            let document = (self.document)(row)?;
            Some(Hit { id: document.to_string(), title: document.title(row), url: document.url() })
        };
        let rows = self.lists.iter().filter_map(|list| answer[list].as_array()).flatten();
        Ok(rows.filter_map(hit).take(HITS_PER_SOURCE).collect())
    }
}

pub async fn run(_: &(), session: &Session, input: Input) -> Result<Output, ToolError> {
    let answers = join_all(INDEXES.iter().map(|index| index.search(session, &input.query))).await;
    // By address, since a web search also finds PubMed's and PubChem's own pages.
    let (mut hits, mut failures) = (IndexMap::new(), Vec::new());
    for (index, answer) in INDEXES.iter().zip(answers) {
        for hit in answer.map_err(|failure| failures.push(left_out(index.name, failure))).unwrap_or_default() {
            hits.entry(hit.url.clone()).or_insert(hit);
        }
    }
    if hits.is_empty() && !failures.is_empty() {
        failures.into_iter().for_each(|failure| session.error(failure));
        return Err(ToolError::recorded());
    }
    failures.into_iter().for_each(|failure| session.warn(failure));
    Ok(Output { results: hits.into_values().collect() })
}
