//! The SQLite engine: one file in WAL mode, shared by every process on the machine.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, ErrorCode, ToSql, TransactionBehavior, params_from_iter};
use toolkit::lock;

use super::{Dialect, Durability, Engine, Param, Row, Schema, Tx, Value, Work};
use crate::{Error, Result};

const LONGEST_LOCK_WAIT: Duration = Duration::from_secs(20);

pub(super) struct Sqlite {
    path: PathBuf,
    schema: &'static Schema,
    idle: Mutex<Vec<Connection>>,
}

impl Sqlite {
    pub fn new(path: PathBuf, schema: &'static Schema) -> Self {
        Self { path, schema, idle: Mutex::default() }
    }

    fn error(&self, error: rusqlite::Error) -> Error {
        let place = self.path.display().to_string();
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Error::Full { place },
            // What SQLite says when it has no room for the index of its journal.
            _ if error
                .sqlite_error()
                .is_some_and(|it| it.extended_code.get() == rusqlite::ffi::SQLITE_IOERR_SHMSIZE) =>
            {
                Error::Full { place }
            }
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Error::Damaged(match self.schema.durability {
                    Durability::Disposable => format!("{place} is not readable, and is safe to delete"),
                    Durability::Kept => {
                        format!("{place} is not readable; restore the {} from a backup", self.schema.name)
                    }
                })
            }
            _ => Error::Unavailable { place, cause: error.to_string() },
        }
    }

    fn open(&self) -> Result<Connection> {
        self.path.parent().map(crate::create_private_folder).transpose()?;
        let mut connection = Connection::open(&self.path).map_err(|error| self.error(error))?;
        let found = self.configure(&connection).map_err(|error| self.error(error))?;
        if !self.pending(found)?.is_empty() {
            self.migrate(&mut connection)?;
        }
        let synchronous = if self.schema.durability == Durability::Kept { "FULL" } else { "NORMAL" };
        connection.execute_batch(&format!("PRAGMA synchronous = {synchronous}")).map_err(|error| self.error(error))?;
        Ok(connection)
    }

    /// Sets up a connection and gives the file's format version.
    fn configure(&self, connection: &Connection) -> rusqlite::Result<u32> {
        connection.busy_timeout(LONGEST_LOCK_WAIT)?;
        connection.set_prepared_statement_cache_capacity(64);
        let found = version(connection)?;
        // Processes that start together race to switch a new file to WAL, and SQLite does not wait for that lock.
        let started = Instant::now();
        while found == 0
            && let Err(error) = self.set_up_new_file(connection)
        {
            if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || started.elapsed() > LONGEST_LOCK_WAIT {
                return Err(error);
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8388608")?;
        Ok(found)
    }

    /// An empty file has nothing to lose, so it is spared most flushes to the disk until it has its tables.
    fn set_up_new_file(&self, connection: &Connection) -> rusqlite::Result<()> {
        connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA auto_vacuum = FULL")?;
        // A log beside a file that a power cut left empty would be thrown away.
        if self.schema.durability == Durability::Kept {
            connection.execute_batch("PRAGMA synchronous = NORMAL")?;
        }
        connection.execute_batch("PRAGMA journal_mode = WAL")
    }

    fn pending(&self, found: u32) -> Result<Vec<&'static str>> {
        self.schema.pending(Dialect::Sqlite, &self.path.display().to_string(), found as usize)
    }

    fn migrate(&self, connection: &mut Connection) -> Result<()> {
        let failed = |error| self.error(error);
        let tx = connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(failed)?;
        // Read again under the lock: another process may have got there first.
        for script in self.pending(version(&tx).map_err(failed)?)? {
            tx.execute_batch(script).map_err(failed)?;
        }
        tx.execute_batch(&format!("PRAGMA user_version = {}", self.schema.migrations.len())).map_err(failed)?;
        tx.commit().map_err(failed)
    }
}

fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.query_row("PRAGMA user_version", [], |row| row.get(0))
}

impl Engine for Sqlite {
    fn transact(&self, writes: bool, work: Work) -> Result<()> {
        let idle = lock(&self.idle).pop();
        let connection = idle.map_or_else(|| self.open(), Ok)?;
        // On any error the connection is dropped, which rolls back.
        let mut tx = SqliteTx { engine: self, connection: &connection };
        tx.execute(if writes { "BEGIN IMMEDIATE" } else { "BEGIN" }, &[])?;
        work(&mut tx)?;
        tx.execute("COMMIT", &[])?;
        lock(&self.idle).push(connection);
        Ok(())
    }

    fn reads_at_once(&self) -> bool {
        !lock(&self.idle).is_empty()
    }
}

struct SqliteTx<'a> {
    engine: &'a Sqlite,
    connection: &'a Connection,
}

impl Tx for SqliteTx<'_> {
    fn dialect(&self) -> Dialect {
        Dialect::Sqlite
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<u64> {
        let changed = self.connection.prepare_cached(sql).and_then(|mut it| it.execute(params_from_iter(params)));
        changed.map(|rows| rows as u64).map_err(|error| self.engine.error(error))
    }

    fn query(&mut self, sql: &str, params: &[Param]) -> Result<Vec<Row>> {
        let rows = || -> rusqlite::Result<Vec<Row>> {
            let mut statement = self.connection.prepare_cached(sql)?;
            let width = statement.column_count();
            let cells = |row: &rusqlite::Row| (0..width).map(|index| row.get_ref(index).map(cell)).collect();
            statement.query_map(params_from_iter(params), cells)?.map(|cells| cells.map(Row::new)).collect()
        };
        rows().map_err(|error| self.engine.error(error))
    }

    /// A write transaction already excludes all others.
    fn lock(&mut self, _name: &str) -> Result<()> {
        Ok(())
    }

    fn now(&mut self) -> Result<i64> {
        Ok(jiff::Timestamp::now().as_millisecond())
    }

    #[cfg(unix)]
    fn steady_now(&mut self) -> Result<i64> {
        let time = rustix::time::clock_gettime(rustix::time::ClockId::Monotonic);
        Ok(Duration::try_from(time).map_err(Error::damaged)?.as_millis() as i64)
    }

    #[cfg(not(unix))]
    fn steady_now(&mut self) -> Result<i64> {
        self.now()
    }
}

fn cell(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Int(number),
        ValueRef::Real(number) => Value::Real(number),
        ValueRef::Text(text) => Value::Text(String::from_utf8_lossy(text).into_owned()),
        ValueRef::Blob(bytes) => Value::Bytes(bytes.to_vec()),
    }
}

impl ToSql for Param<'_> {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        let value = match *self {
            Param::Null => ValueRef::Null,
            Param::Int(number) => ValueRef::Integer(number),
            Param::Real(number) => ValueRef::Real(number),
            Param::Text(text) => ValueRef::Text(text.as_bytes()),
            Param::Bytes(bytes) => ValueRef::Blob(bytes),
        };
        value.to_sql(assign)
    }
}
