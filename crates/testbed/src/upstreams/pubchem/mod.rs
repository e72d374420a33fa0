//! Simulated PubChem: PUG REST, PUG View and autocomplete.
//!
//! It knows a few real compounds, aspirin among them, and any number of made-up ones: see [`generated_name`].

mod assays;
mod compounds;
mod rest;
mod view;

use std::sync::Arc;
use std::time::Duration;

pub use compounds::{generated_cas, generated_cid, generated_inchi_key, generated_name};
use percent_encoding::percent_decode_str;
use serde_json::json;

use crate::{Host, Reply, Request};

pub const HOST: &str = "pubchem.ncbi.nlm.nih.gov";

pub(super) fn hosts() -> Vec<Arc<dyn Host>> {
    vec![Arc::new(PubChem)]
}

/// A fault as PubChem reports it in JSON. `code` is a full one, such as `PUGREST.ServerBusy`.
pub fn fault(status: u16, code: &str, message: &str) -> Reply {
    Reply::json(&json!({"Fault": {"Code": code, "Message": message}})).status(status)
}

pub fn busy() -> Reply {
    fault(503, "PUGREST.ServerBusy", "The server is busy")
}

/// The value of `X-Throttling-Control` with the meter of request counts in this colour.
pub fn meters(colour: &str) -> String {
    format!("Request Count status: {colour} (1%), Request Time status: Green (0%), Service status: Green (10%)")
}

pub fn blocked() -> Reply {
    let meters = format!("{}, too many requests per second or blacklisted", meters("Green"));
    busy().header("retry-after", "30").header("x-throttling-control", &meters)
}

/// Why a PUG REST request gets no data.
enum Refusal {
    NotFound,
    BadRequest(String),
    BadSearch,
}

fn bad<T>(reason: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal::BadRequest(reason.into()))
}

impl Refusal {
    fn reply(self, as_json: bool) -> Reply {
        let (status, code, message) = match self {
            Self::NotFound => (404, "PUGREST.NotFound", "No records found".to_owned()),
            Self::BadRequest(reason) => (400, "PUGREST.BadRequest", reason),
            Self::BadSearch => (500, "PUGREST.ServerError", "Search status indicates failure".to_owned()),
        };
        match as_json {
            true => fault(status, code, &message),
            false => Reply::text(format!("Status: {status}\nCode: {code}\nMessage: {message}\n")).status(status),
        }
    }
}

struct PubChem;

impl Host for PubChem {
    fn serves(&self, host: &str) -> bool {
        host == HOST
    }

    fn limit(&self, _: &Request) -> Option<(usize, Duration, Reply)> {
        Some((5, Duration::from_secs(1), busy()))
    }

    fn answer(&self, request: &Request) -> Reply {
        let decoded: Vec<_> = request.path.split('/').map(|it| percent_decode_str(it).decode_utf8_lossy()).collect();
        let path: Vec<&str> = decoded.iter().skip(1).map(AsRef::as_ref).collect();
        let as_json = path.last().is_some_and(|format| format.eq_ignore_ascii_case("json"));
        let reply = match path[..] {
            // The real server decodes the path before it splits it.
            ["rest", ..] if path.iter().any(|segment| segment.contains('/')) => bad("Unrecognized operation"),
            ["rest", "pug", "compound", ref rest @ ..] => rest::answer(request, rest),
            ["rest", "pug", domain, ref rest @ ..] => assays::answer(request, domain, rest),
            ["rest", "pug_view", kind @ ("data" | "index"), "compound", cid, "JSON"] => {
                Ok(view::answer(cid, request.param("heading"), kind == "index"))
            }
            ["rest", "autocomplete", "compound", term, "json"] => Ok(autocomplete(term)),
            _ => return Reply::html("<html><body>There is no such page</body></html>").status(404),
        };
        reply.unwrap_or_else(|refusal| refusal.reply(as_json)).header("x-throttling-control", &meters("Green"))
    }
}

fn autocomplete(term: &str) -> Reply {
    let start = term.to_lowercase().chars().take(4).collect::<String>();
    let names = compounds::known().iter().flat_map(|compound| &compound.names);
    let names: Vec<_> = names.filter(|name| name.to_lowercase().starts_with(&start)).take(5).collect();
    Reply::json(&match names.len() {
        0 => json!({"status": {"code": 0}, "total": 0}),
        total => json!({"status": {"code": 0}, "total": total, "dictionary_terms": {"compound": names}}),
    })
}
