//! Sample calls of the crypto tools.

use super::Sample;

pub fn all() -> Vec<Sample> {
    Vec::new()
}
