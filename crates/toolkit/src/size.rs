//! How many characters a value takes in a result.

use serde_json::Value;

use crate::hooks::origin_of;
use crate::{Object, long_list};

/// What a [`crate::Keep`] field takes once it is a URI.
const URI_CHARS: usize = 36;

pub(crate) fn json_width(c: char) -> usize {
    match c {
        '"' | '\\' | '\n' | '\r' | '\t' => 2,
        '\0'..' ' => 6,
        _ => 1,
    }
}

/// The length of a value as compact JSON, in characters. Counting stops once it passes `limit`.
pub(crate) fn size(value: &Value, limit: usize) -> usize {
    match value {
        Value::String(text) => 2 + text_size(text),
        Value::Array(items) => 2 + rows_size(items, limit),
        Value::Object(_) if origin_of(value).is_some() => URI_CHARS,
        Value::Object(object) => long_list::pack_text(value).map_or_else(|| object_size(object, limit), str::len),
        scalar => scalar.to_string().len(),
    }
}

pub(crate) fn rows_size(rows: &[Value], limit: usize) -> usize {
    sum_past(limit, rows.iter().map(|row| row_size(row, limit)))
}

/// With its separator. In Markdown that also has a space, which only quotes or brackets make up for.
fn row_size(row: &Value, limit: usize) -> usize {
    size(row, limit) + 1 + usize::from(row.is_number() || row.is_boolean())
}

pub(crate) fn object_size(object: &Object, limit: usize) -> usize {
    2 + sum_past(limit, object.iter().map(|(name, value)| field_size(name, value, limit)))
}

pub(crate) fn field_size(name: &str, value: &Value, limit: usize) -> usize {
    name.len() + 4 + size(value, limit)
}

fn sum_past(limit: usize, mut sizes: impl Iterator<Item = usize>) -> usize {
    sizes.try_fold(0, |sum, size| if sum > limit { None } else { Some(sum + size) }).unwrap_or(limit + 1)
}

pub(crate) fn text_size(text: &str) -> usize {
    // With no early exit this check is vectorised, and most text passes it.
    let is_plain = text.bytes().fold(true, |plain, byte| plain & (byte >= b' ') & (byte != b'"') & (byte != b'\\'));
    if is_plain { text.chars().count() } else { text.chars().map(json_width).sum() }
}

/// How many leading rows fit. At least one, so that the caller sees their form.
pub(crate) fn rows_within(rows: &[Value], room: usize) -> usize {
    let mut used = 0;
    let fitting = rows.iter().take_while(|row| {
        used += row_size(row, room);
        used <= room
    });
    fitting.count().max(1).min(rows.len())
}
