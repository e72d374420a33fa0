//! A limit on the items in one message. Each takes a hundred times as much memory once it is parsed.

use serde_json::Value;

pub(crate) const TOO_MANY: &str = "A message may hold at most 1,000,000 items";
const MOST: usize = 1_000_000;

/// Whether JSON text has too many values, found without parsing it.
pub(crate) fn too_many_in(json: &[u8]) -> bool {
    let (mut in_string, mut escaped) = (false, false);
    let starts_item = |byte: &&u8| {
        match (**byte, std::mem::take(&mut escaped)) {
            (b'\\', false) => escaped = in_string,
            (b'"', false) => in_string = !in_string,
            (b',' | b'[' | b'{', _) => return !in_string,
            _ => {}
        }
        false
    };
    json.len() > MOST && json.iter().filter(starts_item).nth(MOST).is_some()
}

/// Whether a value that is to become a list or an object could be cut into too many pieces.
pub(crate) fn too_many_pieces(value: &Value) -> bool {
    fn cuts(value: &Value) -> usize {
        match value {
            Value::String(text) => text.bytes().filter(|byte| matches!(byte, b',' | b';' | b'\t' | b'\n')).count(),
            Value::Array(items) => items.iter().map(cuts).sum(),
            _ => 0,
        }
    }
    cuts(value) > MOST
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_parts_values_counts() {
        let is_refused = |value: Value| too_many_in(value.to_string().as_bytes());
        assert!(!is_refused(vec![1; MOST].into()) && is_refused(vec![1; MOST + 1].into()));
        assert!(!is_refused(json!({"text": format!("\\\"{}", ",[{".repeat(MOST))})));
        assert!(is_refused(json!(["ends in \\", vec![1; MOST]])));
    }
}
