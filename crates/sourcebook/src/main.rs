//! The binary: reads settings, wires the crates into one registry, and serves it or runs one command.

mod app;
mod commands;
mod hooks;
mod settings;
mod toolsets;

use std::process::ExitCode;

fn main() -> ExitCode {
    commands::run().unwrap_or_else(|error| toolkit::cli::complain(&format!("error: {error}")))
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() }
}
