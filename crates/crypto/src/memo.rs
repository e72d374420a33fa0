//! Keeps a large list parsed for as long as the cache would call its reply fresh.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use toolkit::{Session, ToolError, lock};
use upstream::Fetched;

pub type Shared<T> = Fetched<Arc<T>>;

/// Holds one subject's copy, since subjects do not share cache entries.
pub struct Memo<T>(Mutex<Option<(String, Shared<T>)>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Memo<T> {
    pub async fn get(
        &self,
        session: &Session,
        lifetime: Duration,
        fetch: impl Future<Output = Result<Fetched<T>, ToolError>>,
    ) -> Result<Shared<T>, ToolError> {
        let subject = &session.caller().subject;
        let is_fresh = |held: &Shared<T>| {
            Duration::try_from(Timestamp::now().duration_since(held.retrieved_at)).is_ok_and(|age| age < lifetime)
        };
        let held = lock(&self.0).clone().filter(|(owner, held)| owner == subject && is_fresh(held));
        if let Some((_, held)) = held.filter(|_| !session.refresh()) {
            return Ok(held);
        }
        let fetched = fetch.await?.map(Arc::new);
        *lock(&self.0) = Some((subject.clone(), fetched.clone()));
        Ok(fetched)
    }
}
