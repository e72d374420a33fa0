//! Scripts against a registry of small tools.

mod describing;
mod limits;
mod running;

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use proptest::test_runner::{Config, RngSeed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{Barrier, Notify};
use toolkit::{
    Call, Content, Failure, Hooks, Keep, Options, Record, Registry, Session, Success, Tool, ToolError, async_trait,
    lock,
};

use crate::Limits;

/// Repeat a word. It never fails */ by chance.
#[derive(Deserialize, JsonSchema)]
struct Repeat {
    /// What to repeat
    word: String,
    #[schemars(range(min = 1, max = 100_000))]
    times: Option<usize>,
    format: Option<Format>,
    tags: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Format {
    Json,
    Human,
}

#[derive(Serialize, JsonSchema)]
struct Repeated {
    words: Vec<String>,
    tags: Option<Vec<String>>,
    resource: Keep<String>,
}

/// Meet other calls at a barrier.
#[derive(Deserialize, JsonSchema)]
struct Nothing {}

#[derive(Serialize, JsonSchema)]
struct Count {
    count: usize,
}

struct World {
    four_calls: Barrier,
    notes: AtomicUsize,
    hanging: Notify,
    dropped: Notify,
    kept: Mutex<Vec<String>>,
}

#[async_trait]
impl Hooks for World {
    async fn keep(&self, _: &Session, records: Vec<Record>) -> Result<Vec<String>, ToolError> {
        lock(&self.kept).extend(records.iter().map(|record| record.origin.to_string()));
        Ok(records.iter().map(|_| "kept://1".to_owned()).collect())
    }
}

async fn repeat(_: &(), session: &Session, input: Repeat) -> Result<Repeated, ToolError> {
    match input.word.as_str() {
        "missing" => return Err(ToolError::new("WORD_NOT_FOUND", "No such word").context("Try another")),
        "old" => session.warn(ToolError::new("RETRACTED", "This word was withdrawn")),
        "partial" => session.unfinished(1, 2, std::time::Duration::from_secs(9)),
        "picture" => session.attach(Content::new("image/png", *b"png")),
        _ => {}
    }
    if input.format == Some(Format::Human) {
        session.text_only();
    }
    let words = vec![input.word.clone(); input.times.unwrap_or(1)];
    Ok(Repeated { words, tags: input.tags, resource: Keep(input.word) })
}

async fn meet(world: &Arc<World>, _: &Session, _: Nothing) -> Result<Count, ToolError> {
    world.four_calls.wait().await;
    Ok(Count { count: 4 })
}

async fn note(world: &Arc<World>, _: &Session, _: Nothing) -> Result<Count, ToolError> {
    Ok(Count { count: world.notes.fetch_add(1, SeqCst) + 1 })
}

async fn hang(world: &Arc<World>, _: &Session, _: Nothing) -> Result<Count, ToolError> {
    struct SayWhenDropped<'a>(&'a Notify);
    impl Drop for SayWhenDropped<'_> {
        fn drop(&mut self) {
            self.0.notify_one();
        }
    }
    let _guard = SayWhenDropped(&world.dropped);
    world.hanging.notify_one();
    std::future::pending().await
}

struct Bench {
    registry: Arc<Registry>,
    world: Arc<World>,
}

impl Bench {
    fn new() -> Self {
        Self::with(Limits::default())
    }

    fn with(limits: Limits) -> Self {
        let (notes, hanging, dropped, kept) = Default::default();
        let world = Arc::new(World { four_calls: Barrier::new(4), notes, hanging, dropped, kept });
        let mut registry = Registry::new(Options { hooks: world.clone(), ..Options::new("test", "0") });
        let own = [
            Tool::new("repeat_word", (), repeat).in_toolset("words").read_only().without_output_schema(),
            Tool::new("meet", world.clone(), meet).in_toolset("waits").read_only(),
            Tool::new("hang", world.clone(), hang).in_toolset("waits").read_only(),
            Tool::new("note", world.clone(), note).in_toolset("notes"),
        ];
        let code = crate::tools(&own, &[("repeat_word", "echo copy"), ("words", "language")], limits);
        own.into_iter().chain(code).for_each(|tool| registry.add(tool).unwrap());
        Self { registry: Arc::new(registry), world }
    }

    async fn run_as(&self, call: Call, code: &str) -> Result<Success, Failure> {
        self.registry.call("execute", json!({"code": code}), call).await
    }

    async fn answer(&self, code: &str) -> Value {
        self.run_as(Call::default(), code).await.unwrap_or_else(|failure| panic!("{code}: {failure}")).into_json()
    }

    async fn result(&self, code: &str) -> Value {
        self.answer(code).await["result"].take()
    }

    async fn failure(&self, code: &str) -> Failure {
        self.run_as(Call::default(), code).await.expect_err(code)
    }
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() }
}

fn with_scopes(scopes: &[&str]) -> Call {
    let mut call = Call::default();
    call.caller.scopes = Some(scopes.iter().map(|scope| scope.to_string()).collect());
    call
}
