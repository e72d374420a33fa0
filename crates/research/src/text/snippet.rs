//! A search query as phrases, and the part of a text that shows why it matched.

use store::is_unspaced;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::plain::plain;
use super::{head, one_line, tail};

const LEAD_BYTES: usize = 60;
const BODY_BYTES: usize = 180;
/// Enough raw text on each side of a match to leave a snippet once its links have lost their addresses.
const RAW_BYTES: usize = 600;

/// The words of a query. What stands in double quotes is one phrase.
pub fn phrases(query: &str) -> Vec<String> {
    let parts = query.split(['"', '“', '”']).enumerate();
    let split = parts.flat_map(|(index, part)| part.split(move |c: char| index % 2 == 0 && c.is_whitespace()));
    split.filter(|phrase| phrase.contains(char::is_alphanumeric)).map(str::to_owned).collect()
}

/// Cuts snippets for one query.
pub struct Snippets {
    /// The start of each word, which its other forms mostly share, and whether that is the whole of a short word.
    stems: Vec<(String, bool)>,
}

impl Snippets {
    pub fn new(query: &str) -> Self {
        let stem = |(_, word): (usize, &str)| {
            let word = folded(word);
            let length = word.chars().count();
            let kept = if word.contains(char::is_numeric) { length } else { length.saturating_sub(3).max(4) };
            (word.chars().take(kept).collect(), length < 4)
        };
        Self { stems: words(query).map(stem).collect() }
    }

    /// The first stretch of `text` that holds the most of the query's words, or else its start.
    pub fn of(&self, text: &str) -> String {
        let at = self.best_place(text);
        let from = text.floor_char_boundary(at.saturating_sub(RAW_BYTES));
        let near = one_line(&plain(&text[from..text.floor_char_boundary(at + 2 * RAW_BYTES)]));
        let (before, after) = near.split_at(self.best_place(&near));
        tail(before, LEAD_BYTES) + &head(after, BODY_BYTES)
    }

    fn best_place(&self, text: &str) -> usize {
        let mut last_seen = vec![None; self.stems.len()];
        let mut best = (0, 0);
        for (at, word) in words(text) {
            let other_form = (!word.is_ascii()).then(|| folded(word));
            let word = other_form.as_deref().unwrap_or(word);
            let mut matched = false;
            for ((stem, is_short), seen) in self.stems.iter().zip(&mut last_seen) {
                let starts = word.get(..stem.len()).is_some_and(|start| start.eq_ignore_ascii_case(stem));
                if starts && (!is_short || word.len() <= stem.len() + 1) {
                    (*seen, matched) = (Some(at), true);
                }
            }
            if !matched {
                continue;
            }
            let near = last_seen.iter().flatten().filter(|seen| at + word.len() - **seen < BODY_BYTES);
            if near.clone().count() > best.0 {
                best = (near.clone().count(), near.min().copied().unwrap_or(at));
            }
            if best.0 == self.stems.len() {
                break;
            }
        }
        best.1
    }
}

fn folded(word: &str) -> String {
    word.nfd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).collect()
}

/// The words as the index splits them, each with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (skipped, first) = text[end..].char_indices().find(|(_, c)| c.is_alphanumeric())?;
        let start = end + skipped;
        let rest = &text[start..];
        let length = rest.find(|c: char| !c.is_alphanumeric() || is_unspaced(c)).unwrap_or(rest.len());
        end = start + length.max(first.len_utf8());
        Some((start, &text[start..end]))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_query_is_words_and_phrases() {
        assert_eq!(
            phrases("aspirin \"colon cancer\" - IL-6 “low dose"),
            ["aspirin", "colon cancer", "IL-6", "low dose"]
        );
    }

    #[test]
    fn the_snippet_is_where_the_words_meet() {
        let filler = "Other matters follow here. ".repeat(60);
        let text = format!("Aspirin alone. {filler}So **aspirin** [bleeds](https://e.org) at the Café. {filler}");
        let snippet = Snippets::new("ASPIRIN bleeding cafe").of(&text);
        assert!(snippet.contains("So aspirin bleeds at the Café.") && snippet.len() < 260, "{snippet}");
        assert!(Snippets::new("absent").of(&text).starts_with("Aspirin alone."));
    }

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn a_snippet_is_short_whatever_the_text(text in "[abé中 \n*\\[]{0,2000}", query in "[abé中 ]{0,9}") {
            prop_assert!(Snippets::new(&query).of(&text).len() <= LEAD_BYTES + BODY_BYTES + 6);
        }
    }
}
