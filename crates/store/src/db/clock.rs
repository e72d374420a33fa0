//! A clock that tests set, in place of an engine's.

use std::sync::atomic::{AtomicI64, Ordering::SeqCst};

use super::*;

/// Both of a store's clocks, in milliseconds. They stand still.
pub(crate) struct Clock {
    wall: AtomicI64,
    steady: AtomicI64,
}

impl Clock {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { wall: 1_800_000_000_000.into(), steady: 50_000_000.into() })
    }

    pub fn now(&self) -> jiff::Timestamp {
        jiff::Timestamp::from_millisecond(self.wall.load(SeqCst)).unwrap()
    }

    /// Time passes.
    pub fn advance(&self, ms: i64) {
        self.set_wall_by(ms);
        self.set_steady_by(ms);
    }

    pub fn set_wall_by(&self, ms: i64) {
        self.wall.fetch_add(ms, SeqCst);
    }

    pub fn set_steady_by(&self, ms: i64) {
        self.steady.fetch_add(ms, SeqCst);
    }
}

impl Db {
    pub(crate) fn use_clock(&mut self, clock: &Arc<Clock>) {
        self.engine = Arc::new(Clocked(self.engine.clone(), clock.clone()));
    }
}

struct Clocked<T>(T, Arc<Clock>);

impl Engine for Clocked<Arc<dyn Engine>> {
    fn transact(&self, writes: bool, work: Work) -> Result<()> {
        self.0.transact(writes, &mut |tx| work(&mut Clocked(tx, self.1.clone())))
    }
}

impl Tx for Clocked<&mut (dyn Tx + '_)> {
    fn dialect(&self) -> Dialect {
        self.0.dialect()
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<u64> {
        self.0.execute(sql, params)
    }

    fn query(&mut self, sql: &str, params: &[Param]) -> Result<Vec<Row>> {
        self.0.query(sql, params)
    }

    fn lock(&mut self, name: &str) -> Result<()> {
        self.0.lock(name)
    }

    fn now(&mut self) -> Result<i64> {
        Ok(self.1.wall.load(SeqCst))
    }

    fn steady_now(&mut self) -> Result<i64> {
        Ok(self.1.steady.load(SeqCst))
    }
}
