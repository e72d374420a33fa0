//! Eviction of sources and datasets that have not been used for 30 days.
//!
//! It rides on a call that has just written something, at most once a day for all processes together.

use std::time::Duration;

use crate::catalogue::DAY;
use crate::db::Tx;
use crate::{Result, Store, params};

pub(crate) const SCHEMA: &str = "CREATE TABLE chores (name TEXT PRIMARY KEY, done_at BIGINT NOT NULL);";

/// A day more than the 30, since the time of last use is kept only to the day.
const UNUSED: Duration = DAY.saturating_mul(31);
/// Bounds the delay of the call that a sweep rides on.
const SOURCES_AT_ONCE: i64 = 500;

/// What a sweep removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Swept {
    pub sources: u64,
    pub datasets: u64,
}

impl Store {
    /// Evicts all that is due. What a research holds, imports and named datasets stay, and so does a retracted source,
    /// which marks the other copies of its work.
    pub async fn sweep(&self) -> Result<Swept> {
        let mut sources = 0;
        loop {
            let removed = self.library.write(sweep_sources).await?;
            sources += removed;
            if removed < SOURCES_AT_ONCE as u64 {
                return Ok(Swept { sources, datasets: self.sweep_datasets(UNUSED).await? });
            }
        }
    }

    /// Does a bounded part of a sweep if none has been finished in the last day.
    pub async fn sweep_if_due(&self) {
        if self.library.write(is_due).await.unwrap_or(false) {
            self.sweep_a_little().await;
        }
    }

    /// A failure here is not the failure of the call, and the next sweep tries again.
    pub(crate) async fn sweep_a_little(&self) {
        if self.library.write(sweep_sources).await.is_ok_and(|removed| removed < SOURCES_AT_ONCE as u64) {
            self.sweep_datasets(UNUSED).await.ok();
        }
    }
}

/// Needs a write transaction: a new store notes that it has nothing to sweep.
pub(crate) fn is_due(tx: &mut dyn Tx) -> Result<bool> {
    match tx.first("SELECT done_at FROM chores WHERE name = 'sweep'", &[])? {
        Some(mut row) => Ok((tx.now()? - row.take::<i64>()?).abs() > DAY.as_millis() as i64),
        None => mark_done(tx).map(|()| false),
    }
}

fn mark_done(tx: &mut dyn Tx) -> Result<()> {
    let now = tx.now()?;
    tx.execute("INSERT INTO chores VALUES ('sweep', ?1) ON CONFLICT (name) DO UPDATE SET done_at = ?1", params![now])?;
    Ok(())
}

fn sweep_sources(tx: &mut dyn Tx) -> Result<u64> {
    tx.lock("sweep")?;
    let before = tx.now()? - UNUSED.as_millis() as i64;
    // The outer test of `used_at` spares a source that another transaction has just taken up.
    let sql = "DELETE FROM sources WHERE used_at < ?1 AND (subject, id) IN (
                   SELECT subject, id FROM sources s WHERE used_at < ?1 AND kept = 0 AND retracted = 0 AND NOT EXISTS
                       (SELECT 1 FROM research_sources WHERE subject = s.subject AND source = s.id)
                   LIMIT ?2)";
    let removed = tx.execute(sql, params![before, SOURCES_AT_ONCE])?;
    if removed < SOURCES_AT_ONCE as u64 {
        mark_done(tx)?;
    }
    Ok(removed)
}
