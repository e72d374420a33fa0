//! Benchmark rows of the crypto tools.

use super::Bench;

pub fn run(_bench: &Bench) {}
