//! Simulated entrez hosts.

use std::sync::Arc;

use crate::Host;

pub(super) fn hosts() -> Vec<Arc<dyn Host>> {
    Vec::new()
}
