//! Every id of a search, however many.
//!
//! PubMed gives only the first 9,999 hits, with history or without, so a larger search is split by entry date until
//! each part fits. Publication dates cannot do this: too many are the first of January.

use std::ops::RangeInclusive;

use jiff::Span;
use jiff::civil::{Date, date};
use toolkit::{Session, ToolError};
use upstream::Fetched;

use super::MOST_RECORDS;
use crate::eutils::Ncbi;
use crate::eutils::search::{CAP, Hits, Search, bracketed};
use crate::ids::{Database, Id};

const FIRST_DAY: Date = date(1600, 1, 1);
/// Fixed, so that a call which resumes on another day asks the same questions.
const LAST_DAY: Date = date(2200, 1, 1);
/// Where the first splits fall, since most entries are recent.
const LANDMARKS: [Date; 3] = [date(2013, 12, 31), date(2029, 12, 31), date(1981, 12, 31)];
const LAST_UID: u64 = 1 << 27;

/// The ids, newest first and each once.
pub async fn of(ncbi: &Ncbi, session: &Session, database: &Database, term: &str) -> Result<Fetched<Hits>, ToolError> {
    let mut found = Search::new(database, term, CAP).run(ncbi, session).await?;
    let hits = &mut found.value;
    hits.report(session);
    if hits.count > MOST_RECORDS {
        let message = format!("The search has {} hits, and a dataset takes {MOST_RECORDS}", hits.count);
        return Err(ToolError::new("TOO_MANY_RECORDS", message).context("Narrow it, or take some years at a time"));
    }
    if hits.ids.len() < hits.count {
        match database.name() {
            "pubmed" => split(ncbi, session, database, &bracketed(term)?, "EDAT", hits).await?,
            "pmc" => split(ncbi, session, database, &bracketed(term)?, "PMCLiveDate", hits).await?,
            _ => page_through(ncbi, session, database, term, hits).await?,
        }
    }
    hits.ids.sort_unstable_by(|a, b| b.cmp(a));
    hits.ids.dedup();
    if hits.ids.len() != hits.count {
        let message = format!("NCBI counts {} hits but listed {}", hits.count, hits.ids.len());
        session.warn(ToolError::new("COUNT_MISMATCH", message).context("Its index may have changed; try with refresh"));
    }
    Ok(found)
}

async fn page_through(
    ncbi: &Ncbi,
    session: &Session,
    database: &Database,
    term: &str,
    all: &mut Hits,
) -> Result<(), ToolError> {
    for start in (all.ids.len()..all.count).step_by(all.ids.len().max(1)) {
        match (Search { start, ..Search::new(database, term, CAP) }).run(ncbi, session).await {
            Ok(page) if page.value.ids.is_empty() => break,
            Ok(page) => all.ids.extend(page.value.ids),
            Err(error) if error.code == "PAST_RESULT_CAP" => break,
            Err(error) => return Err(resumable(error)),
        }
    }
    Ok(())
}

/// Some days, or some uids of one day that is too full alone.
#[derive(Clone)]
struct Part {
    days: RangeInclusive<Date>,
    uids: Option<RangeInclusive<u64>>,
}

impl Part {
    fn term(&self, term: &str, field: &str) -> String {
        let (from, to) = (self.days.start().strftime("%Y/%m/%d"), self.days.end().strftime("%Y/%m/%d"));
        let uids = self.uids.as_ref().map(|uids| format!(" AND {}:{}[UID]", uids.start(), uids.end()));
        format!("{term} AND {from}:{to}[{field}]{}", uids.unwrap_or_default())
    }

    fn halves(&self) -> Option<[Self; 2]> {
        let (first, last) = (*self.days.start(), *self.days.end());
        if first < last {
            let halfway = || first.checked_add(Span::new().days((last - first).get_days() / 2)).ok();
            let middle = LANDMARKS.into_iter().find(|day| (first..last).contains(day)).or_else(halfway)?;
            return Some([first..=middle, middle.tomorrow().ok()?..=last].map(|days| Self { days, uids: None }));
        }
        let (low, high) = self.uids.clone().unwrap_or(1..=LAST_UID).into_inner();
        let middle = low.midpoint(high);
        (low < high).then(|| [low..=middle, middle + 1..=high].map(|uids| Self { uids: Some(uids), ..self.clone() }))
    }
}

async fn split(
    ncbi: &Ncbi,
    session: &Session,
    database: &Database,
    term: &str,
    field: &str,
    all: &mut Hits,
) -> Result<(), ToolError> {
    let ask = async |part: &Part| {
        let hits =
            Search::new(database, part.term(term, field), CAP).run(ncbi, session).await.map_err(resumable)?.value;
        Ok::<_, ToolError>((hits.count, hits.ids))
    };
    let mut too_full = vec![(Part { days: FIRST_DAY..=LAST_DAY, uids: None }, all.count)];
    let mut whole_parts: Vec<Id> = Vec::new();
    while let Some((part, count)) = too_full.pop() {
        let Some([early, late]) = part.halves() else { continue };
        let (early_count, early_ids) = ask(&early).await?;
        // The other half's count follows, which saves asking when it is empty or still too large.
        let (late_count, late_ids) = match count.saturating_sub(early_count) {
            1..=CAP => ask(&late).await?,
            other => (other, Vec::new()),
        };
        for (part, count, ids) in [(early, early_count, early_ids), (late, late_count, late_ids)] {
            if count > CAP { too_full.push((part, count)) } else { whole_parts.extend(ids) }
        }
    }
    all.ids.extend(whole_parts);
    Ok(())
}

fn resumable(error: ToolError) -> ToolError {
    if error.is_deadline() {
        error.context("Still listing the ids. The same call again carries on from here")
    } else {
        error
    }
}
