//! Researches: a plan of sections, findings, and the sources, datasets, images and log that belong to each.
//!
//! A method that changes a research does so in one transaction, and gives `None` if the subject has no such research.

mod findings;
mod holdings;
mod plans;

pub use findings::{Evidence, Finding};
pub use holdings::{Activity, Image, LogEntry};
pub(crate) use holdings::{hold_source, holds_source};
use jiff::Timestamp;
pub use plans::{Research, Section, Status};

use crate::db::{Db, Row, Tx};
use crate::{Error, Result, SourceSummary, Store, params, sources};

pub(crate) const SCHEMA: &str = "
    CREATE TABLE researches (
        subject TEXT NOT NULL,
        research TEXT NOT NULL,
        topic TEXT NOT NULL,
        template TEXT NOT NULL,
        created_at BIGINT NOT NULL,
        used_at BIGINT NOT NULL,
        last_finding BIGINT NOT NULL,
        PRIMARY KEY (subject, research)
    );
    CREATE TABLE research_sections (
        subject TEXT NOT NULL,
        research TEXT NOT NULL,
        name TEXT NOT NULL,
        place BIGINT NOT NULL,
        title TEXT NOT NULL,
        about TEXT NOT NULL,
        status TEXT NOT NULL,
        PRIMARY KEY (subject, research, name),
        FOREIGN KEY (subject, research) REFERENCES researches ON DELETE CASCADE
    );
    CREATE TABLE research_sources (
        subject TEXT NOT NULL,
        research TEXT NOT NULL,
        source TEXT NOT NULL,
        read_at BIGINT NOT NULL,
        PRIMARY KEY (subject, research, source),
        FOREIGN KEY (subject, research) REFERENCES researches ON DELETE CASCADE,
        FOREIGN KEY (subject, source) REFERENCES sources
    );
    CREATE INDEX research_sources_by_source ON research_sources (subject, source);
    CREATE TABLE research_findings (
        subject TEXT NOT NULL,
        research TEXT NOT NULL,
        number BIGINT NOT NULL,
        section TEXT NOT NULL,
        claim TEXT NOT NULL,
        source TEXT,
        text_before TEXT,
        quote TEXT,
        text_after TEXT,
        PRIMARY KEY (subject, research, number),
        FOREIGN KEY (subject, research) REFERENCES researches ON DELETE CASCADE
    );
    CREATE INDEX research_findings_by_section ON research_findings (subject, research, section, source);
    CREATE TABLE research_datasets (
        subject TEXT NOT NULL,
        research TEXT NOT NULL,
        dataset TEXT NOT NULL,
        PRIMARY KEY (subject, research, dataset),
        FOREIGN KEY (subject, research) REFERENCES researches ON DELETE CASCADE,
        FOREIGN KEY (subject, dataset) REFERENCES datasets ON DELETE CASCADE
    );
    CREATE INDEX research_datasets_by_dataset ON research_datasets (subject, dataset);
    CREATE TABLE research_images (
        subject TEXT NOT NULL,
        research TEXT NOT NULL,
        digest TEXT NOT NULL,
        added_at BIGINT NOT NULL,
        caption TEXT NOT NULL,
        source TEXT,
        credit TEXT,
        media_type TEXT NOT NULL,
        data BYTEA NOT NULL,
        PRIMARY KEY (subject, research, digest),
        FOREIGN KEY (subject, research) REFERENCES researches ON DELETE CASCADE
    );
    CREATE TABLE research_log (
        subject TEXT NOT NULL,
        research TEXT NOT NULL,
        place BIGINT NOT NULL,
        logged_at BIGINT NOT NULL,
        digest TEXT NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (subject, research, place),
        FOREIGN KEY (subject, research) REFERENCES researches ON DELETE CASCADE
    );
    CREATE INDEX research_log_by_digest ON research_log (subject, research, digest);";

/// What one addition to a research is taken to need of a quota, until that is next counted.
const ADDITION_BYTES: u64 = 16 << 10;

