//! The HTTP cache: replies by key, compressed in chunks, under a size cap.

use std::io::Read;
use std::time::Duration;

use jiff::Timestamp;

use crate::db::Tx;
use crate::{Body, Error, Result, Spool, Store, params};

pub(crate) const SCHEMA: &str = "
    CREATE TABLE cache_entries (
        key TEXT PRIMARY KEY,
        status BIGINT NOT NULL,
        headers TEXT NOT NULL,
        chunks BIGINT NOT NULL,
        size BIGINT NOT NULL,
        fetched_at BIGINT NOT NULL,
        expires_at BIGINT NOT NULL
    );
    CREATE INDEX cache_entries_by_expiry ON cache_entries (expires_at);
    CREATE TABLE cache_chunks (key TEXT NOT NULL, place BIGINT NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (key, place));
    CREATE TABLE cache_pins (call TEXT NOT NULL, key TEXT NOT NULL, until BIGINT NOT NULL, PRIMARY KEY (call, key));
    CREATE INDEX cache_pins_by_key ON cache_pins (key);
    CREATE TABLE cache_total (size BIGINT NOT NULL);
    INSERT INTO cache_total VALUES (0);";

const CHUNK_BYTES: u64 = 256 << 10;
/// The most stored bytes that count as a few small rows.
const SMALL_ENTRY: i64 = 32 << 10;
/// What an entry's rows and index entries take besides its data.
const ENTRY_OVERHEAD: i64 = 300;

/// A cached reply.
#[derive(Clone, Debug)]
pub struct Entry {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Body,
    pub fetched_at: Timestamp,
}

/// An entry that was found.
#[derive(Debug)]
pub struct Hit {
    pub entry: Entry,
    /// Whether it is within its lifetime.
    pub fresh: bool,
    /// Whether an unfinished run of the asking call holds it.
    pub pinned: bool,
}

/// Holds one entry for one call, against expiry and eviction. Other calls still see it expire.
#[derive(Clone, Debug)]
pub struct Pin {
    pub call: String,
    pub key: String,
    pub hold: Duration,
}

pub struct Cache<'a> {
    pub(crate) store: &'a Store,
}

impl Cache<'_> {
    /// The entry under `key`, if `wanted` says yes to whether it is fresh and whether `call` has pinned it.
    pub async fn get(
        &self,
        key: &str,
        call: &str,
        wanted: impl Fn(bool, bool) -> bool + Copy + Send + 'static,
    ) -> Result<Option<Hit>> {
        let look_up = |largest| {
            let (key, call, spool) = (key.to_owned(), call.to_owned(), self.store.spool());
            move |tx: &mut dyn Tx| look_up(tx, &key, &call, &wanted, largest, spool)
        };
        let found = match self.store.cache.read_few(look_up(SMALL_ENTRY)).await? {
            Found::Larger => self.store.cache.read(look_up(i64::MAX)).await?,
            found => found,
        };
        Ok(if let Found::Hit(hit) = found { Some(hit) } else { None })
    }

    /// Stores an entry, with its pin if it has one, and evicts others if the cache is then over its cap.
    pub async fn put(&self, key: &str, entry: Entry, lifetime: Duration, pin: Option<Pin>) -> Result<()> {
        let (key, limit) = (key.to_owned(), self.store.cache_limit as i64);
        let write = move |tx: &mut dyn Tx| {
            tx.lock("cache")?;
            remove(tx, &key)?;
            let headers = serde_json::to_string(&entry.headers).map_err(Error::damaged)?;
            let (chunks, size) = write_chunks(tx, &key, &entry.body)?;
            let size = size + headers.len() as i64 + ENTRY_OVERHEAD;
            let fetched_at = entry.fetched_at.as_millisecond();
            let expires_at = fetched_at + lifetime.as_millis() as i64;
            tx.execute(
                "INSERT INTO cache_entries VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
                params![&key, i64::from(entry.status), &headers, chunks, size, fetched_at, expires_at],
            )?;
            tx.execute("UPDATE cache_total SET size = size + ?1", params![size])?;
            add_pins(tx, pin.as_slice())?;
            // Going a tenth below the cap spares the next writes this work.
            if total(tx)? > limit { evict(tx, limit - limit / 10) } else { Ok(()) }
        };
        self.store.cache.write(write).await
    }

    pub async fn pin(&self, pins: Vec<Pin>) -> Result<()> {
        self.store.cache.write(move |tx| add_pins(tx, &pins)).await
    }

    /// Releases all that `call` pinned.
    pub async fn unpin(&self, call: &str) -> Result<()> {
        let call = call.to_owned();
        self.store
            .cache
            .write(move |tx| tx.execute("DELETE FROM cache_pins WHERE call = ?1", params![&call]).map(drop))
            .await
    }

    /// The number of entries, and the bytes that they take.
    pub async fn usage(&self) -> Result<(u64, u64)> {
        let count = |tx: &mut dyn Tx| number(tx, "SELECT count(*) FROM cache_entries");
        self.store.cache.read(move |tx| Ok((count(tx)? as u64, total(tx)? as u64))).await
    }

    /// Evicts entries that are not pinned, soonest to expire first, until at most `bytes` are left.
    pub async fn shrink_to(&self, bytes: u64) -> Result<()> {
        self.store.cache.write(move |tx| tx.lock("cache").and_then(|()| evict(tx, bytes as i64))).await
    }
}

