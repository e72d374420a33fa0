//! Sample calls of the entrez tools.

use super::Sample;

pub fn all() -> Vec<Sample> {
    Vec::new()
}
