//! The catalogue of datasets: which subject has which file under which name.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use crate::db::{Dialect, Row, Tx};
use crate::{Error, Result, Store, params, shared_files};

pub(crate) const SCHEMA: &str = "
    CREATE TABLE datasets (
        subject TEXT NOT NULL,
        name TEXT NOT NULL,
        file TEXT NOT NULL,
        kept BIGINT NOT NULL,
        complete BIGINT NOT NULL,
        used_at BIGINT NOT NULL,
        bytes BIGINT NOT NULL,
        about TEXT NOT NULL,
        PRIMARY KEY (subject, name)
    );
    CREATE INDEX datasets_by_file ON datasets (file);";

const COLUMNS: &str = "name, file, kept, complete, about, used_at";
pub(crate) const DAY: Duration = Duration::from_secs(86_400);

/// One dataset.
#[derive(Clone, Debug)]
pub struct Listing {
    pub name: String,
    /// The hash of its content, which names its file.
    pub file: String,
    /// Whether it is safe from eviction.
    pub kept: bool,
    pub complete: bool,
    /// Its description, as JSON.
    pub about: String,
}

fn listing(row: &mut Row) -> Result<Listing> {
    let (name, file) = (row.take()?, row.take()?);
    Ok(Listing { name, file, kept: row.take::<i64>()? != 0, complete: row.take::<i64>()? != 0, about: row.take()? })
}

/// The datasets of one subject.
pub struct Catalogue<'a> {
    pub(crate) store: &'a Store,
    pub(crate) subject: String,
}

impl Store {
    /// Copies have a folder of their own, so that sweeping them never touches the files of a local store.
    pub(crate) fn dataset_folder(&self) -> PathBuf {
        self.folder.join(if self.dialect == Dialect::Sqlite { "datasets" } else { "dataset-copies" })
    }

    /// An empty file to build a dataset in. It is removed unless it is given to [`Catalogue::add`].
    pub fn draft_dataset(&self) -> Result<TempPath> {
        let folder = self.dataset_folder();
        crate::create_private_folder(&folder)?;
        let draft = tempfile::Builder::new().prefix("draft-").tempfile_in(&folder);
        Ok(draft.map_err(|error| Error::io(&folder, &error))?.into_temp_path())
    }

    /// Removes datasets that are neither kept nor in a research and have not been used for `unused`, and files that no
    /// dataset has.
    pub(crate) async fn sweep_datasets(&self, unused: Duration) -> Result<u64> {
        let folder = self.dataset_folder();
        let sweep = move |tx: &mut dyn Tx| {
            tx.lock("datasets")?;
            let before = tx.now()? - unused.as_millis() as i64;
            let sql = "DELETE FROM datasets WHERE kept = 0 AND used_at < ?1 AND NOT EXISTS
                       (SELECT 1 FROM research_datasets WHERE subject = datasets.subject AND dataset = datasets.name)";
            let removed = tx.execute(sql, params![before])?;
            if tx.dialect() == Dialect::Postgres {
                shared_files::sweep(tx)?;
            }
            // A young file may be a draft that another process is still writing.
            for path in files_older_than(&folder, DAY) {
                if !is_listed(tx, &path.file_stem().unwrap_or_default().to_string_lossy())? {
                    std::fs::remove_file(path).ok();
                }
            }
            Ok(removed)
        };
        self.library.write(sweep).await
    }
}

pub(crate) fn files_older_than(folder: &Path, age: Duration) -> impl Iterator<Item = PathBuf> {
    let is_old = move |entry: &std::fs::DirEntry| {
        entry.metadata().and_then(|it| it.modified()).is_ok_and(|at| at.elapsed().is_ok_and(|elapsed| elapsed > age))
    };
    std::fs::read_dir(folder).into_iter().flatten().flatten().filter(is_old).map(|entry| entry.path())
}

/// Gives a draft its final name once it is safely on disk, unless that file exists.
pub(crate) fn persist(draft: TempPath, path: &Path) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    let on_disk = std::fs::File::options().write(true).open(&draft).and_then(|file| file.sync_all());
    match on_disk.and_then(|()| Ok(draft.persist(path)?)) {
        // Another call got there first, and Windows does not replace a file that is open.
        Err(_) if path.exists() => {}
        outcome => outcome.map_err(|error| Error::io(path, &error))?,
    }
    // Or a power cut could undo the rename and leave the listing. Windows and some file systems cannot do this.
    if let Some(Ok(folder)) = path.parent().map(std::fs::File::open) {
        folder.sync_all().ok();
    }
    Ok(())
}

fn is_listed(tx: &mut dyn Tx, file: &str) -> Result<bool> {
    Ok(tx.first("SELECT name FROM datasets WHERE file = ?1", params![file])?.is_some())
}

