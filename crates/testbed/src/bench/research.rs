//! Benchmark rows of the research tools: search over saved pages beside `grep -ri`, and the cost of a finding.

use std::process::Command;
use std::time::Instant;

use serde_json::json;

use super::{Bench, Cost, Row, Target, measure, median};
use crate::samples::research::{page, word};
use crate::{Client, Product};

const PAGES: u64 = 10_000;
const RUNS: usize = 9;

pub fn run(bench: &Bench) {
    let product = bench.product();
    let mut client = product.client();
    let mut bytes = 0;
    let (_, saving) = measure(&mut client, |client| {
        for number in 0..PAGES {
            let (filename, text) = (format!("page{number}.txt"), page(number));
            bytes += text.len();
            std::fs::write(product.project().join(&filename), text).unwrap();
            client.call("import_file", json!({"filename": filename})).data();
        }
    });
    Row::new("Import, save and index one page: CPU", saving.cpu_ms / PAGES as f64, "ms").print();
    let stored = product.home().join("library.db").metadata().unwrap().len();
    Row::new(format!("Store of {PAGES} pages"), stored as f64 / 1e6, "MB")
        .beside("their text", bytes as f64 / 1e6)
        .print();
    for rank in [150_000, 15_000, 1_500, 15] {
        search(&product, &mut client, &word(rank));
    }
    search(&product, &mut client, &format!("{} {}", word(40), word(3)));
    findings(&mut client);
}

fn search(product: &Product, client: &mut Client, phrase: &str) {
    let query = format!("\"{phrase}\"");
    let (mut count, mut greps) = (0, Vec::new());
    // In turns, so that a change in the machine's load falls on both.
    let cost = Cost::median_of(RUNS, || {
        greps.push(grep(product, phrase));
        let (answer, cost) = measure(client, |client| client.call("list_resources", json!({"query": query})));
        count = answer.data()["count"].as_u64().unwrap();
        assert!(answer.data()["resources"][0]["snippet"].is_string());
        cost
    });
    let what = if phrase.contains(' ') { "phrase" } else { "word" };
    Row::new(format!("Ranked search of {PAGES} pages for a {what} in {count} of them"), cost.wall_ms, "ms")
        .beside("grep -ri", median(greps))
        .target(Target::RatioAtMost(0.05))
        .print();
}

/// In the C locale and with the files in memory, where grep is fastest. Into /dev/null it would stop at the first match.
fn grep(product: &Product, phrase: &str) -> f64 {
    let started = Instant::now();
    let output = Command::new("grep").args(["-ri", phrase]).arg(product.project()).env("LC_ALL", "C").output();
    assert!(output.expect("grep is installed").status.success());
    started.elapsed().as_secs_f64() * 1000.0
}

fn findings(client: &mut Client) {
    let sources = client.call("list_resources", json!({"limit": 50})).data()["resources"].clone();
    client.call("create_research_plan", json!({"topic": "Pages"})).data();
    let mut claims = 0..;
    for total in [100, 1000] {
        let cost = Cost::median_of(total - claims.start, || {
            let number = claims.next().unwrap();
            let resource = sources[number % 50]["resource"].as_str().unwrap();
            let text = client.read(resource).unwrap();
            let quote = text.trim_end().rsplit(". ").next().unwrap();
            let finding = json!({"section": "evidence", "claim": word(number), "resource": resource, "quote": quote});
            measure(client, |client| client.call("add_finding", finding).data().clone()).1
        });
        Row::new(format!("Check and record a finding, up to {total}"), cost.wall_ms, "ms").print();
        let (_, cost) =
            measure(client, |client| client.call("export_report", json!({"format": "html"})).data().clone());
        Row::new(format!("HTML report of {total} findings"), cost.wall_ms, "ms").print();
    }
}
