//! The server on stdio, with good and bad input.

use serde_json::{Value, json};
use testbed::Client;

use crate::product;

const LOOKUP: &str = "pubchem_search_compound_by_identifier";

fn modern(mut params: Value) -> Value {
    params["_meta"] = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    params
}

#[test]
fn every_revision_is_served_and_discovery_may_come_before_initialize() {
    let product = product();
    for version in ["2025-06-18", "2025-11-25"] {
        let mut client = Client::spawn(product.command());
        let discovered = client.request("server/discover", modern(json!({}))).unwrap();
        assert!(discovered["supportedVersions"].as_array().unwrap().contains(&json!("2026-07-28")));
        assert_eq!(client.initialize(version)["protocolVersion"], version);
        assert_eq!(client.call(LOOKUP, json!({"identifier": "aspirin"})).data()["cids"], json!([2244]));
    }
    let call = modern(json!({"name": LOOKUP, "arguments": {"identifier": "aspirin"}}));
    let result = Client::spawn(product.command()).request("tools/call", call).unwrap();
    assert_eq!((&result["resultType"], &result["structuredContent"]["cids"]), (&json!("complete"), &json!([2244])));
}

#[test]
fn nothing_happens_at_start_up_and_the_server_exits_with_its_client() {
    let product = product();
    let mut client = product.client();
    assert!(!client.tools().is_empty());
    assert!(client.close().success());
    assert!(!product.home().exists() && product.simulator.requests().is_empty());
}

#[test]
fn bad_messages_get_clear_errors_and_the_server_keeps_serving() {
    let product = product();
    let mut client = product.client();
    let overlong = format!("\"{}\"", "a".repeat(17 << 20));
    let lines = [
        ("{not json", -32700),
        (&"[".repeat(100_000), -32700),
        ("[]", -32600),
        (r#"{"id": 900, "method": "tools/list"}"#, -32600),
        (r#"{"jsonrpc": "2.0", "id": 901, "method": "no/such"}"#, -32601),
        (r#"{"jsonrpc": "2.0", "id": 902, "method": "tools/call", "params": {"name": 5}}"#, -32602),
        (&overlong, -32600),
    ];
    for (line, code) in lines {
        client.send_line(line);
        assert_eq!(client.receive(|_| true)["error"]["code"], code, "{line:.60}");
    }
    let unknown = client.request("tools/call", json!({"name": "sqll"})).unwrap_err();
    assert_eq!(
        (&unknown["code"], unknown["message"].as_str().unwrap().ends_with("The nearest is sql")),
        (&json!(-32602), true)
    );
    let wrong = client.call("sql", json!({"query": {"a": 1}}));
    assert_eq!((wrong.code().as_str(), wrong.0.get("structuredContent")), ("INVALID_ARGUMENT", None));
    assert!(!client.tools().is_empty() && client.unclaimed.is_empty());
}

#[test]
fn an_unwritable_data_folder_is_named_and_can_be_mended_while_serving() {
    let product = product();
    std::fs::write(product.home(), "a file is in the way").unwrap();
    let mut client = product.client();
    let answer = client.call(LOOKUP, json!({"identifier": "aspirin"}));
    assert!(answer.code() == "STORE_UNAVAILABLE" && answer.text().contains("SOURCEBOOK_HOME"), "{}", answer.text());
    std::fs::remove_file(product.home()).unwrap();
    assert_eq!(client.call(LOOKUP, json!({"identifier": "aspirin"})).data()["cids"], json!([2244]));
}

#[test]
fn no_network_is_a_specific_error_with_its_request_id_in_the_log() {
    // Bound but not listening, so that the port is ours and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let product = product().with("SOURCEBOOK_UPSTREAM_BASE", format!("http://{}", socket.local_addr().unwrap()));
    let mut client = product.client();
    let answer = client.call(LOOKUP, json!({"identifier": "aspirin"}));
    assert_eq!(answer.code(), "NETWORK_UNAVAILABLE");
    let failure: Value = serde_json::from_str(answer.text()).unwrap();
    let log = client.log();
    assert!(log.contains("ERROR") && log.contains("mailto:"), "{log}");
    assert!(log.lines().all(|line| line.contains(failure["requestId"].as_str().unwrap())), "{log}");
}

#[test]
fn proxy_variables_are_honoured() {
    let (product, proxy) = (product(), testbed::Simulator::start());
    let product = product.with("HTTP_PROXY", proxy.base());
    assert_eq!(product.client().call(LOOKUP, json!({"identifier": "aspirin"})).data()["cids"], json!([2244]));
    assert!(product.simulator.requests().is_empty() && !proxy.requests().is_empty());
}
