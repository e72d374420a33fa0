//! Serving a team: HTTP, tokens, isolation and replicas.

mod connector;
mod http;
mod isolation;
mod limits;
mod oauth;
mod replicas;
mod secrets;
mod storage;
mod tokens;

use std::sync::{Arc, Mutex, mpsc};

use serde_json::{Value, json};
use testbed::{Fault, HttpClient, HttpServer, Product, eventually};

const LOOKUP: &str = "pubchem_search_compound_by_identifier";
const SECRET: &str = "a test secret of more than 32 characters";
const PUBLIC_URL: &str = "https://sourcebook.example/mcp";

fn aspirin() -> Value {
    json!({"identifier": "aspirin"})
}

fn with_tokens() -> Product {
    crate::product().with("MCP_AUTH_MODE", "jwt").with("MCP_AUTH_SECRET_KEY", SECRET).with("MCP_PUBLIC_URL", PUBLIC_URL)
}

fn mint(product: &Product, flags: &[&str]) -> String {
    let run = product.run(&[&["token"], flags].concat());
    assert_eq!(run.status, Some(0), "{run:?}");
    run.stdout.trim().to_owned()
}

/// A client with every scope.
fn client_of(subject: &str, product: &Product, server: &HttpServer) -> HttpClient {
    server.connection().token(&mint(product, &["--subject", subject])).blocking()
}

/// A client of the subject `ada` with only `scopes`.
fn client_with(scopes: &str, product: &Product, server: &HttpServer) -> HttpClient {
    server.connection().token(&mint(product, &["--subject", "ada", "--scopes", scopes])).blocking()
}

/// Waits until the server has `load` requests in progress.
fn await_load(load: usize, product: &Product, server: &HttpServer) {
    let (mut scraper, line) = (client_with("metrics:read", product, server), format!("in_progress {load}\n"));
    eventually("the load", || scraper.get("/metrics").body.contains(&line).then_some(()));
}

/// Holds back the simulator's next reply, and any behind it, until what this returns is dropped.
fn hold_next_reply(product: &Product) -> mpsc::Sender<()> {
    let (release, released) = mpsc::channel();
    let released = Mutex::new(released);
    let hold = move |reply| {
        released.lock().unwrap().recv().ok();
        reply
    };
    product.simulator.inject("", [Fault::Edit(Arc::new(hold))]);
    release
}
