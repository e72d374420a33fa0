//! One script in an engine and on a thread of its own. It reaches nothing but the two channels to its host.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use rquickjs::context::EvalOptions;
use rquickjs::function::IntoArgs;
use rquickjs::promise::PromiseState;
use rquickjs::{Context, Ctx, FromJs, Function, Object, Promise, Runtime};
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;
use toolkit::{Failure, Success, ToolError, lock};

use crate::brake::Brake;
use crate::thrown::{self, Stop};
use crate::turns::Turn;
use crate::{Limits, source};

/// Room on the thread's stack beyond the engine's limit, for the native frames between its checks.
const SPARE_STACK: usize = 4 << 20;
const MOST_UNHANDLED: usize = 100;
const LONGEST_TOOL_NAME: usize = 200;

pub enum Request {
    Call {
        id: usize,
        tool: String,
        arguments: Value,
    },
    /// The script's value, which is `None` for `undefined`.
    End(Result<Option<Value>, Stop>),
}

pub type Reply = (usize, Result<Success, Failure>);

/// What the host can read at any time, even of a script that does not yield.
#[derive(Default)]
pub struct Trace {
    pub logs: Vec<String>,
    pub dropped_logs: usize,
    log_bytes: usize,
    /// Errors in promises that nothing awaits, by the promise's identity.
    pub unhandled: BTreeMap<u64, Stop>,
    ran: Duration,
    running_since: Option<Instant>,
}

impl Trace {
    pub fn running_time(&self) -> Duration {
        self.ran + self.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn set_running(&mut self, is_running: bool) {
        self.ran = self.running_time();
        self.running_since = is_running.then(Instant::now);
    }

    fn log(&mut self, line: String, limit: usize) {
        self.log_bytes = self.log_bytes.saturating_add(line.len() + 1);
        match self.log_bytes <= limit {
            true => self.logs.push(line),
            false => self.dropped_logs += 1,
        }
    }
}

pub struct Engine {
    pub code: String,
    /// The first argument of `prelude.js`, as JSON.
    pub setup: String,
    pub limits: Limits,
    pub stop: CancellationToken,
    pub brake: Arc<Brake>,
    pub trace: Arc<Mutex<Trace>>,
    pub requests: UnboundedSender<Request>,
    pub replies: mpsc::Receiver<Reply>,
}

enum Halt {
    /// An exception is pending in the context.
    Thrown,
    Refused(ToolError),
}

impl From<rquickjs::Error> for Halt {
    fn from(error: rquickjs::Error) -> Self {
        match error {
            rquickjs::Error::Exception => Self::Thrown,
            other => Self::Refused(ToolError::new("SCRIPT_ERROR", other.to_string())),
        }
    }
}

fn stopped() -> Halt {
    Halt::Refused(ToolError::new("CANCELLED", "The script was stopped"))
}

/// Calls one of the functions that the prelude gave.
fn ask<'js, T: FromJs<'js>>(handles: &Object<'js>, name: &str, arguments: impl IntoArgs<'js>) -> Result<T, Halt> {
    Ok(handles.get::<_, Function>(name)?.call(arguments)?)
}

fn options(file: &str, promise: bool) -> EvalOptions {
    let mut options = EvalOptions::default();
    (options.strict, options.promise, options.filename) = (false, promise, Some(file.to_owned()));
    options
}

impl Engine {
    /// The thread holds `turn` until its memory is freed, which is after the host has its answer.
    pub fn start(self, turn: Turn) -> Result<(), ToolError> {
        let thread =
            std::thread::Builder::new().name("script".into()).stack_size(self.limits.stack_bytes + SPARE_STACK);
        let run = move || {
            if let Err(error) = self.run() {
                self.requests.send(Request::End(Err(ToolError::internal(error).into()))).ok();
            }
            drop(turn);
        };
        thread.spawn(run).map(drop).map_err(ToolError::internal)
    }

    fn run(&self) -> rquickjs::Result<()> {
        let context = Context::full(&self.runtime()?)?;
        context.with(|ctx| {
            let (trace, limit) = (self.trace.clone(), self.limits.log_bytes);
            let print = Function::new(ctx.clone(), move |line: String| lock(&trace).log(line, limit))?;
            let prelude: Function = ctx.eval_with_options(include_str!("prelude.js"), options("prelude", false))?;
            let handles: Object = prelude.call((ctx.json_parse(self.setup.as_str())?, print))?;

            lock(&self.trace).set_running(true);
            let outcome = self.brake.fitted_to(&context, || self.drive(&ctx, &handles));
            let outcome = outcome.map_err(|halt| match halt {
                Halt::Refused(error) => error.into(),
                Halt::Thrown => {
                    let thrown = ctx.catch();
                    let stop = thrown::explain(&thrown, &self.limits);
                    Stop { call: ask(&handles, "failedCall", (thrown,)).ok().flatten(), ..stop }
                }
            });
            self.requests.send(Request::End(outcome)).ok();
            Ok(())
        })
    }

