//! Tokens signed with the shared secret, scopes, and the settings that must stop start-up.

use serde_json::{Value, json};
use testbed::{Issuer, SigningKey};

use super::{LOOKUP, PUBLIC_URL, SECRET, aspirin, client_of, client_with, mint, with_tokens};

const METADATA: &str = "/.well-known/oauth-protected-resource";

#[test]
fn no_token_gets_a_challenge_that_leads_to_the_metadata() {
    let product = with_tokens();
    let server = product.serve_http();
    let mut stranger = server.client();
    let reply = stranger.post("tools/list", json!({}));
    let challenge = reply.header("www-authenticate");
    assert_eq!(reply.status, 401);
    assert!(
        challenge
            .starts_with(&format!(r#"Bearer resource_metadata="https://sourcebook.example{METADATA}/mcp", scope=""#))
    );
    assert!(challenge.contains("pubchem:read"), "{challenge}");
    for path in [METADATA.to_owned(), format!("{METADATA}/mcp")] {
        let metadata = stranger.get(&path).messages().remove(0);
        assert_eq!(
            (&metadata["resource"], &metadata["authorization_servers"]),
            (&json!(PUBLIC_URL), &json!([PUBLIC_URL]))
        );
    }
    let in_query = format!("/mcp?access_token={}", mint(&product, &["--subject", "ada"]));
    assert_eq!(stranger.send("POST", &in_query, r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#).status, 401);
    assert_eq!(stranger.get("/metrics").status, 401);
}

#[test]
fn a_minted_token_works_with_default_settings_and_goes_nowhere_else() {
    let product = crate::product().with("MCP_AUTH_MODE", "jwt").with("MCP_AUTH_SECRET_KEY", SECRET);
    let product = product.with("MCP_HTTP_PORT", "0").with("MCP_LOG_LEVEL", "trace");
    let (server, token) = (product.serve_http(), mint(&product, &["--subject", "ada"]));
    let mut ada = server.connection().token(&token).blocking();
    assert_eq!(ada.call(LOOKUP, aspirin()).data()["cids"], json!([2244]));
    assert_eq!(ada.get(METADATA).messages()[0]["resource"], server.url());
    assert_eq!(ada.get("/metrics").status, 403);
    let seen = format!("{:?} {}", product.simulator.requests(), server.log());
    assert!(seen.contains(r#""subject":"ada""#) && !seen.contains(&token) && !seen.contains(SECRET));
}

#[test]
fn every_part_of_a_token_is_checked() {
    let product = with_tokens();
    let server = product.serve_http();
    let (key, now) = (SigningKey::secret("k", SECRET), Issuer::now());
    let good = json!({"iss": PUBLIC_URL, "aud": PUBLIC_URL, "sub": "ada", "scp": ["pubchem:read"], "exp": now + 3600});
    let changed = |name: &str, value: Value| {
        let mut claims = good.clone();
        claims[name] = value;
        key.sign(&claims)
    };
    let call = |token: &str| server.connection().token(token).blocking().post_call(LOOKUP, aspirin());
    for (token, reason) in [
        (changed("exp", json!(now - 1)), "expired"),
        (changed("exp", Value::Null), "lacks"),
        (changed("nbf", json!(now + 3000)), "not valid yet"),
        (changed("aud", json!("https://other.example/mcp")), "another audience"),
        (changed("aud", Value::Null), "lacks"),
        (changed("iss", json!("https://other.example")), "another issuer"),
        (changed("iss", Value::Null), "lacks"),
        (changed("sub", json!("")), "subject"),
        (changed("sub", Value::Null), "subject"),
        (SigningKey::secret("k", "another secret of more than 32 characters").sign(&good), "not signed"),
        (SigningKey::curve("k").sign(&good), "algorithm"),
        (SigningKey::none("k").sign(&good), "no signed JWT"),
        ("nonsense".to_owned(), "no signed JWT"),
    ] {
        let reply = call(&token);
        let challenge = reply.header("www-authenticate");
        assert_eq!(reply.status, 401, "{reason}");
        assert!(challenge.contains(r#"error="invalid_token""#) && challenge.contains(reason), "{reason}: {challenge}");
    }
    assert_eq!(call(&changed("scp", Value::Null)).status, 403);
    assert!(product.simulator.requests().is_empty());
    for token in [key.sign(&good), changed("aud", json!(["other", PUBLIC_URL])), changed("nbf", json!(now + 30))] {
        assert_eq!(call(&token).status, 200);
    }
}

#[test]
fn scopes_bound_lists_calls_and_inner_calls() {
    let product = with_tokens();
    let server = product.serve_http();
    let token = mint(&product, &["--subject", "ada", "--scopes", "data:read,code:read"]);
    for connection in [server.connection(), server.connection().modern()] {
        let mut client = connection.token(&token).blocking();
        let names: Vec<_> = client.tools().iter().map(|tool| tool["name"].clone()).collect();
        assert!(names.contains(&json!("sql")) && !names.contains(&json!(LOOKUP)), "{names:?}");
        for spelling in [LOOKUP.to_owned(), LOOKUP.replace('_', "-")] {
            let refused = client.post_call(&spelling, aspirin());
            let challenge = refused.header("www-authenticate");
            assert_eq!(refused.status, 403);
            assert!(
                challenge.contains(r#"error="insufficient_scope""#) && challenge.ends_with(r#"scope="pubchem:read""#)
            );
        }
        let inner = client.call("execute", json!({"code": format!("await tools.{LOOKUP}({})", aspirin())}));
        assert!(inner.is_error() && inner.text().contains("pubchem:read"), "{}", inner.text());
    }
    assert!(product.simulator.requests().is_empty());
    assert!(client_of("bob", &product, &server).tools().iter().any(|tool| tool["name"] == LOOKUP));
}

#[test]
fn a_subscription_needs_the_scope_of_its_resources_and_ends_with_its_token() {
    let product = with_tokens();
    let server = product.serve_http();
    let listen = |flags: &[&str]| {
        let token = mint(&product, &[&["--subject", "ada"], flags].concat());
        let wanted = json!({"notifications": {"resourceSubscriptions": ["research://plan"]}});
        server.connection().token(&token).modern().blocking().post("subscriptions/listen", wanted)
    };
    let refused = listen(&["--scopes", "pubchem:read"]);
    assert!(refused.status == 403 && refused.header("www-authenticate").ends_with(r#"scope="research:read""#));
    let started = Issuer::now();
    listen(&["--expires-in", "4s"]).outcome().expect("the stream ends with its result");
    assert!(Issuer::now() >= started + 4);
}

#[test]
fn a_reference_into_a_dataset_needs_the_scope_of_datasets() {
    let product = with_tokens();
    let server = product.serve_http();
    let mut ada = client_of("ada", &product, &server);
    ada.call("sql", json!({"query": "SELECT 'aspirin' AS name", "saveAs": "compounds"})).data();
    let plan = ada.call("create_research_plan", json!({"topic": "Aspirin"})).data().clone();
    let mut narrow = client_with("code:read,pubchem:read,research:write", &product, &server);
    let column = "column:compounds.result.name";
    let finding = json!({
        "research": plan["research"], "section": plan["sections"][0]["section"],
        "claim": "It is listed", "resource": "compounds.result.1", "quote": "name: aspirin",
    });
    for (tool, arguments) in [
        ("execute", json!({"code": "args", "args": column})),
        (LOOKUP, json!({"identifiers": column})),
        ("add_finding", finding),
    ] {
        assert_eq!(narrow.call(tool, arguments).code(), "INSUFFICIENT_SCOPE", "{tool}");
    }
    assert_eq!(ada.call("execute", json!({"code": "args", "args": column})).data()["result"], json!(["aspirin"]));
}

#[test]
fn a_setting_that_would_leave_the_server_open_stops_start_up() {
    let short = "thirty-one characters, not more";
    for (flags, named) in [
        (&["--http-host", "0.0.0.0"][..], "MCP_AUTH_MODE"),
        (&["--public-url", PUBLIC_URL], "MCP_AUTH_MODE"),
        (&["--allowed-hosts", "lab.example"], "MCP_AUTH_MODE"),
        (&["--oauth-audience", PUBLIC_URL], "MCP_AUTH_MODE"),
        (&["--auth-mode", "jwt"], "MCP_AUTH_SECRET_KEY"),
        (&["--auth-mode", "jwt", "--auth-secret-key", short], "MCP_AUTH_SECRET_KEY"),
        (&["--auth-secret-key", SECRET], "MCP_AUTH_MODE"),
        (&["--auth-mode", "jtw"], "MCP_AUTH_MODE"),
        (&["--auth-mode", "oauth"], "OAUTH_ISSUER_URL"),
        (&["--auth-mode", "oauth", "--oauth-issuer-url", "http://issuer.example"], "https://"),
        (&["--allowed-origins", "*"], "MCP_ALLOWED_ORIGINS"),
    ] {
        let run = crate::product().run(&[&["serve", "--http", "--http-port", "0"], flags].concat());
        assert!(run.status != Some(0) && run.stderr.contains(named), "{flags:?}: {run:?}");
        assert!(!run.stderr.contains(short) && !run.stderr.contains(SECRET), "{run:?}");
    }
}

#[test]
fn a_token_that_could_not_work_is_not_minted() {
    let product = with_tokens();
    for (flags, named) in [
        (&["--subject", " "][..], "subject"),
        (&["--subject", "ada", "--scopes", "pubchem:raed"], "pubchem:read"),
        (&["--subject", "ada", "--expires-in", "soon"], "12h"),
    ] {
        let run = product.run(&[&["token"], flags].concat());
        assert!(run.status != Some(0) && run.stdout.is_empty() && run.stderr.contains(named), "{run:?}");
    }
}
