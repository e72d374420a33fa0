//! `entrez_data`.

mod all_ids;
mod tables;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use datasets::{Dataset, Datasets, Writer};
use futures::{StreamExt, stream};
use model::Source;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Session, ToolError, lock};
use upstream::Fetched;

use self::tables::Rows;
use crate::eutils::Ncbi;
use crate::eutils::search::Hits;
use crate::ids::{Database, Id};
use crate::pubmed::{Article, parse};
use crate::records::{Loader, Missing};

const MOST_RECORDS: usize = 500_000;
/// Together these set the memory used. Fewer requests would be quicker, since NCBI's rate limit sets the time.
const ARTICLES_IN_A_PAGE: usize = 750;
const PAGES_AT_ONCE: usize = 2;
/// Time to hold back for indexing and saving, for each record written.
const SAVING_TIME: Duration = Duration::from_micros(40);

/// Put all records of an NCBI search (past PubMed's 9,999 cap) or id list into tables for sql.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// Default pubmed
    database: Option<String>,
    /// Entrez query
    term: Option<String>,
    /// In place of term
    #[serde(default)]
    #[schemars(length(max = MOST_RECORDS))]
    ids: Vec<String>,
    /// Name to keep it under
    save_as: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    /// NCBI's count of hits, or the distinct ids given
    count: usize,
    /// Records in the dataset
    records: usize,
    retracted: Option<usize>,
    query_translation: Option<String>,
    dataset: Dataset,
    source: Source,
}

pub async fn run((ncbi, datasets): &(Ncbi, Datasets), session: &Session, input: Input) -> Result<Output, ToolError> {
    let database = Database::parse(input.database.as_deref())?;
    if let Some(name) = &input.save_as {
        datasets.check_name(session, name).await?;
    }
    ncbi.upstream.checkpoint_as_it_goes(session);
    let mut job = Job { ncbi, session, datasets, missing: Vec::new(), records: 0, retracted: 0 };
    let (hits, retrieved_at) = match (&input.term, input.ids.is_empty()) {
        (Some(term), true) => {
            let found = all_ids::of(ncbi, session, &database, term).await?;
            (found.value, found.retrieved_at)
        }
        (None, false) => {
            let ids;
            (ids, job.missing) = Missing::sort_out(session, &database, &input.ids);
            (Hits { count: ids.len(), ids, ..Default::default() }, jiff::Timestamp::now())
        }
        (None, true) => return Err(ToolError::new("MISSING_ARGUMENT", "Give term or ids")),
        (Some(_), false) => return Err(ToolError::invalid("Give term or ids, not both")),
    };
    let mut writer = match database.name() {
        "pubmed" => {
            job.fill(
                &Loader::<Article>::fetch(&database, ARTICLES_IN_A_PAGE, parse::articles_with_references),
                &hits.ids,
            )
            .await?
        }
        "pmc" => job.fill(&Loader::pmc_summaries(), &hits.ids).await?,
        "taxonomy" => job.fill(&Loader::full(&database), &hits.ids).await?,
        _ => job.fill(&Loader::summaries(&database), &hits.ids).await?,
    };
    if job.records == 0 && !job.missing.is_empty() && !session.is_unfinished() {
        return Err(ToolError::recorded());
    }
    writer.is_partial |= input.term.is_some() && job.records < hits.count;
    writer.is_partial |= job.missing.iter().any(|row| row.status == "failed");
    Ok(Output {
        count: hits.count,
        records: job.records,
        retracted: matches!(database.name(), "pubmed" | "pmc").then_some(job.retracted),
        query_translation: hits.translation,
        dataset: datasets.save(session, writer, input.save_as.as_deref()).await?,
        source: Source::new(
            database.provider(),
            database.search_url(input.term.as_deref().unwrap_or_default()),
            retrieved_at,
        ),
    })
}

struct Job<'a> {
    ncbi: &'a Ncbi,
    session: &'a Session,
    datasets: &'a Datasets,
    missing: Vec<Missing>,
    records: usize,
    retracted: usize,
}

impl Job<'_> {
    /// Writes the records page by page. The pages of a list are always the same, so a later run finds them cached.
    async fn fill<T: Rows>(&mut self, loader: &Loader<T>, ids: &[Id]) -> Result<Writer, ToolError> {
        let (ncbi, session, datasets) = (self.ncbi, self.session, self.datasets.clone());
        let database = loader.database.clone();
        let mut writer = session.blocking(move || T::start(&datasets, &database)).await??;
        let (slowest, most_held_back) = (Mutex::new(Duration::ZERO), session.time_left() / 3);
        let fetch = async |index: usize, page: &[Id]| {
            // A page that the deadline cuts off would have to be fetched twice.
            let needed = *lock(&slowest) + SAVING_TIME * (index * loader.page_size) as u32;
            if session.time_left() < needed.min(most_held_back) {
                return Err(ToolError::new(ToolError::DEADLINE, "No time is left for another page"));
            }
            let started = Instant::now();
            let (mut records, unanswered) = loader.page(ncbi, session, page).await?;
            T::complete(ncbi, session, &loader.database, &mut records.value).await?;
            let mut slowest = lock(&slowest);
            *slowest = started.elapsed().max(*slowest);
            Ok((records, unanswered))
        };
        let pages: Vec<_> = ids.chunks(loader.page_size).enumerate().map(|(index, page)| fetch(index, page)).collect();
        let mut pages = stream::iter(pages).buffered(PAGES_AT_ONCE).zip(stream::iter(ids.chunks(loader.page_size)));
        let (mut done, mut is_late) = (0, false);
        while let Some((outcome, page)) = pages.next().await {
            let (Fetched { value: records, retrieved_at }, unanswered) = match outcome {
                Ok(fetched) => fetched,
                // Pages already on their way are let finish, for the next run's sake.
                Err(error) if error.is_deadline() && done > 0 => {
                    is_late = true;
                    continue;
                }
                Err(error) if done == 0 => return Err(error),
                Err(error) => {
                    session.error(error);
                    is_late = true;
                    break;
                }
            };
            self.missing.extend(unanswered.report(session, &loader.database));
            self.records += records.len();
            self.retracted += records.iter().filter(|record| record.is_retracted()).count();
            let database = loader.database.clone();
            let write = move || T::write(&mut writer, &database, records, retrieved_at).map(|()| writer);
            writer = session.blocking(write).await??;
            done += page.len();
            session.progress(done, Some(ids.len()), "records");
        }
        if is_late {
            let left = (ids.len() - done).div_ceil(loader.page_size);
            let at_its_pace = *lock(&slowest) * left.div_ceil(PAGES_AT_ONCE) as u32;
            session.unfinished(done, ids.len(), at_its_pace.max(ncbi.time_for(left)));
        }
        let missing = self.missing.clone();
        let finish = move || {
            tables::write_missing(&mut writer, &missing)?;
            // A partial dataset is soon replaced, and its call is short of time.
            if is_late { Ok(writer) } else { T::index(&mut writer).map(|()| writer) }
        };
        session.blocking(finish).await?
    }
}
