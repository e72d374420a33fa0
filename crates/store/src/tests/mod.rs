//! One suite for both engines. Every test runs as `sqlite`, and as `postgres` when ignored tests are asked for.

/// Makes two tests of each `async fn(Site)`.
macro_rules! on_both_engines {
    ($(async fn $name:ident($site:ident: Site) $body:block)*) => {$(
        mod $name {
            use super::*;

            async fn run($site: Site) $body

            #[tokio::test]
            async fn sqlite() {
                run(Site::new(None)).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn postgres() {
                run(Site::new(Some(&testbed::postgres::new_database()))).await;
            }
        }
    )*};
}

mod cache;
mod catalogue;
mod engine;
mod quota;
mod slots;
mod sources;

use std::sync::Arc;

use tempfile::TempDir;

use crate::db::clock::Clock;
use crate::{PostgresUrl, Store};

const SECOND: i64 = 1000;
const DAY: i64 = 86_400 * SECOND;

/// An empty store, and the clock that all its users see.
struct Site {
    folder: TempDir,
    url: Option<PostgresUrl>,
    clock: Arc<Clock>,
}

impl Site {
    fn new(url: Option<&str>) -> Self {
        let url = url.map(|url| PostgresUrl::parse(url).unwrap());
        Self { folder: TempDir::new().unwrap(), url, clock: Clock::new() }
    }

    /// The store as one more process has it: with its own connections and, on PostgreSQL, its own disk.
    fn process(&self) -> Store {
        let mut store = self.process_in_real_time();
        [&mut store.cache, &mut store.slots, &mut store.library].into_iter().for_each(|db| db.use_clock(&self.clock));
        store
    }

    fn process_in_real_time(&self) -> Store {
        match &self.url {
            Some(url) => Store::in_postgres(url, &self.folder.path().join(fastrand::u64(..).to_string())),
            None => Store::in_folder(self.folder.path()),
        }
    }
}

/// Bytes that do not compress.
fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}
