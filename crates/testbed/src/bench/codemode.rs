//! Benchmark rows of the codemode tools.

use super::Bench;

pub fn run(_bench: &Bench) {}
