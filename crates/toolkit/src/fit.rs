//! Fits a result to the size budget. Whatever is left out is stored or stated.

use serde_json::Value;

use crate::hooks::{self, List, origin_of};
use crate::{Object, Session, ToolError, long_list};

/// What a [`crate::Keep`] field takes once it is a URI.
const URI_CHARS: usize = 36;
/// Room for the warnings that fitting itself adds.
const NOTICE_CHARS: usize = 300;
const SHORTEST_CUT: usize = 120;
const SAVED_PREVIEW: usize = 3;

pub(crate) fn json_width(c: char) -> usize {
    match c {
        '"' | '\\' | '\n' | '\r' | '\t' => 2,
        '\0'..' ' => 6,
        _ => 1,
    }
}

/// The length of a value as compact JSON, in characters. Counting stops once it passes `limit`.
fn size(value: &Value, limit: usize) -> usize {
    match value {
        Value::String(text) => 2 + text_size(text),
        Value::Array(items) => 2 + rows_size(items, limit),
        Value::Object(_) if origin_of(value).is_some() => URI_CHARS,
        Value::Object(object) => long_list::pack_text(value).map_or_else(|| object_size(object, limit), str::len),
        scalar => scalar.to_string().len(),
    }
}

fn rows_size(rows: &[Value], limit: usize) -> usize {
    sum_past(limit, rows.iter().map(|row| size(row, limit) + 1))
}

pub(crate) fn object_size(object: &Object, limit: usize) -> usize {
    2 + sum_past(limit, object.iter().map(|(name, value)| name.len() + 4 + size(value, limit)))
}

fn sum_past(limit: usize, mut sizes: impl Iterator<Item = usize>) -> usize {
    sizes.try_fold(0, |sum, size| if sum > limit { None } else { Some(sum + size) }).unwrap_or(limit + 1)
}

fn text_size(text: &str) -> usize {
    // With no early exit this check is vectorised, and most text passes it.
    let is_plain = text.bytes().fold(true, |plain, byte| plain & (byte >= b' ') & (byte != b'"') & (byte != b'\\'));
    if is_plain { text.chars().count() } else { text.chars().map(json_width).sum() }
}

