//! Long lists, deadlines and pacing.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use testbed::upstreams::pubchem::{blocked, generated_cas, generated_cid, generated_inchi_key, generated_name, meters};
use testbed::{Fault, Reply, peak_per_second};

use super::{LOOKUP, column};

#[test]
fn cids_and_inchi_keys_go_in_batches_and_duplicates_cost_nothing() {
    let product = crate::product();
    let cids = (0..1000).map(|number| generated_cid(number % 800).to_string());
    let list = json!(Vec::from_iter(cids.chain((0..300).map(generated_inchi_key)))).to_string();
    let answer = product.run(&[LOOKUP, "--identifiers", &list, "--json"]).json();
    let expected = (0..1000).map(|number| number % 800).chain(0..300).map(generated_cid);
    assert_eq!(column(&answer["compounds"], "cid"), json!(Vec::from_iter(expected)));
    assert_eq!(product.simulator.requests().len(), 6);
}

#[test]
fn a_call_that_runs_out_of_time_carries_on_without_repeating_a_request() {
    let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "10");
    // Replies are still on their way when the time is up.
    product.simulator.set_delay(Duration::from_millis(400));
    product.simulator.lift_limits();
    let mut inputs: Vec<_> = (0..34).map(generated_name).chain((40..44).map(generated_cas)).collect();
    inputs.extend(["sodium acetate", "nothing at all", "metoprolol tartrate", "CID 2244"].map(String::from));
    let mut client = product.client();
    let mut call = || client.call(LOOKUP, json!({"identifiers": inputs}));
    let first = call();
    assert!(first.data()["complete"] == false && first.warning("INCOMPLETE").is_some());
    assert_eq!(column(&first.data()["compounds"], "input"), json!(inputs));
    let last = std::iter::repeat_with(call).take(30).find(|answer| answer.data()["complete"] != false).unwrap();
    assert_eq!(last.data()["cids"].as_array().unwrap().len(), 41);
    assert_eq!(last.data()["compounds"][38]["parentTitle"], "Acetic Acid");
    let lines: Vec<_> = product.simulator.requests().iter().map(testbed::Request::line).collect();
    assert_eq!(lines.iter().collect::<HashSet<_>>().len(), lines.len(), "{lines:#?}");
}

#[test]
fn two_processes_together_keep_to_five_a_second() {
    let product = crate::product();
    let mut clients = [product.client(), product.client()];
    let names = |from: u32| json!({"identifiers": Vec::from_iter((from..from + 8).map(generated_name))});
    let calls = [clients[0].begin_call(LOOKUP, names(0)), clients[1].begin_call(LOOKUP, names(8))];
    for (client, call) in clients.iter_mut().zip(calls) {
        assert_eq!(client.wait_call(call).data()["cids"].as_array().unwrap().len(), 8);
    }
    assert!(peak_per_second(&product.simulator.requests()) <= 5);
}

#[test]
fn a_red_meter_holds_back_every_process() {
    let product = crate::product();
    let red = |reply| Reply { headers: vec![("x-throttling-control".into(), meters("Red"))], ..reply };
    product.simulator.inject("", [Fault::Edit(Arc::new(red))]);
    for name in ["aspirin", "benzene"] {
        assert_eq!(product.run(&[LOOKUP, "--identifier", name]).status, Some(0));
    }
    // A least gap, which a slow machine can only widen.
    let requests = product.simulator.requests();
    assert!(requests[1].arrived - requests[0].arrived > Duration::from_secs(4));
}

#[test]
fn a_block_stops_every_process_at_once() {
    let product = crate::product();
    product.simulator.inject("", [Fault::Reply(blocked())]);
    let first = product.client().call(LOOKUP, json!({"identifier": "aspirin"}));
    assert!(first.code() == "UPSTREAM_BLOCKED" && first.text().contains("Try again in 30 s"), "{}", first.text());
    let list = product.client().call(LOOKUP, json!({"identifiers": Vec::from_iter((0..30).map(generated_name))}));
    assert_eq!((list.code().as_str(), product.simulator.requests().len()), ("UPSTREAM_BLOCKED", 1));
}

#[test]
fn a_long_list_gives_up_when_pubchem_is_down() {
    let product = crate::product();
    let timeout = testbed::upstreams::pubchem::fault(504, "PUGREST.Timeout", "Timed out");
    product.simulator.stub("name=", timeout);
    let names = json!(Vec::from_iter((0..500).map(generated_name))).to_string();
    let run = product.run(&[LOOKUP, "--identifiers", &names]);
    assert!(run.stderr.contains("UPSTREAM_TIMEOUT (500 times)"), "{run:?}");
    assert!(product.simulator.requests().len() < 60);
}
