//! The simulated services. Their fixtures are written for this project; none is a copy of a real reply.

pub mod crypto;
pub mod entrez;
pub mod pubchem;
pub mod web;

use std::sync::Arc;

use crate::Host;

pub(crate) fn all() -> Vec<Arc<dyn Host>> {
    [pubchem::hosts(), entrez::hosts(), crypto::hosts(), web::hosts()].concat()
}
