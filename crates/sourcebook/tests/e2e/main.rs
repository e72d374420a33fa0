//! The built binary against the simulated upstreams, through MCP and the command line.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "tests fail by panicking")]

mod codemode;
mod crypto;
mod entrez;
mod faults;
mod files;
mod observe;
mod pubchem;
mod research;
mod spine;
mod team;
mod web;

use std::sync::Mutex;

const BINARY: &str = env!("CARGO_BIN_EXE_sourcebook");
/// Cases spend their time asleep, for a rate slot or between retries, so many run at once.
const CASES_AT_ONCE: usize = 20;

fn product() -> testbed::Product {
    testbed::Product::new(BINARY)
}

fn in_parallel<I: Send, O: Send>(inputs: Vec<I>, work: impl Fn(I) -> O + Sync) -> Vec<O> {
    let (inputs, outputs) = (Mutex::new(inputs.into_iter()), Mutex::new(Vec::new()));
    let next = || inputs.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..CASES_AT_ONCE {
            scope.spawn(|| {
                while let Some(input) = next() {
                    let output = work(input);
                    outputs.lock().unwrap().push(output);
                }
            });
        }
    });
    outputs.into_inner().unwrap()
}
