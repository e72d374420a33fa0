//! Rate slots: a log of recent sends that every process consults just before it sends.
//!
//! Nothing is booked ahead, so a process that dies leaves no gap. Waiters queue by arrival, so that a busy process
//! cannot starve another; one that does not come back when it said it would loses its place.

use std::time::Duration;

use crate::db::{Db, Tx};
use crate::{Result, params};

pub(crate) const SCHEMA: &str = "
    CREATE TABLE slot_sends (pace TEXT NOT NULL, claimant BIGINT NOT NULL, at BIGINT NOT NULL, forget_at BIGINT NOT NULL);
    CREATE INDEX slot_sends_by_pace ON slot_sends (pace, at);
    CREATE INDEX slot_sends_by_age ON slot_sends (forget_at);
    CREATE TABLE slot_waiters (claimant BIGINT PRIMARY KEY, pace TEXT NOT NULL, since BIGINT NOT NULL, due BIGINT NOT NULL);
    CREATE TABLE slot_pauses (
        pace TEXT PRIMARY KEY, until BIGINT NOT NULL, length BIGINT NOT NULL, blocked BIGINT NOT NULL, reason TEXT NOT NULL
    );";

/// How late a waiter may be before it loses its place.
const WAITER_GRACE_MS: i64 = 150;
/// A waiter comes back at least this often, so that one who has gone is soon forgotten.
const LONGEST_WAIT_STEP: Duration = Duration::from_secs(2);
const YIELD_MS: i64 = 10;
const DAY_MS: i64 = 86_400_000;

/// At most `requests` in any sliding `window`, over all processes that use `key`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pace {
    pub key: String,
    pub requests: u32,
    pub window: Duration,
}

impl Pace {
    pub fn new(key: impl Into<String>, requests: u32, window: Duration) -> Self {
        Self { key: key.into(), requests, window }
    }

    pub fn per_second(key: impl Into<String>, requests: u32) -> Self {
        Self::new(key, requests, Duration::from_secs(1))
    }

    /// The window with a margin for requests that take unequal times to arrive.
    fn span_ms(&self) -> i64 {
        let window = self.window.as_millis() as i64;
        window + (window / 20).min(500)
    }

    /// The average time that one request takes up.
    pub fn interval(&self) -> Duration {
        Duration::from_millis(self.span_ms() as u64) / self.requests.max(1)
    }

    /// Short windows use the steady clock, which a change of time cannot fool. Long ones must outlast a restart.
    fn now(&self, tx: &mut dyn Tx) -> Result<i64> {
        if self.window <= Duration::from_secs(120) { tx.steady_now() } else { tx.now() }
    }
}

/// A stop that applies to every process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pause {
    pub length: Duration,
    /// Whether the upstream has refused us, so that callers should give up now instead of waiting.
    pub blocked: bool,
    pub reason: String,
}

/// Leave to send one request now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    claimant: i64,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Claim {
    Granted(Slot),
    /// No slot for about this long. To keep its place, the claimant comes back by then or within [`Slots::STEP`].
    Wait(Duration),
    /// The length is what is left of the pause.
    Paused(Pause),
}

pub struct Slots<'a> {
    pub(crate) db: &'a Db,
}

impl Slots<'_> {
    /// The longest that a waiter may stay away.
    pub const STEP: Duration = LONGEST_WAIT_STEP;

    /// Claims a slot in all of `paces` or in none. `claimant` is a random number that stands for one request.
    pub async fn claim(&self, paces: &[Pace], claimant: i64) -> Result<Claim> {
        let paces = paces.to_vec();
        self.db.write(move |tx| claim(tx, &paces, claimant)).await
    }

    /// Notes that a request may have arrived `late` after its slot was claimed, as on a new connection.
    pub async fn arrived_late(&self, slot: Slot, paces: &[Pace], late: Duration) -> Result<()> {
        let paces = paces.to_vec();
        let write = move |tx: &mut dyn Tx| {
            let sql = "UPDATE slot_sends SET at = at + ?3 WHERE pace = ?1 AND claimant = ?2";
            let late = late.as_millis() as i64;
            paces.iter().try_for_each(|pace| tx.execute(sql, params![&pace.key, slot.claimant, late]).map(drop))
        };
        self.db.write(write).await
    }

    /// Stops all sends under `key`, unless they are already stopped for longer.
    pub async fn pause(&self, key: &str, pause: Pause) -> Result<()> {
        let key = key.to_owned();
        let write = move |tx: &mut dyn Tx| {
            let length = (pause.length.as_millis() as i64).min(DAY_MS);
            let now = tx.now()?;
            tx.execute("DELETE FROM slot_pauses WHERE until < ?1", params![now])?;
            let sql = "INSERT INTO slot_pauses VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (pace) DO UPDATE
                       SET until = ?2, length = ?3, blocked = ?4, reason = ?5 WHERE slot_pauses.until < ?2";
            tx.execute(sql, params![&key, now + length, length, pause.blocked, &pause.reason]).map(drop)
        };
        self.db.write(write).await
    }
}

