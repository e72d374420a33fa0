//! The PostgreSQL engine: a pool of connections that mends itself, and migrations that replicas can race to run.

mod connection;
mod translate;
mod url;

use std::sync::Mutex;
use std::time::Instant;

use connection::Connection;
use toolkit::lock;

pub use self::url::PostgresUrl;
use super::{Dialect, Durability, Engine, Param, Row, Schema, Tx, Work};
use crate::{Error, Result, params};

const CLOCK: &str = "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint";
const BEGIN_READ: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
/// A writer must see what was committed while it waited for its lock, and a replica that hangs must lose its locks.
/// Settings are local, so that a connection pooler hands none of them on.
const BEGIN_WRITE: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '40s'; SET LOCAL idle_in_transaction_session_timeout = '30s'";

pub(super) struct Postgres {
    url: PostgresUrl,
    schema: &'static Schema,
    idle: Mutex<Vec<Connection>>,
}

impl Postgres {
    pub fn new(url: PostgresUrl, schema: &'static Schema) -> Self {
        Self { url, schema, idle: Mutex::default() }
    }

    fn begin(&self, writes: bool) -> Result<PostgresTx> {
        let begin = match (writes, self.schema.durability) {
            (false, _) => BEGIN_READ.to_owned(),
            (true, Durability::Kept) => BEGIN_WRITE.to_owned(),
            (true, Durability::Disposable) => format!("{BEGIN_WRITE}; SET LOCAL synchronous_commit = off"),
        };
        let idle = lock(&self.idle).pop();
        match idle.map(|connection| PostgresTx::begin(connection, &begin)) {
            Some(Ok(tx)) => return Ok(tx),
            // The server restarted or moved, so the other idle connections are dead too. Nothing was done yet.
            Some(Err(_)) => lock(&self.idle).clear(),
            None => {}
        }
        PostgresTx::begin(self.open()?, &begin)
    }

    fn open(&self) -> Result<Connection> {
        let mut tx = PostgresTx::begin(Connection::open(&self.url)?, BEGIN_WRITE)?;
        // Even IF NOT EXISTS fails when two run it at once.
        tx.lock("migrations")?;
        tx.connection.script("CREATE TABLE IF NOT EXISTS formats (name TEXT PRIMARY KEY, version BIGINT NOT NULL)")?;
        let Schema { name, migrations, .. } = self.schema;
        let found = tx.first("SELECT version FROM formats WHERE name = ?1", params![*name])?;
        let found = found.map_or(Ok(0), |mut row| row.take::<i64>())? as usize;
        for script in self.schema.pending(Dialect::Postgres, &self.url.place(), found)? {
            tx.connection.script(script)?;
        }
        if found < migrations.len() {
            let sql = "INSERT INTO formats VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET version = ?2";
            tx.execute(sql, params![*name, migrations.len() as i64])?;
        }
        tx.commit()
    }
}

impl Engine for Postgres {
    fn transact(&self, writes: bool, work: Work) -> Result<()> {
        // On any error the connection is dropped, which rolls back.
        let mut tx = self.begin(writes)?;
        work(&mut tx)?;
        let connection = tx.commit()?;
        lock(&self.idle).push(connection);
        Ok(())
    }
}

struct PostgresTx {
    connection: Connection,
    /// The server's time at the start, which came with `BEGIN` and so cost no round trip.
    began: (i64, Instant),
    /// PostgreSQL answers `COMMIT` after a failed statement by rolling back, with no error.
    failed: bool,
}

impl PostgresTx {
    fn begin(connection: Connection, begin: &str) -> Result<Self> {
        let now = connection.opening(&format!("{begin}; {CLOCK}"))?;
        Ok(Self { connection, began: (now, Instant::now()), failed: false })
    }

    fn commit(self) -> Result<Connection> {
        if self.failed {
            return Err(Error::damaged("a transaction went on after a statement had failed"));
        }
        self.connection.script("COMMIT").map(|()| self.connection)
    }
}

impl Tx for PostgresTx {
    fn dialect(&self) -> Dialect {
        Dialect::Postgres
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<u64> {
        self.connection.execute(sql, params).inspect_err(|_| self.failed = true)
    }

    fn query(&mut self, sql: &str, params: &[Param]) -> Result<Vec<Row>> {
        self.connection.query(sql, params).inspect_err(|_| self.failed = true)
    }

    fn lock(&mut self, name: &str) -> Result<()> {
        self.execute("SELECT pg_advisory_xact_lock(hashtextextended(?1, 0))", params![name]).map(drop)
    }

    fn now(&mut self) -> Result<i64> {
        Ok(self.began.0 + self.began.1.elapsed().as_millis() as i64)
    }

    /// Machines share no steady clock, so this is the server's time. Rate slots need it exact.
    fn steady_now(&mut self) -> Result<i64> {
        self.first(CLOCK, &[])?.ok_or_else(|| Error::damaged("the server gave no time"))?.take()
    }
}