impl Catalogue<'_> {
    /// Where a dataset's file can be opened.
    pub async fn local_file(&self, listing: &Listing) -> Result<PathBuf> {
        let path = self.path(listing);
        if self.store.dialect == Dialect::Postgres {
            shared_files::copy(self.store, &listing.file, &path).await?;
        }
        Ok(path)
    }

    fn path(&self, listing: &Listing) -> PathBuf {
        self.store.dataset_folder().join(format!("{}.db", listing.file))
    }

    /// Lists `draft` under the first of `names` that is free, has the same content, or holds an incomplete dataset.
    /// Gives that name. A complete dataset is never replaced.
    pub async fn add(&self, names: Vec<String>, new: Listing, draft: TempPath) -> Result<Option<String>> {
        let (subject, path) = (self.subject.clone(), self.path(&new));
        let bytes = draft.metadata().map_err(|error| Error::io(&draft, &error))?.len();
        let _room = self.store.room_for(&subject, bytes).await?;
        let upload = match self.store.dialect {
            Dialect::Sqlite => None,
            Dialect::Postgres => shared_files::upload(&self.store.library, &new.file, &draft).await?,
        };
        let add = move |tx: &mut dyn Tx| {
            tx.lock("datasets")?;
            let sql =
                "INSERT INTO datasets VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (subject, name) DO UPDATE
                       SET file = ?3, complete = ?5, used_at = ?6, bytes = ?7, about = ?8,
                           kept = CASE WHEN datasets.kept = 1 THEN 1 ELSE ?4 END
                       WHERE datasets.file = ?3 OR datasets.complete = 0";
            let now = tx.now()?;
            for name in names {
                let row = params![&subject, &name, &new.file, new.kept, new.complete, now, bytes as i64, &new.about];
                if tx.execute(sql, row)? == 0 {
                    continue;
                }
                match tx.dialect() {
                    Dialect::Sqlite => persist(draft, &path)?,
                    Dialect::Postgres => shared_files::publish(tx, &new.file, upload, &draft)?,
                }
                return Ok(Some(name));
            }
            Ok(None)
        };
        self.store.library.write(add).await
    }

    /// Every dataset, the last used first.
    pub async fn list(&self) -> Result<Vec<Listing>> {
        let subject = self.subject.clone();
        let sql = format!("SELECT {COLUMNS} FROM datasets WHERE subject = ?1 ORDER BY used_at DESC, name");
        self.store.library.read(move |tx| tx.query(&sql, params![&subject])?.iter_mut().map(listing).collect()).await
    }

    /// Those of `names` that exist, which count as used from now.
    pub async fn find(&self, names: Vec<String>) -> Result<Vec<Listing>> {
        let subject = self.subject.clone();
        let find = move |tx: &mut dyn Tx| {
            let sql = format!("SELECT {COLUMNS} FROM datasets WHERE subject = ?1 AND name = ?2");
            let (mut found, mut rested, now) = (Vec::new(), Vec::new(), tx.now()?);
            for name in names {
                let Some(mut row) = tx.first(&sql, params![&subject, &name])? else { continue };
                found.push(listing(&mut row)?);
                if row.take::<i64>()? < now - DAY.as_millis() as i64 {
                    rested.push(name);
                }
            }
            Ok((found, rested, subject, now))
        };
        let (found, rested, subject, now) = self.store.library.read(find).await?;
        if !rested.is_empty() {
            let sql = "UPDATE datasets SET used_at = ?3 WHERE subject = ?1 AND name = ?2";
            let touch = move |tx: &mut dyn Tx| {
                rested.iter().try_for_each(|name| tx.execute(sql, params![&subject, name, now]).map(drop))
            };
            // A full disk must not stop reading.
            self.store.library.write(touch).await.ok();
        }
        Ok(found)
    }

    /// Deletes a dataset. Says whether it existed.
    pub async fn remove(&self, name: &str) -> Result<bool> {
        let (subject, name, folder) = (self.subject.clone(), name.to_owned(), self.store.dataset_folder());
        let remove = move |tx: &mut dyn Tx| {
            tx.lock("datasets")?;
            let sql = "DELETE FROM datasets WHERE subject = ?1 AND name = ?2 RETURNING file";
            let Some(mut row) = tx.first(sql, params![&subject, &name])? else { return Ok(false) };
            let file: String = row.take()?;
            if !is_listed(tx, &file)? {
                if tx.dialect() == Dialect::Postgres {
                    shared_files::delete(tx, &file)?;
                }
                // If it is in use, a later sweep removes it.
                std::fs::remove_file(folder.join(format!("{file}.db"))).ok();
            }
            Ok(true)
        };
        self.store.library.write(remove).await
    }
}
