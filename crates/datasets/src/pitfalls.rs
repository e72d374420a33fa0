//! Queries that SQLite answers without complaint, but not as they were meant. What is found here is only pointed out.

use indexmap::IndexSet;

use crate::{About, Kind};

/// The text columns that `query` adds up, or compares with a number by size.
pub(crate) fn text_used_as_numbers<'a>(query: &str, datasets: &'a [About]) -> IndexSet<&'a str> {
    let query = query.to_ascii_lowercase();
    let tokens = tokens(&query);
    let is_number = |token: &str| token == "-" || token.starts_with(|c: char| c.is_ascii_digit());
    let misused = (0..tokens.len()).filter_map(|at| match tokens[at..] {
        ["sum" | "avg" | "total", "(", name, ")", ..] | ["sum" | "avg" | "total", "(", _, ".", name, ")", ..] => {
            Some(name)
        }
        [name, "<" | ">" | "between", value, ..] if is_number(value) => Some(name),
        [name, "<" | ">", "=", value, ..] if is_number(value) => Some(name),
        _ => None,
    });
    let text_column = |name: &str| {
        let columns = datasets.iter().flat_map(|about| &about.tables).flat_map(|table| &table.columns);
        let mut named = columns.filter(|column| column.name.eq_ignore_ascii_case(name.trim_matches('"')));
        let first = named.clone().next()?;
        named.all(|column| column.kind == Kind::Text).then_some(first.name.as_str())
    };
    misused.collect::<IndexSet<_>>().into_iter().filter_map(text_column).collect()
}

/// Whether `query` asks for text that equals some words.
pub(crate) fn compares_words(query: &str) -> bool {
    let is_words = |token: &str| token.starts_with('\'') && token.contains(char::is_alphabetic);
    let compares = |three: &[&str]| matches!(*three, [_, "=", text] | ["in", "(", text] if is_words(text));
    tokens(&query.to_ascii_lowercase()).windows(3).any(compares)
}

/// Words, whatever stands in quotes, and single marks.
fn tokens(query: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut rest, mut tokens) = (query.trim_start(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let end = match first {
            '\'' | '"' => rest[1..].find(first).map(|closing| closing + 2),
            _ if is_word(first) => rest.find(|c| !is_word(c)),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testbed::seeded!(256))]

        #[test]
        fn tokens_hold_all_but_the_spaces(query in "[a1é_'\"(<≤ \n]{0,30}") {
            let squeezed = |text: &str| text.replace(char::is_whitespace, "");
            prop_assert_eq!(squeezed(&super::tokens(&query).concat()), squeezed(&query));
        }
    }
}
