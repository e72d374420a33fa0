//! Operation `search`.

use model::Source;
use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Session, ToolError};
use upstream::Fetched;

use super::{DateType, Input};
use crate::eutils::search::{CAP, Search, past_cap};
use crate::eutils::{Ncbi, dates};
use crate::ids::Id;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    count: usize,
    retmax: usize,
    retstart: usize,
    query_translation: Option<String>,
    web_env: Option<String>,
    query_key: Option<u32>,
    idlist: Vec<String>,
    source: Source,
}

pub async fn run(ncbi: &Ncbi, session: &Session, input: &Input) -> Result<Output, ToolError> {
    let database = input.database()?;
    let history = input.history()?;
    let term = match (&history, &input.term) {
        (Some(set), None) => format!("#{}", set.query_key),
        _ => input.term()?.to_owned(),
    };
    let date_type = match input.datetype.unwrap_or(DateType::Pdat) {
        DateType::Pdat => "pdat",
        DateType::Edat => "edat",
        DateType::Mdat => "mdat",
    };
    let mut options = dates::range(date_type, input.mindate.as_deref(), input.maxdate.as_deref())?;
    options.extend(input.sort.iter().map(|sort| ("sort", sort.clone())));
    options.extend((input.usehistory || input.web_env.is_some()).then(|| ("usehistory", "y".into())));
    match history.filter(|_| !term.contains('#')) {
        Some(set) => options.extend(set.params()),
        None => options.extend(input.same_web_env()),
    }
    let (start, count) = (input.retstart.unwrap_or(0), input.retmax.unwrap_or(20));
    let search = Search { start, options, ..Search::new(&database, &term, count) };
    let Fetched { value: hits, retrieved_at } = search.run(ncbi, session).await?;
    hits.report(session);
    let end = (start + count).min(hits.count);
    if end > CAP && start + hits.ids.len() < end {
        session.warn(past_cap());
    }
    Ok(Output {
        count: hits.count,
        retmax: hits.ids.len(),
        retstart: start,
        query_translation: hits.translation,
        web_env: hits.web_env,
        query_key: hits.query_key,
        idlist: hits.ids.iter().map(Id::to_string).collect(),
        source: Source::new(database.provider(), database.search_url(&term), retrieved_at),
    })
}
