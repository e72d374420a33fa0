//! Any element as JSON, for the databases that have no type of their own.

use serde_json::{Map, Value};

use super::{Node, Piece};

impl Node<'_> {
    /// Attributes and children become fields, repeated children a list, and text beside them `value`. Every scalar
    /// stays a string. `None` if the element is empty.
    pub fn to_json(self) -> Option<Value> {
        if self.has("nil", "true") {
            return None;
        }
        let mut fields: Map<_, _> = self.attributes().map(|(name, value)| (name.to_owned(), value.into())).collect();
        let has_text = self.pieces().any(|piece| matches!(piece, Piece::Text(text) if !text.trim().is_empty()));
        if has_text && fields.is_empty() {
            return Some(self.text().into());
        }
        if has_text {
            add(&mut fields, "value", self.text().into());
        } else if self.children().next().is_some() && self.children().all(|child| child.name() == "item") {
            return Some(self.children().filter_map(Self::to_json).collect());
        } else {
            for child in self.children() {
                child.to_json().into_iter().for_each(|value| add(&mut fields, child.name(), value));
            }
        }
        (!fields.is_empty()).then(|| fields.into())
    }
}

fn add(fields: &mut Map<String, Value>, name: &str, value: Value) {
    match fields.get_mut(name) {
        Some(Value::Array(items)) => items.push(value),
        Some(first) => *first = Value::Array(vec![first.take(), value]),
        None => drop(fields.insert(name.to_owned(), value)),
    }
}
