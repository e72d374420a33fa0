//! The page reader on the real pages in `SOURCEBOOK_TEST_DATA`, beside Python's trafilatura.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use ::extract::{Format, Input};
use nix::time::ClockId;
use serde_json::{Map, Value, json};

use super::{Bench, Row, Target, measure, median};
use crate::{Reply, recorded};

pub fn run(bench: &Bench) {
    let folder = recorded::folder().join("pages");
    let truth = recorded::read(&folder.join("truth.jsonl"));
    let pages = serde_json::Deserializer::from_slice(&truth).into_iter::<Value>().map(Result::unwrap);
    let product = bench.product().with("SOURCEBOOK_RESULT_CHARS", "1000000");
    let mut client = product.client();
    let (mut texts, mut call_ms, mut read_ms) = (Map::new(), Vec::new(), Vec::new());
    for page in pages.filter(|page| page["type"] != "charset") {
        let (url, html) = (page["url"].as_str().unwrap(), recorded::read(&folder.join(page["file"].as_str().unwrap())));
        read_ms.push(reading_ms(&html, url));
        product.simulator.stub_with("", move |request| match request.line().ends_with("/robots.txt") {
            true => Reply::text("").status(404),
            false => Reply::new("text/html", html.clone()),
        });
        let (answer, cost) =
            measure(&mut client, |client| client.call("fetch_content", json!({"url": url, "refresh": true})));
        let text = if answer.is_error() {
            eprintln!("{url}: {}", answer.text());
            json!("")
        } else {
            assert!(answer.data()["nextOffset"].is_null(), "{url} came in parts");
            answer.data()["text"].clone()
        };
        texts.insert(page["id"].as_str().unwrap().into(), text);
        call_ms.push(cost.cpu_ms);
    }
    let (count, empty) = (texts.len(), texts.values().filter(|text| *text == "").count());
    let predictions = product.project().join("predictions.json");
    std::fs::write(&predictions, Value::from(texts).to_string()).unwrap();
    let figures = judge(&folder, &predictions);

    let compared = |measure: &str, name: &str, scale: f64, unit| {
        let of = |who: &str| scale * figures[who][name].as_f64().unwrap();
        Row::new(measure, of("ours"), unit).beside("trafilatura", of("trafilatura"))
    };
    compared(&format!("`fetch_content`: F1 on all {count} pages"), "f1", 1.0, "").target(Target::AtLeast(0.87)).print();
    compared("F1 on the sites held out", "heldOutF1", 1.0, "").target(Target::AtLeast(0.87)).print();
    compared("F1 on the sites that the model was fitted on", "fittedF1", 1.0, "").print();
    compared("Code blocks kept", "code", 100.0, "%").target(Target::AtLeast(95.0)).print();
    compared("Table rows kept", "rows", 100.0, "%").target(Target::AtLeast(90.0)).print();
    compared("Links kept", "links", 100.0, "%").target(Target::AtLeast(95.0)).print();
    Row::new("Pages empty or refused", empty as f64, "").target(Target::AtMost(0.0)).print();
    let cpu = |measure: &str, times: Vec<f64>| {
        Row::new(measure, median(times), "ms").beside("trafilatura", figures["trafilatura"]["cpuMs"].as_f64().unwrap())
    };
    cpu("Median CPU to extract a page", read_ms).target(Target::RatioAtMost(0.2)).print();
    cpu("Median CPU of the whole call, with download and storing", call_ms).print();
}

/// The least CPU time of three runs, as for trafilatura.
fn reading_ms(bytes: &[u8], url: &str) -> f64 {
    let url = url.parse().unwrap();
    let now = || Duration::from(ClockId::CLOCK_THREAD_CPUTIME_ID.now().unwrap());
    let run = |_| {
        let start = now();
        let input = Input { bytes, content_type: Some("text/html"), url: Some(&url) };
        drop(std::hint::black_box(::extract::read(input, Format::Markdown)));
        now() - start
    };
    (0..3).map(run).min().unwrap().as_secs_f64() * 1000.0
}

fn judge(pages: &Path, predictions: &Path) -> Value {
    let mut python = Command::new("python3");
    let output = python.arg("crates/extract/fit/judge.py").args([pages, predictions]).stderr(Stdio::inherit()).output();
    serde_json::from_slice(&output.expect("python3 runs").stdout).expect("the judge prints its figures")
}
