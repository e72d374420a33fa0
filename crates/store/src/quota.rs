//! How much one subject of a team may store. The local user has no limit.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::OwnedMutexGuard;

use crate::db::Tx;
use crate::{Error, Result, Store, params, sources};

/// Counting reads a row for everything stored, so in between a process adds up its own writes. Those of other replicas
/// go unseen for this long.
const RECOUNT: Duration = Duration::from_secs(60);

/// Each table that grows, and the size of its rows.
const SIZES: [(&str, &str); 6] = [
    ("sources", "octet_length(origin) + octet_length(text)"),
    ("datasets", "bytes"),
    ("research_sections", "octet_length(title) + octet_length(about)"),
    ("research_findings", "octet_length(claim) + coalesce(octet_length(quote), 0)"),
    ("research_images", "octet_length(data)"),
    ("research_log", "octet_length(entry)"),
];

pub(crate) struct Quota {
    bytes: u64,
    accounts: Mutex<HashMap<String, Arc<tokio::sync::Mutex<Account>>>>,
}

#[derive(Default)]
pub(crate) struct Account {
    bytes: u64,
    counted: Option<Instant>,
}

/// Held while writing, so that a subject's writes cannot all claim the same room.
pub(crate) type Room = Option<OwnedMutexGuard<Account>>;

impl Store {
    /// Limits what each subject but the local user stores.
    #[must_use]
    pub fn with_quota(mut self, bytes: u64) -> Self {
        self.quota = Some(Arc::new(Quota { bytes, accounts: Mutex::default() }));
        self
    }

    /// Room for about `bytes` more, or [`Error::OverQuota`].
    pub(crate) async fn room_for(&self, subject: &str, bytes: u64) -> Result<Room> {
        let Some(quota) = self.quota.as_ref().filter(|_| !subject.is_empty()) else { return Ok(None) };
        let account = toolkit::lock(&quota.accounts).entry(subject.to_owned()).or_default().clone();
        let mut account = account.lock_owned().await;
        // A refusal always rests on a new count, since something may have been deleted.
        if account.bytes + bytes > quota.bytes || account.counted.is_none_or(|at| at.elapsed() > RECOUNT) {
            let subject = subject.to_owned();
            let stored = self.library.read(move |tx| stored_bytes(tx, &subject)).await?;
            *account = Account { bytes: stored, counted: Some(Instant::now()) };
        }
        if account.bytes + bytes > quota.bytes {
            return Err(Error::OverQuota { stored: account.bytes, wanted: bytes, quota: quota.bytes });
        }
        account.bytes += bytes;
        Ok(Some(account))
    }
}

fn stored_bytes(tx: &mut dyn Tx, subject: &str) -> Result<u64> {
    let size = |(table, size)| {
        let sql = format!("SELECT CAST(coalesce(sum({size}), 0) AS BIGINT) FROM {table} WHERE subject = ?1");
        sources::count(tx, &sql, params![subject])
    };
    SIZES.into_iter().map(size).sum()
}
