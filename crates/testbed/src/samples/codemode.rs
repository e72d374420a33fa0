//! Sample calls of the codemode tools.

use super::Sample;

pub fn all() -> Vec<Sample> {
    Vec::new()
}
