//! Text as depositors and users really write it.

use serde::{Deserialize, Deserializer};

/// Depositors' text without its HTML entities and its twice-encoded UTF-8.
pub fn decode(text: &str) -> String {
    let text = html_escape::decode_html_entities(text.trim());
    let as_latin1 = || text.chars().map(|c| u8::try_from(c).ok()).collect::<Option<Vec<u8>>>();
    let repaired = (!text.is_ascii()).then(as_latin1).flatten().and_then(|bytes| String::from_utf8(bytes).ok());
    repaired.unwrap_or_else(|| text.into_owned())
}

/// For `#[serde(deserialize_with)]`: a string, decoded.
pub fn decoded<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    String::deserialize(deserializer).map(|text| decode(&text))
}

pub fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

/// A typed or pasted value without what editors add to it: odd spaces, dashes and primes, and invisible marks.
pub fn tidy(typed: &str) -> String {
    let plain = |c| match c {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{2019}' | '\u{2032}' => Some('\''),
        other => Some(other),
    };
    typed.chars().filter_map(plain).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What follows `label` and any `:`, `=`, `#` or space, whatever the label's case.
pub fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(label.len())?;
    start.eq_ignore_ascii_case(label).then(|| rest.trim_start_matches([':', '=', '#', ' ']))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entities_and_twice_encoded_text_are_decoded_and_other_text_is_left() {
        assert_eq!(decode("1.5 &#956;M &gt; Hackh&apos;s&trade;"), "1.5 μM > Hackh's™");
        assert_eq!(decode("25 Â°C, 3 Î¼M"), "25 °C, 3 μM");
        for sound in ["25 °C", "Ângelo", "R&D; C&L", "β-alanine"] {
            assert_eq!(decode(sound), sound);
        }
    }

    #[test]
    fn pasted_text_is_tidied() {
        assert_eq!(tidy("\u{feff} 4,4’‑bipyridine\u{a0} hydrate\r\n"), "4,4'-bipyridine hydrate");
    }
}
