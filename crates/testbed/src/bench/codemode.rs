//! Benchmark rows of Code Mode: what a script costs, and how much reading it saves.

use serde_json::{Value, json};

use super::{Bench, Cost, Row, Target, measure};
use crate::{Client, Example, model_bytes};

/// Goes before a script, to log each call that it makes.
const RECORDER: &str = "for (const [name, call] of Object.entries(tools)) \
    tools[name] = (input) => (console.log([name, input]), call(input));";

pub fn run(bench: &Bench) {
    trivial_script(bench);
    Example::all().iter().for_each(|example| reading(bench, example));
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

/// The text of a script's answer, beside that of the same calls made one by one.
fn reading(bench: &Bench, example: &Example) {
    let product = bench.product().with("SOURCEBOOK_CALL_SECONDS", "600");
    Example::prepare(&product);
    let with_setting = |name, value| {
        let mut command = product.command();
        command.env(name, value);
        Client::connect(command)
    };
    let mut coder = with_setting("SOURCEBOOK_MODE", "code");
    let mut execute = |code: String| coder.call("execute", json!({"code": code, "args": example.args}));
    let logs = execute(format!("{RECORDER}{}", example.code())).data()["logs"].clone();
    let lines = logs.as_array().expect("the script makes calls").iter().filter_map(Value::as_str);
    let calls: Vec<(String, Value)> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    let answer = execute(example.code()).text().len();
    let one_by_one = |client: &mut Client| -> usize {
        calls.iter().map(|(tool, input)| client.call(tool, input.clone()).text().len()).sum()
    };
    let Example { file, job, .. } = example;
    Row::new(format!("Bytes read for {file} ({job})"), answer as f64, "bytes")
        .beside("the same calls, whole", one_by_one(&mut with_setting("SOURCEBOOK_RESULT_CHARS", "10000000")) as f64)
        .target(Target::RatioAtMost(0.05))
        .print();

    // The least favourable view: the script's types are read too, and long results are not read past their first rows.
    let names: Vec<_> = calls.iter().map(|(tool, _)| tool.as_str()).collect();
    let types = coder.call("describe_tools", json!({"query": names.join(" ")})).text().len();
    let mut plain = product.client();
    Row::new(
        "The same with the tool list and declarations",
        (model_bytes(&coder.tools()) + types + answer) as f64,
        "bytes",
    )
    .beside("tool list and first pages", (model_bytes(&plain.tools()) + one_by_one(&mut plain)) as f64)
    .print();
}
