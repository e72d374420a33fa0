//! What a server costs before it is asked anything.

use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};

use super::{Bench, Peer, Row, Target, Usage, median};
use crate::{Client, model_bytes};

struct Start {
    ready_ms: f64,
    idle_mib: f64,
    tools: Vec<Value>,
}

fn start(command: Command) -> Start {
    let spawned = Instant::now();
    let mut client = Client::connect(command);
    let listing = client.begin("tools/list", json!({}));
    let mut listed = client.wait(listing).unwrap();
    // Up to the answer's last byte, without this program's own parsing of it.
    let ready_ms = (client.last_arrival - spawned).as_secs_f64() * 1000.0;
    let tools = serde_json::from_value(listed["tools"].take()).unwrap();
    Start { ready_ms, idle_mib: Usage::of(client.pid()).resident_mib, tools }
}

pub fn run(bench: &Bench) {
    let product = bench.product();
    // Clients pass it on, and the peers get it too.
    let home = product.home().display().to_string();
    let product = product.with("HOME", home);
    // In turns, so that a change in the machine's load falls on both.
    let (mut ours, mut biomcp) = (Vec::new(), Vec::new());
    for _ in 0..41 {
        ours.push(start(product.command()));
        biomcp.push(start(Peer::Biomcp.command(&product)));
    }
    let pubmed: Vec<_> = (0..3).map(|_| start(Peer::Pubmed.command(&product))).collect();
    let compare = |measure: &str, unit, figure: fn(&Start) -> f64, most| {
        let of = |starts: &[Start]| median(starts.iter().map(figure));
        Row::new(measure, of(&ours), unit).beside("biomcp", of(&biomcp)).target(Target::RatioAtMost(most)).print();
        Row::new(measure, of(&ours), unit).beside("pubmed", of(&pubmed)).print();
    };
    compare("Spawn to `tools/list`", "ms", |start| start.ready_ms, 0.6);
    compare("Idle memory", "MiB", |start| start.idle_mib, 0.67);
    let tools = &ours[0].tools;
    Row::new(
        format!("Names, descriptions and input schemas of {} tools", tools.len()),
        model_bytes(tools) as f64,
        "bytes",
    )
    .against_earlier("four Node servers", 34_962.0)
    .target(Target::AtMost(24_000.0))
    .print();
}
