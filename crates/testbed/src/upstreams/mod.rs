//! The simulated services. Their fixtures are written for this project; none is a copy of a real reply.

pub mod crypto;
pub mod entrez;
pub mod pubchem;
pub mod web;

use std::sync::Arc;

use crate::{Host, Reply, Request};

pub(crate) fn all() -> Vec<Arc<dyn Host>> {
    [pubchem::hosts(), entrez::hosts(), crypto::hosts(), web::hosts()].concat()
}

/// What a simulated service answers to a GET of `url`, with no server in between.
pub fn reply_to(url: &str) -> Reply {
    let url = url::Url::parse(url).unwrap();
    let request = Request {
        method: "GET".into(),
        host: url.host_str().unwrap().into(),
        path: url.path().into(),
        query: url.query_pairs().into_owned().collect(),
        form: Vec::new(),
        headers: http::HeaderMap::new(),
        body: Vec::new(),
        arrived: std::time::Instant::now(),
    };
    all().iter().find(|host| host.serves(&request.host)).expect("a simulated host").answer(&request)
}
