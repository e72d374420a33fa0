//! The protocol over HTTP, and what stands around it.

use serde_json::{Value, json};
use testbed::{HttpServer, eventually};

use super::{LOOKUP, aspirin, hold_next_reply, mint, with_tokens};

#[test]
fn both_revisions_get_the_answer_that_stdio_gives_with_no_session() {
    let product = crate::product();
    let expected = product.client().call(LOOKUP, aspirin());
    let server = product.serve_http();
    for connection in [server.connection(), server.connection().modern()] {
        let reply = connection.blocking().post_call(LOOKUP, aspirin());
        assert_eq!(reply.header("mcp-session-id"), "");
        assert_eq!(&reply.outcome().unwrap()["structuredContent"], expected.data());
    }
}

#[test]
fn progress_comes_before_the_answer_on_the_replys_event_stream() {
    let product = crate::product();
    let server = product.serve_http();
    for (first, connection) in [(0, server.connection()), (10, server.connection().modern())] {
        let names: Vec<_> = (first..first + 7).map(testbed::upstreams::pubchem::generated_name).collect();
        let call = json!({"name": LOOKUP, "arguments": {"identifiers": names}, "_meta": {"progressToken": "p"}});
        let reply = connection.blocking().post("tools/call", call);
        assert_eq!(reply.header("content-type"), "text/event-stream");
        assert_eq!(reply.messages()[0]["params"]["progressToken"], "p");
        assert_eq!(reply.outcome().unwrap()["isError"], false);
    }
}

#[test]
fn the_flag_serves_http_as_the_variable_does() {
    let product = crate::product();
    let mut command = product.command();
    command.args(["serve", "--http", "--transport-type", "stdio"]);
    assert_eq!(HttpServer::start(command).client().get("/healthz").status, 200);
}

#[test]
fn what_needs_a_session_is_neither_offered_nor_pretended() {
    let product = crate::product();
    let server = product.serve_http();
    let mut client = server.client();
    let capabilities = client.initialize()["capabilities"].take();
    assert_eq!((&capabilities["logging"], &capabilities["resources"]), (&Value::Null, &json!({})));
    assert_eq!(client.request("logging/setLevel", json!({"level": "info"})).unwrap_err()["code"], -32601);
    assert_eq!(client.request("resources/subscribe", json!({"uri": "research://plan"})).unwrap_err()["code"], -32601);
    assert_eq!(client.get("/mcp").status, 405);
}

#[test]
fn a_foreign_host_or_origin_is_refused_and_a_listed_one_gets_cors() {
    let product = with_tokens()
        .with("MCP_ALLOWED_ORIGINS", "https://app.example/, http://localhost:5173")
        .with("MCP_PUBLIC_URL", "https://lab.example")
        .with("MCP_ALLOWED_HOSTS", "inside.example");
    let server = product.serve_http();
    let token = mint(&product, &["--subject", "ada"]);
    let ping = |name, value| server.connection().token(&token).header(name, value).blocking().post("ping", json!({}));
    for host in ["localhost:3010", "[::1]:3010", "LAB.example", "inside.example:8080"] {
        assert_eq!(ping("host", host).status, 200, "{host}");
    }
    for host in ["other.example", "localhost.other.example", "lab.example.org"] {
        assert_eq!(ping("host", host).status, 403, "{host}");
    }
    for origin in ["https://other.example", "null", "http://app.example", "http://localhost:5174"] {
        let reply = ping("origin", origin);
        assert_eq!((reply.status, reply.header("access-control-allow-origin")), (403, ""), "{origin}");
    }
    let reply = ping("origin", "https://app.example");
    assert_eq!((reply.status, reply.header("access-control-allow-origin")), (200, "https://app.example"));

    let page = server.connection().header("origin", "http://localhost:5173");
    let preflight =
        page.header("access-control-request-headers", "authorization").blocking().send("OPTIONS", "/mcp", "");
    assert_eq!((preflight.status, preflight.header("access-control-allow-headers")), (204, "authorization"));
    assert_eq!(preflight.header("access-control-allow-origin"), "http://localhost:5173");

    let mut probe = server.connection().header("host", "replica-2.internal").blocking();
    assert_eq!(["/healthz", "/readyz", "/metrics"].map(|path| probe.get(path).status), [200, 200, 401]);
    let open = crate::product();
    assert_eq!(open.serve_http().connection().header("host", "other.example").blocking().get("/metrics").status, 403);
}

#[test]
fn a_store_that_cannot_be_used_is_alive_but_not_ready() {
    let product = crate::product();
    std::fs::write(product.home(), "a file where the folder should be").unwrap();
    let server = product.serve_http();
    let mut client = server.client();
    assert_eq!((client.get("/healthz").status, client.get("/readyz").status), (200, 503));
    std::fs::remove_file(product.home()).unwrap();
    assert_eq!(client.get("/readyz").status, 200);
}

#[test]
fn calls_are_counted_and_logged_as_json() {
    let product = crate::product();
    let server = product.serve_http();
    let mut client = server.client();
    client.call(LOOKUP, aspirin()).data();
    let code = client.call(LOOKUP, json!({"nonsense": 1})).code();
    client.post_call("made_up", json!({})).outcome().unwrap_err();
    let metrics = client.get("/metrics").body;
    for line in [
        format!(r#"sourcebook_tool_calls_total{{tool="{LOOKUP}",outcome="ok"}} 1"#),
        format!(r#"sourcebook_tool_calls_total{{tool="{LOOKUP}",outcome="{code}"}} 1"#),
        format!(r#"sourcebook_tool_call_seconds_bucket{{tool="{LOOKUP}",le="+Inf"}} 2"#),
        r#"sourcebook_http_responses_total{status="200"} 3"#.to_owned(),
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} is not in\n{metrics}");
    }
    assert!(!metrics.contains("made_up"));
    let lines: Vec<Value> = server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["span"]["tool"] == LOOKUP && line["span"]["request_id"].is_string()));
}

#[cfg(unix)]
#[test]
fn sigterm_lets_the_call_in_flight_finish_and_ends_a_subscription() {
    let product = crate::product();
    let server = product.serve_http();
    let hold = hold_next_reply(&product);
    let (mut caller, mut listener, mut idle) =
        (server.client(), server.connection().modern().blocking(), server.client());
    let call = std::thread::spawn(move || caller.call(LOOKUP, aspirin()));
    let wanted = json!({"notifications": {"resourceSubscriptions": ["research://plan"]}});
    let subscription = std::thread::spawn(move || listener.post("subscriptions/listen", wanted));
    eventually("both requests", || idle.get("/metrics").body.contains("in_progress 2").then_some(()));

    server.terminate();
    eventually("the signal", || server.log().contains("with 2 requests to finish").then_some(()));
    assert_eq!(subscription.join().unwrap().status, 200);
    drop(hold);
    assert_eq!(call.join().unwrap().data()["cids"], json!([2244]));
    assert!(server.wait().success());
}

#[cfg(unix)]
#[test]
fn sigterm_waits_no_longer_than_a_call_may_take_and_five_seconds() {
    use std::io::Write;
    let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "1");
    let server = product.serve_http();
    let mut stalled = std::net::TcpStream::connect(server.address()).unwrap();
    stalled.write_all(b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{").unwrap();
    eventually("the request", || server.client().get("/metrics").body.contains("in_progress 1").then_some(()));
    server.terminate();
    eventually("the end of the wait", || server.log().contains("1 connections were cut off").then_some(()));
    assert!(server.wait().success());
}
