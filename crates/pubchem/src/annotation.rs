//! The entries of a record as flat rows, each with its source.

use schemars::JsonSchema;
use serde::Serialize;

use crate::measurement::{self, Measurement};
use crate::text::{decode, joined, non_empty};
use crate::view::{Entry, Record, Section, flatten};

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Annotation {
    pub heading: Option<String>,
    pub name: Option<String>,
    pub raw: Option<String>,
    /// Only where raw has one plain reading
    pub value: Option<f64>,
    pub value_max: Option<f64>,
    pub unit: Option<String>,
    pub source_name: String,
    /// What the source calls the substance
    pub subject: Option<String>,
    pub citation: Option<String>,
    pub url: Option<String>,
}

/// All that an entry says. It is empty for a table, whose rows PubChem does not send.
fn raw(entry: &Entry) -> String {
    let value = &entry.value;
    let unit = value.unit.iter().filter(|_| !value.number.is_empty() || entry.strings().next().is_some());
    let lines = entry.strings().chain(entry.icons()).chain(value.dates.iter().chain(&value.links).map(String::as_str));
    let parts =
        [joined(lines, "\n"), joined(&value.number, ", "), joined(&value.boolean, ", "), decode(&joined(unit, ""))];
    joined(parts.iter().filter(|part| !part.is_empty()), " ")
}

/// Free text is read only where it states a property. Elsewhere a leading number may be an id or a year.
fn measured<'a>(entry: &'a Entry, raw: &'a str, is_property: bool) -> Option<Measurement<'a>> {
    match entry.value.number.as_slice() {
        [only] => Some(Measurement { value: only.as_f64()?, upper: None, unit: entry.value.unit.as_deref() }),
        [] if raw.contains('\n') => None,
        [] if is_property => measurement::leading(raw),
        [] => measurement::dose(raw),
        _ => None,
    }
}

pub fn annotations(record: &Record) -> Vec<Annotation> {
    let experimental = flatten(&record.sections).filter(|section| section.heading == "Experimental Properties");
    let properties: Vec<_> = experimental.flat_map(|section| &section.sections).map(|it| &it.heading).collect();
    let row = |section: &Section, entry: &Entry| {
        let (raw, source) = (raw(entry), record.source(entry));
        let measured = measured(entry, &raw, properties.contains(&&section.heading));
        (!raw.is_empty() || entry.value.external_table_name.is_some()).then(|| Annotation {
            heading: Some(section.heading.clone()),
            name: non_empty(&entry.name).filter(|name| *name != section.heading),
            raw: non_empty(&raw),
            value: measured.map(|it| it.value),
            value_max: measured.and_then(|it| it.upper),
            unit: measured.and_then(|it| it.unit).map(decode),
            source_name: source.name.clone(),
            subject: non_empty(&source.subject).filter(|subject| !subject.eq_ignore_ascii_case(&record.title)),
            citation: non_empty(&decode(&entry.citations.join("; "))),
            url: entry.url.clone(),
        })
    };
    let entries =
        flatten(&record.sections).flat_map(|section| section.entries.iter().map(move |entry| (section, entry)));
    entries.filter_map(|(section, entry)| row(section, entry)).collect()
}
