//! The last resort for a result that is too long even with its lists shortened. Every cut is stated.

use indexmap::IndexMap;
use serde_json::Value;

use crate::size::{field_size, object_size, rows_within, size};
use crate::{Object, Session, ToolError};

const SHORTEST_CUT: usize = 120;
/// A small record, such as a result's `source`, keeps all of its fields.
const SMALLEST_HEAD: usize = 400;

/// By path: how much is shown, of how much, and in what unit.
#[derive(Default)]
struct Cuts(IndexMap<String, (usize, usize, &'static str)>);

impl Cuts {
    fn note(&mut self, path: &str, shown: usize, total: usize, unit: &'static str) {
        if shown < total {
            self.0.entry(path.to_owned()).or_insert((shown, total, unit)).0 = shown;
        }
    }

    fn warn(self, session: &Session) {
        for (path, (shown, total, unit)) in self.0 {
            let message = "Too long to show whole; a resource or dataset, if given, has the rest";
            let context = format!("{path} shows {shown} of {total} {unit}");
            session.warn(ToolError::new("RESULT_CUT", message).context(context));
        }
    }
}

/// Caps every inner list and string alike. If that is not enough, as for a map with thousands of keys, the largest
/// fields keep only their start.
pub(crate) fn result(session: &Session, data: &mut Object, room: usize) {
    let capped = shrink(data, room, SHORTEST_CUT, |name, value, cap, cuts| cap_value(name, value, cap, true, cuts));
    shrink(data, room, SMALLEST_HEAD, keep_head).warn(session);
    capped.warn(session);
}

/// Keeps the start of one field.
pub(crate) fn field(session: &Session, name: &str, value: &mut Value, room: usize) {
    let mut cuts = Cuts::default();
    keep_head(name, value, room, &mut cuts);
    cuts.warn(session);
}

/// Applies `cut` to each field with an ever smaller cap, until `data` fits or the cap is below `least`.
fn shrink(data: &mut Object, room: usize, least: usize, cut: fn(&str, &mut Value, usize, &mut Cuts)) -> Cuts {
    let (mut cap, mut cuts) = (room, Cuts::default());
    while object_size(data, room) > room && cap >= least {
        cap = cap * 3 / 4;
        data.iter_mut().for_each(|(name, value)| cut(name, value, cap, &mut cuts));
    }
    cuts
}

/// An `outer` list has been shortened already, and its count stated.
fn cap_value(path: &str, value: &mut Value, cap: usize, outer: bool, cuts: &mut Cuts) {
    match value {
        Value::String(text) => {
            if let Some((end, _)) = text.char_indices().nth(cap) {
                cuts.note(path, cap, text.chars().count(), "characters");
                text.replace_range(end.., "…");
            }
        }
        Value::Array(items) => {
            if !outer {
                keep_first_items(path, items, cap, cuts);
            }
            for (index, item) in items.iter_mut().enumerate().filter(|(_, item)| size(item, cap) > cap) {
                cap_value(&format!("{path}[{index}]"), item, cap, false, cuts);
            }
        }
        Value::Object(object) => {
            for (name, field) in object.iter_mut().filter(|(_, field)| size(field, cap) > cap) {
                cap_value(&format!("{path}.{name}"), field, cap, outer, cuts);
            }
        }
        _ => {}
    }
}

fn keep_first_items(path: &str, items: &mut Vec<Value>, room: usize, cuts: &mut Cuts) {
    let fitting = rows_within(items, room);
    cuts.note(path, fitting, items.len(), "items");
    items.truncate(fitting);
}

fn keep_head(path: &str, value: &mut Value, room: usize, cuts: &mut Cuts) {
    match value {
        Value::Array(items) => {
            keep_first_items(path, items, room, cuts);
            if let [only] = items.as_mut_slice() {
                keep_head(&format!("{path}[0]"), only, room, cuts);
            }
        }
        Value::Object(object) => {
            let (total, mut left) = (object.len(), room);
            object.retain(|name, field| {
                let whole = field_size(name, field, left);
                let inner_room = left.saturating_sub(name.len() + 4);
                let is_partly_kept =
                    whole > left && inner_room >= SHORTEST_CUT && (field.is_array() || field.is_object());
                if is_partly_kept {
                    keep_head(&format!("{path}.{name}"), field, inner_room, cuts);
                }
                let is_kept = whole <= left || is_partly_kept;
                left = left.saturating_sub(whole);
                is_kept
            });
            cuts.note(path, object.len(), total, "fields");
        }
        _ => {}
    }
}
