//! Benchmark rows of the pubchem tools.

use super::Bench;

pub fn run(_bench: &Bench) {}
