//! Schemas that every client accepts: no references, no unions, no formats, and one type for each node.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::Object;

/// A schema that comes from a type. It stays JSON text, which is all that listing the tools needs.
pub(crate) struct Derived {
    derive: fn() -> Object,
    /// Its JSON from an earlier run, which is far quicker to read than to derive.
    pub stored: Option<&'static str>,
    derived: OnceLock<Box<RawValue>>,
    object: OnceLock<Arc<Object>>,
}

impl Derived {
    pub fn by(derive: fn() -> Object) -> Self {
        Self { derive, stored: None, derived: OnceLock::new(), object: OnceLock::new() }
    }

    pub fn json(&self) -> &RawValue {
        let derive = || to_raw_value(&(self.derive)()).unwrap_or_default();
        self.stored.map_or_else(|| &**self.derived.get_or_init(derive), raw)
    }

    pub fn object(&self) -> &Arc<Object> {
        self.object.get_or_init(|| parsed(self.json()))
    }
}

/// An input schema whose properties are left as text.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, tag = "type", rename = "object")]
pub(crate) struct Shallow<'a> {
    #[serde(skip_serializing)]
    pub description: String,
    #[serde(borrow)]
    pub properties: IndexMap<String, &'a RawValue>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
}

impl<'a> Shallow<'a> {
    pub fn of(json: &'a RawValue) -> Self {
        serde_json::from_str(json.get()).unwrap_or_default()
    }
}

pub(crate) fn raw(json: &str) -> &RawValue {
    serde_json::from_str(json).unwrap_or(RawValue::NULL)
}

pub(crate) fn parsed(json: &RawValue) -> Arc<Object> {
    serde_json::from_str(json.get()).unwrap_or_default()
}

pub(crate) fn input<T: JsonSchema>() -> Object {
    portable_root(settings().for_deserialize().into_generator().into_root_schema_for::<T>().to_value())
}

pub(crate) fn output<T: JsonSchema>() -> Object {
    portable_root(settings().for_serialize().into_generator().into_root_schema_for::<T>().to_value())
}

/// An output's own fields with their types, but not the fields of the records in them.
pub(crate) fn outline<T: JsonSchema>() -> Object {
    let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut root = T::json_schema(&mut generator).to_value();
    keep_only_types(&mut root, generator.definitions());
    portable_root(root)
}

/// Replaces each reference by the type of what it refers to.
fn keep_only_types(schema: &mut Value, definitions: &Object) {
    match schema {
        Value::Array(branches) => branches.iter_mut().for_each(|branch| keep_only_types(branch, definitions)),
        Value::Object(node) => {
            node.values_mut().for_each(|inner| keep_only_types(inner, definitions));
            let name = node.get("$ref").and_then(Value::as_str).and_then(|path| path.rsplit('/').next());
            let Some(definition) = name.and_then(|name| definitions.get(name)) else { return };
            let kind = definition.get("type").cloned().or_else(|| portable(definition.clone()).schema.remove("type"));
            node.extend(kind.map(|kind| ("type".to_owned(), kind)));
        }
        _ => {}
    }
}

fn settings() -> SchemaSettings {
    SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    })
}

fn portable_root(schema: Value) -> Object {
    let mut root = portable(schema).schema;
    root.insert("type".into(), "object".into());
    root.entry("properties").or_insert_with(|| json!({}));
    root
}

/// The names and schemas of an object schema's properties.
pub(crate) fn properties(schema: &Object) -> impl Iterator<Item = (&str, &Object)> + Clone {
    let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    properties.filter_map(|(name, schema)| Some((name.as_str(), schema.as_object()?)))
}

pub(crate) fn requires(schema: &Object, name: &str) -> bool {
    schema.get("required").and_then(Value::as_array).is_some_and(|names| names.iter().any(|n| n == name))
}

pub(crate) fn text<'a>(schema: &'a Object, keyword: &str) -> &'a str {
    schema.get(keyword).and_then(Value::as_str).unwrap_or_default()
}

/// The words of a string `enum`, on the schema itself or on its items.
pub(crate) fn choices(schema: &Object) -> Vec<&str> {
    let words = schema.get("enum").or_else(|| schema.get("items")?.get("enum"));
    words.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
}

