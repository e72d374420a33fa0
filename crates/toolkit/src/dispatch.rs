//! The one way through a call: authorise, check the arguments, run the tool, catch everything, build the result.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tracing::{Instrument, Level};

use crate::session::Input;
use crate::tool::ProjectArgument;
use crate::{
    Caller, Event, Failure, Group, Object, Project, Registry, Session, Success, Tool, ToolError, arguments, fit,
    logging, names, schema, size,
};

const DEEPEST_CALL: usize = 8;

/// The terms of one call. The default is the local user, with no budget and no time limit.
#[derive(Clone, Default)]
pub struct Call {
    /// Who is calling.
    pub caller: Caller,
    /// The most characters that the result may take.
    pub budget: Option<usize>,
    /// The longest that the call may run.
    pub time_limit: Option<Duration>,
    /// Whether to skip caches.
    pub refresh: bool,
    /// Stops the call when cancelled.
    pub cancel: CancellationToken,
    /// Where progress and log lines go.
    pub events: Option<mpsc::UnboundedSender<Event>>,
}

impl Registry {
    /// Calls a tool. This never panics, whatever the tool does.
    pub async fn call(self: &Arc<Self>, name: &str, arguments: Value, call: Call) -> Result<Success, Failure> {
        let tool = self.find(name, &call.caller, false);
        let session = Session::open(self.clone(), tool.as_ref().map_or("unknown", |tool| tool.name()), call);
        // At error level, so that the id is on every line that is logged at all.
        let subject = Some(session.caller().subject.as_str()).filter(|subject| !subject.is_empty());
        let span = tracing::error_span!("call", request_id = %session.request_id(), tool = %session.tool(), subject);
        let started = Instant::now();
        async {
            let outcome = conclude(&session, tool, arguments).await;
            match &outcome {
                Ok(_) => session.log(Level::INFO, &format!("answered in {} ms", started.elapsed().as_millis())),
                Err(failure) => session.log(Level::ERROR, &logging::failure_line(&session, failure)),
            }
            outcome
        }
        .instrument(span)
        .await
    }

    fn find(&self, name: &str, caller: &Caller, inner: bool) -> Result<&Tool, ToolError> {
        let reachable = |tool: &&Tool| inner || self.is_listed(tool);
        self.tool(name).filter(reachable).ok_or_else(|| {
            let known = self.tools().iter().filter(reachable).filter(|tool| caller.holds_all(tool.scopes()));
            let advice = names::nearest(name, known.map(Tool::name)).map(|name| format!("The nearest is {name}"));
            ToolError::new("TOOL_NOT_FOUND", format!("There is no {name}")).context(advice.unwrap_or_default())
        })
    }
}

pub(crate) async fn inner_call(parent: Session, name: String, arguments: Value) -> Result<Success, Failure> {
    let depth = std::iter::successors(Some(&parent), |session| session.parent()).count();
    let tool = match depth < DEEPEST_CALL {
        true => parent.registry().find(&name, parent.caller(), true),
        false => Err(ToolError::new("CALLS_TOO_DEEP", format!("Tools may call each other {DEEPEST_CALL} deep"))),
    };
    let session = parent.child(tool.as_ref().map_or("unknown", |tool| tool.name()));
    let outcome = conclude(&session, tool, arguments).await;
    let (own, mut parents) = (session.notes(), parent.notes());
    parents.warnings.merge(&own.warnings);
    if outcome.is_ok() {
        parents.warnings.merge(&own.errors);
    }
    outcome
}

async fn conclude(session: &Session, tool: Result<&Tool, ToolError>, arguments: Value) -> Result<Success, Failure> {
    let _stop_background_work = session.cancellation().clone().drop_guard();
    let answer = async {
        let data = guarded(session, run(session, tool?, arguments)).await?;
        Ok(success(session, data).await)
    };
    let mut outcome = caught(answer).await.map_err(|error| failure(session, error));
    if let Err(problem) = session.registry().hooks().finished(session, outcome.as_ref()).await
        && let Ok(Success { data, .. }) = &mut outcome
    {
        let mut warnings: Vec<String> =
            data.shift_remove("warnings").and_then(|it| serde_json::from_value(it).ok()).unwrap_or_default();
        warnings.push(session.registry().redact(&problem.to_string()));
        data.shift_insert(0, "warnings".into(), warnings.into());
        session.warn(problem);
    }
    outcome
}

/// Runs `work` until it ends, panics, is cancelled or passes the time limit.
pub(crate) async fn guarded<T>(
    session: &Session,
    work: impl Future<Output = Result<T, ToolError>>,
) -> Result<T, ToolError> {
    // An inner call is dropped with its parent, so it needs no timer of its own.
    let limit = session.time_limit().filter(|_| session.parent().is_none());
    tokio::select! {
        biased;
        () = session.cancellation().cancelled() => Err(ToolError::new("CANCELLED", "The caller stopped the call")),
        result = caught(work) => result,
        () = tokio::time::sleep(limit.unwrap_or_default()), if limit.is_some() => {
            let message = format!("No answer within {} s", limit.unwrap_or_default().as_secs_f64());
            Err(ToolError::new(ToolError::DEADLINE, message).context("Try again, or ask for less at a time"))
        }
    }
}

