//! Every tool that calls an upstream, through every way that an upstream can fail.
//!
//! `SOURCEBOOK_FAULT_TOOLS=pubchem` limits a run to the tools whose names hold that text.

mod changes;
mod table;

use std::sync::{Arc, Mutex};

use serde_json::Value;
use table::Trouble;
use testbed::samples::{self, Sample};
use testbed::{Answer, Client, Fault, Product, Reply};

use crate::{BINARY, in_parallel};

/// How often an answer claims that something does not exist, in any spelling.
fn absences(answer: &Answer) -> usize {
    let text = answer.text().to_lowercase().replace(['_', ' '], "");
    ["notfound", "nodata", "nottracked", "notinpubmed", "noresults"].iter().map(|word| text.matches(word).count()).sum()
}

#[test]
fn a_failing_upstream_gives_the_right_answer_or_a_specific_error() {
    let only = std::env::var("SOURCEBOOK_FAULT_TOOLS").unwrap_or_default();
    let samples: Vec<_> = samples::all().into_iter().filter(|it| !it.large && it.tool.contains(&only)).collect();
    let healthy = in_parallel(samples, |sample| {
        let (product, arguments) = sample.set_up(BINARY);
        let replies = record_replies(&product);
        let mut client = product.client();
        let answer = client.call(sample.tool, arguments);
        assert!(is_right(&sample, &answer), "{} on a healthy upstream: {}", sample.tool, answer.text());
        let listed = client.tools().into_iter().find(|tool| tool["name"] == sample.tool).unwrap();
        assert_fits(&listed["outputSchema"], answer.data(), sample.tool);
        let replies = replies.lock().unwrap().clone();
        (!replies.is_empty()).then_some((sample, answer, replies))
    });
    let cases: Vec<_> = healthy
        .iter()
        .flatten()
        .flat_map(|(sample, answer, replies)| {
            table::troubles(keys(sample), replies).into_iter().map(move |trouble| (sample, answer, trouble))
        })
        .collect();
    assert!(!cases.is_empty());
    let problems = in_parallel(cases, |(sample, healthy, trouble)| {
        let problem = try_case(sample, healthy, &trouble).err()?;
        Some(format!("{} {} with {}: {problem:.700}", sample.tool, sample.arguments, trouble.name))
    });
    let problems: Vec<_> = problems.into_iter().flatten().collect();
    assert!(problems.is_empty(), "{} cases failed:\n\n{}", problems.len(), problems.join("\n\n"));
}

/// The replies that the product gets from now on.
fn record_replies(product: &Product) -> Arc<Mutex<Vec<Reply>>> {
    let replies = Arc::<Mutex<Vec<_>>>::default();
    let record = Arc::clone(&replies);
    let note = move |reply: Reply| {
        record.lock().unwrap().push(reply.clone());
        reply
    };
    product.simulator.inject("", std::iter::repeat(Fault::Edit(Arc::new(note))));
    replies
}

/// Clients refuse a result that does not fit the schema that was published for it.
fn assert_fits(schema: &Value, value: &Value, place: &str) {
    let has_type = match schema["type"].as_str() {
        Some("object") => value.is_object(),
        Some("array") => value.is_array(),
        Some("string") => value.is_string(),
        Some("integer") => value.is_i64() || value.is_u64(),
        Some("number") => value.is_number(),
        Some("boolean") => value.is_boolean(),
        _ => true,
    };
    let is_listed = schema["enum"].as_array().is_none_or(|words| words.contains(value));
    let is_whole =
        schema["required"].as_array().into_iter().flatten().all(|name| value.get(name.as_str().unwrap()).is_some());
    assert!(has_type && is_listed && is_whole, "{place} is {value}, which does not fit {schema}");
    for (name, field) in value.as_object().into_iter().flatten() {
        assert_fits(&schema["properties"][name], field, &format!("{place}.{name}"));
    }
    value.as_array().into_iter().flatten().for_each(|item| assert_fits(&schema["items"], item, place));
}

fn keys(sample: &Sample) -> Vec<&'static str> {
    sample.settings.iter().filter(|(name, _)| name.ends_with("KEY")).map(|(_, key)| *key).collect()
}

fn is_right(sample: &Sample, answer: &Answer) -> bool {
    !answer.is_error() && answer.text().contains(sample.expect)
}

fn try_case(sample: &Sample, healthy: &Answer, trouble: &Trouble) -> Result<(), String> {
    let (product, arguments) = sample.set_up(BINARY);
    product.simulator.lift_limits();
    product.simulator.inject("", std::iter::repeat_n(trouble.fault.clone(), trouble.times));
    let mut command = product.command();
    command.env("SOURCEBOOK_CALL_SECONDS", trouble.call_seconds.to_string()).env("MCP_LOG_LEVEL", "debug");
    let mut client = Client::connect(command);
    let answer = client.call(sample.tool, arguments.clone());

    let shown = format!("{}{}", answer.0, client.log());
    let wrong = |why: &str| Err(format!("{why}: {}", answer.text()));
    if shown.contains("INTERNAL_ERROR") || shown.contains("panicked") {
        return wrong("it crashed");
    }
    if keys(sample).iter().any(|key| shown.contains(key)) {
        return wrong("a key shows");
    }
    if absences(&answer) > absences(healthy) {
        return wrong("it claims that something does not exist");
    }
    let admits = |field| answer.0["structuredContent"].get(field) != healthy.0["structuredContent"].get(field);
    let admitted = answer.is_error() || ["errors", "warnings", "complete"].into_iter().any(admits);
    if !is_right(sample, &answer) && !admitted {
        return wrong("it is wrong and does not say so");
    }
    drop(client);
    if answer.is_error() || !trouble.may_be_accepted { recovers(sample, &product, arguments) } else { Ok(()) }
}

/// Once the upstream is well again the answer is right, so the failure was not cached.
fn recovers(sample: &Sample, product: &Product, arguments: Value) -> Result<(), String> {
    product.simulator.clear_faults();
    // Ends any pause that the fault began, instead of waiting for it.
    for file in ["slots.db", "slots.db-wal", "slots.db-shm"] {
        std::fs::remove_file(product.home().join(file)).ok();
    }
    let answer = product.client().call(sample.tool, arguments);
    if is_right(sample, &answer) { Ok(()) } else { Err(format!("it is still wrong afterwards: {}", answer.text())) }
}
