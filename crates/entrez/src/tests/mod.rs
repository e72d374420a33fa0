//! Parsers, fed text with no server.

mod damaged;
mod properties;
mod pubmed;
mod recorded_articles;
mod recorded_utilities;

use upstream::{Fault, Reply};

fn recording(id: &str) -> Reply {
    let recorded = testbed::recorded::reply("entrez", id);
    Reply::new(recorded.status, recorded.body)
}

/// The code that a fault ends in, or its kind if it is tried again.
#[track_caller]
fn code<T>(outcome: Result<T, Fault>) -> String {
    match outcome.err().expect("a fault") {
        Fault::Final(error) => error.code.into(),
        other => format!("{other:?}").split('(').next().unwrap().to_owned(),
    }
}
