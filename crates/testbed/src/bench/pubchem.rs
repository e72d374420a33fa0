//! Benchmark rows of the pubchem tools. The peer is `@cyanheads/pubchem-mcp-server` 0.4.1.

use serde_json::{Value, json};

use super::{Bench, Cost, Row, Target, measure};
use crate::upstreams::pubchem::{generated_cid, generated_name};
use crate::{Client, peak_per_second};

const LOOKUP: &str = "pubchem_search_compound_by_identifier";
const NAMES: u32 = 200;
/// The peer took this long to repeat a list of 20 names. It caches nothing, so a longer list takes it longer still.
const PEER_REPEAT_OF_20_MS: f64 = 4018.0;

/// Calls until the answer is complete, and gives how many calls that took.
fn finish(client: &mut Client, tool: &str, arguments: &Value) -> (usize, Cost) {
    measure(client, |client| {
        let mut answers = std::iter::repeat_with(|| client.call(tool, arguments.clone()));
        let is_last = |answer: crate::Answer| {
            assert!(answer.data()["errors"].is_null(), "{}", answer.text());
            answer.data()["complete"] != false
        };
        1 + answers.position(is_last).unwrap()
    })
}

pub fn run(bench: &Bench) {
    one_name(bench);
    many_cids(bench);
    many_names(bench);
}

fn one_name(bench: &Bench) {
    let arguments =
        json!({"identifier": "aspirin", "properties": "molecularWeight,smiles,inchiKey,iupacName,xlogp,tpsa"});
    let mut requests = 0;
    let cost = Cost::median_of(5, || {
        let product = bench.product();
        let (_, cost) = finish(&mut product.client(), LOOKUP, &arguments);
        requests = product.simulator.requests().len();
        cost
    });
    let row = Row::new("One name to properties", requests as f64, "requests");
    row.against_earlier("pubchem", 2.0).target(Target::AtMost(1.0)).print();
    Row::new("One name to properties, CPU", cost.cpu_ms, "ms").against_earlier("pubchem", 150.0).print();
}

fn many_cids(bench: &Bench) {
    let product = bench.product();
    let arguments = json!({"cids": Vec::from_iter((0..1000).map(generated_cid))});
    let (calls, cost) = finish(&mut product.client(), "pubchem_get_compound", &arguments);
    Row::new("1,000 CIDs", product.simulator.requests().len() as f64, "requests").target(Target::AtMost(10.0)).print();
    Row::new("1,000 CIDs", calls as f64, "calls").against_earlier("pubchem", 10.0).target(Target::AtMost(1.0)).print();
    Row::new("1,000 CIDs, CPU", cost.cpu_ms, "ms").print();
}

fn many_names(bench: &Bench) {
    let product = bench.product();
    let mut client = product.client();
    let arguments = json!({"identifiers": Vec::from_iter((0..NAMES).map(generated_name))});
    let (_, first) = finish(&mut client, LOOKUP, &arguments);
    let requests = product.simulator.requests();
    // Five may go at once, and five more after each second.
    let least_seconds = f64::from(NAMES / 5 - 1);
    let row = Row::new("200 names", first.wall_ms / 1000.0, "s");
    row.beside("the rate limit", least_seconds).target(Target::RatioAtMost(1.1)).print();
    let peak = Row::new("200 names, most in a sliding second", peak_per_second(&requests) as f64, "requests");
    peak.against_earlier("pubchem", 10.0).target(Target::AtMost(5.0)).print();

    let again = Cost::median_of(9, || finish(&mut client, LOOKUP, &arguments).1);
    let repeated = product.simulator.requests().len() - requests.len();
    Row::new("The same 200 names again", repeated as f64, "requests").target(Target::AtMost(0.0)).print();
    let row = Row::new("The same 200 names again", again.wall_ms, "ms");
    row.against_earlier("pubchem, for only 20", PEER_REPEAT_OF_20_MS).target(Target::RatioAtMost(0.01)).print();
    Row::new("The same 200 names again, CPU", again.cpu_ms, "ms").print();
}
