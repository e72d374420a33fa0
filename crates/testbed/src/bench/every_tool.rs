//! Every sample call through every interface, on an empty data folder, with and without upstream delay.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::row::rounded;
use super::{Bench, measure};
use crate::samples::{self, Sample};
use crate::{Answer, Product};

const DELAY: Duration = Duration::from_millis(100);

type Interface = fn(&Product, &Sample, Value) -> f64;

pub fn small(bench: &Bench) {
    table(bench, false);
}

pub fn large(bench: &Bench) {
    table(bench, true);
}

fn table(bench: &Bench, large: bool) {
    println!(
        "\n| Tool ({} input) | Requests | Text bytes | CPU ms | Peak MiB | Repeat ms | stdio ms | HTTP ms | CLI ms | Code Mode ms |",
        if large { "large" } else { "small" }
    );
    println!("{}|", "|---".repeat(10));
    for sample in samples::all().iter().filter(|sample| sample.large == large) {
        let (product, arguments) = set_up(bench, sample, Duration::ZERO);
        let (before, mut client) = (product.simulator.requests().len(), product.client());
        let (answer, first) = measure(&mut client, |client| client.call(sample.tool, arguments.clone()));
        check(sample, &answer);
        let requests = product.simulator.requests().len() - before;
        let (_, repeat) = measure(&mut client, |client| client.call(sample.tool, arguments));

        let delays: &[_] = if requests == 0 { &[Duration::ZERO] } else { &[Duration::ZERO, DELAY] };
        let times = |interface: Interface| {
            let time = |delay: &Duration| {
                let (product, arguments) = set_up(bench, sample, *delay);
                rounded(interface(&product, sample, arguments))
            };
            delays.iter().map(time).collect::<Vec<_>>().join(" / ")
        };
        // A script cannot call `execute`.
        let scripted = if sample.tool == "execute" { String::new() } else { times(code_mode) };
        let figures = [first.cpu_ms, first.peak_mib, repeat.wall_ms].map(rounded).join(" | ");
        let direct = [stdio, http, command_line].map(times).join(" | ");
        println!("| `{}` | {requests} | {} | {figures} | {direct} | {scripted} |", sample.tool, answer.text().len());
    }
}

fn set_up(bench: &Bench, sample: &Sample, delay: Duration) -> (Product, Value) {
    let (product, arguments) = sample.set_up(&bench.binary);
    product.simulator.set_delay(delay);
    let project = product.project().display().to_string();
    (product.with("SOURCEBOOK_PROJECT_ROOTS", project).with("SOURCEBOOK_CALL_SECONDS", "170"), arguments)
}

fn check(sample: &Sample, answer: &Answer) {
    assert!(!answer.is_error() && answer.text().contains(sample.expect), "{}: {:.500}", sample.tool, answer.text());
}

fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (job(), started.elapsed().as_secs_f64() * 1000.0)
}

fn stdio(product: &Product, sample: &Sample, arguments: Value) -> f64 {
    let mut client = product.client();
    let (answer, wall_ms) = timed(|| client.call(sample.tool, arguments));
    check(sample, &answer);
    wall_ms
}

fn http(product: &Product, sample: &Sample, arguments: Value) -> f64 {
    let server = product.serve_http();
    let mut client = server.client();
    let (answer, wall_ms) = timed(|| client.call(sample.tool, arguments));
    check(sample, &answer);
    wall_ms
}

/// The whole life of the process, and the whole result.
fn command_line(product: &Product, sample: &Sample, arguments: Value) -> f64 {
    let flag = |(name, value): (&String, &Value)| {
        format!("--{name}={}", value.as_str().map_or(value.to_string(), str::to_owned))
    };
    let flags: Vec<_> = arguments.as_object().unwrap().iter().map(flag).collect();
    let words: Vec<_> = std::iter::once(sample.tool).chain(flags.iter().map(String::as_str)).collect();
    let (run, wall_ms) = timed(|| product.run(&words));
    assert_eq!(run.status, Some(0), "{}: {}", sample.tool, run.stderr);
    wall_ms
}

/// The script gets the whole result, and returns only the names of its fields.
fn code_mode(product: &Product, sample: &Sample, arguments: Value) -> f64 {
    let code = format!("Object.keys(await tools.{}({arguments}))", sample.tool);
    let mut client = product.client();
    let (answer, wall_ms) = timed(|| client.call("execute", json!({"code": code})));
    assert!(!answer.is_error(), "{}: {}", sample.tool, answer.text());
    wall_ms
}
