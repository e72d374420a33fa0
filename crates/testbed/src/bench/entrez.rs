//! Benchmark rows of the entrez tools.

use super::Bench;

pub fn run(_bench: &Bench) {}
