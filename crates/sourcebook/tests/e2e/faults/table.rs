//! The ways that an upstream fails.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use testbed::{Fault, Reply};

pub struct Trouble {
    pub name: String,
    pub fault: Fault,
    /// How many requests it hits.
    pub times: usize,
    pub call_seconds: u32,
    /// Whether the reply can still be a sound one, as when one optional field is gone.
    pub may_be_accepted: bool,
}

/// Error bodies echo `keys`, as some services do.
pub fn troubles(keys: Vec<&str>) -> Vec<Trouble> {
    let error = |status| Reply::json(&json!({"error": format!("Trouble with {}", keys.join(" "))})).status(status);
    let page = Reply::html(
        "<!DOCTYPE html><html><head><title>503 Service Unavailable</title></head><body><h1>Service Unavailable</h1></body></html>",
    );
    let lasting = [
        ("429", Fault::Reply(error(429).header("retry-after", "1"))),
        ("500", Fault::Reply(error(500))),
        ("503", Fault::Reply(page.clone().status(503))),
        ("an HTML page with status 200", Fault::Reply(page)),
        ("an empty body", edit(|_| Vec::new())),
        ("a body cut short", Fault::CutShort),
        ("a reset", Fault::Reset),
        ("a stall", Fault::Stall(Duration::from_secs(600))),
    ];
    let trouble =
        |name: &str, fault, times| Trouble { name: name.into(), fault, times, call_seconds: 4, may_be_accepted: false };
    let mut all: Vec<_> = lasting.into_iter().map(|(name, fault)| trouble(name, fault, usize::MAX)).collect();
    all.push(Trouble { call_seconds: 45, ..trouble("one 500", Fault::Reply(error(500)), 1) });
    let changes = [("missing", None), ("null", Some(Value::Null)), ("of another type", Some(Value::Bool(true)))];
    for depth in 0..3 {
        // Each change is tried at two of the three depths, which keeps the test short.
        for (what, replacement) in changes.iter().cycle().skip(depth).take(2) {
            let replacement = replacement.clone();
            let fault = edit(move |body| change_payload(body, depth, replacement.clone()));
            all.push(Trouble {
                may_be_accepted: true,
                ..trouble(&format!("a field {what} at depth {depth}"), fault, usize::MAX)
            });
        }
    }
    all
}

fn edit(change: impl Fn(&[u8]) -> Vec<u8> + Send + Sync + 'static) -> Fault {
    Fault::Edit(Arc::new(move |reply| Reply { body: change(&reply.body).into(), ..reply }))
}

/// Changes the field that carries most of a JSON body, `depth` objects down. Other bodies stay as they are.
fn change_payload(body: &[u8], depth: usize, replacement: Option<Value>) -> Vec<u8> {
    let Ok(mut json) = serde_json::from_slice::<Value>(body) else { return body.to_vec() };
    change_largest(&mut json, depth, &replacement);
    json.to_string().into()
}

fn change_largest(value: &mut Value, depth: usize, replacement: &Option<Value>) {
    let fields = match value {
        Value::Array(items) => {
            return items.iter_mut().take(1).for_each(|first| change_largest(first, depth, replacement));
        }
        Value::Object(fields) => fields,
        _ => return,
    };
    let Some(largest) = fields.iter().max_by_key(|(_, field)| field.to_string().len()).map(|(name, _)| name.clone())
    else {
        return;
    };
    match (depth, replacement) {
        (0, None) => drop(fields.remove(&largest)),
        (0, Some(replacement)) => fields[&largest] = replacement.clone(),
        _ => change_largest(&mut fields[&largest], depth - 1, replacement),
    }
}
