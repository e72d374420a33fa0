//! What was worked out from replies at some cost, kept in the cache beside them.

use std::time::Duration;

use bytes::Bytes;
use store::Entry;
use toolkit::{Session, ToolError};

use crate::request::digest;
use crate::{Body, Fetched, Upstream};

impl Upstream {
    /// Apart for each subject, base and version, since another version may work it out differently.
    fn memo_key(&self, session: &Session, name: &[&str]) -> String {
        digest(self.cache_scope(session).into_iter().chain(["memo", Self::USER_AGENT]).chain(name.iter().copied()))
    }

    /// What was remembered under `name`, unless it has expired or the call skips the cache.
    pub async fn recall(&self, session: &Session, name: &[&str]) -> Option<Fetched<Bytes>> {
        if session.refresh() {
            return None;
        }
        // A cache that fails is reported by the request that follows a miss.
        let hit = self.store().cache().get(&self.memo_key(session, name), "", |fresh, _| fresh).await.ok()??;
        Some(Fetched { value: hit.entry.body.bytes().ok()?, retrieved_at: hit.entry.fetched_at })
    }

    /// Keeps `memo` under `name` for `lifetime`, counted from when the upstream sent what it was made of.
    pub async fn remember(&self, session: &Session, name: &[&str], memo: Fetched<Bytes>, lifetime: Duration) {
        let entry =
            Entry { status: 200, headers: Vec::new(), body: Body::Memory(memo.value), fetched_at: memo.retrieved_at };
        if let Err(error) = self.store().cache().put(&self.memo_key(session, name), entry, lifetime, None).await {
            session.warn(ToolError::new("CACHE_UNAVAILABLE", error.to_string()));
        }
    }
}