    fn runtime(&self) -> rquickjs::Result<Runtime> {
        let (runtime, limits) = (Runtime::new()?, self.limits);
        runtime.set_memory_limit(limits.memory_bytes);
        runtime.set_max_stack_size(limits.stack_bytes);
        let (stop, trace) = (self.stop.clone(), self.trace.clone());
        runtime.set_interrupt_handler(Some(Box::new(move || stop.is_cancelled())));
        runtime.set_host_promise_rejection_tracker(Some(Box::new(move |_, promise, reason, is_handled| {
            let mut identity = DefaultHasher::new();
            promise.hash(&mut identity);
            // The host reports the failures of tool calls by itself.
            let is_of_a_call = || reason.as_object().is_some_and(|it| it.contains_key("contexts").unwrap_or(false));
            if is_handled {
                lock(&trace).unhandled.remove(&identity.finish());
            } else if !is_of_a_call() && lock(&trace).unhandled.len() < MOST_UNHANDLED {
                let stop = thrown::explain(&reason, &limits);
                lock(&trace).unhandled.insert(identity.finish(), stop);
            }
        })));
        Ok(runtime)
    }

    /// A promise of `{value}`: the script's last value or, if it has a `return`, what it returns.
    fn evaluate<'js>(&self, ctx: &Ctx<'js>) -> Result<Promise<'js>, Halt> {
        let evaluate = |code: &str| ctx.eval_with_options(code, options(source::FILE, true));
        match evaluate(&self.code) {
            Err(rquickjs::Error::Exception) => {
                // Only parsing throws here, so nothing has run yet.
                let thrown = ctx.catch();
                if thrown::property(&thrown, "message").as_deref() != Some("return not in a function") {
                    return Err(ctx.throw(thrown).into());
                }
                Ok(evaluate(&format!("(async()=>{{{}\n}})()", self.code))?)
            }
            other => Ok(other?),
        }
    }

    /// Runs until the script has failed, or has its value and no call is left: one that it forgot to await is not lost.
    fn drive<'js>(&self, ctx: &Ctx<'js>, handles: &Object<'js>) -> Result<Option<Value>, Halt> {
        if self.stop.is_cancelled() {
            return Err(stopped());
        }
        let outcome: Promise = ask(handles, "run", (self.evaluate(ctx)?,))?;
        let (mut sent, mut answered) = (0, 0);
        loop {
            if let Err(error) = ctx.drain_jobs() {
                return Err(ctx.throw(error.into_value(ctx)?).into());
            }
            if outcome.state() == PromiseState::Rejected {
                break;
            }
            // Calls that wait their turn stay in the script's heap, where its memory limit covers them.
            while sent - answered < self.limits.concurrent_calls
                && let Some(call) = ask::<Option<Object>>(handles, "call", (sent,))?
            {
                self.send(sent, &call)?;
                sent += 1;
            }
            if sent == answered {
                break;
            }
            lock(&self.trace).set_running(false);
            let (id, reply) = self.replies.recv().map_err(|_| stopped())?;
            lock(&self.trace).set_running(true);
            answered += 1;
            let succeeded = reply.is_ok();
            ask::<()>(handles, "settle", (id, succeeded, ctx.json_parse(reply_json(reply))?))?;
        }
        let stalled = ToolError::new("SCRIPT_STALLED", "The script awaits a promise that nothing will ever settle");
        let value: rquickjs::Value = outcome.result().ok_or(Halt::Refused(stalled))??;
        self.parse(ask(handles, "toJson", (value,))?, "A script's result")
    }

    fn send(&self, id: usize, call: &Object) -> Result<(), Halt> {
        if id == self.limits.calls {
            return Err(Halt::Refused(self.limits.too_many_calls()));
        }
        let tool = call.get::<_, String>("name")?.chars().take(LONGEST_TOOL_NAME).collect();
        let arguments = self.parse(call.get("json")?, "A call's arguments")?.unwrap_or_default();
        self.requests.send(Request::Call { id, tool, arguments }).map_err(|_| stopped())
    }

    fn parse(&self, json: Option<rquickjs::String>, what: &str) -> Result<Option<Value>, Halt> {
        let Some(json) = json.map(rquickjs::String::to_cstring).transpose()? else { return Ok(None) };
        let value = (json.len() <= self.limits.json_bytes).then(|| serde_json::from_slice(json.as_bytes()).ok());
        value.flatten().map(Some).ok_or_else(|| Halt::Refused(self.limits.too_much_json(what)))
    }
}

/// What a call gives the script, or the properties of the error that it throws.
fn reply_json(reply: Result<Success, Failure>) -> String {
    match reply {
        Ok(success) if success.text_only => Value::String(success.text()),
        Ok(success) => success.into_json(),
        Err(failure) => {
            let first = failure.errors.first();
            let contexts = first.map_or(&[][..], |group| &group.contexts);
            let message = first.and_then(|group| group.message.clone()).unwrap_or_else(|| contexts.join("; "));
            json!({"code": failure.code(), "message": message, "contexts": contexts, "errors": failure.errors})
        }
    }
    .to_string()
}
