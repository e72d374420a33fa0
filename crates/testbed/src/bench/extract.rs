//! Benchmark rows of the extract tools.

use super::Bench;

pub fn run(_bench: &Bench) {}
