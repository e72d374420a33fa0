//! The toolkit through its public interface.

mod arguments;
mod calls;
mod fitting;
mod project;
mod protocol;
mod text;

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Call, Failure, Options, Registry, Success, Tool};

/// Takes nothing.
#[derive(Deserialize, Serialize, JsonSchema)]
struct Nothing {}

fn options() -> Options {
    Options::new("test", "1.2.3")
}

fn registry(options: Options, tools: impl IntoIterator<Item = Tool>) -> Arc<Registry> {
    let mut registry = Registry::new(options);
    tools.into_iter().for_each(|tool| registry.add(tool).unwrap());
    Arc::new(registry)
}

async fn call(tool: Tool, arguments: Value) -> Result<Success, Failure> {
    let name = tool.name().to_owned();
    registry(options(), [tool]).call(&name, arguments, Call::default()).await
}

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(work)
}

pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 128, ..Config::default() }
}

fn any_json() -> impl proptest::strategy::Strategy<Value = Value> {
    use proptest::prelude::*;
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        "[ -~\n\u{1b}é漢]{0,40}".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 60, 6, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
            prop::collection::vec(("[a-e]{1,2}", inner), 0..6).prop_map(|fields| fields.into_iter().collect()),
        ]
    })
}
