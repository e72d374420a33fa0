//! What this crate's tests share.

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use upstream::Reply;

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(2244), failure_persistence: None, ..Config::default() }
}

pub fn reply(body: &Value) -> Reply {
    Reply::new(200, body.to_string())
}
