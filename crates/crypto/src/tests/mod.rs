//! The parsers and the arithmetic, without a server.

mod coingecko;
mod defillama;
mod properties;
mod resolving;

use serde_json::Value;
use upstream::{Answer, Fault, Reply};

fn recording(service: &str, id: &str) -> Reply {
    let reply = testbed::recorded::reply(service, id);
    Reply { headers: reply.headers, ..Reply::new(reply.status, reply.body) }
}

fn reply(body: &Value) -> Reply {
    Reply::new(200, body.to_string())
}

#[track_caller]
fn found<T>(outcome: Result<Answer<T>, Fault>) -> T {
    match outcome.unwrap() {
        Answer::Found(value) => value,
        _ => panic!("nothing was found"),
    }
}

#[track_caller]
fn code(outcome: Result<(), Fault>) -> String {
    match outcome {
        Err(Fault::Final(error)) => error.code.into_owned(),
        other => panic!("not a final error: {other:?}"),
    }
}
