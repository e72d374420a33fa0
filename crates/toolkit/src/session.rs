//! The state of one call: who asked, how long it may take, and what it has to say besides its result.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use tracing::Level;

use crate::{Call, Caller, Content, Diagnostics, Failure, Object, Project, Record, Registry, Success, ToolError, lock};

/// The share of a call's time, at most, that is held back for putting its answer together.
const WRAP_UP: Duration = Duration::from_secs(3);

/// Something that a call reports while it runs.
#[derive(Clone, Debug)]
pub enum Event {
    /// How far it is.
    Progress {
        /// Units done.
        done: u64,
        /// Units in all, if known.
        total: Option<u64>,
        /// What the units are.
        message: String,
    },
    /// A log line.
    Log(Level, String),
}

/// One call. Clones share it.
#[derive(Clone)]
pub struct Session(Arc<Inner>);

/// What a call shares with the calls that it makes.
struct Shared {
    registry: Arc<Registry>,
    request_id: String,
    call: Call,
    started: Instant,
    state: Mutex<http::Extensions>,
}

struct Inner {
    shared: Arc<Shared>,
    parent: Option<Session>,
    tool: String,
    cancel: CancellationToken,
    input: OnceLock<Input>,
    unfinished: AtomicBool,
    notes: Mutex<Notes>,
}

#[derive(Default)]
pub(crate) struct Input {
    pub arguments: Object,
    pub project: Option<Project>,
    pub refresh: bool,
}

#[derive(Default)]
pub(crate) struct Notes {
    pub errors: Diagnostics,
    pub warnings: Diagnostics,
    pub suggestions: IndexSet<String>,
    pub attachments: Vec<Content>,
    pub text_only: bool,
    pub unsourced: bool,
}

impl Session {
    pub(crate) fn open(registry: Arc<Registry>, tool: &str, call: Call) -> Self {
        let cancel = call.cancel.child_token();
        let request_id = format!("{:012x}", fastrand::u64(..) >> 16);
        let shared = Shared { registry, request_id, call, started: Instant::now(), state: Mutex::default() };
        Self::with(Arc::new(shared), None, tool, cancel)
    }

    /// A session outside any server, for testing code that takes one.
    pub fn detached(call: Call) -> Self {
        Self::open(Arc::new(Registry::new(crate::Options::new("detached", "0"))), "detached", call)
    }

    pub(crate) fn child(&self, tool: &str) -> Self {
        Self::with(self.0.shared.clone(), Some(self.clone()), tool, self.0.cancel.child_token())
    }

    fn with(shared: Arc<Shared>, parent: Option<Self>, tool: &str, cancel: CancellationToken) -> Self {
        let (input, unfinished, notes) = Default::default();
        Self(Arc::new(Inner { shared, parent, tool: tool.to_owned(), cancel, input, unfinished, notes }))
    }

    pub(crate) fn set_input(&self, input: Input) {
        self.0.input.get_or_init(|| input);
    }

