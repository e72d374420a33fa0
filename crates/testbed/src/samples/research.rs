//! Sample calls of the research tools.

use super::Sample;

pub fn all() -> Vec<Sample> {
    Vec::new()
}
