//! Sources: documents as the caller was shown them. A source never changes; other text is another source.

use model::{Flag, Origin};

use crate::db::{Row, Tx};
use crate::research::{self, Key};
use crate::retractions::Retractions;
use crate::search::{self, Search};
use crate::{Error, Result, Store, params, sweep};

// The text comes last, so that reading any other column does not walk through it.
pub(crate) const SCHEMA: &str = "
    CREATE TABLE sources (
        subject TEXT NOT NULL,
        id TEXT NOT NULL,
        kept BIGINT NOT NULL,
        used_at BIGINT NOT NULL,
        retracted BIGINT NOT NULL,
        chars BIGINT NOT NULL,
        url TEXT NOT NULL,
        upstream_base TEXT,
        origin TEXT NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (subject, id)
    );
    CREATE INDEX sources_by_use ON sources (subject, used_at);
    CREATE INDEX sources_retracted ON sources (subject, url) WHERE retracted = 1;";

/// What [`summary`] reads of a source `s`.
pub(crate) const SUMMARY: &str = "s.id, s.chars, s.upstream_base, s.origin";

const URI_PREFIX: &str = "research://resource/";
/// The time of last use is kept to the day, so that reading a source again is usually not a write.
const USE_PRECISION_MS: i64 = 86_400_000;
const FEW_SOURCES: usize = 25;

/// A document to keep.
#[derive(Clone, Debug)]
pub struct NewSource {
    pub origin: Origin,
    /// The gateway or simulator that it came through, if not the real host.
    pub upstream_base: Option<String>,
    pub text: String,
    /// Whether it is never evicted, like an import, even if no research holds it.
    pub for_good: bool,
}

impl NewSource {
    fn id(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        let flags = format!("{:?}", self.origin.flags);
        for part in [&self.origin.source.url, self.upstream_base.as_deref().unwrap_or_default(), &flags, &self.text] {
            hasher.update(part.as_bytes()).update(&[0]);
        }
        hasher.finalize().to_hex()[..14].to_owned()
    }
}

/// A document that was kept.
#[derive(Clone, Debug)]
pub struct KeptSource {
    pub id: String,
    pub origin: Origin,
    pub upstream_base: Option<String>,
    pub text: String,
}

/// A kept document without its text.
#[derive(Clone, Debug)]
pub struct SourceSummary {
    pub id: String,
    pub chars: u64,
    pub upstream_base: Option<String>,
    pub origin: Origin,
}

/// Some of the sources that fit a request, and how many do.
#[derive(Clone, Debug)]
pub struct SourceList<T> {
    pub total: u64,
    pub sources: Vec<T>,
}

pub struct Sources<'a> {
    pub(crate) store: &'a Store,
}