enum Found {
    Nothing,
    Larger,
    Hit(Hit),
}

fn look_up(
    tx: &mut dyn Tx,
    key: &str,
    call: &str,
    wanted: &dyn Fn(bool, bool) -> bool,
    largest: i64,
    mut spool: Spool,
) -> Result<Found> {
    let sql = "SELECT status, headers, chunks, size, fetched_at, expires_at,
                   (SELECT until FROM cache_pins WHERE call = ?2 AND key = ?1)
               FROM cache_entries WHERE key = ?1";
    let Some(mut row) = tx.first(sql, params![key, call])? else { return Ok(Found::Nothing) };
    let (status, headers, chunks, size): (i64, String, i64, i64) = (row.take()?, row.take()?, row.take()?, row.take()?);
    let (fetched_at, expires_at, pinned_until): (i64, i64, Option<i64>) = (row.take()?, row.take()?, row.take()?);
    let now = tx.now()?;
    // An entry from the future means that the clock was set back, so its age is unknown.
    let fresh = (fetched_at - 5000..expires_at).contains(&now);
    let pinned = pinned_until.is_some_and(|until| now < until);
    if !wanted(fresh, pinned) {
        return Ok(Found::Nothing);
    }
    if size > largest {
        return Ok(Found::Larger);
    }
    for place in 0..chunks {
        let chunk = tx.first("SELECT data FROM cache_chunks WHERE key = ?1 AND place = ?2", params![key, place])?;
        let Some(mut chunk) = chunk else { return Ok(Found::Nothing) };
        spool.push(&lz4_flex::block::decompress_size_prepended(&chunk.take::<Vec<u8>>()?).map_err(Error::damaged)?)?;
    }
    let entry = Entry {
        status: status as u16,
        headers: serde_json::from_str(&headers).map_err(Error::damaged)?,
        body: spool.finish()?,
        fetched_at: Timestamp::from_millisecond(fetched_at).map_err(Error::damaged)?,
    };
    Ok(Found::Hit(Hit { entry, fresh, pinned }))
}

fn write_chunks(tx: &mut dyn Tx, key: &str, body: &Body) -> Result<(i64, i64)> {
    let (mut reader, mut chunk, mut size) = (body.reader(), Vec::new(), 0);
    let chunks = body.len().div_ceil(CHUNK_BYTES) as i64;
    for place in 0..chunks {
        chunk.clear();
        reader.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk).map_err(Error::damaged)?;
        let data = lz4_flex::block::compress_prepend_size(&chunk);
        size += data.len() as i64;
        tx.execute("INSERT INTO cache_chunks VALUES (?1, ?2, ?3)", params![key, place, data.as_slice()])?;
    }
    Ok((chunks, size))
}

/// A pin is not renewed, so that repeating a call that never finishes cannot keep old data in use for ever.
fn add_pins(tx: &mut dyn Tx, pins: &[Pin]) -> Result<()> {
    let now = tx.now()?;
    let sql = "INSERT INTO cache_pins VALUES (?1, ?2, ?3)
               ON CONFLICT (call, key) DO UPDATE SET until = excluded.until WHERE cache_pins.until <= ?4";
    pins.iter().try_for_each(|pin| {
        tx.execute(sql, params![&pin.call, &pin.key, now + pin.hold.as_millis() as i64, now]).map(drop)
    })
}

fn number(tx: &mut dyn Tx, sql: &str) -> Result<i64> {
    tx.first(sql, &[])?.map_or(Ok(0), |mut row| row.take())
}

fn total(tx: &mut dyn Tx) -> Result<i64> {
    number(tx, "SELECT size FROM cache_total")
}

fn remove(tx: &mut dyn Tx, key: &str) -> Result<()> {
    if let Some(mut row) = tx.first("DELETE FROM cache_entries WHERE key = ?1 RETURNING size", params![key])? {
        tx.execute("DELETE FROM cache_chunks WHERE key = ?1", params![key])?;
        tx.execute("UPDATE cache_total SET size = size - ?1", params![row.take::<i64>()?])?;
    }
    Ok(())
}

fn evict(tx: &mut dyn Tx, target: i64) -> Result<()> {
    let now = tx.now()?;
    tx.execute("DELETE FROM cache_pins WHERE until <= ?1", params![now])?;
    let sql = "SELECT key, size FROM cache_entries
               WHERE NOT EXISTS (SELECT 1 FROM cache_pins WHERE cache_pins.key = cache_entries.key)
               ORDER BY expires_at LIMIT 1000";
    let mut size = total(tx)?;
    loop {
        let oldest = tx.query(sql, &[])?;
        if oldest.is_empty() {
            return Ok(());
        }
        for mut row in oldest {
            if size <= target {
                return Ok(());
            }
            remove(tx, &row.take::<String>()?)?;
            size -= row.take::<i64>()?;
        }
    }
}
