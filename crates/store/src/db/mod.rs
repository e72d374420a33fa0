//! The small interface between the store's logic and a database engine.
//!
//! Logic is a plain function that gets a [`Tx`] and runs on a blocking thread. Its SQL numbers parameters as `?1`,
//! uses the column types `BIGINT`, `TEXT` and `BYTEA`, and keeps to what SQLite and PostgreSQL share.

#[cfg(test)]
pub(crate) mod clock;
mod postgres;
mod sqlite;
mod value;

use std::path::PathBuf;
use std::sync::Arc;

pub use postgres::PostgresUrl;
use tokio::sync::Semaphore;
pub use value::{Column, Param, Row, Value};

use crate::{Error, Result};

/// The parameters of a statement.
#[macro_export]
macro_rules! params {
    ($($value:expr),* $(,)?) => { &[$($crate::db::Param::from($value)),*] };
}

/// The engine behind a transaction. Only full-text search, and where dataset files live, may depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
}

/// One transaction.
pub trait Tx {
    fn dialect(&self) -> Dialect;

    /// Runs a statement and gives the number of rows that it changed.
    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<u64>;

    fn query(&mut self, sql: &str, params: &[Param]) -> Result<Vec<Row>>;

    /// Holds back every other writer that locks `name` until this transaction ends. Call it before reading what
    /// you will then change.
    fn lock(&mut self, name: &str) -> Result<()>;

    /// Unix time in milliseconds, by the clock that all users of the store share.
    fn now(&mut self) -> Result<i64>;

    /// Milliseconds on a shared clock that setting the time does not move, where there is one. It may restart.
    fn steady_now(&mut self) -> Result<i64>;

    /// The first row, if there is one.
    fn first(&mut self, sql: &str, params: &[Param]) -> Result<Option<Row>> {
        Ok(self.query(sql, params)?.into_iter().next())
    }
}

/// Whether a power cut may undo the last writes. A killed process never does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Durability {
    Kept,
    Disposable,
}

/// A part of a migration, and the engines that it is for.
pub(crate) enum Script {
    Both(&'static str),
    Only(Dialect, &'static str),
}

/// A database's tables. Its format version is the number of migrations applied.
pub(crate) struct Schema {
    pub name: &'static str,
    pub durability: Durability,
    pub migrations: &'static [&'static [Script]],
}

impl Schema {
    /// The scripts that bring a database of format `found` up to date.
    fn pending(&self, dialect: Dialect, place: &str, found: usize) -> Result<Vec<&'static str>> {
        let too_new = || Error::TooNew { place: place.to_owned(), found, known: self.migrations.len() };
        let scripts = self.migrations.get(found..).ok_or_else(too_new)?.iter().copied().flatten();
        let sql = |script: &Script| match *script {
            Script::Both(sql) => Some(sql),
            Script::Only(only, sql) => (only == dialect).then_some(sql),
        };
        Ok(scripts.filter_map(sql).collect())
    }
}

type Work<'a> = &'a mut dyn FnMut(&mut dyn Tx) -> Result<()>;

trait Engine: Send + Sync {
    /// Runs `work` in a transaction, and commits if it succeeds. Blocks.
    fn transact(&self, writes: bool, work: Work) -> Result<()>;

    /// Whether a read would wait for no connection, network or writer.
    fn reads_at_once(&self) -> bool {
        false
    }
}

/// One database.
#[derive(Clone)]
pub struct Db {
    engine: Arc<dyn Engine>,
    // Transactions wait here, where waiting takes neither a thread nor a connection. So these also size the pool.
    readers: Arc<Semaphore>,
    writers: Arc<Semaphore>,
}

impl Db {
    /// SQLite takes one writer at a time, and queueing here is quicker than polling its lock.
    pub(crate) fn sqlite(path: PathBuf, schema: &'static Schema) -> Self {
        Self::new(sqlite::Sqlite::new(path, schema), 8, 1)
    }

    /// Writers of the cache and of the slots all take one lock, so more than one would only wait.
    pub(crate) fn postgres(url: &PostgresUrl, schema: &'static Schema) -> Self {
        let writers = if schema.durability == Durability::Kept { 3 } else { 1 };
        Self::new(postgres::Postgres::new(url.clone(), schema), 4, writers)
    }

    fn new(engine: impl Engine + 'static, readers: usize, writers: usize) -> Self {
        Self {
            engine: Arc::new(engine),
            readers: Semaphore::new(readers).into(),
            writers: Semaphore::new(writers).into(),
        }
    }

    /// Runs `work` on one consistent view of the data.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(false, work).await
    }

    /// Like [`Self::read`], for a few small rows by key. Where that takes less time than waking another thread, it is
    /// done on this one.
    pub async fn read_few<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // Or a call with thousands of cached replies would keep the thread from other calls, and from its cancellation.
        tokio::task::coop::consume_budget().await;
        if self.engine.reads_at_once() { transact(&*self.engine, false, work) } else { self.read(work).await }
    }

    /// Runs `work` so that all of its changes are made, or none.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(true, work).await
    }

    async fn run<T: Send + 'static>(
        &self,
        writes: bool,
        work: impl FnOnce(&mut dyn Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (engine, queue) = (self.engine.clone(), if writes { &self.writers } else { &self.readers });
        let turn = queue.clone().acquire_owned().await.map_err(Error::damaged)?;
        let job = move || {
            let _turn = turn;
            transact(&*engine, writes, work)
        };
        toolkit::off_thread(job).await.map_err(|error| Error::damaged(error.message))?
    }
}

fn transact<T>(engine: &dyn Engine, writes: bool, work: impl FnOnce(&mut dyn Tx) -> Result<T>) -> Result<T> {
    let (mut work, mut answer) = (Some(work), None);
    engine.transact(writes, &mut |tx| {
        answer = work.take().map(|work| work(tx)).transpose()?;
        Ok(())
    })?;
    answer.ok_or_else(|| Error::damaged("a transaction did not run"))
}
