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

fn product() -> testbed::Product {
    testbed::Product::new(env!("CARGO_BIN_EXE_sourcebook"))
}
