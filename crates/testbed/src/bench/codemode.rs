//! Benchmark rows of Code Mode: what a script costs, and how much reading it saves.

use serde_json::{Value, json};

use super::{Bench, Cost, Row, Target, measure};

pub fn run(bench: &Bench) {
    trivial_script(bench);
}

fn trivial_script(bench: &Bench) {
    let product = bench.product();
    let mut client = product.client();
    let mut cost = |tool: &str, arguments: Value| {
        client.call(tool, arguments.clone()).data();
        Cost::median_of(201, || measure(&mut client, |client| client.call(tool, arguments.clone())).1)
    };
    let plain = cost("pubchem_search_compound_by_identifier", json!({"identifier": "aspirin"}));
    let script = cost("execute", json!({"code": "1 + 1"}));
    Row::new("A trivial script", script.wall_ms, "ms")
        .beside("a cached plain call", plain.wall_ms)
        .target(Target::AtMost(3.0 * plain.wall_ms + 2.0))
        .print();
    Row::new("A trivial script: CPU time", script.cpu_ms, "ms").beside("a cached plain call", plain.cpu_ms).print();
}
