//! The tool list as clients get it.

use serde_json::Value;

use crate::product;

#[test]
fn the_default_tools_are_few_small_and_described() {
    let tools = product().client().tools();
    assert!(tools.len() < 40);
    assert!(testbed::model_bytes(&tools) <= 24_000, "{} bytes", testbed::model_bytes(&tools));
    for tool in &tools {
        assert!((20..2000).contains(&tool["description"].as_str().unwrap().len()), "{tool}");
        assert!(tool["inputSchema"].to_string().len() < 4000, "{tool}");
        assert!(tool["annotations"]["readOnlyHint"].is_boolean() && tool["annotations"]["openWorldHint"].is_boolean());
        assert_portable(&tool["inputSchema"]);
    }
}

fn assert_portable(schema: &Value) {
    assert!(schema["type"].is_string(), "{schema}");
    for keyword in ["$ref", "$schema", "anyOf", "oneOf", "allOf", "format"] {
        assert!(schema.get(keyword).is_none(), "{schema}");
    }
    match schema["type"].as_str() {
        Some("object") => schema["properties"].as_object().unwrap().values().for_each(assert_portable),
        Some("array") => assert_portable(&schema["items"]),
        _ => {}
    }
}

/// So that a change to what clients see shows in review. `cargo insta review` accepts one.
#[test]
fn schemas_match_their_snapshot() {
    let tools = product().with("YDC_API_KEY", "key").client().tools();
    let lines = |tool: &Value| {
        let mut rest = tool.as_object().unwrap().clone();
        let (input, output) =
            (rest.shift_remove("inputSchema").unwrap(), rest.shift_remove("outputSchema").unwrap_or_default());
        format!("{}\n  in: {input}\n  out: {output}\n", Value::Object(rest))
    };
    insta::assert_snapshot!("tools", tools.iter().map(lines).collect::<String>());
}

#[test]
fn stdio_and_http_list_the_same_tools() {
    let product = product();
    let roots = product.project().display().to_string();
    let product = product.with("SOURCEBOOK_PROJECT_ROOTS", roots);
    let over_http = product.serve_http().client().post("tools/list", serde_json::json!({})).outcome().unwrap();
    let on_stdio = product.client().tools();
    assert!(on_stdio.len() > 30 && over_http["tools"].as_array() == Some(&on_stdio));
}
