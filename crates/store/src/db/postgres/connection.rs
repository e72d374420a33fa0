//! One connection, used from a blocking thread, with a time limit on every step.

use std::collections::HashMap;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio_postgres::error::SqlState;
use tokio_postgres::types::Type;
use tokio_postgres::{Client, SimpleQueryMessage, Statement};

use super::{PostgresUrl, translate};
use crate::db::{Param, Row};
use crate::{Error, Result};

/// For steps that take the server no time, so that one which has vanished is soon given up.
const QUICK_STEP: Duration = Duration::from_secs(8);
const SLOW_STEP: Duration = Duration::from_secs(120);
const MOST_PREPARED: usize = 200;

type Sent<T> = std::result::Result<T, tokio_postgres::Error>;

pub(super) struct Connection {
    client: Client,
    prepared: HashMap<(String, Vec<Type>), Statement>,
    driver: Driver,
}

/// A runtime of the connection's own, so that a statement runs on the thread that waits for it.
struct Driver {
    runtime: Option<Runtime>,
    place: String,
}

impl Driver {
    fn wait<T>(&self, limit: Duration, step: impl Future<Output = Sent<T>>) -> Result<T> {
        let timed = async { tokio::time::timeout(limit, step).await.ok() };
        let outcome = self.runtime.as_ref().and_then(|runtime| runtime.block_on(timed));
        outcome.ok_or_else(|| self.remote(format!("no answer in {} s", limit.as_secs())))?.map_err(|it| self.error(&it))
    }

    fn remote(&self, cause: String) -> Error {
        Error::Remote { place: self.place.clone(), cause }
    }

    /// The server's details are left out, since they can quote a row.
    fn error(&self, error: &tokio_postgres::Error) -> Error {
        match (error.as_db_error(), std::error::Error::source(error)) {
            (Some(refusal), _) if *refusal.code() == SqlState::DISK_FULL => Error::Full { place: self.place.clone() },
            (Some(refusal), _) => self.remote(refusal.message().to_owned()),
            (None, Some(cause)) if cause.to_string().contains("UnknownIssuer") => {
                self.remote("its certificate's issuer is not trusted; name the issuer's file as sslrootcert".to_owned())
            }
            (None, Some(cause)) => self.remote(format!("{error}: {cause}")),
            (None, None) => self.remote(error.to_string()),
        }
    }
}

impl Drop for Driver {
    /// A store may be dropped in async code, where a runtime's own drop would panic.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Connection {
    pub fn open(url: &PostgresUrl) -> Result<Self> {
        let unusable = |cause: String| Error::Remote { place: url.place(), cause };
        let runtime = Builder::new_current_thread().enable_all().build().map_err(|it| unusable(it.to_string()))?;
        let (driver, tls) = (Driver { runtime: Some(runtime), place: url.place() }, url.tls().map_err(unusable)?);
        let client = driver.wait(QUICK_STEP, async {
            let (client, traffic) = url.config().connect(tls).await?;
            tokio::spawn(traffic);
            Ok(client)
        })?;
        Ok(Self { client, prepared: HashMap::new(), driver })
    }

    /// Runs the statements that start a transaction, and gives the number that the last one selects.
    pub fn opening(&self, statements: &str) -> Result<i64> {
        let messages = self.driver.wait(QUICK_STEP, self.client.simple_query(statements))?;
        let number = messages.iter().find_map(|message| match message {
            SimpleQueryMessage::Row(row) => row.try_get(0).ok()??.parse().ok(),
            _ => None,
        });
        number.ok_or_else(|| Error::damaged("the server selected no number"))
    }

    pub fn script(&self, statements: &str) -> Result<()> {
        self.driver.wait(SLOW_STEP, self.client.batch_execute(statements))
    }

    pub fn execute(&mut self, sql: &str, params: &[Param]) -> Result<u64> {
        let statement = self.prepare(sql, params)?;
        self.driver.wait(SLOW_STEP, self.client.execute_raw(&statement, params))
    }

    pub fn query(&mut self, sql: &str, params: &[Param]) -> Result<Vec<Row>> {
        let statement = self.prepare(sql, params)?;
        let params: Vec<_> = params.iter().map(|param| param as _).collect();
        let rows = self.driver.wait(SLOW_STEP, self.client.query(&statement, &params))?;
        let cells = |row: &tokio_postgres::Row| (0..row.len()).map(|index| row.try_get(index)).collect::<Sent<_>>();
        rows.iter().map(|row| cells(row).map(Row::new).map_err(|error| self.driver.error(&error))).collect()
    }

    fn prepare(&mut self, sql: &str, params: &[Param]) -> Result<Statement> {
        let key = (translate::placeholders(sql, params), params.iter().map(translate::type_of).collect::<Vec<_>>());
        if let Some(statement) = self.prepared.get(&key) {
            return Ok(statement.clone());
        }
        if self.prepared.len() >= MOST_PREPARED {
            self.prepared.clear();
        }
        let statement = self.driver.wait(SLOW_STEP, self.client.prepare_typed(&key.0, &key.1))?;
        Ok(self.prepared.entry(key).or_insert(statement).clone())
    }
}
