//! A group of figures that can be missing by itself, and says why.

use std::time::Duration;

use model::Source;
use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Session, ToolError};

pub const PAID_ONLY: &str = "PAID_ONLY";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Ok,
    NoPrice,
    NotTracked,
    PaidOnly,
    Failed,
    Pending,
}

#[derive(Serialize, JsonSchema)]
pub struct Group<T> {
    pub status: Status,
    #[serde(flatten)]
    pub figures: Option<T>,
    pub source: Option<Source>,
}

impl<T> Group<T> {
    pub fn without_figures(status: Status) -> Self {
        Self { status, figures: None, source: None }
    }

    /// `Ok(None)` is "not tracked". A failure is recorded beside the data.
    pub fn of(session: &Session, outcome: Result<Option<(T, Source)>, ToolError>) -> Self {
        match outcome {
            Ok(Some((figures, source))) => Self { status: Status::Ok, figures: Some(figures), source: Some(source) },
            Ok(None) => Self::without_figures(Status::NotTracked),
            Err(error) => Self::without_figures(record(session, error)),
        }
    }
}

/// The longest wait that a call has been told of.
#[derive(Default)]
struct Wait(std::sync::Mutex<Duration>);

/// Records an error beside the data, and gives the status of what it kept from the answer.
pub fn record(session: &Session, error: ToolError) -> Status {
    if error.code == PAID_ONLY {
        return Status::PaidOnly;
    }
    let is_pending = upstream::is_pending(&error);
    if is_pending {
        let longest = session.state::<Wait>();
        let mut longest = toolkit::lock(&longest.0);
        *longest = wait_named_by(&error).unwrap_or_default().max(*longest);
    }
    session.error(error);
    if is_pending { Status::Pending } else { Status::Failed }
}

fn wait_named_by(error: &ToolError) -> Option<Duration> {
    let (count, unit) = error.context.strip_prefix("Try again in ")?.split_once(' ')?;
    let seconds = [("s", 1), ("min", 60), ("h", 3600)].into_iter().find(|(name, _)| *name == unit)?.1;
    Some(Duration::from_secs(count.parse::<u64>().ok()? * seconds))
}

/// Marks the call unfinished if any of its groups is pending.
pub fn conclude(session: &Session, statuses: &[Status]) {
    let done = statuses.iter().filter(|status| **status != Status::Pending).count();
    if done < statuses.len() {
        let wait = *toolkit::lock(&session.state::<Wait>().0);
        session.unfinished(done, statuses.len(), wait);
    }
}
