//! Dataset files in PostgreSQL, and the local copies that SQLite opens.
//!
//! A file goes in and out a chunk to a transaction, so that a large one holds no lock and no connection for long.
//! It counts as stored only once it is published, in the transaction that lists it.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::catalogue::{files_older_than, persist};
use crate::db::{Db, Tx};
use crate::{Error, Result, Store, params};

// Chunks belong to an upload and not to the file's name, since two files with equal rows differ in their dates.
pub(crate) const SCHEMA: &str = "
    CREATE TABLE dataset_files (upload BIGINT PRIMARY KEY, file TEXT UNIQUE, chunks BIGINT NOT NULL, at BIGINT NOT NULL);
    CREATE TABLE dataset_chunks (
        upload BIGINT NOT NULL REFERENCES dataset_files ON DELETE CASCADE,
        place BIGINT NOT NULL,
        data BYTEA NOT NULL,
        PRIMARY KEY (upload, place)
    );
    ALTER TABLE dataset_chunks ALTER data SET STORAGE EXTERNAL;";

const CHUNK_BYTES: u64 = 4 << 20;
const ABANDONED_UPLOAD_MS: i64 = 86_400_000;
const UNUSED_COPY: Duration = Duration::from_secs(7 * 86_400);

#[derive(Clone, Copy)]
pub(crate) struct Upload {
    id: i64,
    chunks: i64,
}

fn published(tx: &mut dyn Tx, file: &str) -> Result<Option<Upload>> {
    let row = tx.first("SELECT upload, chunks FROM dataset_files WHERE file = ?1", params![file])?;
    row.map(|mut row| Ok(Upload { id: row.take()?, chunks: row.take()? })).transpose()
}

fn begin(tx: &mut dyn Tx, draft: &Path) -> Result<Upload> {
    let length = draft.metadata().map_err(|error| Error::io(draft, &error))?.len();
    let (upload, now) = (Upload { id: fastrand::i64(..), chunks: length.div_ceil(CHUNK_BYTES) as i64 }, tx.now()?);
    tx.execute("INSERT INTO dataset_files VALUES (?1, NULL, ?2, ?3)", params![upload.id, upload.chunks, now])?;
    Ok(upload)
}

fn send_chunk(tx: &mut dyn Tx, upload: Upload, place: i64, draft: &Path) -> Result<()> {
    let mut chunk = Vec::new();
    let read = File::open(draft).and_then(|mut file| {
        file.seek(SeekFrom::Start(place as u64 * CHUNK_BYTES))?;
        file.take(CHUNK_BYTES).read_to_end(&mut chunk)
    });
    read.map_err(|error| Error::io(draft, &error))?;
    let data = lz4_flex::block::compress_prepend_size(&chunk);
    tx.execute("INSERT INTO dataset_chunks VALUES (?1, ?2, ?3)", params![upload.id, place, data.as_slice()]).map(drop)
}

/// Sends `draft` ahead of [`publish`], unless `file` is stored already.
pub(crate) async fn upload(db: &Db, file: &str, draft: &Path) -> Result<Option<Upload>> {
    let (file, path) = (file.to_owned(), draft.to_owned());
    let start = move |tx: &mut dyn Tx| published(tx, &file)?.is_none().then(|| begin(tx, &path)).transpose();
    let Some(upload) = db.write(start).await? else { return Ok(None) };
    for place in 0..upload.chunks {
        let path = draft.to_owned();
        db.write(move |tx| send_chunk(tx, upload, place, &path)).await?;
    }
    Ok(Some(upload))
}

/// Makes sure that `file` is stored. The caller holds the lock on datasets.
pub(crate) fn publish(tx: &mut dyn Tx, file: &str, upload: Option<Upload>, draft: &Path) -> Result<()> {
    if published(tx, file)?.is_some() {
        return Ok(());
    }
    let upload = match upload {
        Some(upload) => upload,
        // The stored file was deleted in the meantime.
        None => {
            let upload = begin(tx, draft)?;
            (0..upload.chunks).try_for_each(|place| send_chunk(tx, upload, place, draft))?;
            upload
        }
    };
    match tx.execute("UPDATE dataset_files SET file = ?2 WHERE upload = ?1", params![upload.id, file])? {
        0 => Err(Error::damaged("a dataset's file was swept before it was listed")),
        _ => Ok(()),
    }
}

pub(crate) fn delete(tx: &mut dyn Tx, file: &str) -> Result<()> {
    tx.execute("DELETE FROM dataset_files WHERE file = ?1", params![file]).map(drop)
}

/// Deletes the files that no dataset has, and uploads that were never published.
pub(crate) fn sweep(tx: &mut dyn Tx) -> Result<()> {
    let before = tx.now()? - ABANDONED_UPLOAD_MS;
    let sql = "DELETE FROM dataset_files f WHERE (file IS NOT NULL OR at < ?1)
               AND NOT EXISTS (SELECT 1 FROM datasets WHERE file = f.file)";
    tx.execute(sql, params![before]).map(drop)
}

/// Makes sure that `path` holds a copy of `file`.
pub(crate) async fn copy(store: &Store, file: &str, path: &Path) -> Result<()> {
    if let Ok(copy) = File::options().write(true).open(path) {
        // Its date is that of its last use.
        copy.set_modified(SystemTime::now()).ok();
        return Ok(());
    }
    let gone = || Error::damaged("a dataset was deleted while it was being opened");
    let file = file.to_owned();
    let upload = store.library.read(move |tx| published(tx, &file)).await?.ok_or_else(gone)?;
    let draft = store.draft_dataset()?;
    for place in 0..upload.chunks {
        let path = draft.to_path_buf();
        let receive_chunk = move |tx: &mut dyn Tx| {
            let sql = "SELECT data FROM dataset_chunks WHERE upload = ?1 AND place = ?2";
            let data: Vec<u8> = tx.first(sql, params![upload.id, place])?.ok_or_else(gone)?.take()?;
            let chunk = lz4_flex::block::decompress_size_prepended(&data).map_err(Error::damaged)?;
            let written = File::options().append(true).open(&path).and_then(|mut file| file.write_all(&chunk));
            written.map_err(|error| Error::io(&path, &error))
        };
        store.library.read(receive_chunk).await?;
    }
    let (folder, path) = (store.dataset_folder(), path.to_owned());
    let finish = move || {
        files_older_than(&folder, UNUSED_COPY).for_each(|unused| drop(std::fs::remove_file(unused)));
        persist(draft, &path)
    };
    toolkit::off_thread(finish).await.map_err(Error::damaged)?
}
