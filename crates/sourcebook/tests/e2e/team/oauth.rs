//! Tokens from an OAuth server: discovery, cached keys, rotation and outages.

use serde_json::json;
use testbed::{Fault, HttpServer, Issuer, Product, Reply, SigningKey};

use super::{LOOKUP, aspirin};

fn trusting(issuer: &Issuer) -> Product {
    let product = crate::product().with("MCP_AUTH_MODE", "oauth");
    product.with("OAUTH_ISSUER_URL", issuer.url()).with("OAUTH_AUDIENCE", Issuer::AUDIENCE)
}

fn status(server: &HttpServer, token: &str) -> u16 {
    server.connection().token(token).blocking().post("ping", json!({})).status
}

#[test]
fn keys_are_discovered_once_and_only_the_issuers_tokens_pass() {
    let issuer = Issuer::start();
    let product = trusting(&issuer);
    let server = product.serve_http();
    assert!(issuer.server.requests().is_empty());
    let mut ada = server.connection().token(&issuer.token("ada", "openid pubchem:read")).blocking();
    for _ in 0..3 {
        assert_eq!(ada.call(LOOKUP, aspirin()).data()["cids"], json!([2244]));
    }
    assert_eq!(issuer.server.requests().len(), 2);
    let metadata = ada.get("/.well-known/oauth-protected-resource/mcp").messages().remove(0);
    assert_eq!(metadata["authorization_servers"], json!([issuer.url()]));

    // A secret that the issuer publishes is no secret.
    let published_secret = SigningKey::secret("shared", super::SECRET);
    issuer.publish(&[&issuer.key, &published_secret]);
    for key in [SigningKey::curve("first"), published_secret] {
        assert_eq!(status(&server, &key.sign(&issuer.claims("ada", ""))), 401);
    }
    for (fault, token) in issuer.sample_tokens("")["invalid"].as_object().unwrap() {
        assert_eq!(status(&server, token.as_str().unwrap()), 401, "{fault}");
    }
}

#[test]
fn a_new_key_works_at_once_and_a_withdrawn_one_stops() {
    let issuer = Issuer::start();
    let product = trusting(&issuer);
    let server = product.serve_http();
    let (old, key) = (issuer.token("ada", ""), SigningKey::curve("second"));
    assert_eq!(status(&server, &old), 200);
    issuer.publish(&[&key]);
    let new = key.sign(&issuer.claims("ada", ""));
    std::thread::scope(|scope| {
        let callers: Vec<_> = (0..8).map(|_| scope.spawn(|| status(&server, &new))).collect();
        assert!(callers.into_iter().all(|caller| caller.join().unwrap() == 200));
    });
    assert_eq!(issuer.server.count("realm/keys"), 2);
    assert_eq!(status(&server, &old), 401);
}

#[test]
fn an_issuer_that_is_down_is_not_blamed_on_the_token() {
    let issuer = Issuer::start();
    let product = trusting(&issuer);
    let (server, token) = (product.serve_http(), issuer.token("ada", ""));
    let go_down = || issuer.server.inject("", std::iter::repeat(Fault::Reply(Reply::text("down").status(500))));
    go_down();
    assert_eq!(status(&server, &token), 503);
    issuer.server.clear_faults();
    assert_eq!(status(&server, &token), 200);
    go_down();
    assert_eq!(status(&server, &SigningKey::curve("unknown").sign(&issuer.claims("ada", ""))), 503);
    assert_eq!(status(&server, &token), 200);
}

#[test]
fn keys_are_found_by_either_discovery_or_by_setting_and_never_from_another_issuer() {
    let issuer = Issuer::start();
    let (token, keys) = (issuer.token("ada", ""), format!("{}/keys", issuer.url()));
    let metadata = |named: &str| Reply::json(&json!({"issuer": named, "jwks_uri": keys}));
    issuer.server.stub("openid-configuration", Reply::text("no").status(404));
    issuer.server.stub(".well-known/oauth-authorization-server/realm", metadata(&issuer.url()));
    assert_eq!(status(&trusting(&issuer).serve_http(), &token), 200);

    issuer.server.stub("openid-configuration", metadata("https://other.example"));
    assert_eq!(status(&trusting(&issuer).serve_http(), &token), 503);
    assert_eq!(status(&trusting(&issuer).with("OAUTH_JWKS_URI", &keys).serve_http(), &token), 200);
}

#[test]
fn keys_are_fetched_while_the_store_is_out() {
    let issuer = Issuer::start();
    let product = trusting(&issuer);
    std::fs::write(product.home(), "a file where the folder should be").unwrap();
    let server = product.serve_http();
    assert_eq!((server.client().get("/readyz").status, status(&server, &issuer.token("ada", ""))), (503, 200));
}
