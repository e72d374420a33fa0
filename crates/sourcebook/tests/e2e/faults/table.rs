//! The ways that an upstream fails.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use testbed::{Fault, Reply};

use super::changes;

pub struct Trouble {
    pub name: String,
    pub fault: Fault,
    /// How many requests it hits.
    pub times: usize,
    pub call_seconds: u32,
    /// Whether the reply can still be a sound one, as when one optional field is gone.
    pub may_be_accepted: bool,
}

/// The troubles of a call that gets `replies` when all is well. Error bodies echo `keys`, as some services do.
pub fn troubles(keys: Vec<&str>, replies: &[Reply]) -> Vec<Trouble> {
    let error = |status| Reply::json(&json!({"error": format!("Trouble with {}", keys.join(" "))})).status(status);
    let page = Reply::html(
        "<!DOCTYPE html><html><head><title>503 Service Unavailable</title></head><body><h1>Service Unavailable</h1></body></html>",
    );
    let lasting = [
        ("429", Fault::Reply(error(429).header("retry-after", "1"))),
        ("500", Fault::Reply(error(500))),
        ("503", Fault::Reply(page.clone().status(503))),
        ("an HTML page with status 200", Fault::Reply(page)),
        ("an empty body", Fault::Edit(Arc::new(|reply| Reply { body: Default::default(), ..reply }))),
        ("a body cut short", Fault::CutShort),
        ("a reset", Fault::Reset),
        ("a stall", Fault::Stall(Duration::from_secs(600))),
    ];
    let trouble =
        |name: &str, fault, times| Trouble { name: name.into(), fault, times, call_seconds: 4, may_be_accepted: false };
    let mut all: Vec<_> = lasting.into_iter().map(|(name, fault)| trouble(name, fault, usize::MAX)).collect();
    all.push(Trouble { call_seconds: 45, ..trouble("one 500", Fault::Reply(error(500)), 1) });
    for (name, change) in changes::all() {
        if replies.iter().any(|reply| change(reply).is_some()) {
            let edit =
                move |reply: Reply| Reply { body: change(&reply).map_or(reply.body.clone(), Into::into), ..reply };
            all.push(Trouble { may_be_accepted: true, ..trouble(&name, Fault::Edit(Arc::new(edit)), usize::MAX) });
        }
    }
    all
}
