//! `testbed`: the simulator, the offline tour and the benchmark as commands.
#![allow(clippy::expect_used, clippy::print_stdout, reason = "test support prints, and fails by panicking")]

use std::path::PathBuf;
use std::process::{Command, Stdio};

use clap::{Parser, Subcommand};
use serde_json::Value;
use sourcebook_testbed::{Issuer, Simulator, recorded, store_fixture, tour};

#[derive(Parser)]
struct Line {
    /// The product to drive [default: build it]
    #[arg(long, global = true)]
    binary: Option<PathBuf>,
    #[command(subcommand)]
    job: Job,
}

#[derive(Subcommand)]
enum Job {
    /// Print the simulator's address, and run it until standard input closes
    Serve {
        /// Answer requests that hold TEXT with a recording
        #[arg(long, num_args = 3, value_names = ["TEXT", "SERVICE", "ID"])]
        recording: Vec<String>,
    },
    /// Print a test issuer's address and tokens as JSON, and run it until standard input closes
    Issuer,
    /// Drive the product through MCP against the simulator, and print its answers
    Tour {
        /// Where reports go
        #[arg(long, default_value = "target/tour")]
        into: PathBuf,
    },
    /// Make the store that later versions must open. Use a new folder once its format has been released
    StoreFixture {
        #[arg(default_value = "crates/sourcebook/tests/e2e/research/stores/format-1")]
        folder: PathBuf,
    },
    /// Measure the product beside its peers. Start it with bench/run
    #[cfg(target_os = "linux")]
    Bench { areas: Vec<String> },
}

fn main() {
    let Line { binary, job } = Line::parse();
    match job {
        Job::Serve { recording } => {
            let simulator = Simulator::start();
            recording.chunks(3).for_each(|stub| simulator.stub(&stub[0], recorded::reply(&stub[1], &stub[2])));
            println!("{}", simulator.base());
            wait_for_end_of_input();
        }
        Job::Issuer => {
            let issuer = Issuer::start();
            println!("{}", issuer.sample_tokens("pubchem:read"));
            wait_for_end_of_input();
        }
        Job::Tour { into } => tour::run(&binary.unwrap_or_else(build), &into, &mut std::io::stdout()),
        Job::StoreFixture { folder } => store_fixture::make(&binary.unwrap_or_else(build), &folder),
        #[cfg(target_os = "linux")]
        Job::Bench { areas } => sourcebook_testbed::bench::run(&binary.unwrap_or_else(build), &areas),
    }
}

fn wait_for_end_of_input() {
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).expect("standard input can be read");
}

fn build() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--bin", "sourcebook", "--message-format", "json-render-diagnostics"])
        .stderr(Stdio::inherit());
    let messages = cargo.output().expect("cargo runs").stdout;
    let mut messages = serde_json::Deserializer::from_slice(&messages).into_iter::<Value>().flatten();
    messages.find_map(|message| message["executable"].as_str().map(PathBuf::from)).expect("the product builds")
}
