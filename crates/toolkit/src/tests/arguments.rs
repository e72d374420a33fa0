//! Schemas, coercion and validation.

use proptest::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{any_json, block_on, call, seeded};
use crate::{Session, Tool, ToolError};

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Sort {
    /// A documented variant makes schemars write a union.
    PubDate,
    Relevance,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Range {
    low: f64,
}

/// Echoes its
/// input.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Input {
    /// The name
    token_name: String,
    #[schemars(range(min = 1, max = 50))]
    count: Option<u32>,
    sort: Option<Sort>,
    #[schemars(length(max = 3))]
    names: Option<Vec<String>>,
    ids: Option<Vec<String>>,
    numbers: Option<Vec<u32>>,
    exact: Option<bool>,
    range: Option<Range>,
}

fn echo() -> Tool {
    async fn run(_: &(), _: &Session, input: Input) -> Result<Input, ToolError> {
        Ok(input)
    }
    Tool::new("echo", (), run).alias("n", "count").comma_list("ids")
}

fn with_name(mut arguments: Value) -> Value {
    arguments["tokenName"] = "x".into();
    arguments
}

#[test]
fn schemas_have_one_type_for_each_node_and_no_references() {
    let tool = echo();
    assert_eq!(tool.description(), "Echoes its input.");
    let strings = json!({"type": "string"});
    let expected = json!({"type": "object", "required": ["tokenName"], "properties": {
        "tokenName": {"description": "The name", "type": "string"},
        "count": {"type": "integer", "minimum": 1, "maximum": 50},
        "sort": {"type": "string", "enum": ["relevance", "pub_date"]},
        "names": {"type": "array", "items": strings, "maxItems": 3},
        "ids": {"type": "array", "items": strings},
        "numbers": {"type": "array", "items": {"type": "integer", "minimum": 0}},
        "exact": {"type": "boolean"},
        "range": {"type": "object", "properties": {"low": {"type": "number"}}, "required": ["low"]},
    }});
    assert_eq!(json!(tool.input_schema()), expected);
    assert_eq!(tool.output_schema()["required"], json!(["tokenName"]));
}

#[tokio::test]
async fn arguments_are_coerced_by_their_schema() {
    let cases = [
        (json!({"count": " 20"}), json!({"count": 20})),
        (json!({"N": 20.0}), json!({"count": 20})),
        (json!({"count": "", "sort": null, "names": [""], "ids": "[]"}), json!({})),
        (json!({"sort": "Pub-Date"}), json!({"sort": "pub_date"})),
        (json!({"names": "[\"a\", 7]"}), json!({"names": ["a", "7"]})),
        (json!({"names": "2,4-D"}), json!({"names": ["2,4-D"]})),
        (json!({"names": "[Na+].[Cl-]"}), json!({"names": ["[Na+].[Cl-]"]})),
        (json!({"names": ["a", null, "b"]}), json!({"names": ["a", "", "b"]})),
        (json!({"ids": "1, 2,"}), json!({"ids": ["1", "2"]})),
        (json!({"numbers": "1,2"}), json!({"numbers": [1, 2]})),
        (json!({"numbers": 5}), json!({"numbers": [5]})),
        (json!({"exact": "False"}), json!({"exact": false})),
        (json!({"range": "{\"low\": \"1.5\"}"}), json!({"range": {"low": 1.5}})),
    ];
    for (given, expected) in cases {
        assert_eq!(call(echo(), with_name(given)).await.unwrap().into_json(), with_name(expected));
    }
    assert_eq!(call(echo(), json!({"token_name": 1})).await.unwrap().data["tokenName"], "1");
}

#[tokio::test]
async fn every_item_of_a_row_list_keeps_its_place() {
    let cases = [
        (json!("a,, b,"), json!(["a", "", "b"])),
        (json!("\r\na,\r\nb\r\n\r\n"), json!(["", "a", "b"])),
        (json!(["a,b", null, "c"]), json!(["a,b", "", "c"])),
        (json!(" a "), json!([" a "])),
    ];
    for (given, expected) in cases {
        let answer = call(echo().row_list("names", &[',']), with_name(json!({"names": given}))).await;
        assert_eq!(answer.unwrap().data["names"], expected);
    }
}

#[tokio::test]
async fn a_wrong_argument_is_named() {
    let cases = [
        (json!({"count": 51}), "INVALID_ARGUMENT: count must be at most 50, not 51"),
        (json!({"count": "1.5"}), "INVALID_ARGUMENT: count must be a whole number, not \"1.5\""),
        (json!({"count": "NaN"}), "INVALID_ARGUMENT: count must be a whole number"),
        (json!({"count": 1, "n": 2}), "INVALID_ARGUMENT: count is given twice"),
        (json!({"sort": "best"}), "INVALID_ARGUMENT: sort must be one of relevance, pub_date"),
        (json!({"names": ["a", "b", "c", "d"]}), "INVALID_ARGUMENT: names must be at most 3 items, not 4"),
        (json!({"numbers": [1, "x"]}), "INVALID_ARGUMENT: numbers[1] must be a whole number"),
        (json!({"cuont": 1}), "UNKNOWN_ARGUMENT: There is no cuont. The nearest is count."),
        (json!({"range": {}}), "MISSING_ARGUMENT: range.low is required"),
    ];
    for (given, expected) in cases {
        let failure = call(echo(), with_name(given)).await.unwrap_err().to_string();
        assert!(failure.starts_with(expected), "{failure}");
    }
    let blank = call(echo(), json!({"tokenName": " "})).await.unwrap_err();
    assert_eq!(blank.to_string(), "MISSING_ARGUMENT: tokenName is required. The name");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_value_is_refused_clearly_or_coerced_once_and_for_all(
        name in "count|sort|names|ids|numbers|exact|range",
        value in any_json(),
    ) {
        match block_on(call(echo(), with_name(json!({name: value})))) {
            Err(failure) => prop_assert!(failure.code().ends_with("_ARGUMENT"), "{failure}"),
            Ok(first) => {
                let first = first.into_json();
                prop_assert_eq!(block_on(call(echo(), first.clone())).unwrap().into_json(), first);
            }
        }
    }
}

#[test]
fn the_published_outline_has_each_field_and_its_type_but_nothing_nested() {
    let outline = json!(echo().output_outline().unwrap().object());
    assert_eq!(outline["properties"]["range"], json!({"type": "object", "properties": {}}));
    assert_eq!(outline["properties"]["sort"], json!({"type": "string"}));
    assert_eq!(outline["properties"]["names"]["items"]["type"], "string");
    assert_eq!(outline["required"], json!(["tokenName"]));
}
