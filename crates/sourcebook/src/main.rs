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
