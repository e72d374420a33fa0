//! Operations `info`, `spell` and `global_query`.

use futures::future::join_all;
use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Session, ToolError};
use upstream::Answer;

use super::Input;
use crate::eutils::search::Search;
use crate::eutils::small::{self, Info};
use crate::eutils::{DAY, Ncbi, Params};
use crate::ids::Database;

const MAIN_DATABASES: &str = "pubmed,pmc,books,mesh,gene,nuccore,protein,structure,taxonomy,clinvar,snp,gds";
const MOST_DATABASES: usize = 50;

#[derive(Serialize, JsonSchema)]
pub struct Spelling {
    term: String,
    corrected: String,
    changed: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Counts {
    counts: Vec<Count>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Count {
    database: String,
    count: Option<usize>,
    status: Option<&'static str>,
    dropped: Option<Vec<String>>,
}

pub async fn info(ncbi: &Ncbi, session: &Session, input: &Input) -> Result<Info, ToolError> {
    let mut params: Params = vec![("retmode", "json".into())];
    if input.database.is_some() {
        params.push(("db", input.database()?.name().into()));
    }
    let request = ncbi.request("einfo.fcgi", &params)?.cache_for(DAY);
    Ok(ncbi.upstream.fetch(session, request, |reply| small::info(reply).map(Answer::Found)).await?.value)
}

pub async fn spell(ncbi: &Ncbi, session: &Session, input: &Input) -> Result<Spelling, ToolError> {
    let term = input.term()?.to_owned();
    let request =
        ncbi.request("espell.fcgi", &vec![("db", input.database()?.name().into()), ("term", term.clone())])?;
    let found = ncbi.upstream.fetch(session, request.cache_for(DAY), |reply| small::spelling(reply).map(Answer::Found));
    let corrected = found.await?.value.unwrap_or(term.clone());
    Ok(Spelling { changed: corrected.to_lowercase() != term.to_lowercase(), term, corrected })
}

/// NCBI's own global query is gone, so this is one search in each database.
pub async fn counts(ncbi: &Ncbi, session: &Session, input: &Input) -> Result<Counts, ToolError> {
    let term = input.term()?;
    let names = input.database.as_deref().unwrap_or(MAIN_DATABASES).split([',', ' ']).filter(|name| !name.is_empty());
    let databases = names.map(|name| Database::parse(Some(name))).collect::<Result<Vec<_>, _>>()?;
    if !(1..=MOST_DATABASES).contains(&databases.len()) {
        return Err(ToolError::invalid(format!("database must name 1 to {MOST_DATABASES} databases")));
    }
    let searches: Vec<_> = databases.iter().map(|database| Search::new(database, term, 0)).collect();
    let outcomes = join_all(searches.iter().map(|search| search.run(ncbi, session))).await;
    let mut counts = Vec::new();
    for (database, outcome) in databases.iter().zip(outcomes) {
        let row = Count { database: database.name().to_owned(), ..Count::default() };
        counts.push(match outcome {
            Ok(hits) => {
                let lost =
                    hits.value.remarks.into_iter().filter(|it| it.code != "NCBI_MESSAGE" && hits.value.count > 0);
                let dropped = Some(lost.map(|remark| remark.context).collect::<Vec<_>>()).filter(|it| !it.is_empty());
                if dropped.is_some() {
                    session.warn(
                        ToolError::new("TERM_DROPPED", "Counted without part of the query").context(database.name()),
                    );
                }
                Count { count: Some(hits.value.count), dropped, ..row }
            }
            Err(error) => {
                session.error(error);
                Count { status: Some("failed"), ..row }
            }
        });
    }
    if counts.iter().all(|row| row.count.is_none()) { Err(ToolError::recorded()) } else { Ok(Counts { counts }) }
}
