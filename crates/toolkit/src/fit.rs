//! Fits a result to the size budget. Whatever is left out is stored or stated.

use std::collections::HashSet;

use serde_json::Value;

use crate::hooks::{self, List, origin_of};
use crate::size::{object_size, rows_size, rows_within, size, text_size};
use crate::{Object, Session, ToolError, long_list, paging, trim};

/// Room for the warnings that fitting itself adds.
const NOTICE_CHARS: usize = 300;
const SAVED_PREVIEW: usize = 3;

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
    let room = room.saturating_sub(dataset.as_ref().map_or(0, |it| size(it, room)));
    // A page is ended earlier instead of being cut, or reading on from `nextOffset` would skip a part.
    match paging::take_text(session, data) {
        Some(text) => {
            let least = text_size(&text).min(room / 2);
            trim::result(session, data, room - least);
            paging::put_back(data, text, room.saturating_sub(object_size(data, room)).max(least));
        }
        None => trim::result(session, data, room),
    }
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
    sized.sort_by_key(|(size, _, rows)| std::cmp::Reverse((*size, long_list::count(rows))));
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
    let mut dataset = session.registry().hooks().overflow(session, whole).await.unwrap_or_else(|error| {
        session.warn(error);
        None
    });
    if let Some(description) = &mut dataset {
        trim::field(session, "dataset", description, room * 3 / 4);
    }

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

/// The lists of a result that are not inside another, each with a name that no other has, whatever its case.
fn lists(data: &mut Object) -> Vec<(String, &mut Vec<Value>)> {
    let mut found = Vec::new();
    find_lists(data, "", &mut found);
    let mut taken = HashSet::new();
    for (place, (name, _)) in found.iter_mut().enumerate() {
        while !taken.insert(name.to_ascii_lowercase()) {
            *name = format!("{name}_{}", place + 1);
        }
    }
    found
}

fn find_lists<'a>(object: &'a mut Object, prefix: &str, found: &mut Vec<(String, &'a mut Vec<Value>)>) {
    for (name, value) in object.iter_mut().filter(|(_, value)| origin_of(value).is_none()) {
        match value {
            Value::Array(rows) => found.push((format!("{prefix}{name}"), rows)),
            Value::Object(inner) if name != "dataset" => find_lists(inner, &format!("{prefix}{name}_"), found),
            _ => {}
        }
    }
}