struct Node {
    schema: Object,
    nullable: bool,
}

fn portable(raw: Value) -> Node {
    let mut node = Node { schema: Object::new(), nullable: false };
    let Value::Object(raw) = raw else { return node };
    let mut optional = Vec::new();
    let mut branches = Vec::new();
    for (keyword, value) in raw {
        let value = match (keyword.as_str(), value) {
            ("type", Value::Array(mut types)) => {
                node.nullable |= types.iter().any(|kind| kind == "null");
                types.retain(|kind| kind != "null");
                let Ok([only]) = <[Value; 1]>::try_from(types) else { continue };
                only
            }
            ("enum", Value::Array(mut words)) => {
                words.retain(|word| !word.is_null());
                words.into()
            }
            ("const", word) => {
                node.schema.insert("enum".into(), json!([word]));
                continue;
            }
            ("properties", Value::Object(properties)) => {
                let convert = |(name, raw): (String, Value)| {
                    let property = portable(raw);
                    if property.nullable {
                        optional.push(name.clone());
                    }
                    (name, Value::Object(property.schema))
                };
                Value::Object(properties.into_iter().map(convert).collect())
            }
            ("items" | "additionalProperties", raw @ Value::Object(_)) => portable(raw).schema.into(),
            ("anyOf" | "oneOf" | "allOf", Value::Array(raw)) => {
                branches.extend(raw);
                continue;
            }
            ("description", Value::String(text)) if text.contains('\n') => text.replace('\n', " ").into(),
            ("default", value) if is_blank(&value) => continue,
            (
                "type" | "description" | "default" | "required" | "minimum" | "maximum" | "minItems" | "maxItems"
                | "minLength" | "maxLength",
                value,
            ) => value,
            _ => continue,
        };
        node.schema.insert(keyword, value);
    }
    if let Some(Value::Array(required)) = node.schema.get_mut("required") {
        required.retain(|name| !optional.iter().any(|optional| name == optional));
    }
    merge_branches(&mut node, branches);
    if node.schema.get("required").is_some_and(is_blank) {
        node.schema.shift_remove("required");
    }
    match text(&node.schema, "type") {
        "object" => drop(node.schema.entry("properties").or_insert_with(|| json!({}))),
        "array" => drop(node.schema.entry("items").or_insert_with(|| json!({}))),
        _ => {}
    }
    node
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value == false || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

/// Folds a union into one node that admits every branch.
fn merge_branches(node: &mut Node, branches: Vec<Value>) {
    let (nulls, others): (Vec<_>, Vec<_>) = branches.into_iter().partition(|branch| branch["type"] == "null");
    node.nullable |= !nulls.is_empty();
    let Some(union) = others.into_iter().map(|branch| portable(branch).schema).reduce(widen) else { return };
    for (keyword, value) in union {
        match (node.schema.get_mut(&keyword), value) {
            (Some(Value::Object(own)), Value::Object(more)) if keyword == "properties" => own.extend(more),
            (Some(_), _) => {}
            (None, value) => drop(node.schema.insert(keyword, value)),
        }
    }
}

fn widen(mut a: Object, mut b: Object) -> Object {
    let mut both = Object::new();
    if a.get("type") != b.get("type") {
        return both;
    }
    both.extend(a.remove_entry("type"));
    if let (Some(Value::Array(mut words)), Some(Value::Array(more))) = (a.remove("enum"), b.remove("enum")) {
        words.extend(more.into_iter().filter(|word| !words.contains(word)).collect::<Vec<_>>());
        both.insert("enum".into(), words.into());
    }
    if let (Some(Value::Object(left)), Some(Value::Object(right))) = (a.remove("items"), b.remove("items")) {
        both.insert("items".into(), widen(left, right).into());
    }
    if let (Some(Value::Object(mut all)), Some(Value::Object(more))) = (a.remove("properties"), b.remove("properties"))
    {
        for (name, schema) in more {
            match (all.get_mut(&name), schema) {
                (Some(Value::Object(own)), Value::Object(other)) if *own != other => {
                    *own = widen(std::mem::take(own), other);
                }
                (Some(_), _) => {}
                (None, schema) => drop(all.insert(name, schema)),
            }
        }
        both.insert("properties".into(), all.into());
    }
    both
}
