//! What a research gathers as it goes: sources, datasets, images and its log.

use jiff::Timestamp;

use super::{Key, Researches, time};
use crate::db::{Row, Tx};
use crate::{Error, Result, params, sources};

/// A chart or a structure that a call showed.
#[derive(Clone, Debug)]
pub struct Image {
    /// Gives way to the title of its source, if it has one.
    pub caption: String,
    /// The id of the source that was shown with it.
    pub source: Option<String>,
    /// Where it, or its data, came from.
    pub credit: Option<model::Source>,
    pub media_type: String,
    pub data: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct LogEntry {
    pub at: Timestamp,
    pub text: String,
}

/// What one call adds to a research.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// A line for the log, unless the log has it already.
    pub done: Option<String>,
    /// A line for the log, every time.
    pub failed: Option<String>,
    /// The ids of saved sources that were read again.
    pub sources: Vec<String>,
    pub datasets: Vec<String>,
    pub images: Vec<Image>,
}

impl Researches<'_> {
    /// Adds what is new of `activity` and says whether anything was. If nothing is, nothing is written.
    pub async fn record(&self, id: &str, activity: Activity) -> Result<bool> {
        let Some(new) = self.read(id, |tx, key| only_new(tx, key, activity)).await? else { return Ok(false) };
        Ok(self.add_to(id, move |tx, key| add(tx, key, &new)).await?.is_some())
    }

    /// The last `limit` entries, oldest first, and how many there are in all.
    pub async fn log(&self, id: &str, limit: u32) -> Result<(Vec<LogEntry>, u64)> {
        let read = move |tx: &mut dyn Tx, key: &Key| {
            let total = log_length(tx, key)?;
            let sql = "SELECT logged_at, entry FROM research_log
                       WHERE subject = ?1 AND research = ?2 AND place > ?3 ORDER BY place";
            let mut rows = tx.query(sql, params![&key.subject, &key.research, total - i64::from(limit)])?;
            let entry = |row: &mut Row| Ok(LogEntry { at: time(row)?, text: row.take()? });
            Ok((rows.iter_mut().map(entry).collect::<Result<_>>()?, total as u64))
        };
        self.read(id, read).await
    }
}

fn digest(bytes: impl AsRef<[u8]>) -> String {
    blake3::hash(bytes.as_ref()).to_hex()[..24].to_owned()
}

fn has(tx: &mut dyn Tx, key: &Key, table: &str, column: &str, value: &str) -> Result<bool> {
    let sql = format!("SELECT research FROM {table} WHERE subject = ?1 AND research = ?2 AND {column} = ?3 LIMIT 1");
    Ok(tx.first(&sql, params![&key.subject, &key.research, value])?.is_some())
}

fn only_new(tx: &mut dyn Tx, key: &Key, activity: Activity) -> Result<Option<Activity>> {
    let mut new = Activity { failed: activity.failed, ..Activity::default() };
    if let Some(line) = activity.done {
        new.done = (!has(tx, key, "research_log", "digest", &digest(&line))?).then_some(line);
    }
    for id in activity.sources {
        new.sources.extend((!holds_source(tx, key, &id)?).then_some(id));
    }
    for name in activity.datasets {
        new.datasets.extend((!has(tx, key, "research_datasets", "dataset", &name)?).then_some(name));
    }
    for image in activity.images {
        new.images.extend((!has(tx, key, "research_images", "digest", &digest(&image.data))?).then_some(image));
    }
    let items = new.sources.len() + new.datasets.len() + new.images.len();
    Ok((items > 0 || new.done.is_some() || new.failed.is_some()).then_some(new))
}

fn add(tx: &mut dyn Tx, key: &Key, activity: &Activity) -> Result<()> {
    let (Key { subject, research }, now) = (key, tx.now()?);
    for id in &activity.sources {
        sources::touch(tx, subject, id)?.then(|| hold_source(tx, key, id)).transpose()?;
    }
    for name in &activity.datasets {
        tx.lock("datasets")?;
        let sql =
            "INSERT INTO research_datasets SELECT subject, ?2, name FROM datasets WHERE subject = ?1 AND name = ?3
                   ON CONFLICT DO NOTHING";
        tx.execute(sql, params![subject, research, name])?;
    }
    for Image { caption, source, credit, media_type, data } in &activity.images {
        let credit = credit.as_ref().map(serde_json::to_string).transpose().map_err(Error::damaged)?;
        let (source, credit) = (source.as_ref(), credit.as_ref());
        tx.execute(
            "INSERT INTO research_images VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO NOTHING",
            params![subject, research, &digest(data), now, caption, source, credit, media_type, data.as_slice()],
        )?;
    }
    activity.done.iter().chain(&activity.failed).try_for_each(|line| log(tx, key, line))
}

pub(crate) fn holds_source(tx: &mut dyn Tx, key: &Key, source: &str) -> Result<bool> {
    has(tx, key, "research_sources", "source", source)
}

pub(crate) fn hold_source(tx: &mut dyn Tx, key: &Key, source: &str) -> Result<()> {
    let (sql, now) = ("INSERT INTO research_sources VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO NOTHING", tx.now()?);
    tx.execute(sql, params![&key.subject, &key.research, source, now]).map(drop)
}

fn log_length(tx: &mut dyn Tx, key: &Key) -> Result<i64> {
    let sql = "SELECT place FROM research_log WHERE subject = ?1 AND research = ?2 ORDER BY place DESC LIMIT 1";
    Ok(key.rows(tx, sql, Row::take)?.pop().unwrap_or(0))
}

pub(super) fn log(tx: &mut dyn Tx, key: &Key, line: &str) -> Result<()> {
    let (place, now) = (log_length(tx, key)? + 1, tx.now()?);
    let sql = "INSERT INTO research_log VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
    tx.execute(sql, params![&key.subject, &key.research, place, now, &digest(line), line]).map(drop)
}

pub(super) fn datasets(tx: &mut dyn Tx, key: &Key) -> Result<Vec<String>> {
    key.rows(
        tx,
        "SELECT dataset FROM research_datasets WHERE subject = ?1 AND research = ?2 ORDER BY dataset",
        Row::take,
    )
}

pub(super) fn images(tx: &mut dyn Tx, key: &Key) -> Result<Vec<Image>> {
    let sql = "SELECT (SELECT origin FROM sources WHERE subject = ?1 AND id = i.source),
                   caption, source, credit, media_type, data
               FROM research_images i WHERE subject = ?1 AND research = ?2 ORDER BY added_at, digest";
    let image = |row: &mut Row| {
        let origin = row.take::<Option<String>>()?.as_deref().map(serde_json::from_str::<model::Origin>).transpose();
        let (caption, source, credit): (_, _, Option<String>) = (row.take()?, row.take()?, row.take()?);
        let caption = origin.map_err(Error::damaged)?.map_or(caption, |origin| origin.title);
        let credit = credit.as_deref().map(serde_json::from_str).transpose().map_err(Error::damaged)?;
        Ok(Image { caption, source, credit, media_type: row.take()?, data: row.take()? })
    };
    key.rows(tx, sql, image)
}