/// The researches of one subject.
pub struct Researches<'a> {
    store: &'a Store,
    db: &'a Db,
    subject: String,
}

/// All that a report shows, as of one moment.
#[derive(Clone, Debug)]
pub struct Contents {
    pub research: Research,
    /// In the order of their numbers.
    pub findings: Vec<Finding>,
    /// The sources that findings cite.
    pub cited: Vec<SourceSummary>,
    pub datasets: Vec<String>,
    pub images: Vec<Image>,
}

#[derive(Clone)]
pub(crate) struct Key {
    subject: String,
    research: String,
}

impl Key {
    pub(crate) fn new(subject: &str, research: &str) -> Self {
        Self { subject: subject.to_owned(), research: research.to_owned() }
    }

    /// The rows of `sql`, whose `?1` is the subject and `?2` the research, each read by `read`.
    fn rows<T>(&self, tx: &mut dyn Tx, sql: &str, read: impl FnMut(&mut Row) -> Result<T>) -> Result<Vec<T>> {
        tx.query(sql, params![&self.subject, &self.research])?.iter_mut().map(read).collect()
    }
}

impl Store {
    pub fn researches(&self, subject: &str) -> Researches<'_> {
        Researches { store: self, db: &self.library, subject: subject.to_owned() }
    }
}

impl Researches<'_> {
    pub async fn contents(&self, id: &str) -> Result<Option<Contents>> {
        let read = |tx: &mut dyn Tx, key: &Key| {
            let Some(research) = plans::load(tx, key)? else { return Ok(None) };
            let cited = format!(
                "SELECT {} FROM sources s WHERE s.subject = ?1
                 AND s.id IN (SELECT source FROM research_findings WHERE subject = ?1 AND research = ?2)",
                sources::SUMMARY
            );
            Ok(Some(Contents {
                research,
                findings: findings::all(tx, key)?,
                cited: sources::summaries(tx, &key.subject, &cited, params![&key.subject, &key.research])?,
                datasets: holdings::datasets(tx, key)?,
                images: holdings::images(tx, key)?,
            }))
        };
        self.read(id, read).await
    }

    /// Deletes a research. Its sources and datasets stay until they have gone unused for long enough.
    pub async fn delete(&self, id: &str) -> Result<Option<()>> {
        let sql = "DELETE FROM researches WHERE subject = ?1 AND research = ?2";
        self.change(id, |tx, key| tx.execute(sql, params![&key.subject, &key.research]).map(drop)).await
    }

    async fn read<T: Send + 'static>(
        &self,
        id: &str,
        work: impl FnOnce(&mut dyn Tx, &Key) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let key = Key::new(&self.subject, id);
        self.db.read(move |tx| work(tx, &key)).await
    }

    /// A change that takes room.
    async fn add_to<T: Send + 'static>(
        &self,
        id: &str,
        work: impl FnOnce(&mut dyn Tx, &Key) -> Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let _room = self.store.room_for(&self.subject, ADDITION_BYTES).await?;
        self.change(id, work).await
    }

    async fn change<T: Send + 'static>(
        &self,
        id: &str,
        work: impl FnOnce(&mut dyn Tx, &Key) -> Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let key = Key::new(&self.subject, id);
        self.db.write(move |tx| enter(tx, &key)?.then(|| work(tx, &key)).transpose()).await
    }
}

/// Starts every change: takes the lock and marks the research as used. Says whether it exists.
pub(crate) fn enter(tx: &mut dyn Tx, key: &Key) -> Result<bool> {
    tx.lock(&sources::lock_name(&key.subject))?;
    let (sql, now) = ("UPDATE researches SET used_at = ?3 WHERE subject = ?1 AND research = ?2", tx.now()?);
    Ok(tx.execute(sql, params![&key.subject, &key.research, now])? > 0)
}

/// The next cell as a time, in whole seconds.
fn time(row: &mut Row) -> Result<Timestamp> {
    Timestamp::from_second(row.take::<i64>()? / 1000).map_err(Error::damaged)
}
