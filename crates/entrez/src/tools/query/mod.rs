//! `entrez_query`: the arguments that its operations share, and which one runs.

mod fetch;
mod search;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Session, ToolError};

use crate::eutils::{History, Ncbi};
use crate::ids::Database;

/// Query any NCBI Entrez database (pubmed, pmc, gene, nuccore, protein, taxonomy, mesh, clinvar...). search gives ids;
/// summary and fetch give records; link gives related ids for each input; post stores ids; info lists databases or
/// one's fields; global_query counts hits in each.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// What to do
    operation: Operation,
    /// Default pubmed; for link, the target
    database: Option<String>,
    /// Entrez query
    term: Option<String>,
    /// UIDs or accessions
    #[serde(default)]
    #[schemars(length(max = 10_000))]
    ids: Vec<String>,
    /// Page size, default 20
    #[schemars(range(max = 10_000))]
    retmax: Option<usize>,
    /// Hits to skip
    #[schemars(range(max = 1_000_000_000))]
    retstart: Option<usize>,
    /// Such as relevance, pub_date
    sort: Option<String>,
    /// YYYY[/MM[/DD]]
    mindate: Option<String>,
    /// As mindate
    maxdate: Option<String>,
    /// Default pdat
    datetype: Option<DateType>,
    /// Keep the result at NCBI
    #[serde(default)]
    usehistory: bool,
    /// A kept result's session
    web_env: Option<String>,
    /// Its number; replaces ids
    query_key: Option<u32>,
    /// human gives text alone
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Search,
    Fetch,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum DateType {
    Pdat,
    Edat,
    Mdat,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Structured,
    Human,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Output {
    Search(search::Output),
    Fetch(fetch::Output),
}

impl Operation {
    fn help(self) -> &'static str {
        match self {
            Self::Search => {
                "search takes term, such as aspirin AND 2020[pdat], and optionally database, retmax and sort"
            }
            Self::Fetch => "fetch takes database and ids, or the webEnv and queryKey of a search",
        }
    }
}

impl Input {
    fn database(&self) -> Result<Database, ToolError> {
        Database::parse(self.database.as_deref())
    }

    fn term(&self) -> Result<&str, ToolError> {
        self.term.as_deref().ok_or_else(|| ToolError::new("MISSING_ARGUMENT", "term is required"))
    }

    fn history(&self) -> Result<Option<History>, ToolError> {
        match (&self.web_env, self.query_key) {
            (Some(web_env), Some(query_key)) => Ok(Some(History { web_env: web_env.trim().to_owned(), query_key })),
            (None, Some(_)) => Err(ToolError::new("MISSING_ARGUMENT", "queryKey needs its webEnv")),
            _ => Ok(None),
        }
    }
}

pub async fn run(ncbi: &Ncbi, session: &Session, input: Input) -> Result<Output, ToolError> {
    if input.format == Some(Format::Human) {
        session.text_only();
    }
    let outcome = match input.operation {
        Operation::Search => search::run(ncbi, session, &input).await.map(Output::Search),
        Operation::Fetch => fetch::run(ncbi, session, &input).await.map(Output::Fetch),
    };
    outcome.map_err(|error| match error.context.is_empty() && error.code != "INTERNAL_ERROR" {
        true => error.context(input.operation.help()),
        false => error,
    })
}
