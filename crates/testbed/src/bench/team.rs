//! Benchmark rows of the team tools.

use super::Bench;

pub fn run(_bench: &Bench) {}
