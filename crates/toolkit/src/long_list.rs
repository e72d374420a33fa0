//! Lists of thousands of rows. A row takes ten times as much memory as a JSON value as it does as JSON text, so the
//! rows that an answer is unlikely to show travel in packs of text, and are opened one pack at a time.

use std::borrow::Cow;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{Object, ToolError, fit};

const ROWS_IN_A_PACK: usize = 256;

/// Random, so that JSON which a tool passes on from outside cannot pass for a pack.
static MARKER: LazyLock<String> = LazyLock::new(|| format!("pack{:016x}", fastrand::u64(..)));

/// A list that callers see as a `Vec<T>`, and that takes far less memory when it is long. It must be a field of the
/// tool's output itself, not of something in it.
pub struct LongList<T> {
    first: Vec<T>,
    packs: Vec<serde_json::Result<String>>,
    last: Vec<T>,
}

impl<T> Default for LongList<T> {
    fn default() -> Self {
        Self { first: Vec::new(), packs: Vec::new(), last: Vec::new() }
    }
}

impl<T: Serialize> LongList<T> {
    /// Adds a row.
    pub fn push(&mut self, row: T) {
        if self.first.len() < ROWS_IN_A_PACK {
            return self.first.push(row);
        }
        self.last.push(row);
        if self.last.len() == ROWS_IN_A_PACK {
            self.packs.push(serde_json::to_string(&self.last).map(|text| text.into_boxed_str().into()));
            self.last.clear();
        }
    }

    /// `None` if it has no rows, so that a result leaves it out.
    pub fn unless_empty(self) -> Option<Self> {
        (!self.first.is_empty()).then_some(self)
    }
}

impl<T: Serialize> Extend<T> for LongList<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, rows: I) {
        rows.into_iter().for_each(|row| self.push(row));
    }
}

impl<T: Serialize> FromIterator<T> for LongList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        let mut list = Self::default();
        list.extend(rows);
        list
    }
}

impl<T: Serialize> Serialize for LongList<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut items = serializer.serialize_seq(None)?;
        self.first.iter().try_for_each(|row| items.serialize_element(row))?;
        for pack in &self.packs {
            items.serialize_element(&json!({MARKER.as_str(): pack.as_ref().map_err(S::Error::custom)?}))?;
        }
        self.last.iter().try_for_each(|row| items.serialize_element(row))?;
        items.end()
    }
}

impl<T: JsonSchema> JsonSchema for LongList<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        Vec::<T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<T>::json_schema(generator)
    }
}

/// The text of a list's item, if that is a pack.
pub(crate) fn pack_text(item: &Value) -> Option<&str> {
    item.as_object()?.iter().next().filter(|(key, _)| **key == *MARKER)?.1.as_str()
}

/// How many rows a list's items stand for.
pub(crate) fn count(items: &[Value]) -> usize {
    items.iter().map(|item| pack_text(item).map_or(1, |_| ROWS_IN_A_PACK)).sum()
}

/// The rows that a list's items stand for, in batches: each pack, and each run of rows between packs.
pub(crate) fn batches(items: Vec<Value>) -> impl Iterator<Item = Result<Vec<Value>, ToolError>> {
    let mut items = items.into_iter().peekable();
    std::iter::from_fn(move || {
        let first = items.next()?;
        Some(pack_text(&first).map(opened).unwrap_or_else(|| {
            let run = std::iter::from_fn(|| items.next_if(|item| pack_text(item).is_none()));
            Ok(std::iter::once(first).chain(run).collect())
        }))
    })
}

fn opened(pack: &str) -> Result<Vec<Value>, ToolError> {
    let mut rows: Vec<Value> = serde_json::from_str(pack).map_err(ToolError::internal)?;
    for row in &mut rows {
        fit::drop_nulls(row);
        // An object keeps the room that its null fields took.
        if let Value::Object(fields) = row {
            *fields = std::mem::take(fields).into_iter().collect();
        }
    }
    Ok(rows)
}

/// Opens the packs that are still among a result's fields.
pub(crate) fn open_all(data: &mut Object) -> Result<(), ToolError> {
    for items in data.values_mut().filter_map(Value::as_array_mut) {
        if items.get(ROWS_IN_A_PACK).and_then(pack_text).is_some() {
            batches(std::mem::take(items)).try_for_each(|rows| rows.map(|rows| items.extend(rows)))?;
        }
    }
    Ok(())
}