/// Removes null fields at every depth: absent is the one way to say "not known".
pub(crate) fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(object) => {
            if object.values().any(Value::is_null) {
                object.retain(|_, field| !field.is_null());
            }
            object.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// Keeps what will be shown of `data`, and brings it within `room` characters.
pub(crate) async fn keep_and_fit(session: &Session, data: &mut Object, room: Option<usize>) {
    let Some(room) = room.filter(|room| object_size(data, *room) > *room) else {
        return hooks::keep_shown(session, data).await;
    };
    let room = room.saturating_sub(NOTICE_CHARS);
    // A document that is kept as one is kept whole, so that its resource holds what the answer leaves out.
    if data.values().any(|field| origin_of(field).is_some()) {
        hooks::keep_shown(session, data).await;
    }
    let dataset = shorten_lists(session, data, room).await;
    hooks::keep_shown(session, data).await;
    trim(session, data, room.saturating_sub(dataset.as_ref().map_or(0, |it| size(it, room))));
    if let Some(dataset) = dataset {
        data.insert(if data.contains_key("dataset") { "overflow" } else { "dataset" }.into(), dataset);
    }
}

/// Hands every list to the save hook and leaves its first rows.
pub(crate) async fn save(session: &Session, name: &str, data: &mut Object) -> Result<(), ToolError> {
    let (mut whole, mut cut) = (Vec::new(), Vec::new());
    for (name, rows) in lists(data) {
        if rows.len() > SAVED_PREVIEW {
            cut.push(format!("{name} shows {SAVED_PREVIEW} of {}", long_list::count(rows)));
        }
        let first_rows = rows.iter().take(SAVED_PREVIEW).cloned().collect();
        whole.push(List::new(name, std::mem::replace(rows, first_rows)));
    }
    data.insert("dataset".into(), session.registry().hooks().save(session, name, whole).await?);
    cut.into_iter().for_each(|list| session.warn(first_rows_only().context(list)));
    Ok(())
}

fn first_rows_only() -> ToolError {
    ToolError::new("FIRST_ROWS_ONLY", "The dataset holds them all")
}

/// Hands the longest lists to the overflow hook and leaves their first rows. Gives the hook's description.
async fn shorten_lists<'a>(session: &Session, data: &'a mut Object, room: usize) -> Option<Value> {
    let without_lists = size_without_lists(data, room);
    let measure = |(name, rows): (String, &'a mut Vec<Value>)| (rows_size(rows, room).min(room + 1), name, rows);
    let mut sized: Vec<_> = lists(data).into_iter().map(measure).collect();
    sized.sort_by_key(|(size, _, rows)| std::cmp::Reverse((*size, rows.len())));
    let mut rest = without_lists + sized.iter().map(|(size, ..)| size).sum::<usize>();

    let mut whole = Vec::new();
    let mut shown = Vec::new();
    for (list_size, name, rows) in sized {
        if rest <= room / 2 || list_size < room / 16 {
            break;
        }
        rest -= list_size;
        let first_rows = rows[..rows_within(rows, room)].to_vec();
        let total = long_list::count(rows);
        whole.push(List::new(&name, std::mem::replace(rows, first_rows)));
        shown.push((name, total, rows));
    }
    if whole.is_empty() {
        return None;
    }
    let dataset = session.registry().hooks().overflow(session, whole).await.unwrap_or_else(|error| {
        session.warn(error);
        None
    });

    let mut left = room.saturating_sub(rest + dataset.as_ref().map_or(0, |it| size(it, room)));
    // Smallest first, so that what one does not use goes to the next.
    for (others, (name, total, rows)) in shown.into_iter().enumerate().rev() {
        rows.truncate(rows_within(rows, left / (others + 1)));
        left = left.saturating_sub(rows_size(rows, left));
        let count = long_list::count(rows);
        if count < total {
            let warning = match dataset {
                Some(_) => first_rows_only(),
                None => ToolError::new("RESULT_CUT", "Ask for less at a time to see the rest"),
            };
            session.warn(warning.context(format!("{name} shows {count} of {total}")));
        }
    }
    dataset
}

fn size_without_lists(data: &mut Object, limit: usize) -> usize {
    let taken: Vec<_> = lists(data).into_iter().map(|(_, rows)| std::mem::take(rows)).collect();
    let size = object_size(data, limit);
    lists(data).into_iter().zip(taken).for_each(|((_, place), rows)| *place = rows);
    size
}

/// The lists of a result that are not inside another, each with its name.
fn lists(data: &mut Object) -> Vec<(String, &mut Vec<Value>)> {
    let mut found = Vec::new();
    find_lists(data, "", &mut found);
    found
}

fn find_lists<'a>(object: &'a mut Object, prefix: &str, found: &mut Vec<(String, &'a mut Vec<Value>)>) {
    for (name, value) in object.iter_mut().filter(|(name, value)| *name != "dataset" && origin_of(value).is_none()) {
        match value {
            Value::Array(rows) => found.push((format!("{prefix}{name}"), rows)),
            Value::Object(inner) => find_lists(inner, &format!("{prefix}{name}_"), found),
            _ => {}
        }
    }
}

/// How many leading rows fit. At least one, so that the caller sees their form.
fn rows_within(rows: &[Value], room: usize) -> usize {
    let mut used = 0;
    let fitting = rows.iter().take_while(|row| {
        used += size(row, room) + 1;
        used <= room
    });
    fitting.count().max(1).min(rows.len())
}

/// The last resort, for one row or one string that is too long alone: caps every inner list and string alike.
fn trim(session: &Session, data: &mut Object, room: usize) {
    let mut cap = room;
    let mut cuts = indexmap::IndexMap::new();
    while object_size(data, room) > room && cap >= SHORTEST_CUT {
        cap = cap * 3 / 4;
        data.iter_mut().for_each(|(name, value)| cap_value(name, value, cap, true, &mut cuts));
    }
    for (name, (shown, total, unit)) in cuts {
        let cut = ToolError::new("RESULT_CUT", "Too long to show whole; a resource or dataset, if given, has the rest");
        session.warn(cut.context(format!("{name} shows {shown} of {total} {unit}")));
    }
}

type Cuts = indexmap::IndexMap<String, (usize, usize, &'static str)>;

fn cap_value(path: &str, value: &mut Value, cap: usize, outer: bool, cuts: &mut Cuts) {
    let mut note = |shown, total, unit| cuts.entry(path.to_owned()).or_insert((shown, total, unit)).0 = shown;
    match value {
        Value::String(text) => {
            if let Some((end, _)) = text.char_indices().nth(cap) {
                note(cap, text.chars().count(), "characters");
                text.replace_range(end.., "…");
            }
        }
        Value::Array(items) => {
            let fitting = rows_within(items, cap);
            if !outer && fitting < items.len() {
                note(fitting, items.len(), "items");
                items.truncate(fitting);
            }
            for (index, item) in items.iter_mut().enumerate() {
                cap_value(&format!("{path}[{index}]"), item, cap, false, cuts);
            }
        }
        Value::Object(object) => {
            object.iter_mut().for_each(|(name, field)| cap_value(&format!("{path}.{name}"), field, cap, outer, cuts));
        }
        _ => {}
    }
}
