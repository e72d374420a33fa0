//! What Sourcebook keeps: the HTTP [`Cache`], the rate slots that all processes share ([`Slots`]), [`Sources`], the
//! [`Catalogue`] of datasets, and [`research`].
//!
//! Each is written once, in portable SQL, over the small interface in [`db`], and lives in SQLite files or in
//! PostgreSQL. Nothing is opened until it is used.
//!
//! ```
//! use std::time::Duration;
//! use sourcebook_store::{Claim, Pace, Store};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let folder = tempfile::tempdir()?;
//! let store = Store::in_folder(folder.path());
//! let pace = [Pace::new("example", 1, Duration::from_secs(60))];
//! assert!(matches!(store.slots().claim(&pace, 1).await?, Claim::Granted(_)));
//! assert!(matches!(store.slots().claim(&pace, 2).await?, Claim::Wait(_)));
//! # Ok(())
//! # }
//! ```

mod body;
mod cache;
mod catalogue;
pub mod db;
mod error;
mod quota;
pub mod research;
mod retractions;
mod search;
mod shared_files;
mod slots;
mod sources;
mod sweep;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use body::{Body, Spool};
pub use cache::{Cache, Entry, Hit, Pin};
pub use catalogue::{Catalogue, Listing};
pub use db::PostgresUrl;
use db::Script::{Both, Only};
use db::{Db, Dialect, Durability, Schema};
pub use error::{Error, Result};
pub use search::{Search, is_unspaced};
pub use slots::{Claim, Pace, Pause, Slot, Slots};
pub use sources::{KeptSource, NewSource, SourceList, SourceSummary, Sources};
pub use sweep::Swept;

// Three databases, so that deleting the cache is always safe and a large write to it never delays a rate slot.
// To change a released schema, add a migration; never edit one.
const CACHE: Schema =
    Schema { name: "cache", durability: Durability::Disposable, migrations: &[&[Both(cache::SCHEMA)]] };
const SLOTS: Schema =
    Schema { name: "slots", durability: Durability::Disposable, migrations: &[&[Both(slots::SCHEMA)]] };
const LIBRARY: Schema = Schema {
    name: "library",
    durability: Durability::Kept,
    migrations: &[&[
        // Version 1
        Both(sources::SCHEMA),
        Both(catalogue::SCHEMA),
        Both(research::SCHEMA),
        Both(sweep::SCHEMA),
        Only(Dialect::Sqlite, search::SQLITE_SCHEMA),
        Only(Dialect::Postgres, search::POSTGRES_SCHEMA),
        Only(Dialect::Postgres, shared_files::SCHEMA),
    ]],
};

/// A handle on the store. Clones share its connections.
#[derive(Clone)]
pub struct Store {
    folder: PathBuf,
    cache: Db,
    slots: Db,
    library: Db,
    cache_limit: u64,
    quota: Option<Arc<quota::Quota>>,
    dialect: Dialect,
}

impl Store {
    /// The default size cap of the HTTP cache.
    pub const CACHE_LIMIT: u64 = 1 << 30;

    /// A store of SQLite files in `folder`, which is made when first needed.
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            cache: Db::sqlite(folder.join("cache").join("http.db"), &CACHE),
            slots: Db::sqlite(folder.join("slots.db"), &SLOTS),
            library: Db::sqlite(folder.join("library.db"), &LIBRARY),
            cache_limit: Self::CACHE_LIMIT,
            quota: None,
            dialect: Dialect::Sqlite,
        }
    }

    /// A store that many machines share. `folder` holds only what can be fetched from it again.
    pub fn in_postgres(url: &PostgresUrl, folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            cache: Db::postgres(url, &CACHE),
            slots: Db::postgres(url, &SLOTS),
            library: Db::postgres(url, &LIBRARY),
            cache_limit: Self::CACHE_LIMIT,
            quota: None,
            dialect: Dialect::Postgres,
        }
    }

    #[must_use]
    pub fn with_cache_limit(mut self, bytes: u64) -> Self {
        self.cache_limit = bytes;
        self
    }

    /// The data folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Reads from each database, which opens and migrates it if need be.
    pub async fn check(&self) -> Result<()> {
        for db in [&self.library, &self.slots, &self.cache] {
            db.read(|tx| tx.now()).await?;
        }
        Ok(())
    }

    pub fn cache(&self) -> Cache<'_> {
        Cache { store: self }
    }

    pub fn slots(&self) -> Slots<'_> {
        Slots { db: &self.slots }
    }

    pub fn sources(&self) -> Sources<'_> {
        Sources { store: self }
    }

    pub fn catalogue(&self, subject: &str) -> Catalogue<'_> {
        Catalogue { store: self, subject: subject.to_owned() }
    }

    /// The database of everything that the user keeps.
    pub fn library(&self) -> &Db {
        &self.library
    }

    /// Collects a body of any size in bounded memory.
    pub fn spool(&self) -> Spool {
        Spool::new(self.folder.join("cache"))
    }
}

/// Makes a folder, and any above it, that only the user can read.
pub fn create_private_folder(folder: &Path) -> Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(|error| Error::io(folder, &error))
}
