//! The columns that a tool's list may have, so that a query can name one that no row happens to fill.

use serde_json::Value;
use toolkit::Object;

use crate::Kind;

/// The columns of the list at `path` in a tool's output schema, named as [`crate::Writer::append`] names them.
pub(crate) fn columns(output: &Object, path: &str) -> Vec<(String, Kind)> {
    let lists = leaves(output, "");
    let items = lists.iter().find(|(name, _)| name == path).and_then(|(_, list)| list["items"].as_object());
    let fields = items.map(|items| leaves(items, "")).unwrap_or_default();
    // A row's `resource` becomes its origin, not a column.
    let is_cell = |name: &str| name != "resource" && !name.ends_with("_resource");
    fields
        .into_iter()
        .filter(|(name, _)| is_cell(name))
        .filter_map(|(name, field)| Some((name, kind(field)?)))
        .collect()
}

/// Every field that is not itself an object, under its path joined by `_`.
fn leaves<'a>(object: &'a Object, prefix: &str) -> Vec<(String, &'a Value)> {
    let fields = object.get("properties").and_then(Value::as_object).into_iter().flatten();
    let expand = |(name, field): (&String, &'a Value)| match field.as_object().filter(|_| field["type"] == "object") {
        Some(inner) => leaves(inner, &format!("{prefix}{name}_")),
        None => vec![(format!("{prefix}{name}"), field)],
    };
    fields.flat_map(expand).collect()
}

fn kind(field: &Value) -> Option<Kind> {
    match field["type"].as_str()? {
        "boolean" => Some(Kind::Boolean),
        "integer" => Some(Kind::Integer),
        "number" => Some(Kind::Real),
        "array" => Some(Kind::Json),
        _ => Some(Kind::Text),
    }
}