async fn caught<T>(work: impl Future<Output = Result<T, ToolError>>) -> Result<T, ToolError> {
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(ToolError::internal(format!("The tool crashed: {}", cause.unwrap_or("no reason given"))))
    })
}

async fn run(session: &Session, tool: &Tool, mut given: Value) -> Result<Object, ToolError> {
    session.caller().authorise(tool.scopes())?;
    expand_columns(session, tool, &mut given).await?;
    let mut arguments = arguments::check(tool.input_schema(), &tool.spellings, given).map_err(|problems| {
        problems.into_iter().for_each(|problem| session.error(problem));
        ToolError::recorded()
    })?;
    if arguments.contains_key("saveAs") {
        session.caller().authorise(&session.registry().options().save_scopes)?;
    }
    let checked = arguments.clone();
    let project = match tool.project {
        ProjectArgument::None => None,
        _ => {
            let given = arguments.shift_remove("project");
            Project::of_call(session, given.as_ref().and_then(Value::as_str), tool.is_destructive()).await?
        }
    };
    let refresh = tool.is_refreshable() && arguments.shift_remove("refresh").is_some_and(|flag| flag == true);
    let save_as = tool.savable.then(|| arguments.shift_remove("saveAs")).flatten();
    session.set_input(Input { arguments: checked, project, refresh });

    let mut output = tool.run.run(session, arguments).await?;
    fit::drop_nulls(&mut output);
    let Value::Object(mut data) = output else { return Err(ToolError::internal("A tool's output must be an object")) };
    if let Some(Value::String(name)) = save_as {
        fit::save(session, &name, &mut data).await?;
    }
    Ok(data)
}

/// Replaces each list argument that was given as `column:{reference}` by the values that it refers to.
async fn expand_columns(session: &Session, tool: &Tool, given: &mut Value) -> Result<(), ToolError> {
    for (name, value) in given.as_object_mut().into_iter().flatten() {
        let only = value.as_array().filter(|items| items.len() == 1).map_or(&*value, |items| &items[0]);
        let Some(reference) = only.as_str().and_then(|text| text.strip_prefix("column:")) else { continue };
        let argument = tool.spellings.resolve(tool.input_schema(), name);
        if argument.is_some_and(|(_, argument)| schema::text(argument, "type") == "array")
            && let Some(values) = session.registry().hooks().column(session, reference.trim()).await?
        {
            *value = values.into();
        }
    }
    Ok(())
}

async fn success(session: &Session, mut data: Object) -> Success {
    let room = session
        .budget()
        .map(|budget| budget.saturating_sub(size::object_size(&remarks(session), budget)).max(budget / 2));
    fit::keep_and_fit(session, &mut data, room).await;
    // Remarks come first, where neither a reader nor a client that cuts long results can miss them.
    let mut all = remarks(session);
    for (name, value) in data {
        match (all.get_mut(&name), value) {
            (Some(Value::Array(remarks)), Value::Array(own)) => remarks.extend(own),
            (Some(_), _) => {}
            (None, value) => drop(all.insert(name, value)),
        }
    }
    let mut notes = session.notes();
    Success { data: all, text_only: notes.text_only, attachments: std::mem::take(&mut notes.attachments) }
}

fn remarks(session: &Session) -> Object {
    let notes = session.notes();
    let mut remarks = Object::new();
    if session.is_unfinished() {
        remarks.insert("complete".into(), false.into());
    }
    if !notes.errors.is_empty() {
        remarks.insert("errors".into(), json!(session.registry().groups(&notes.errors)));
    }
    if !notes.warnings.is_empty() {
        remarks.insert("warnings".into(), lines(&session.registry().groups(&notes.warnings)).into());
    }
    if !notes.suggestions.is_empty() {
        remarks.insert("suggestions".into(), notes.suggestions.iter().cloned().collect());
    }
    remarks
}

pub(crate) fn failure(session: &Session, error: ToolError) -> Failure {
    let mut notes = session.notes();
    notes.errors.record(error);
    if notes.errors.is_empty() {
        notes.errors.record(ToolError::internal("The tool failed without saying why"));
    }
    Failure {
        errors: session.registry().groups(&notes.errors),
        warnings: lines(&session.registry().groups(&notes.warnings)),
        request_id: session.request_id().to_owned(),
    }
}

fn lines(groups: &[Group]) -> Vec<String> {
    groups.iter().map(Group::to_string).collect()
}
