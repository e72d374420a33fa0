//! Parsers, fed text with no server.

mod damaged;
mod properties;
mod pubmed;
mod recorded_articles;
mod recorded_utilities;

use upstream::{Fault, Reply};

use crate::eutils::reply::Records;

/// The records of a reply, or a fault if any is damaged.
fn whole<T>(records: Result<Records<T>, Fault>) -> Result<Vec<T>, Fault> {
    records.and_then(|records| if records.damaged == 0 { Ok(records.sound) } else { Err(Fault::unreadable("damaged")) })
}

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
