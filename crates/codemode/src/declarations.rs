//! TypeScript declarations, from the schemas that MCP clients get.

use serde_json::Value;
use toolkit::{Object, Tool};

const COMMON: &str = "type List<T> = T[] | `column:${string}`;
type Problem = {code: string; message?: string; count: number; contexts: string[]};
type Remarks = {warnings?: string[]; suggestions?: string[]; errors?: Problem[]; complete?: boolean};
";

/// What a script has besides the language.
pub const GLOBALS: &str = "declare const tools: Tools;
declare const helpers: Record<string, {
 invoke<N extends keyof Tools>(name: N, ...input: Parameters<Tools[N]>): ReturnType<Tools[N]>;
}>;
declare const args: string[];
declare const console: Record<\"log\" | \"info\" | \"warn\" | \"error\" | \"debug\" | \"table\", (...values: unknown[]) => void>;
/** What a failed call throws. */
interface ToolError extends Error {code: string; contexts: string[]; errors: Problem[]}
";

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Output,
}

/// A declaration file for these [`method`]s.
pub fn file(methods: &str) -> String {
    format!("{COMMON}interface Tools {{\n{methods}}}\n")
}

/// A tool as a member of `interface Tools`.
pub fn method(tool: &Tool) -> String {
    let (name, input) = (tool.name(), tool.input_schema());
    let optional = if input.contains_key("required") { "" } else { "?" };
    let arguments = record(input, Side::Input, true);
    let result = record(tool.output_schema(), Side::Output, false);
    let formats = input.get("properties").and_then(|all| all["format"]["enum"].as_array());
    let as_text = match formats.is_some_and(|formats| formats.iter().any(|format| format == "human")) {
        true => format!("{name}(input: {{format: \"human\"; [other: string]: unknown}}): Promise<string>;\n"),
        false => String::new(),
    };
    let about = comment(tool.description());
    format!("{about}\n{as_text}{name}(input{optional}: {arguments}): Promise<Remarks & {result}>;\n")
}

fn comment(text: &str) -> String {
    format!("/** {} */", text.replace("*/", "*\\/"))
}

fn type_of(schema: &Value, side: Side) -> String {
    if let Some(words) = schema["enum"].as_array().filter(|words| !words.is_empty()) {
        return words.iter().map(Value::to_string).collect::<Vec<_>>().join("|");
    }
    match (schema["type"].as_str(), schema.as_object()) {
        (Some("integer" | "number"), _) => "number".into(),
        (Some(simple @ ("string" | "boolean" | "null")), _) => simple.into(),
        (Some("array"), _) => match type_of(&schema["items"], side) {
            item if side == Side::Input => format!("List<{item}>"),
            item if schema["items"]["enum"].is_array() || item.contains(" & ") => format!("({item})[]"),
            item => format!("{item}[]"),
        },
        (Some("object"), Some(schema)) => record(schema, side, false),
        _ => "any".into(),
    }
}

fn record(schema: &Object, side: Side, is_root: bool) -> String {
    let required = schema.get("required").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let field = |(name, schema): (&String, &Value)| {
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let key = if is_plain { name.clone() } else { Value::from(name.as_str()).to_string() };
        let optional = if required.iter().any(|it| it == name) { "" } else { "?" };
        let note = note(schema, side).map(|note| comment(&note) + " ").unwrap_or_default();
        format!("{note}{key}{optional}: {}", type_of(schema, side))
    };
    let fields: Vec<_> = schema.get("properties").and_then(Value::as_object).into_iter().flatten().map(field).collect();
    let others = schema.get("additionalProperties").filter(|others| others.is_object());
    let map = format!("Record<string, {}>", others.map_or("any".into(), |others| type_of(others, side)));
    match (fields.is_empty(), is_root) {
        (true, true) => "{}".into(),
        (true, false) => map,
        (false, true) => format!("{{\n {}\n}}", fields.join(";\n ")),
        (false, false) if others.is_some() => format!("{{{}}} & {map}", fields.join("; ")),
        (false, false) => format!("{{{}}}", fields.join("; ")),
    }
}

/// A field's description, with the bounds and the default that a type cannot hold.
fn note(schema: &Value, side: Side) -> Option<String> {
    let facts = [("minimum", "min"), ("maximum", "max"), ("maxItems", "max items"), ("default", "default")];
    let facts = facts.into_iter().filter(|_| side == Side::Input).filter_map(|(keyword, label)| {
        schema.get(keyword).filter(|value| keyword != "minimum" || **value != 0).map(|value| format!("{label} {value}"))
    });
    let parts: Vec<_> = schema["description"].as_str().map(str::to_owned).into_iter().chain(facts).collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}
