//! The operator's secrets, as a subject sees them.

use serde_json::json;
use testbed::Reply;

use super::{SECRET, client_of, with_tokens};

const KEY: &str = "0123456789abcdef0123456789abcdef0123";

#[test]
fn an_echo_shows_no_key_and_does_not_tell_a_right_guess_from_a_wrong_one() {
    let product = with_tokens().with("NCBI_API_KEY", KEY);
    let echo = |request: &testbed::Request| {
        let [term, key] = ["term", "api_key"].map(|name| request.params(name).collect::<String>());
        Reply::text(format!("Cannot search {term} with {key}")).status(400)
    };
    product.simulator.stub_with("esearch", echo);
    let server = product.serve_http();
    let mut ada = client_of("ada", &product, &server);
    let mut echoes = |guess: &str| {
        let by_upstream = ada.call("pubmed_search", json!({"query": guess})).error();
        let by_script = ada.call("execute", json!({"code": "throw args[0]", "args": [guess]})).error();
        json!([by_upstream, by_script]).to_string().replace(guess, "GUESS")
    };
    for secret in [KEY, SECRET] {
        let wrong = echoes(&secret.replace('3', "4"));
        assert!(wrong.contains("with [secret]") && !wrong.contains(KEY), "{wrong}");
        assert_eq!(echoes(secret), wrong);
    }
}
