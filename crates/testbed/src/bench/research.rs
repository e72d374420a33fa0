//! Benchmark rows of the research tools.

use super::Bench;

pub fn run(_bench: &Bench) {}
