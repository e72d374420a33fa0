//! Benchmark rows of the data tools.

use super::Bench;

pub fn run(_bench: &Bench) {}
