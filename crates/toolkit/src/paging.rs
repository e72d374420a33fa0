//! Long text, a page at a time.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::{Object, Session, ToolError, schema, size};

/// Room left for a result's other fields.
const RESERVED_CHARS: usize = 2000;
/// What `totalChars` and `nextOffset` take.
const PLACE_CHARS: usize = 50;

/// One page of a text. Offsets count characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    /// Length of the whole text, when this is only a part.
    pub total_chars: Option<usize>,
    /// The `offset` of the next page, if there is one.
    pub next_offset: Option<usize>,
    /// The text.
    pub text: String,
}

impl Page {
    /// The page of `text` that starts at `offset` and fits the session's size budget. Flatten it into the
    /// tool's output with its text unchanged: if the other fields leave too little room, it is ended earlier.
    pub fn of(session: &Session, text: &str, offset: usize) -> Result<Self, ToolError> {
        let room = session.budget().map(|budget| budget - RESERVED_CHARS.min(budget / 2));
        Self::cut(text, offset, room.unwrap_or(usize::MAX))
    }

    /// The page at `offset` that takes at most `room` characters as JSON. It ends at a paragraph, a line or a word
    /// if one ends in its second half.
    pub fn cut(text: &str, offset: usize, room: usize) -> Result<Self, ToolError> {
        let total = text.chars().count();
        if offset > 0 && offset >= total {
            let message = format!("The text has {total} characters, so nothing starts at {offset}");
            return Err(ToolError::new("OFFSET_PAST_END", message));
        }
        let rest = &text[text.char_indices().nth(offset).map_or(0, |(at, _)| at)..];
        let mut used = 0;
        let past_room = rest.char_indices().find(|&(at, c)| {
            used += size::json_width(c);
            used > room && at > 0
        });
        let Some((limit, _)) = past_room else {
            return Ok(Self { total_chars: (offset > 0).then_some(total), next_offset: None, text: rest.to_owned() });
        };
        let end_at = |gap: &str| rest[..limit].rfind(gap).map(|at| at + gap.len()).filter(|end| *end > limit / 2);
        let page = &rest[..["\n\n", "\n", " "].into_iter().find_map(end_at).unwrap_or(limit)];
        Ok(Self { total_chars: Some(total), next_offset: Some(offset + page.chars().count()), text: page.to_owned() })
    }
}

/// Takes the text out of a result that has a [`Page`] among its own fields.
pub(crate) fn take_text(session: &Session, data: &mut Object) -> Option<String> {
    let Value::String(text) = data.get_mut("text")? else { return None };
    let output = session.registry().tool(session.tool())?.output_schema();
    schema::properties(output).any(|(name, _)| name == "totalChars").then(|| std::mem::take(text))
}

/// Puts back as much of a page's text as `room` allows, and moves `nextOffset` to where that ends.
pub(crate) fn put_back(data: &mut Object, mut text: String, room: usize) {
    if size::text_size(&text) > room
        && let Ok(Page { total_chars: Some(length), next_offset: Some(shown), text: start }) =
            Page::cut(&text, 0, room.saturating_sub(PLACE_CHARS))
    {
        let number = |name| data.get(name).and_then(Value::as_u64).map(|number| number as usize);
        let total = number("totalChars").unwrap_or(length);
        let next = number("nextOffset").unwrap_or(total).saturating_sub(length - shown);
        data.extend([("totalChars".into(), total.into()), ("nextOffset".into(), next.into())]);
        text = start;
    }
    data.insert("text".into(), text.into());
}
