//! The async side of a running script: it makes the script's calls and keeps its time.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio_util::sync::CancellationToken;
use toolkit::{Content, Failure, Session, ToolError, lock};

use crate::Limits;
use crate::brake::Brake;
use crate::engine::{Engine, Reply, Request, Trace};
use crate::thrown::Stop;
use crate::turns::Turn;

/// Tools answer with what they have at the deadline, so a script gets this much longer to use it.
const LONGEST_GRACE: Duration = Duration::from_millis(1500);
/// How long a script that was stopped gets to say where it was.
const LAST_WORDS: Duration = Duration::from_millis(50);
const MOST_ATTACHMENTS: usize = 4;

/// How a script ended, and what it did on the way.
pub struct Run {
    pub outcome: Result<Option<Value>, Stop>,
    pub trace: Trace,
    pub calls: Calls,
}

#[derive(Default)]
pub struct Calls {
    pub made: usize,
    /// The tool and the failure, by call.
    pub failed: BTreeMap<usize, (String, Failure)>,
    pub attachments: Vec<Content>,
}

/// Stops the script when dropped, as it also is when the call is cancelled.
#[derive(Default)]
struct Leash {
    stop: CancellationToken,
    brake: Arc<Brake>,
}

impl Drop for Leash {
    fn drop(&mut self) {
        self.stop.cancel();
        self.brake.pull();
    }
}

pub async fn run(session: &Session, limits: Limits, turn: Turn, code: &str, args: &[String]) -> Result<Run, ToolError> {
    let tools: Vec<_> = crate::catalogue(session).map(|tool| [tool.name(), tool.toolset()]).collect();
    let (to_host, mut requests) = unbounded_channel();
    let (to_script, replies) = mpsc::channel();
    let (leash, trace) = (Leash::default(), Arc::<Mutex<Trace>>::default());
    let (stop, brake) = (leash.stop.clone(), leash.brake.clone());
    let setup = json!({"tools": tools, "args": args}).to_string();
    Engine { code: code.into(), setup, limits, stop, brake, trace: trace.clone(), requests: to_host, replies }
        .start(turn)?;

    let mut calls = Calls::default();
    let outcome = tokio::select! {
        outcome = serve(session, &mut requests, to_script, &mut calls) => Ok(outcome),
        error = time_is_up(session, &limits, &trace) => Err(error),
    };
    drop(leash);
    let outcome = match outcome {
        Ok(outcome) => outcome,
        Err(error) => Err(Stop { line: last_line(&mut requests).await, ..error.into() }),
    };
    let trace = std::mem::take(&mut *lock(&trace));
    Ok(Run { outcome, trace, calls })
}

async fn serve(
    session: &Session,
    requests: &mut UnboundedReceiver<Request>,
    replies: mpsc::Sender<Reply>,
    calls: &mut Calls,
) -> Result<Option<Value>, Stop> {
    let mut running = FuturesUnordered::new();
    loop {
        tokio::select! {
            request = requests.recv() => match request {
                Some(Request::Call { id, tool, arguments }) => {
                    calls.made += 1;
                    running.push(session.call(&tool, arguments).map(move |outcome| (id, tool, outcome)));
                }
                Some(Request::End(outcome)) => return outcome,
                None => return Err(ToolError::internal("The script's thread crashed").into()),
            },
            Some((id, tool, mut outcome)) = running.next() => {
                match &mut outcome {
                    Ok(success) => calls.pass_on(session, &tool, std::mem::take(&mut success.attachments)),
                    Err(failure) => drop(calls.failed.insert(id, (tool, failure.clone()))),
                }
                session.progress(calls.made - running.len(), None, "tool calls");
                replies.send((id, outcome)).ok();
            }
        }
    }
}

impl Calls {
    fn pass_on(&mut self, session: &Session, tool: &str, attachments: Vec<Content>) {
        for attachment in attachments {
            if self.attachments.len() < MOST_ATTACHMENTS {
                self.attachments.push(attachment);
            } else {
                let message = format!("A script passes on its first {MOST_ATTACHMENTS} images or files");
                session.warn(ToolError::new("ATTACHMENT_DROPPED", message).context(tool));
            }
        }
    }
}

/// Timed here and not in the engine, which cannot be interrupted inside a built-in function.
async fn time_is_up(session: &Session, limits: &Limits, trace: &Mutex<Trace>) -> ToolError {
    let end = session.deadline().map(|deadline| deadline + LONGEST_GRACE.min(session.time_left() / 8));
    loop {
        let to_compute = limits.running_time.saturating_sub(lock(trace).running_time());
        let to_end = end.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
        if to_compute.is_zero() {
            return limits.out_of_time();
        }
        if to_end.is_zero() {
            return ToolError::new(ToolError::DEADLINE, "The script reached the time limit of a call")
                .context("What it fetched is cached, so running it again gets further, unless it loops");
        }
        tokio::time::sleep(to_compute.min(to_end)).await;
    }
}

async fn last_line(requests: &mut UnboundedReceiver<Request>) -> Option<usize> {
    match tokio::time::timeout(LAST_WORDS, requests.recv()).await {
        Ok(Some(Request::End(Err(stop)))) => stop.line,
        _ => None,
    }
}
