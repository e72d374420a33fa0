//! Sample calls of the web tools.

use super::Sample;

pub fn all() -> Vec<Sample> {
    Vec::new()
}
