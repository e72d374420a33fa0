//! Operations `fetch` and `summary`, which give typed records.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Object, Session, ToolError};

use super::{Input, Operation};
use crate::eutils::Ncbi;
use crate::ids::Database;
use crate::pubmed::summary::complete_from_pubmed;
use crate::pubmed::{Article, Brief};
use crate::records::{Kept, Loaded, Loader, Missing, Record, Wanted, list_name};

#[derive(Default, Serialize, JsonSchema)]
pub struct Output {
    missing: Option<Vec<Missing>>,
    articles: Option<Vec<Kept<Shown>>>,
    #[serde(flatten)]
    others: BTreeMap<&'static str, Vec<Kept<Object>>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Shown {
    Whole(Box<Article>),
    Summary(Box<Summary>),
}

#[derive(Serialize, JsonSchema)]
struct Summary {
    #[serde(flatten)]
    brief: Brief,
    date: Option<String>,
    volume: Option<String>,
    issue: Option<String>,
    pages: Option<String>,
}

fn summary(article: Article) -> Shown {
    let brief = article.brief(false);
    let Article { date, volume, issue, pages, .. } = article;
    Shown::Summary(Box::new(Summary { brief, date, volume, issue, pages }))
}

pub async fn run(ncbi: &Ncbi, session: &Session, input: &Input) -> Result<Output, ToolError> {
    let database = input.database()?;
    let is_summary = input.operation == Operation::Summary;
    let (wanted, mut missing) = input.wanted(session, &database)?;
    let mut output = Output::default();
    if !input.wants_other_xml(&database) && matches!(database.name(), "pubmed" | "pmc") {
        let loader = match (database.name(), is_summary) {
            ("pmc", _) => Loader::pmc_summaries(),
            (_, true) => Loader::pubmed_summaries(),
            (_, false) => Loader::pubmed(),
        };
        let mut loaded = load(ncbi, session, &loader, &wanted, &mut missing).await?;
        if database == Database::pmc() {
            complete_from_pubmed(ncbi, session, loaded.records.iter_mut().map(|it| &mut it.value).collect()).await?;
            session.suggest("pubmed_fulltext gives the text of an article");
        }
        loaded.records.iter().for_each(|article| article.value.warn_if_unsound(session));
        output.articles =
            Some(loaded.keep(&database, |it| if is_summary { summary(it) } else { Shown::Whole(it.into()) }));
    } else {
        let (loader, name) = match (&input.rettype, is_summary) {
            (_, true) => (Loader::summaries(&database), list_name(&database)),
            (Some(kind), _) if input.wants_other_xml(&database) => {
                (Loader::any_xml(&database).with("rettype", kind), "records")
            }
            _ => (Loader::full(&database), list_name(&database)),
        };
        let loader = input.region()?.into_iter().fold(loader, |loader, (name, value)| loader.with(name, &value));
        let mut loaded = load(ncbi, session, &loader, &wanted, &mut missing).await?;
        output.others.insert(name, loaded.keep(&database, |entry| entry.fields));
    }
    Ok(Output { missing: Some(missing).filter(|missing| !missing.is_empty()), ..output })
}

async fn load<T: Record>(
    ncbi: &Ncbi,
    session: &Session,
    loader: &Loader<T>,
    wanted: &Wanted,
    missing: &mut Vec<Missing>,
) -> Result<Loaded<T>, ToolError> {
    let mut loaded = loader.all(ncbi, session, wanted).await?;
    missing.append(&mut loaded.missing);
    if loaded.records.is_empty() && !missing.is_empty() && !session.is_unfinished() {
        return Err(ToolError::recorded());
    }
    if !loaded.records.is_empty() {
        wanted.suggest_next_page(session);
    }
    Ok(loaded)
}
