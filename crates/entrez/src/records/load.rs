//! Fetches records a page at a time, and accounts for every id that was asked for.

use std::collections::{HashMap, HashSet};

use futures::{StreamExt, stream};
use jiff::Timestamp;
use toolkit::{Keep, Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::missing::{Unanswered, damaged_records};
use super::{Kept, Missing, Record};
use crate::eutils::reply::{BAD_ID, Records, TOO_LARGE_FOR_JSON};
use crate::eutils::{DAY, History, Ncbi, Params};
use crate::ids::{Database, Id};
use crate::pubmed::{Article, parse};

/// Enough to keep the rate slots in use while a slow page arrives.
const PAGES_AT_ONCE: usize = 3;

/// How to get one kind of record.
pub struct Loader<T> {
    pub database: Database,
    pub utility: &'static str,
    pub options: Params,
    pub page_size: usize,
    pub read: fn(&Reply) -> Result<Records<T>, Fault>,
}

pub enum Wanted {
    Ids(Vec<Id>),
    History { set: History, start: usize, count: usize },
}

impl Wanted {
    /// NCBI does not say how large a stored set is.
    pub fn suggest_next_page(&self, session: &Session) {
        if let Self::History { start, count, .. } = self {
            session
                .suggest(format!("If the set has more than {0} records, retstart {0} gives the next", start + count));
        }
    }
}

/// The records in the order asked for, and the ids that gave none.
pub struct Loaded<T> {
    pub records: Vec<Fetched<T>>,
    pub missing: Vec<Missing>,
}

impl Loader<Article> {
    pub fn pubmed() -> Self {
        Self::fetch(&Database::pubmed(), 500, parse::articles)
    }
}

impl<T: Record> Loader<T> {
    pub fn fetch(database: &Database, page_size: usize, read: fn(&Reply) -> Result<Records<T>, Fault>) -> Self {
        let options = vec![("retmode", "xml".into())];
        Self { database: database.clone(), utility: "efetch.fcgi", options, page_size, read }
    }

    pub fn summary(database: &Database, retmode: &str, read: fn(&Reply) -> Result<Records<T>, Fault>) -> Self {
        let options = vec![("version", "2.0".into()), ("retmode", retmode.into())];
        Self { database: database.clone(), utility: "esummary.fcgi", options, page_size: 400, read }
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.options.push((name, value.into()));
        self
    }

    async fn send(
        &self,
        ncbi: &Ncbi,
        session: &Session,
        which: Params,
        asked: &[Id],
    ) -> Result<Fetched<Records<T>>, ToolError> {
        let mut params = [vec![("db", self.database.name().to_owned())], which, self.options.clone()].concat();
        let (read, database, asked) = (self.read, self.database.clone(), HashSet::from_iter(asked.to_vec()));
        let reader = move |reply: &Reply| {
            let records = read(reply)?;
            let is_as_asked = asked.is_empty() || unasked(&database, &asked, &records.sound).is_empty();
            let is_sound = is_as_asked && records.damaged == 0;
            Ok(if is_sound { answer(records, asked.len().max(1)) } else { Answer::Passing(records) })
        };
        let request = |params: &Params| {
            Ok::<_, ToolError>(ncbi.request(self.utility, params)?.cache_for(DAY).max_bytes(256 << 20))
        };
        match ncbi.upstream.fetch(session, request(&params)?, reader.clone()).await {
            Err(error) if error.code == TOO_LARGE_FOR_JSON => {
                params.retain(|(name, _)| *name != "retmode");
                ncbi.upstream.fetch(session, request(&params)?, reader).await
            }
            outcome => outcome,
        }
    }

    /// One request's records in the order of `ids`, and the ids that none of them answers.
    pub async fn page(
        &self,
        ncbi: &Ncbi,
        session: &Session,
        ids: &[Id],
    ) -> Result<(Fetched<Vec<T>>, Unanswered), ToolError> {
        let (mut sent, mut damaged) = (ids.to_vec(), 0);
        let mut fetched = Fetched { value: Vec::new(), retrieved_at: Timestamp::now() };
        while !sent.is_empty() {
            match self.send(ncbi, session, vec![("id", Id::join(&sent))], &sent).await {
                Ok(answer) => {
                    damaged = answer.value.damaged;
                    fetched = answer.map(|records| records.sound);
                    break;
                }
                // One unknown accession can make NCBI refuse the whole list.
                Err(error) if error.code == BAD_ID => {
                    let named: HashSet<_> = error.context.split([' ', ',', ';', ':']).map(Id::of).collect();
                    let before = sent.len();
                    sent.retain(|id| !named.contains(id));
                    if sent.len() == before {
                        return Err(error);
                    }
                }
                Err(error) => return Err(error),
            }
        }
        let others = unasked(&self.database, &HashSet::from_iter(sent), &fetched.value);
        let ids = self.arrange(session, ids, &mut fetched.value);
        Ok((fetched, Unanswered { ids, others, damaged }))
    }

    /// Keeps, for each id, the last record that answers it: PubMed may send several versions of one article.
    fn arrange(&self, session: &Session, ids: &[Id], records: &mut Vec<T>) -> Vec<Id> {
        let named =
            records.iter().enumerate().flat_map(|(at, it)| it.ids(&self.database).into_iter().map(move |id| (id, at)));
        let places: HashMap<Id, usize> = named.collect();
        let mut unplaced: Vec<_> = records.drain(..).map(Some).collect();
        let mut missing = Vec::new();
        for id in ids {
            match places.get(id) {
                Some(at) => records.extend(unplaced[*at].take()),
                None => missing.push(id.clone()),
            }
        }
        // Records that do not say which id they answer cannot be matched, only counted.
        let before = records.len();
        records.extend(unplaced.into_iter().flatten().filter(|record| record.ids(&self.database).is_empty()));
        if records.len() == before {
            return missing;
        }
        if records.len() < ids.len() {
            let message =
                format!("{} records came for {} ids, and do not say which they answer", records.len(), ids.len());
            session.warn(ToolError::new("FEWER_RECORDS", message));
        }
        Vec::new()
    }

    /// The records that exist, by id. Any failure fails the whole.
    pub async fn by_id(
        &self,
        ncbi: &Ncbi,
        session: &Session,
        ids: &[Id],
    ) -> Result<HashMap<Id, Fetched<T>>, ToolError> {
        let (found, doubts) = self.usable_by_id(ncbi, session, ids).await?;
        doubts.into_iter().next().map_or(Ok(found), Err)
    }

    /// The sound records by id, and why there may be more.
    pub async fn usable_by_id(
        &self,
        ncbi: &Ncbi,
        session: &Session,
        ids: &[Id],
    ) -> Result<(HashMap<Id, Fetched<T>>, Vec<ToolError>), ToolError> {
        let (mut found, mut doubts) = (HashMap::new(), Vec::new());
        for page in ids.chunks(self.page_size) {
            let (Fetched { value: records, retrieved_at }, unanswered) = self.page(ncbi, session, page).await?;
            doubts.extend(unanswered.doubt());
            let keyed =
                |value: T| Some((value.ids(&self.database).into_iter().next()?, Fetched { value, retrieved_at }));
            found.extend(records.into_iter().filter_map(keyed));
        }
        Ok((found, doubts))
    }

    /// All that can be had in this call. What is missing is recorded in the session.
    pub async fn all(&self, ncbi: &Ncbi, session: &Session, wanted: &Wanted) -> Result<Loaded<T>, ToolError> {
        let mut loaded = Loaded { records: Vec::new(), missing: Vec::new() };
        let ids = match wanted {
            Wanted::Ids(ids) => ids,
            Wanted::History { set, start, count } => {
                // The next page starts after the places asked for, however many records came.
                for from in (*start..start + count).step_by(self.page_size) {
                    let size = self.page_size.min(start + count - from);
                    match self.send(ncbi, session, set.page(from, size), &[]).await {
                        Ok(page) if page.value.damaged > 0 => {
                            session.error(
                                damaged_records().context(format!("{} from retstart {from}", page.value.damaged)),
                            );
                            loaded.add(page.map(|records| records.sound));
                        }
                        Ok(page) if page.value.sound.is_empty() => break,
                        Ok(page) => loaded.add(page.map(|records| records.sound)),
                        Err(error) if from > *start && !error.is_deadline() => {
                            session.error(error.context(format!("From retstart {from}, which may be past the end")));
                            break;
                        }
                        Err(error) => return Err(error),
                    }
                }
                return Ok(loaded);
            }
        };
        let pages: Vec<_> = ids
            .chunks(self.page_size)
            .map(|page| async move { (page, self.page(ncbi, session, page).await) })
            .collect();
        let mut pages = stream::iter(pages).buffered(PAGES_AT_ONCE);
        let (mut done, mut pending) = (0, 0);
        while let Some((page, outcome)) = pages.next().await {
            let mark = |status| page.iter().map(move |id| Missing { id: id.to_string(), status });
            match outcome {
                Ok((records, unanswered)) => {
                    loaded.add(records);
                    loaded.missing.extend(unanswered.report(session, &self.database));
                }
                Err(error) if loaded.records.is_empty() && loaded.missing.is_empty() => return Err(error),
                Err(error) if error.is_deadline() => {
                    pending += page.len();
                    loaded.missing.extend(mark("pending"));
                }
                Err(error) => {
                    session.error(error);
                    loaded.missing.extend(mark("failed"));
                }
            }
            done += page.len();
            session.progress(done, Some(ids.len()), "records");
        }
        if pending > 0 {
            session.unfinished(ids.len() - pending, ids.len(), ncbi.time_for(pending.div_ceil(self.page_size)));
        }
        Ok(loaded)
    }
}

/// The first id of each record that answers none of `asked`.
fn unasked(database: &Database, asked: &HashSet<Id>, records: &[impl Record]) -> Vec<Id> {
    let ids = records.iter().map(|record| record.ids(database));
    ids.filter(|ids| !ids.iter().any(|id| asked.contains(id))).filter_map(|ids| ids.into_iter().next()).collect()
}

/// A record that is missing now may be there in an hour. Only a bulk page with few gaps is still worth keeping.
fn answer<T>(records: Records<T>, expected: usize) -> Answer<Records<T>> {
    let gaps_allowed = if expected > 200 { expected / 20 } else { 0 };
    if records.sound.len() + gaps_allowed < expected { Answer::Absent(records) } else { Answer::Found(records) }
}

impl<T: Record> Loaded<T> {
    fn add(&mut self, Fetched { value, retrieved_at }: Fetched<Vec<T>>) {
        self.records.extend(value.into_iter().map(|value| Fetched { value, retrieved_at }));
    }

    /// Takes the records out, each in the form to be shown and with its origin.
    pub fn keep<U>(&mut self, database: &Database, show: impl Fn(T) -> U) -> Vec<Kept<U>> {
        let keep = |it: Fetched<T>| Kept {
            resource: Keep(it.value.origin(database, it.retrieved_at)),
            record: show(it.value),
        };
        self.records.drain(..).map(keep).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_that_lacks_many_records_is_soon_asked_for_again() {
        let is_kept =
            |(came, expected)| matches!(answer(vec![Some(()); came].into_iter().collect(), expected), Answer::Found(_));
        assert_eq!(
            [(5, 5), (4, 5), (990, 1000), (500, 1000), (0, 1000)].map(is_kept),
            [true, false, true, false, false]
        );
    }
}
