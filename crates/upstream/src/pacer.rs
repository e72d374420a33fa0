//! Waiting for a rate slot, fairly.
//!
//! Each call lets one of its requests queue among those of its subject, and each subject lets one queue for the
//! store. So calls take turns, subjects take turns, and the store makes processes take turns.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use store::{Claim, Slot, Slots, Store};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use toolkit::{Session, ToolError};

use crate::Request;
use crate::keyed::Keyed;

/// Lateness that the margin on every window already covers.
const COVERED_LATENESS: Duration = Duration::from_millis(25);
/// Beyond this, a slow reply is taken to be the service working, not the request travelling.
const MOST_LATENESS: Duration = Duration::from_millis(500);
const MOST_TIMED_SERVICES: usize = 1000;

#[derive(Default)]
pub(crate) struct Pacer {
    gates: Keyed<Semaphore>,
    quickest: Mutex<HashMap<String, Duration>>,
}

/// Leave to send, and a place among the service's open requests.
pub(crate) struct Turn {
    slot: Slot,
    /// How long the slot may have lain unused, as when this thread was busy.
    unused: Duration,
    _open: OwnedSemaphorePermit,
}

impl Pacer {
    async fn pass(&self, gate: String, width: usize) -> Result<OwnedSemaphorePermit, ToolError> {
        self.gates.get(&gate, || Semaphore::new(width)).acquire_owned().await.map_err(ToolError::internal)
    }

    pub async fn turn(&self, store: &Store, session: &Session, request: &Request) -> Result<Turn, ToolError> {
        let service = &request.service;
        let keys: Vec<_> = request.paces.iter().map(|pace| pace.key.as_str()).collect();
        let queue = keys.join(" ");
        let _call = self.pass(format!("call {queue} {}", session.request_id()), 1).await?;
        let _subject = self.pass(format!("subject {queue} {}", session.caller().subject), 1).await?;
        let _process = self.pass(format!("process {queue}"), 1).await?;
        let open = self.pass(format!("open {}", service.pace.key), service.at_once).await?;
        let (claimant, started) = (fastrand::i64(..), Instant::now());
        loop {
            if session.time_left().is_zero() {
                let message = format!("{}: its turn did not come within this call's time", service.name);
                return Err(ToolError::new(ToolError::DEADLINE, message).context("Try again"));
            }
            let asked = Instant::now();
            let (wait, reason) = match store.slots().claim(&request.paces, claimant).await? {
                Claim::Granted(slot) => return Ok(Turn { slot, unused: asked.elapsed(), _open: open }),
                Claim::Paused(pause) if pause.blocked => return Err(blocked(request, &pause.reason, pause.length)),
                Claim::Paused(pause) => (pause.length, Some(pause.reason)),
                Claim::Wait(wait) => (wait, None),
            };
            let too_long = wait > request.longest_wait.saturating_sub(started.elapsed());
            if let Some(error) = request.used_up.as_ref().filter(|_| too_long && reason.is_none()) {
                return Err(error.clone().context(try_again_in(wait)));
            }
            if too_long || wait >= session.time_left() {
                let (code, message) = match reason {
                    Some(reason) if too_long || wait > Slots::STEP => ("UPSTREAM_RATE_LIMITED", reason),
                    None if too_long => ("UPSTREAM_RATE_LIMITED", "its rate limit is used up".to_owned()),
                    _ => (ToolError::DEADLINE, "its rate limit leaves no slot within this call's time".to_owned()),
                };
                return Err(ToolError::new(code, format!("{}: {message}", service.name)).context(try_again_in(wait)));
            }
            tokio::time::sleep(wait.min(Slots::STEP)).await;
        }
    }

    /// A request whose reply took longer than the quickest seen may have arrived that much later, as on a new
    /// connection or a busy machine. Its slot is moved, so that the service's own count also stays within the limit.
    pub async fn settle(&self, store: &Store, request: &Request, turn: &Turn, took: Duration) {
        let quickest = {
            let mut known = toolkit::lock(&self.quickest);
            if known.len() >= MOST_TIMED_SERVICES {
                known.clear();
            }
            let before = known.get(&request.service.pace.key).copied();
            known.insert(request.service.pace.key.clone(), before.map_or(took, |before| before.min(took)));
            before.unwrap_or_default()
        };
        let late = turn.unused + took.saturating_sub(quickest).min(MOST_LATENESS);
        if late > COVERED_LATENESS {
            // The reply is worth more than this correction, and the next claim reports a broken store.
            store.slots().arrived_late(turn.slot, &request.paces, late).await.ok();
        }
    }
}

pub(crate) fn blocked(request: &Request, reason: &str, rest: Duration) -> ToolError {
    ToolError::new("UPSTREAM_BLOCKED", format!("{}: {reason}", request.service.name)).context(try_again_in(rest))
}

pub(crate) fn try_again_in(wait: Duration) -> String {
    match wait.as_secs_f64().ceil().max(1.0) as u64 {
        seconds @ ..120 => format!("Try again in {seconds} s"),
        seconds @ ..7200 => format!("Try again in {} min", seconds.div_ceil(60)),
        seconds => format!("Try again in {} h", seconds.div_ceil(3600)),
    }
}
