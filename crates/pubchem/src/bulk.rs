//! Lists of inputs: each distinct one is worked on once, and each one gets a row.

use std::hash::Hash;
use std::sync::Mutex;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Session, ToolError, lock};
use upstream::is_pending;

use crate::client::PubChem;

pub const MOST_INPUTS: usize = 10_000;
/// Enough to keep the rate limit used when a reply takes three seconds.
const AT_ONCE: usize = 16;
/// After this many failures in a row PubChem is down, and thousands of further tries would only add to its load.
const OUTAGE: usize = 20;

/// The inputs of a call, as given and as understood.
pub struct Inputs<T> {
    /// Each input, with its place in `distinct` or the reason why it was refused.
    pub given: Vec<(String, Result<usize, ToolError>)>,
    pub distinct: IndexSet<T>,
}

/// `None` for an empty list, so that a result leaves it out.
pub fn some<T>(items: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
    Some(Vec::from_iter(items)).filter(|items| !items.is_empty())
}

impl<T: Hash + Eq> Inputs<T> {
    pub fn new(parsed: impl IntoIterator<Item = (String, Result<T, ToolError>)>) -> Result<Self, ToolError> {
        let mut distinct = IndexSet::new();
        let place = |(input, parsed): (_, Result<T, _>)| (input, parsed.map(|it| distinct.insert_full(it).0));
        let given: Vec<_> = parsed.into_iter().map(place).collect();
        if given.len() > MOST_INPUTS {
            return Err(ToolError::invalid(format!("A call takes at most {MOST_INPUTS} inputs, not {}", given.len())));
        }
        Ok(Self { given, distinct })
    }

    pub fn parse(given: Vec<String>, parse: impl Fn(&str) -> Result<T, ToolError>) -> Result<Self, ToolError> {
        Self::new(given.into_iter().map(|input| (input.clone(), parse(&input))))
    }

    /// Each input with its answer, from the `answers` to `distinct`.
    pub fn with<'a, A>(
        &'a self,
        answers: &'a [Result<A, ToolError>],
    ) -> impl Iterator<Item = (&'a str, Result<&'a A, &'a ToolError>)> {
        self.given.iter().map(|(input, place)| (input.as_str(), place.as_ref().and_then(|at| answers[*at].as_ref())))
    }
}

/// Runs `jobs` a few at a time, first ones first, and gives their results in order.
pub async fn each<T>(
    session: &Session,
    what: &str,
    jobs: Vec<impl Future<Output = Result<T, ToolError>>>,
) -> Vec<Result<T, ToolError>> {
    let total = jobs.len();
    let failures = &Mutex::new(Vec::<ToolError>::new());
    let mut waiting = jobs.into_iter().enumerate();
    let mut running = FuturesUnordered::new();
    let mut results = Vec::with_capacity(total);
    let mut done = 0;
    loop {
        for (place, job) in waiting.by_ref().take(AT_ONCE - running.len()) {
            running.push(unless_down(place, job, failures));
        }
        let Some((place, result)) = running.next().await else { break };
        if total > 1 && !result.as_ref().is_err_and(is_pending) {
            done += 1;
            session.progress(done, Some(total), what);
        }
        results.push((place, result));
    }
    results.sort_unstable_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, result)| result).collect()
}

async fn unless_down<T>(
    place: usize,
    job: impl Future<Output = Result<T, ToolError>>,
    failures: &Mutex<Vec<ToolError>>,
) -> (usize, Result<T, ToolError>) {
    if let Some(last) = lock(failures).get(OUTAGE - 1) {
        let message = format!("Not tried after {OUTAGE} failures in a row. {}", last.message);
        return (place, Err(ToolError { message, ..last.clone() }));
    }
    let result = job.await;
    let is_outage = |code: &str| {
        matches!(code, "UPSTREAM_UNAVAILABLE" | "NETWORK_UNAVAILABLE" | "UPSTREAM_TIMEOUT" | "UPSTREAM_BAD_REPLY")
    };
    match &result {
        Err(error) if is_outage(&error.code) => lock(failures).push(error.clone()),
        Err(_) => {}
        Ok(_) => lock(failures).clear(),
    }
    (place, result)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Found,
    Classified,
    NotClassified,
    NoData,
    Ambiguous,
    NotFound,
    Invalid,
    Failed,
    #[default]
    Pending,
}

/// Records what went wrong with rows, and decides whether the call as a whole has an answer.
pub struct Tally<'a> {
    session: &'a Session,
    rows: usize,
    missed: usize,
    failed: usize,
    pending: usize,
    advised: IndexSet<String>,
}

impl<'a> Tally<'a> {
    pub fn new(session: &'a Session, rows: usize) -> Self {
        Self { session, rows, missed: 0, failed: 0, pending: 0, advised: IndexSet::new() }
    }

    pub fn is_single(&self) -> bool {
        self.rows == 1
    }

    /// Counts a row that has no data because of `error`, and gives its status and note.
    pub fn unanswered(&mut self, input: &str, error: &ToolError) -> (Status, Option<String>) {
        let (status, count) = match &*error.code {
            _ if is_pending(error) && !self.is_single() => (Status::Pending, &mut self.pending),
            "INVALID_IDENTIFIER" => (Status::Invalid, &mut self.failed),
            code if code.ends_with("_NOT_FOUND") => (Status::NotFound, &mut self.missed),
            _ => (Status::Failed, &mut self.failed),
        };
        *count += 1;
        if status != Status::Pending || !error.is_deadline() {
            self.record(input, error);
        }
        (status, (status != Status::Pending).then(|| error.message.clone()))
    }

    /// Counts a row that has its data but for a part, with one of the `errors` for each part.
    pub fn partly_answered<'e>(&mut self, input: &str, errors: impl IntoIterator<Item = &'e ToolError>) {
        let mut pending = false;
        for error in errors {
            pending |= is_pending(error);
            if !error.is_deadline() {
                self.record(input, error);
            }
        }
        self.pending += usize::from(pending);
    }

    /// Advice that many rows share is given with the first.
    fn record(&mut self, input: &str, error: &ToolError) {
        let context = match !error.context.is_empty() && self.advised.insert(error.context.clone()) {
            true => format!("{input}: {}", error.context),
            false => input.to_owned(),
        };
        self.session.error(error.clone().context(context));
    }

    /// Fails if a single input was missed, or if every row failed. A pending row needs about `requests_each`.
    pub fn finish(self, pubchem: &PubChem, requests_each: f64) -> Result<(), ToolError> {
        if (self.rows > 0 && self.failed == self.rows) || (self.is_single() && self.missed == 1) {
            return Err(ToolError::recorded());
        }
        if self.pending > 0 {
            let still_needed = pubchem.time_for(self.pending).mul_f64(requests_each);
            self.session.unfinished(self.rows - self.pending, self.rows, still_needed);
        }
        Ok(())
    }
}