    pub(crate) fn notes(&self) -> std::sync::MutexGuard<'_, Notes> {
        lock(&self.0.notes)
    }

    /// The registry that the call goes through.
    pub fn registry(&self) -> &Arc<Registry> {
        &self.0.shared.registry
    }

    /// The id on this call's log lines. Inner calls share it.
    pub fn request_id(&self) -> &str {
        &self.0.shared.request_id
    }

    /// Who is calling.
    pub fn caller(&self) -> &Caller {
        &self.0.shared.call.caller
    }

    /// The name of the tool, or the URI of the resource.
    pub fn tool(&self) -> &str {
        &self.0.tool
    }

    /// The checked arguments, in schema order. `None` if they were refused.
    pub fn arguments(&self) -> Option<&Object> {
        self.0.input.get().map(|input| &input.arguments)
    }

    /// The call that made this one, if it is an inner call.
    pub fn parent(&self) -> Option<&Self> {
        self.0.parent.as_ref()
    }

    /// The call that the client made.
    pub fn root(&self) -> &Self {
        self.parent().map_or(self, Self::root)
    }

    /// The project folder of a tool that takes one, or an error that lists the allowed roots.
    pub fn project(&self) -> Result<&Project, ToolError> {
        self.0.input.get().and_then(|input| input.project.as_ref()).ok_or_else(|| {
            ToolError::new("MISSING_ARGUMENT", "project is required")
                .context(crate::project::list_roots(&crate::project::roots_of(self)))
        })
    }

    /// Whether the caller asked to skip caches.
    pub fn refresh(&self) -> bool {
        self.0.shared.call.refresh
            || self.0.input.get().is_some_and(|input| input.refresh)
            || self.parent().is_some_and(Self::refresh)
    }

    /// The most characters that the result may take. `None` on a command line and in inner calls.
    pub fn budget(&self) -> Option<usize> {
        self.0.shared.call.budget.filter(|_| self.parent().is_none())
    }

    /// When the tool should stop working and answer with what it has. The call is ended a little later.
    pub fn deadline(&self) -> Option<Instant> {
        self.0.shared.call.time_limit.map(|limit| self.0.shared.started + limit - WRAP_UP.min(limit / 5))
    }

    /// The time until [`Self::deadline`], or [`Duration::MAX`] if there is none.
    pub fn time_left(&self) -> Duration {
        self.deadline().map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// [`Self::time_left`] and half of the time held back after it, for work that would be wasted if it were dropped.
    pub fn time_left_to_finish(&self) -> Duration {
        let end = self.0.shared.call.time_limit.map(|limit| self.0.shared.started + limit - WRAP_UP.min(limit / 5) / 2);
        end.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.0.shared.call.time_limit
    }

    /// Trips when the call is cancelled or has ended. The tool's future is dropped by itself; work on other threads
    /// has to watch this.
    pub fn cancellation(&self) -> &CancellationToken {
        &self.0.cancel
    }

    /// Records an error and goes on. If the call succeeds, the errors stand beside its data.
    pub fn error(&self, error: ToolError) {
        self.notes().errors.record(error);
    }

    /// Records a warning.
    pub fn warn(&self, warning: ToolError) {
        self.notes().warnings.record(warning);
    }

    /// The warnings and errors so far, one line for each code.
    pub fn problems(&self) -> Vec<String> {
        let notes = self.notes();
        let groups = [&notes.warnings, &notes.errors].into_iter().flat_map(|found| self.registry().groups(found));
        groups.map(|group| group.to_string()).collect()
    }

    /// Adds something that the caller could try next.
    pub fn suggest(&self, suggestion: impl Into<String>) {
        self.notes().suggestions.insert(suggestion.into());
    }

    /// Adds an image or another file to the result. A command line writes it under its name.
    pub fn attach(&self, content: Content) {
        self.notes().attachments.push(content);
    }

    /// Answers with the text alone. The tool must be [`crate::Tool::without_output_schema`].
    pub fn text_only(&self) {
        self.notes().text_only = true;
    }

    /// Marks the result as holding what the caller made up, which is no evidence: nothing of it is kept from now on.
    pub fn unsourced(&self) {
        self.notes().unsourced = true;
    }

    /// Whether this call was marked [`Self::unsourced`].
    pub fn is_unsourced(&self) -> bool {
        self.notes().unsourced
    }

    /// Marks the result `complete: false`, with the progress made and an estimate of the time still needed.
    pub fn unfinished(&self, done: usize, total: usize, still_needed: Duration) {
        let seconds = still_needed.as_secs().max(1);
        let progress = ToolError::new("INCOMPLETE", format!("{done} of {total} done, about {seconds} s to go"));
        self.warn(progress.context("The same call again carries on from here"));
        for session in std::iter::successors(Some(self), |session| session.parent()) {
            session.0.unfinished.store(true, Ordering::Relaxed);
        }
    }

    /// Whether this call, or one that it made, was marked [`Self::unfinished`].
    pub fn is_unfinished(&self) -> bool {
        self.0.unfinished.load(Ordering::Relaxed)
    }

    /// Reports progress. That of inner calls is not passed on, since it would not rise steadily.
    pub fn progress(&self, done: usize, total: Option<usize>, message: &str) {
        if self.parent().is_none() {
            self.emit(Event::Progress { done: done as u64, total: total.map(|n| n as u64), message: message.into() });
        }
    }

    /// Logs a line to `tracing`, and to the client if it asked for logs.
    pub fn log(&self, level: Level, message: &str) {
        let line = self.registry().redact(message).replace(char::is_control, " ");
        match level {
            Level::ERROR => tracing::error!("{line}"),
            Level::WARN => tracing::warn!("{line}"),
            Level::INFO => tracing::info!("{line}"),
            _ => tracing::debug!("{line}"),
        }
        self.emit(Event::Log(level, format!("[{}] {line}", self.request_id())));
    }

    fn emit(&self, event: Event) {
        if let Some(events) = &self.0.shared.call.events {
            // Nobody listens once the call has been answered.
            events.send(event).ok();
        }
    }

    /// Tells this caller's subscribers that a resource changed.
    pub fn resource_changed(&self, uri: &str) {
        self.registry().announce(&self.caller().subject, uri);
    }

    /// Keeps a text that is not simply one object of the result, such as a whole document of which a page is shown.
    /// Gives its URI, or `None` if nothing keeps it; a failure to keep becomes a warning.
    pub async fn keep(&self, origin: &impl Serialize, text: String) -> Option<String> {
        let origin = serde_json::to_value(origin).ok()?;
        crate::hooks::keep(self, vec![Record { origin, text }]).await.pop()
    }

    /// Calls another tool for the same caller and within the same deadline. Its result is whole, and its warnings
    /// are also recorded here.
    pub fn call(&self, tool: &str, arguments: Value) -> BoxFuture<'static, Result<Success, Failure>> {
        Box::pin(crate::dispatch::inner_call(self.clone(), tool.to_owned(), arguments))
    }

    /// A value of type `T` that lives as long as the client's call, made on first use. Libraries keep their own
    /// per-call state here.
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        lock(&self.0.shared.state).get_or_insert_default::<Arc<T>>().clone()
    }

    /// Runs CPU-heavy or blocking work off the async threads, under this call's log span.
    pub async fn blocking<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, ToolError> {
        crate::off_thread(work).await
    }
}
