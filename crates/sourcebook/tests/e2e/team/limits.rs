//! Limits on bodies and on requests in progress, and fair shares of an upstream.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};
use testbed::upstreams::pubchem::generated_name;
use testbed::{Fault, HttpServer, eventually};

use super::{LOOKUP, aspirin, await_load, client_of, mint, with_tokens};

#[test]
fn a_body_over_the_limit_or_not_json_is_refused_and_the_server_carries_on() {
    let product = crate::product().capped(512, 30);
    let server = product.serve_http();
    let mut client = server.client();
    let ping = |length: usize| format!(r#"{{"jsonrpc":"2.0","id":1,"method":"ping"}}{}"#, " ".repeat(length - 40));
    assert_eq!(client.send("POST", "/mcp", ping(4 << 20)).status, 200);
    assert_eq!(client.send("POST", "/mcp", ping((4 << 20) + 1)).status, 413);
    assert_eq!(client.post("ping", json!({"padding": vec![1; 1_000_001]})).status, 413);
    // A client that goes on sending may be cut off before it reads why.
    let flood = server.client().try_post("ping", json!({"padding": " ".repeat(40 << 20)}));
    assert!(flood.map_or(true, |reply| reply.status == 413));
    let mut client = server.client();
    for body in ["{".to_owned(), String::new(), "[".repeat(100_000)] {
        let reply = client.send("POST", "/mcp", body);
        assert_eq!((reply.status, &reply.outcome().unwrap_err()["code"]), (400, &json!(-32700)));
    }
    assert_eq!(client.post("ping", json!({})).status, 200);
}

/// Sends a call and does not read its answer. Dropping the stream hangs up.
fn begin_lookup(server: &HttpServer, token: &str, arguments: Value) -> TcpStream {
    let params = json!({"name": LOOKUP, "arguments": arguments});
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string();
    let mut stream = TcpStream::connect(server.address()).unwrap();
    let head = format!(
        "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\nContent-Type: application/json\r\n\
         Accept: application/json, text/event-stream\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    stream.write_all((head + &body).as_bytes()).unwrap();
    stream
}

#[test]
fn a_busy_subject_gets_429_a_full_server_503_and_hanging_up_frees_the_place() {
    let product = with_tokens().with("MCP_HTTP_MAX_REQUESTS", "4").with("SOURCEBOOK_CALL_SECONDS", "600");
    product.simulator.inject("", std::iter::repeat(Fault::Stall(Duration::from_secs(600))));
    let server = product.serve_http();
    let await_load = |load| await_load(load, &product, &server);
    let tokens = ["a", "b", "c", "d"].map(|subject| mint(&product, &["--subject", subject]));
    let (mut first, mut newcomer) = (client_of("a", &product, &server), client_of("e", &product, &server));

    let mut calls = vec![begin_lookup(&server, &tokens[0], aspirin())];
    await_load(1);
    let refused = first.post("ping", json!({}));
    assert_eq!((refused.status, refused.header("retry-after")), (429, "1"));
    assert_eq!(newcomer.post("ping", json!({})).status, 200);

    calls.extend(tokens[1..].iter().map(|token| begin_lookup(&server, token, aspirin())));
    await_load(4);
    let refused = newcomer.post("ping", json!({}));
    assert_eq!((refused.status, refused.header("retry-after")), (503, "1"));
    assert_eq!(newcomer.get("/healthz").status, 200);

    drop(calls);
    await_load(0);
    assert_eq!(server.log().matches("failed: CANCELLED").count(), 4, "{}", server.log());
    assert_eq!(first.post("ping", json!({})).status, 200);
}

#[test]
fn a_subject_with_many_bulk_jobs_gets_no_more_slots_than_one_with_a_small_job() {
    let names = |first: u32, count: u32| (first..first + count).map(generated_name).collect::<Vec<_>>();
    let product = with_tokens();
    let (server, other_process) = (product.serve_http(), product.serve_http());
    let greedy = mint(&product, &["--subject", "greedy"]);
    let _jobs: Vec<_> =
        (1..=8).map(|job| begin_lookup(&server, &greedy, json!({"identifiers": names(job * 1000, 200)}))).collect();
    eventually("the bulk jobs", || (product.simulator.requests().len() > 5).then_some(()));

    for (server, own) in [(&server, names(1, 8)), (&other_process, names(101, 8))] {
        let answer = client_of("modest", &product, server).call(LOOKUP, json!({"identifiers": own}));
        assert_eq!(answer.data()["cids"].as_array().unwrap().len(), 8);
        let is_own = |request: &testbed::Request| request.params("name").any(|name| own.iter().any(|it| it == name));
        let turns: Vec<_> = product.simulator.requests().iter().map(is_own).collect();
        let span = turns.iter().rposition(|own| *own).unwrap() - turns.iter().position(|own| *own).unwrap();
        // Turns by subject give about 14; turns by call would give 63.
        assert!(span <= 30, "{turns:?}");
    }
    assert_eq!(product.simulator.over_limit(), 0);
}
