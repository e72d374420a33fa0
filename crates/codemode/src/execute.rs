//! `execute`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolkit::{Failure, Session, ToolError};

use crate::host::{self, Run};
use crate::thrown::Stop;
use crate::turns::Turns;
use crate::{EXECUTE, Limits, source};

/// How much of its console output a failed script shows.
const LAST_LOG_BYTES: usize = 1000;

/// Run JavaScript that calls tools, `await tools.<name>({...})`, and get only its returned or last value and its
/// console.log lines. Calls give whole results, run together in Promise.all, and throw {code, message}. Return each
/// `resource` you will cite. No files, network or imports.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// The script; describe_tools gives the types
    #[schemars(length(max = 1_000_000))]
    code: String,
    /// Its global `args`
    #[serde(default)]
    args: Vec<String>,
}

// The script's value stays under `result`, where it cannot pass for a warning, a source or a dataset.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    result: Option<Value>,
    /// A result that holds no value, as JavaScript
    empty_result: Option<String>,
    logs: Option<Vec<String>>,
}

pub struct Sandbox {
    limits: Limits,
    turns: Turns,
}

impl Sandbox {
    pub fn new(limits: Limits) -> Self {
        Self { limits, turns: Turns::new(limits.concurrent_scripts) }
    }
}

pub async fn run(sandbox: &Sandbox, session: &Session, input: Input) -> Result<Output, ToolError> {
    if std::iter::successors(session.parent(), |call| call.parent()).any(|call| call.tool() == EXECUTE) {
        return Err(ToolError::new("SCRIPT_NESTED", "A script cannot start another").context("Call a function"));
    }
    session.unsourced();
    let code = source::unwrap(&input.code);
    let turn = tokio::time::timeout(session.time_left(), sandbox.turns.wait(session.caller())).await;
    let turn = turn.map_err(|_| sandbox.limits.no_turn())??;
    let Run { outcome, trace, mut calls } = host::run(session, sandbox.limits, turn, &code, &input.args).await?;

    let outcome = outcome.map_err(|stop| match stop.call.and_then(|id| calls.failed.remove(&id)) {
        Some((tool, failure)) => located(Stop { error: of_call(&tool, failure), ..stop }, &code),
        None => located(stop, &code),
    });
    // A failure that a script swallows must not look like "no results".
    calls.failed.into_values().for_each(|(tool, failure)| session.warn(of_call(&tool, failure)));
    let value = match outcome {
        Ok(value) => value,
        Err(error) => {
            warn_of_last_logs(session, &trace.logs);
            return Err(error);
        }
    };
    for stop in trace.unhandled.into_values() {
        session.warn(ToolError { code: "UNHANDLED_REJECTION".into(), ..located(stop, &code) });
    }
    if trace.dropped_logs > 0 {
        let message = format!("A script may log {} KiB", sandbox.limits.log_bytes >> 10);
        session.warn(ToolError::new("LOGS_CUT", message).context(format!("{} lines are missing", trace.dropped_logs)));
    }
    calls.attachments.into_iter().for_each(|attachment| session.attach(attachment));

    let logs = Some(trace.logs).filter(|logs| !logs.is_empty());
    // Results leave out what is empty, which would leave nothing to read.
    let empty_result = match &value {
        None if logs.is_none() => Some("undefined".to_owned()),
        value => value.as_ref().filter(|value| is_empty(value)).map(Value::to_string),
    };
    Ok(Output { result: value, empty_result, logs })
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.iter().all(is_empty),
        Value::Object(fields) => fields.values().all(is_empty),
        _ => false,
    }
}

fn of_call(tool: &str, failure: Failure) -> ToolError {
    with_lead(failure.into(), format!("In {tool}"))
}

fn located(Stop { error, line, .. }: Stop, code: &str) -> ToolError {
    match line {
        Some(line) => with_lead(error, source::quote(code, line)),
        None => error,
    }
}

fn with_lead(error: ToolError, lead: String) -> ToolError {
    let context = if error.context.is_empty() { lead } else { format!("{lead} | {}", error.context) };
    error.context(context)
}

fn warn_of_last_logs(session: &Session, logs: &[String]) {
    let all = logs.join("\n");
    let start = all.ceil_char_boundary(all.len().saturating_sub(LAST_LOG_BYTES));
    if !all.is_empty() {
        session.warn(ToolError::new("SCRIPT_LOGS", format!("{}{}", if start > 0 { "…" } else { "" }, &all[start..])));
    }
}
