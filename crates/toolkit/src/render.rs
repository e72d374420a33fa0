//! The one renderer: any result object as compact Markdown that holds all of its facts.
//!
//! Scalars are `name: value` lines, a list of flat records is a table, and other records are list items. A field
//! named `text` is taken to be Markdown already and comes last. Every other string stays text.

use std::borrow::Cow;

use indexmap::IndexSet;
use serde_json::Value;

use crate::Object;
use crate::hooks::origin_of;

const LONGEST_CELL: usize = 300;

/// A result as Markdown.
///
/// ```
/// let result = serde_json::json!({"count": 2, "rows": [{"id": 1, "name": "a|b"}, {"id": 2, "name": "c"}]});
/// let text = sourcebook_toolkit::render::markdown(result.as_object().unwrap());
/// assert_eq!(text, "count: 2\nrows:\n\n|id|name|\n|-|-|\n|1|a\\|b|\n|2|c|");
/// ```
pub fn markdown(object: &Object) -> String {
    fields(object.iter())
}

pub(crate) fn fields<'a>(fields: impl Iterator<Item = (&'a String, &'a Value)>) -> String {
    let mut out = String::new();
    let mut body = None;
    for (name, value) in fields {
        match value {
            Value::String(text) if name == "text" => body = Some(text),
            _ => field(&mut out, name, value, 0),
        }
    }
    out.truncate(out.trim_end().len());
    if let Some(body) = body {
        out.push_str(if out.is_empty() { "" } else { "\n\n" });
        out.push_str(&printable(body));
    }
    out
}

/// `text` without the control characters that could drive a terminal. Line feeds and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unprintable = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if text.contains(unprintable) { text.replace(unprintable, "").into() } else { text.into() }
}

fn is_hidden(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(object) => origin_of(value).is_some() || object.values().all(is_hidden),
        _ => false,
    }
}

fn shown(object: &Object) -> impl Iterator<Item = (&String, &Value)> {
    object.iter().filter(|(_, value)| !is_hidden(value))
}

fn is_short(value: &Value, longest: usize) -> bool {
    match value {
        Value::String(text) => text.len() <= longest && !text.contains('\n'),
        Value::Array(_) | Value::Object(_) => false,
        _ => true,
    }
}

/// Whether a value reads well on one line or in one cell.
fn is_inline(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(|item| is_short(item, 100)),
        Value::Object(object) => shown(object).all(|(_, field)| is_short(field, LONGEST_CELL)),
        scalar => is_short(scalar, LONGEST_CELL),
    }
}

fn indent(out: &mut String, depth: usize) {
    // The first field of a record follows its list marker.
    if out.is_empty() || out.ends_with('\n') {
        out.extend(std::iter::repeat_n("  ", depth));
    }
}

fn field(out: &mut String, name: &str, value: &Value, depth: usize) {
    if is_hidden(value) {
        return;
    }
    indent(out, depth);
    escape(out, name, Place::Line);
    out.push(':');
    match value {
        Value::Array(items) if !is_inline(value) || (depth == 0 && matches!(name, "warnings" | "suggestions")) => {
            out.push('\n');
            list(out, items, depth);
        }
        Value::Object(object) if !is_inline(value) => {
            out.push('\n');
            object.iter().for_each(|(name, value)| field(out, name, value, depth + 1));
        }
        _ => {
            out.push(' ');
            line(out, value, depth + 1);
        }
    }
}

/// A value and the line's end. Further lines of a string are indented, so that they cannot pass for fields.
fn line(out: &mut String, value: &Value, depth: usize) {
    match value.as_str().filter(|text| text.contains('\n')) {
        None => inline(out, value, Place::Line),
        Some(text) => {
            for (index, part) in text.lines().filter(|part| !part.trim().is_empty()).enumerate() {
                if index > 0 {
                    out.push('\n');
                    indent(out, depth);
                    if part.trim_start().starts_with(['#', '>', '-', '=', '|', '~']) {
                        out.push('\\');
                    }
                }
                escape(out, part.trim_start(), Place::Line);
            }
        }
    }
    out.push('\n');
}

fn list(out: &mut String, items: &[Value], depth: usize) {
    if let Some(columns) = table_columns(items) {
        return table(out, &columns, items, depth);
    }
    for item in items {
        indent(out, depth);
        out.push_str("- ");
        match item {
            Value::Object(object) if !is_hidden(item) => {
                object.iter().for_each(|(name, value)| field(out, name, value, depth + 1));
            }
            _ => line(out, item, depth + 1),
        }
    }
}

