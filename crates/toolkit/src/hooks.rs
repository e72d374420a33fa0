//! What an application can plug into every call: keeping what was shown, and storing what did not fit.

use std::borrow::Cow;
use std::sync::LazyLock;

use async_trait::async_trait;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::ser::SerializeMap;
use serde_json::Value;

use crate::{Failure, Object, Session, Success, ToolError, long_list, render};

/// Steps that an application adds to every call. Each has a default that does nothing.
#[async_trait]
pub trait Hooks: Send + Sync {
    /// Stores records and gives a URI for each, in order. With no URIs, the results have no such field.
    async fn keep(&self, _session: &Session, _records: Vec<Record>) -> Result<Vec<String>, ToolError> {
        Ok(Vec::new())
    }

    /// Stores lists that are over the size budget, and describes where they went. With `None` they are cut.
    async fn overflow(&self, _session: &Session, _lists: Vec<List>) -> Result<Option<Value>, ToolError> {
        Ok(None)
    }

    /// Stores the lists of a [`crate::Tool::savable`] tool under the caller's name, and describes where they went.
    async fn save(&self, _session: &Session, _name: &str, _lists: Vec<List>) -> Result<Value, ToolError> {
        Err(ToolError::invalid("This server saves no results, so leave out saveAs"))
    }

    /// The values of a list argument that was given as `column:{reference}`. With `None` it stays as given.
    async fn column(&self, _session: &Session, _reference: &str) -> Result<Option<Vec<Value>>, ToolError> {
        Ok(None)
    }

    /// Runs when a tool call ends, inner calls included, before the caller is answered. An error becomes a warning
    /// of a call that succeeded.
    async fn finished(&self, _session: &Session, _outcome: Result<&Success, &Failure>) -> Result<(), ToolError> {
        Ok(())
    }
}

pub(crate) struct NoHooks;

impl Hooks for NoHooks {}

/// Something that the caller was shown.
#[derive(Clone, Debug)]
pub struct Record {
    /// Where it came from, in the application's own form.
    pub origin: Value,
    /// Its text.
    pub text: String,
}

/// A list of a result, whole.
#[derive(Clone, Debug)]
pub struct List {
    /// The name of its field; for a nested one, the names on its path joined by `_`. A number is added if an
    /// earlier list has that name, in any case.
    pub name: String,
    items: Vec<Value>,
}

impl List {
    /// A list of these items.
    pub fn new(name: impl Into<String>, items: Vec<Value>) -> Self {
        Self { name: name.into(), items }
    }

    /// Its rows in order, in as many batches as keep memory low. Their [`Keep`] fields are not yet replaced:
    /// [`origin_of`] reads them.
    pub fn into_batches(self) -> impl Iterator<Item = Result<Vec<Value>, ToolError>> {
        long_list::batches(self.items)
    }
}

/// A result field that asks for the object around it to be kept.
///
/// The field holds the object's origin. If the object is shown, [`Hooks::keep`] gets that origin and the object's
/// text, and the caller sees the URI in this field's place.
#[derive(Clone, Debug)]
pub struct Keep<T>(pub T);

/// Random, so that JSON which a tool passes on from outside cannot claim an origin.
static MARKER: LazyLock<String> = LazyLock::new(|| format!("keep{:016x}", fastrand::u64(..)));

impl<T: Serialize> Serialize for Keep<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1))?;
        map.serialize_entry(MARKER.as_str(), &self.0)?;
        map.end()
    }
}

impl<T> JsonSchema for Keep<T> {
    fn schema_name() -> Cow<'static, str> {
        "Keep".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Option::<String>::json_schema(generator)
    }
}

/// The origin in a serialised [`Keep`] field, or `None` for any other value.
pub fn origin_of(field: &Value) -> Option<&Value> {
    let mut entries = field.as_object()?.iter();
    entries.next().filter(|(key, _)| **key == *MARKER).map(|(_, origin)| origin)
}

/// Fields about the call, not the thing shown. Without them the same thing read twice gives the same text.
const NOT_KEPT: [&str; 3] = ["source", "dataset", "input"];

/// Keeps every object of `data` that has a [`Keep`] field, and puts the URIs in.
pub(crate) async fn keep_shown(session: &Session, data: &mut Object) {
    long_list::open_all(data).unwrap_or_else(|error| session.error(error));
    let mut records = Vec::new();
    collect(data, &mut records);
    if records.is_empty() {
        return;
    }
    replace(data, &mut keep(session, records).await.into_iter());
}

/// An answer that could not be kept is still an answer, so a failure here is a warning.
pub(crate) async fn keep(session: &Session, records: Vec<Record>) -> Vec<String> {
    if session.is_unsourced() {
        return Vec::new();
    }
    session.registry().hooks().keep(session, records).await.unwrap_or_else(|error| {
        let message = format!("This answer was not saved and cannot be cited ({})", error.message);
        session.warn(ToolError { message, ..error });
        Vec::new()
    })
}

fn collect(object: &Object, records: &mut Vec<Record>) {
    fn descend(value: &Value, records: &mut Vec<Record>) {
        match value {
            Value::Object(object) => collect(object, records),
            Value::Array(items) => items.iter().for_each(|item| descend(item, records)),
            _ => {}
        }
    }
    for value in object.values() {
        match origin_of(value) {
            Some(origin) => {
                let text = render::fields(object.iter().filter(|(name, _)| !NOT_KEPT.contains(&name.as_str())));
                records.push(Record { origin: origin.clone(), text });
            }
            None => descend(value, records),
        }
    }
}

fn replace(object: &mut Object, uris: &mut dyn Iterator<Item = String>) {
    fn descend(value: &mut Value, uris: &mut dyn Iterator<Item = String>) {
        match value {
            Value::Object(object) => replace(object, uris),
            Value::Array(items) => items.iter_mut().for_each(|item| descend(item, uris)),
            _ => {}
        }
    }
    object.retain(|_, value| {
        if origin_of(value).is_none() {
            descend(value, uris);
            return true;
        }
        uris.next().map(|uri| *value = uri.into()).is_some()
    });
}