impl Sources<'_> {
    /// The URI template of a source.
    pub const TEMPLATE: &'static str = "research://resource/{id}";

    pub fn uri(id: &str) -> String {
        format!("{URI_PREFIX}{id}")
    }

    /// The id in a source's URI. A bare id is its own.
    pub fn id_in(uri: &str) -> &str {
        uri.trim().strip_prefix(URI_PREFIX).unwrap_or(uri.trim())
    }

    /// Keeps documents for `subject` and gives their ids, in order. The same document again keeps its id and its
    /// first retrieval time.
    pub async fn keep(&self, subject: &str, sources: Vec<NewSource>) -> Result<Vec<String>> {
        Ok(self.keep_in(subject, None, sources).await?.0)
    }

    /// Like [`Self::keep`], and makes `research` hold them. Also says whether that took a write.
    pub async fn keep_in(
        &self,
        subject: &str,
        research: Option<&str>,
        sources: Vec<NewSource>,
    ) -> Result<(Vec<String>, bool)> {
        let ids: Vec<_> = sources.iter().map(NewSource::id).collect();
        let (owner, candidates) = (subject.to_owned(), ids.clone().into_iter().zip(sources));
        let research = research.map(|id| Key::new(subject, id));
        let select = move |tx: &mut dyn Tx| {
            let recently = tx.now()? - USE_PRECISION_MS;
            let mut unsaved = Vec::new();
            for (id, source) in candidates {
                let sql = "SELECT id FROM sources WHERE subject = ?1 AND id = ?2 AND used_at > ?3 AND kept >= ?4";
                let saved = tx.first(sql, params![&owner, &id, recently, source.for_good])?.is_some()
                    && research.as_ref().map_or(Ok(true), |key| research::holds_source(tx, key, &id))?;
                if !saved {
                    unsaved.push((id, source));
                }
            }
            Ok((owner, research, unsaved))
        };
        let (owner, research, unsaved) = match ids.len() {
            ..=FEW_SOURCES => self.store.library.read_few(select).await?,
            _ => self.store.library.read(select).await?,
        };
        if unsaved.is_empty() {
            return Ok((ids, false));
        }
        let _room = self.store.room_for(subject, unsaved.iter().map(|(_, it)| it.text.len() as u64).sum()).await?;
        let write = move |tx: &mut dyn Tx| {
            save(tx, &owner, research.as_ref(), &unsaved)?;
            sweep::is_due(tx)
        };
        if self.store.library.write(write).await? {
            self.store.sweep_a_little().await;
        }
        Ok((ids, true))
    }

    /// One source, which counts as used from now.
    pub async fn get(&self, subject: &str, id: &str) -> Result<Option<KeptSource>> {
        let (owner, wanted) = (subject.to_owned(), id.to_owned());
        let read = move |tx: &mut dyn Tx| {
            let retractions = Retractions::of(tx, &owner)?;
            Ok((whole(tx, &owner, &wanted, &retractions)?, tx.now()?))
        };
        let (Some((source, used_at)), now) = self.store.library.read(read).await? else { return Ok(None) };
        if used_at < now - USE_PRECISION_MS {
            let (subject, id) = (subject.to_owned(), id.to_owned());
            // A full disk must not stop reading.
            self.store.library.write(move |tx| touch(tx, &subject, &id)).await.ok();
        }
        Ok(Some(source))
    }

    /// The sources of `subject`, or those of one research, the latest first.
    pub async fn list(
        &self,
        subject: &str,
        research: Option<&str>,
        offset: u32,
        limit: u32,
    ) -> Result<SourceList<SourceSummary>> {
        let (subject, research) = (subject.to_owned(), research.map(str::to_owned));
        let (all, order) = match research {
            Some(_) => ("research_sources p WHERE subject = ?1 AND research = ?2", "source AS id, read_at AS at"),
            None => ("sources p WHERE subject = ?1", "id, used_at AS at"),
        };
        let page = format!(
            "SELECT {SUMMARY} FROM (SELECT {order} FROM {all} ORDER BY at DESC, id LIMIT {limit} OFFSET {offset}) page
             CROSS JOIN sources s WHERE s.subject = ?1 AND s.id = page.id ORDER BY page.at DESC, page.id"
        );
        let read = move |tx: &mut dyn Tx| {
            let params: Vec<_> = std::iter::once(&subject).chain(&research).map(Into::into).collect();
            let total = count(tx, &format!("SELECT count(*) FROM {all}"), &params)?;
            Ok(SourceList { total, sources: summaries(tx, &subject, &page, &params)? })
        };
        self.store.library.read(read).await
    }

    /// The sources of `subject` that match, the best first. `show` turns each into what is needed of it, so that only
    /// one whole text is in memory at a time.
    pub async fn search<T: Send + 'static>(
        &self,
        subject: &str,
        search: Search,
        show: impl Fn(KeptSource) -> T + Send + 'static,
    ) -> Result<SourceList<T>> {
        let subject = subject.to_owned();
        let read = move |tx: &mut dyn Tx| {
            let found = search::ids(tx, &subject, &search)?;
            let (retractions, mut sources) = (Retractions::of(tx, &subject)?, Vec::new());
            for id in found.sources {
                sources.extend(whole(tx, &subject, &id, &retractions)?.map(|(source, _)| show(source)));
            }
            Ok(SourceList { total: found.total, sources })
        };
        self.store.library.read(read).await
    }

    /// Up to `limit` ids that start with `prefix`.
    pub async fn ids_from(&self, subject: &str, prefix: &str, limit: u32) -> Result<Vec<String>> {
        let (subject, prefix) = (subject.to_owned(), prefix.to_owned());
        let sql = "SELECT id FROM sources WHERE subject = ?1 AND id >= ?2 ORDER BY id LIMIT ?3";
        let read = move |tx: &mut dyn Tx| {
            let mut ids = strings(tx, sql, params![&subject, &prefix, i64::from(limit)])?;
            ids.retain(|id| id.starts_with(&prefix));
            Ok(ids)
        };
        self.store.library.read(read).await
    }
}