fn claim(tx: &mut dyn Tx, paces: &[Pace], claimant: i64) -> Result<Claim> {
    tx.lock("slots")?;
    let (now, steady) = (tx.now()?, tx.steady_now()?);
    for pace in paces {
        if let Some(pause) = pause_left(tx, &pace.key, now)? {
            return Ok(Claim::Paused(pause));
        }
    }
    let step = LONGEST_WAIT_STEP.as_millis() as i64;
    tx.execute(
        "DELETE FROM slot_waiters WHERE due < ?1 OR due > ?2",
        params![steady - WAITER_GRACE_MS, steady + step + WAITER_GRACE_MS],
    )?;
    // The queue is for the first pace. One who waits for another of their paces must not hold it up.
    let Some((queued, others)) = paces.split_first() else { return Ok(Claim::Granted(Slot { claimant })) };
    let mut wait = 0;
    for pace in others {
        wait = wait.max(wait_for(tx, pace, 0)?);
    }
    if wait == 0 {
        let ahead = waiters_ahead(tx, queued, claimant)?;
        wait = wait_for(tx, queued, ahead)?;
        if wait > 0 {
            let sql = "INSERT INTO slot_waiters VALUES (?1, ?2, ?3, ?4) ON CONFLICT (claimant) DO UPDATE SET due = ?4";
            tx.execute(sql, params![claimant, &queued.key, steady, steady + wait.min(step)])?;
            return Ok(Claim::Wait(Duration::from_millis(wait as u64)));
        }
    }
    tx.execute("DELETE FROM slot_waiters WHERE claimant = ?1", params![claimant])?;
    if wait > 0 {
        return Ok(Claim::Wait(Duration::from_millis(wait as u64)));
    }
    tx.execute("DELETE FROM slot_sends WHERE forget_at < ?1", params![now])?;
    for pace in paces {
        let at = pace.now(tx)?;
        let forget_at = now + pace.span_ms() + 7 * DAY_MS;
        tx.execute("INSERT INTO slot_sends VALUES (?1, ?2, ?3, ?4)", params![&pace.key, claimant, at, forget_at])?;
    }
    Ok(Claim::Granted(Slot { claimant }))
}

fn pause_left(tx: &mut dyn Tx, key: &str, now: i64) -> Result<Option<Pause>> {
    // If the clock was set back, the pause still ends within its own length.
    tx.execute(
        "UPDATE slot_pauses SET until = ?2 + length WHERE pace = ?1 AND until > ?2 + length",
        params![key, now],
    )?;
    let row =
        tx.first("SELECT until, blocked, reason FROM slot_pauses WHERE pace = ?1 AND until > ?2", params![key, now])?;
    let Some(mut row) = row else { return Ok(None) };
    let length = Duration::from_millis((row.take::<i64>()? - now) as u64);
    Ok(Some(Pause { length, blocked: row.take::<i64>()? != 0, reason: row.take()? }))
}

fn waiters_ahead(tx: &mut dyn Tx, pace: &Pace, claimant: i64) -> Result<usize> {
    let queue =
        tx.query("SELECT claimant FROM slot_waiters WHERE pace = ?1 ORDER BY since, claimant", params![&pace.key])?;
    let queue = queue.into_iter().map(|mut row| row.take()).collect::<Result<Vec<i64>>>()?;
    Ok(queue.iter().position(|waiter| *waiter == claimant).unwrap_or(queue.len()))
}

/// Milliseconds until there is room for one more request after those of `ahead` waiters.
fn wait_for(tx: &mut dyn Tx, pace: &Pace, ahead: usize) -> Result<i64> {
    let (now, span) = (pace.now(tx)?, pace.span_ms());
    tx.execute("DELETE FROM slot_sends WHERE pace = ?1 AND at <= ?2", params![&pace.key, now - span])?;
    // Sends from the future mean that the clock restarted or was set back. They count as made just now.
    tx.execute("UPDATE slot_sends SET at = ?2 WHERE pace = ?1 AND at > ?2", params![&pace.key, now])?;
    let Some(sends_to_skip) = (pace.requests as usize).checked_sub(ahead + 1) else {
        // Those ahead will fill the window. Look again as soon as the first of them can go.
        return Ok(wait_for(tx, &Pace { requests: pace.requests.max(1), ..pace.clone() }, 0)?.max(YIELD_MS));
    };
    let sql = "SELECT at FROM slot_sends WHERE pace = ?1 ORDER BY at DESC LIMIT 1 OFFSET ?2";
    let blocking = tx.first(sql, params![&pace.key, sends_to_skip as i64])?;
    blocking.map_or(Ok(0), |mut row| Ok(row.take::<i64>()? + span - now))
}
