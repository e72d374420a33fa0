//! The cache as a checkpoint: what an unfinished call fetched is held for the same call's next run.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use store::Pin;
use toolkit::{Failure, Session, Success, ToolError, lock};

use crate::request::digest;
use crate::{Request, Upstream};

/// What one client call has taken from the cache or put in it.
#[derive(Default)]
pub(crate) struct Checkpoint {
    call: OnceLock<String>,
    used: Mutex<Vec<Pin>>,
    pins_at_once: AtomicBool,
    has_pins: AtomicBool,
    ran_out: AtomicBool,
}

impl Checkpoint {
    /// Equal for every run of the same call by the same subject.
    pub fn call(&self, session: &Session) -> &str {
        self.call.get_or_init(|| {
            let root = session.root();
            let arguments = serde_json::to_string(&root.arguments()).unwrap_or_default();
            digest([&root.caller().subject, root.tool(), &arguments])
        })
    }

    /// Notes an entry as used. Gives its pin if that should be written with the entry.
    pub fn note(&self, session: &Session, key: &str, request: &Request, was_pinned: bool) -> Option<Pin> {
        let pin = Pin { call: self.call(session).to_owned(), key: key.to_owned(), hold: request.hold };
        lock(&self.used).push(pin.clone());
        let at_once = self.pins_at_once.load(Relaxed);
        self.has_pins.fetch_or(was_pinned || at_once, Relaxed);
        at_once.then_some(pin)
    }

    pub fn note_deadline(&self) {
        self.ran_out.store(true, Relaxed);
    }
}

impl Upstream {
    /// Pins each reply of this call as it arrives, so that even a call that is killed can carry on.
    pub fn checkpoint_as_it_goes(&self, session: &Session) {
        session.state::<Checkpoint>().pins_at_once.store(true, Relaxed);
    }

    /// Call when a tool call ends. Pins what an unfinished call used, and releases what a finished one had pinned.
    pub async fn call_ended(&self, session: &Session, outcome: Result<&Success, &Failure>) {
        if session.parent().is_some() {
            return;
        }
        let checkpoint = session.state::<Checkpoint>();
        let unfinished = match outcome {
            Ok(_) => session.is_unfinished(),
            Err(failure) => {
                checkpoint.ran_out.load(Relaxed)
                    || checkpoint.has_pins.load(Relaxed)
                    || failure.code() == ToolError::DEADLINE
            }
        };
        let used = std::mem::take(&mut *lock(&checkpoint.used));
        let cache = self.store().cache();
        let written = match unfinished {
            true if !used.is_empty() => cache.pin(used).await,
            false if checkpoint.has_pins.load(Relaxed) => cache.unpin(checkpoint.call(session)).await,
            _ => Ok(()),
        };
        if let Err(error) = written {
            tracing::warn!("the checkpoint was not updated: {error}");
        }
    }
}