pub(crate) fn count(tx: &mut dyn Tx, sql: &str, params: &[crate::db::Param]) -> Result<u64> {
    Ok(tx.first(sql, params)?.map_or(Ok(0), |mut row| row.take::<i64>())? as u64)
}

/// The first cell of every row.
pub(crate) fn strings(tx: &mut dyn Tx, sql: &str, params: &[crate::db::Param]) -> Result<Vec<String>> {
    tx.query(sql, params)?.iter_mut().map(Row::take).collect()
}

/// The sources of `subject` that a query for [`SUMMARY`] gives.
pub(crate) fn summaries(
    tx: &mut dyn Tx,
    subject: &str,
    sql: &str,
    params: &[crate::db::Param],
) -> Result<Vec<SourceSummary>> {
    let retractions = Retractions::of(tx, subject)?;
    tx.query(sql, params)?.iter_mut().map(|row| summary(row, &retractions)).collect()
}

fn summary(row: &mut Row, retractions: &Retractions) -> Result<SourceSummary> {
    let (id, chars, upstream_base) = (row.take()?, row.take::<i64>()? as u64, row.take()?);
    let mut origin: Origin = serde_json::from_str(&row.take::<String>()?).map_err(Error::damaged)?;
    retractions.mark(&mut origin);
    Ok(SourceSummary { id, chars, upstream_base, origin })
}

/// A source and the time of its last use.
fn whole(tx: &mut dyn Tx, subject: &str, id: &str, retractions: &Retractions) -> Result<Option<(KeptSource, i64)>> {
    let sql = format!("SELECT {SUMMARY}, s.text, s.used_at FROM sources s WHERE s.subject = ?1 AND s.id = ?2");
    let Some(mut row) = tx.first(&sql, params![subject, id])? else { return Ok(None) };
    let SourceSummary { id, upstream_base, origin, .. } = summary(&mut row, retractions)?;
    Ok(Some((KeptSource { id, origin, upstream_base, text: row.take()? }, row.take()?)))
}

/// Marks a source as used now, which also holds back a sweep that runs at the same time. Says whether it exists.
pub(crate) fn touch(tx: &mut dyn Tx, subject: &str, id: &str) -> Result<bool> {
    let now = tx.now()?;
    Ok(tx.execute("UPDATE sources SET used_at = ?3 WHERE subject = ?1 AND id = ?2", params![subject, id, now])? > 0)
}

fn save(tx: &mut dyn Tx, subject: &str, research: Option<&Key>, sources: &[(String, NewSource)]) -> Result<()> {
    // Two writers with the same sources in another order would otherwise wait for each other.
    tx.lock(&lock_name(subject))?;
    let insert = "INSERT INTO sources (subject, id, kept, used_at, retracted, chars, url, upstream_base, origin, text)
                  VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT (subject, id) DO NOTHING";
    let renew = "UPDATE sources SET used_at = ?4, kept = CASE WHEN kept = 1 THEN 1 ELSE ?3 END
                 WHERE subject = ?1 AND id = ?2";
    let (now, mut new) = (tx.now()?, Vec::new());
    for (id, NewSource { origin, upstream_base, text, for_good }) in sources {
        let json = serde_json::to_string(origin).map_err(Error::damaged)?;
        let (retracted, chars) = (origin.flags.contains(&Flag::Retracted), text.chars().count() as i64);
        let (url, base) = (&origin.source.url, upstream_base.as_ref());
        let row = params![subject, id, *for_good, now, retracted, chars, url, base, &json, text];
        match tx.execute(insert, row)? {
            0 => drop(tx.execute(renew, &row[..4])?),
            _ => new.push(search::Document { id, title: &origin.title, text }),
        }
    }
    if let Some(key) = research
        && research::enter(tx, key)?
    {
        sources.iter().try_for_each(|(id, _)| research::hold_source(tx, key, id))?;
    }
    search::index(tx, subject, &new)
}

/// The one lock for a subject's sources and researches, which refer to each other.
pub(crate) fn lock_name(subject: &str) -> String {
    format!("library of {subject}")
}
