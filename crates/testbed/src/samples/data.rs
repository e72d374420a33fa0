//! Sample calls of the data tools.

use super::Sample;

pub fn all() -> Vec<Sample> {
    Vec::new()
}
