//! `entrez_query`: the arguments that its operations share, and which one runs.

mod about;
mod fetch;
mod link;
mod search;
mod text;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Session, ToolError};

use crate::eutils::small::Info;
use crate::eutils::{History, Ncbi, Params};
use crate::ids::Database;
use crate::records::{Missing, Wanted};

/// Query any NCBI database (pubmed, gene, nuccore, protein, taxonomy, mesh, clinvar...). search gives ids, summary and
/// fetch records, link related ids, info fields, global_query counts.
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
    /// Default 20
    #[schemars(range(max = 10_000))]
    retmax: Option<usize>,
    /// Hits to skip
    #[schemars(range(max = 99_999_999))]
    retstart: Option<usize>,
    /// relevance, pub_date...
    sort: Option<String>,
    /// YYYY[/MM[/DD]]
    mindate: Option<String>,
    /// As mindate
    maxdate: Option<String>,
    /// Default pdat
    datetype: Option<DateType>,
    /// Keep at NCBI
    #[serde(default)]
    usehistory: bool,
    /// From usehistory
    web_env: Option<String>,
    /// With webEnv, for ids
    query_key: Option<u32>,
    /// fetch as text: fasta, gb, medline...
    rettype: Option<String>,
    /// xml: rettype as records
    retmode: Option<String>,
    /// Start of text
    offset: Option<usize>,
    /// First residue, from 1
    seq_start: Option<u64>,
    /// Last; lower for minus strand
    seq_stop: Option<u64>,
    /// link: the ids' database
    dbfrom: Option<String>,
    /// As gene_protein
    linkname: Option<String>,
    /// Kind of link
    cmd: Option<link::Command>,
    /// human gives text alone
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Search,
    Summary,
    Fetch,
    Link,
    Post,
    Info,
    Spell,
    GlobalQuery,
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
    Text(text::Output),
    Link(link::Output),
    Post(link::Posted),
    Info(Info),
    Spell(about::Spelling),
    Counts(about::Counts),
}

impl Operation {
    fn help(self) -> &'static str {
        match self {
            Self::Search => {
                "search takes term, such as aspirin AND 2020[pdat], and optionally database, retmax and sort"
            }
            Self::Summary => "summary takes database and ids, or the webEnv and queryKey of a search",
            Self::Fetch => "fetch takes database and ids, or the webEnv and queryKey of a search; rettype gives text",
            Self::Link => "link takes ids, their dbfrom, and the target database or a linkname, which info lists",
            Self::Post => "post takes database and ids, and gives a webEnv and queryKey",
            Self::Info => "info takes a database, or none for the list of them",
            Self::Spell => "spell takes term",
            Self::GlobalQuery => "global_query takes term, and optionally database as a list such as pubmed,gene",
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

    /// The records asked for, and the ids that cannot be any.
    fn wanted(&self, session: &Session, database: &Database) -> Result<(Wanted, Vec<Missing>), ToolError> {
        match (self.history()?, self.ids.is_empty()) {
            (Some(_), false) => Err(ToolError::invalid("Give ids or queryKey, not both")),
            (None, true) => Err(ToolError::new("MISSING_ARGUMENT", "ids is required")),
            (Some(set), true) => {
                let (start, count) = (self.retstart.unwrap_or(0), self.retmax.unwrap_or(20));
                Ok((Wanted::History { set, start, count }, Vec::new()))
            }
            (None, false) => match Missing::sort_out(session, database, &self.ids) {
                (ids, _) if ids.is_empty() => Err(ToolError::recorded()),
                (ids, invalid) => Ok((Wanted::Ids(ids), invalid)),
            },
        }
    }

    fn wants_xml(&self) -> bool {
        self.retmode.as_deref().is_some_and(|mode| matches!(mode.trim().to_ascii_lowercase().as_str(), "xml" | "json"))
    }

    /// The text format that a fetch asks for, if any.
    fn text_format(&self) -> Option<&str> {
        self.rettype
            .as_deref()
            .map(str::trim)
            .filter(|kind| !self.wants_xml() && !matches!(*kind, "xml" | "full" | "vcv"))
    }

    /// Whether a fetch asks for XML that has no typed form.
    fn wants_other_xml(&self, database: &Database) -> bool {
        let is_typed = |kind: &str| matches!(kind.trim(), "xml" | "full" | "gb" | "gp");
        !matches!(database.name(), "pubmed" | "pmc") && self.rettype.as_deref().is_some_and(|kind| !is_typed(kind))
    }

    /// The part of a sequence that is asked for.
    fn region(&self) -> Result<Params, ToolError> {
        let (from, to) = (self.seq_start, self.seq_stop);
        if from == Some(0) || to == Some(0) {
            return Err(ToolError::invalid("seqStart and seqStop count from 1"));
        }
        let is_reversed = to.is_some() && from > to;
        let (from, to) = if is_reversed { (to, from) } else { (from, to) };
        let all = [("seq_start", from), ("seq_stop", to), ("strand", is_reversed.then_some(2))];
        Ok(all.into_iter().filter_map(|(name, value)| Some((name, value?.to_string()))).collect())
    }

    /// Puts a new set beside the caller's earlier ones.
    fn same_web_env(&self) -> Params {
        self.web_env.iter().map(|web_env| ("WebEnv", web_env.trim().to_owned())).collect()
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
    let outcome = match (input.operation, input.text_format()) {
        (Operation::Search, _) => search::run(ncbi, session, &input).await.map(Output::Search),
        (Operation::Fetch, Some(format)) => text::run(ncbi, session, &input, format).await.map(Output::Text),
        (Operation::Fetch | Operation::Summary, _) => fetch::run(ncbi, session, &input).await.map(Output::Fetch),
        (Operation::Link, _) => link::run(ncbi, session, &input).await.map(Output::Link),
        (Operation::Post, _) => link::post(ncbi, session, &input).await.map(Output::Post),
        (Operation::Info, _) => about::info(ncbi, session, &input).await.map(Output::Info),
        (Operation::Spell, _) => about::spell(ncbi, session, &input).await.map(Output::Spell),
        (Operation::GlobalQuery, _) => about::counts(ncbi, session, &input).await.map(Output::Counts),
    };
    outcome.map_err(|error| match error.context.is_empty() && error.code != "INTERNAL_ERROR" {
        true => error.context(input.operation.help()),
        false => error,
    })
}