/// The columns, if the items are flat records that fill enough cells for a table to be the shorter form.
fn table_columns(items: &[Value]) -> Option<IndexSet<&str>> {
    // The fullest row gives the order, as the first may be one that failed.
    let fullest = items.iter().filter_map(Value::as_object).rev().max_by_key(|row| shown(row).count())?;
    let mut columns: IndexSet<_> = shown(fullest).map(|(name, _)| name.as_str()).collect();
    let mut filled = 0;
    for item in items {
        for (name, value) in shown(item.as_object()?) {
            if !is_inline(value) {
                return None;
            }
            columns.insert(name.as_str());
            filled += 1;
        }
    }
    (items.len() > 1 && filled > 0 && filled * 4 >= columns.len() * items.len()).then_some(columns)
}

fn table(out: &mut String, columns: &IndexSet<&str>, rows: &[Value], depth: usize) {
    let mut row = |cell: &dyn Fn(&mut String, &str)| {
        out.push('\n');
        indent(out, depth);
        for column in columns {
            out.push('|');
            cell(out, column);
        }
        out.push('|');
    };
    row(&|out, column| escape(out, column, Place::Cell));
    row(&|out, _| out.push('-'));
    for item in rows {
        row(&|out, column| {
            if !is_hidden(&item[column]) {
                inline(out, &item[column], Place::Cell);
            }
        });
    }
    out.push_str("\n\n");
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Line,
    Cell,
}

fn inline(out: &mut String, value: &Value, place: Place) {
    match value {
        Value::Null => {}
        Value::String(text) => escape(out, text, place),
        Value::Array(items) => {
            let holds = |mark| items.iter().any(|item| item.as_str().is_some_and(|text| text.contains(mark)));
            let (separator, quoted) = if holds(", ") { ("; ", holds("; ")) } else { (", ", false) };
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index > 0 { separator } else { "" });
                let (open, close) = match item {
                    Value::Array(_) | Value::Object(_) => ("(", ")"),
                    _ if quoted => ("\"", "\""),
                    _ => ("", ""),
                };
                out.push_str(open);
                inline(out, item, place);
                out.push_str(close);
            }
        }
        Value::Object(object) => {
            for (index, (name, field)) in shown(object).enumerate() {
                out.push_str(if index > 0 { "; " } else { "" });
                escape(out, name, place);
                out.push('=');
                inline(out, field, place);
            }
        }
        Value::Number(number) => match number.as_f64().filter(|n| number.is_f64() && n.fract() == 0.0) {
            Some(whole) if whole.abs() < 1e16 => out.push_str(&whole.to_string()),
            _ => out.push_str(&number.to_string()),
        },
        Value::Bool(flag) => out.push_str(&flag.to_string()),
    }
}

/// Whether the character at `at` would open a tag, a link, code, emphasis or an escape.
fn is_markup(text: &str, at: usize, c: char) -> bool {
    let after = &text[at + c.len_utf8()..];
    match c {
        '<' => after.starts_with(|next: char| next.is_ascii_alphabetic() || matches!(next, '/' | '!' | '?')),
        '(' => text[..at].ends_with(']'),
        '`' => true,
        '*' => after.contains('*') && !after.starts_with(' '),
        '\\' => after.chars().next().is_none_or(|next| next.is_ascii_punctuation()),
        _ => false,
    }
}

fn escape(out: &mut String, text: &str, place: Place) {
    if !text.bytes().any(|byte| matches!(byte, ..b' ' | b'<' | b']' | b'`' | b'*' | b'\\' | b'|' | 0x7F | 0xC2)) {
        return out.push_str(text);
    }
    let text = printable(text);
    // A token such as a SMILES string must be copied exactly, so it becomes code instead of gaining backslashes.
    let as_code = !text.contains(|c: char| c.is_whitespace() || matches!(c, '`' | '|'))
        && text.char_indices().any(|(at, c)| is_markup(&text, at, c));
    if as_code {
        return out.extend(["`", &text, "`"]);
    }
    let mut copied = 0;
    let may_change = |byte| matches!(byte, b'<' | b'(' | b'`' | b'*' | b'\\' | b'|' | b'\n' | b'\t');
    for (at, byte) in text.bytes().enumerate().filter(|(_, byte)| may_change(*byte)) {
        let c = char::from(byte);
        out.push_str(&text[copied..at]);
        if is_markup(&text, at, c) || (c == '|' && place == Place::Cell) {
            out.push('\\');
        }
        out.push(if matches!(c, '\n' | '\t') { ' ' } else { c });
        copied = at + 1;
    }
    out.push_str(&text[copied..]);
}
