//! The passages of a text that best match some words, ranked by BM25.

use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Session, ToolError};

const MOST_PASSAGES: usize = 8;
/// In bytes. A shorter block, such as a heading, joins the next; a longer one is split.
const SHORTEST: usize = 120;
const LONGEST: usize = 1000;
/// A passage that scores less than this share of the best is not a match.
const WEAKEST_MATCH: f64 = 0.25;
const COMMON_WORDS: &str = "a an and are as at be by did do does for from how in is it of on or that the this to was \
    what when where which who why with";

#[derive(Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Passage {
    offset: usize,
    text: String,
}

/// The best passages that start at or after `offset`, best first. Gives `text` back.
pub async fn find(
    session: &Session,
    text: String,
    query: String,
    offset: usize,
) -> Result<(Vec<Passage>, String), ToolError> {
    let terms = terms(&query);
    if terms.is_empty() {
        return Err(ToolError::invalid("query has no word to look for"));
    }
    // About half of the budget, which leaves room for escapes and the other fields.
    let most = session.budget().map_or(MOST_PASSAGES, |budget| (budget / 2 / LONGEST).clamp(1, MOST_PASSAGES));
    let ((passages, matches), text) = session.blocking(move || (best(&text, &terms, offset, most), text)).await?;
    match matches - passages.len() {
        _ if matches == 0 => {
            session.warn(
                ToolError::new("NOTHING_MATCHED", "No passage has these words")
                    .context("Leave out query to read it all"),
            );
        }
        0 => {}
        more => session.suggest(format!("{more} weaker passages are left out")),
    }
    Ok((passages, text))
}

/// Whether a character is of a script that puts no spaces between words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    text: String,
    /// Whether a word may go on after it, so that `vest` finds `vesting`.
    is_stem: bool,
}

impl Term {
    fn word(word: &str) -> Self {
        let endings = ["ing", "ies", "ed", "es", "s", "y", "e"];
        let stem = endings.into_iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 4));
        let text = stem.or(word.strip_suffix('s').filter(|stem| stem.len() >= 3)).unwrap_or(word).to_owned();
        Self { is_stem: text.len() >= 4 && !text.contains(|c: char| c.is_ascii_digit()), text }
    }

    fn count_in(&self, lowered: &str) -> usize {
        if !lowered.contains(&self.text) {
            return 0;
        }
        let stands_alone = |(at, _): &(usize, &str)| {
            let after = &lowered[at + self.text.len()..];
            let ends = self.is_stem || !after.strip_prefix('s').unwrap_or(after).starts_with(is_in_word);
            self.text.starts_with(is_unspaced) || (ends && !lowered[..*at].ends_with(is_in_word))
        };
        lowered.match_indices(&self.text).filter(stands_alone).count()
    }
}

/// The query's words without the common ones, unless it has no others. Unspaced text counts by pairs of characters.
fn terms(query: &str) -> Vec<Term> {
    let query = query.to_lowercase();
    let words: Vec<_> = query.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).collect();
    let is_rare = |word: &str| !COMMON_WORDS.split(' ').any(|common| common == word);
    let has_rare = words.iter().any(|word| is_rare(word));
    let mut terms: Vec<_> = words.into_iter().filter(|word| !has_rare || is_rare(word)).map(Term::word).collect();
    for run in query.split(|c| !is_unspaced(c)).filter(|run| !run.is_empty()) {
        let run: Vec<_> = run.chars().collect();
        terms.extend(run.windows(run.len().min(2)).map(|pair| Term { text: pair.iter().collect(), is_stem: true }));
    }
    terms.sort();
    terms.dedup();
    terms
}

/// The whole text in pieces, each with its offset in characters.
fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut offset) = (text, 0);
    std::iter::from_fn(move || {
        let window = &rest[..rest.floor_char_boundary(LONGEST)];
        let least = window.floor_char_boundary(SHORTEST);
        let paragraph = window[least..].find("\n\n").map(|at| least + at + 2);
        let last = |gap: &str| window[least..].rfind(gap).map(|at| least + at + gap.len());
        let end = paragraph
            .or((window.len() == rest.len()).then_some(rest.len()))
            .or_else(|| ["\n", ". ", "。", " "].into_iter().find_map(last))
            .unwrap_or(window.len());
        let (piece, start) = (&rest[..end], offset);
        (rest, offset) = (&rest[end..], offset + piece.chars().count());
        (!piece.is_empty()).then_some((start, piece))
    })
}

/// Words in a link's address say little about the passage.
fn without_link_targets(piece: &str) -> String {
    let mut parts = piece.split("](");
    let first = parts.next().unwrap_or_default();
    let prose = parts.map(|part| part.split_once(')').map_or(part, |(_, after)| after));
    [first].into_iter().chain(prose).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The best `most` passages, and how many match in all.
fn best(text: &str, terms: &[Term], from: usize, most: usize) -> (Vec<Passage>, usize) {
    let (mut candidates, mut holding, mut total) = (Vec::new(), vec![0.0; terms.len()], 0.0);
    for (offset, piece) in pieces(text) {
        let lowered = without_link_targets(piece);
        let counts: Vec<_> =
            terms.iter().map(|term| term.count_in(&lowered)).enumerate().filter(|it| it.1 > 0).collect();
        counts.iter().for_each(|(term, _)| holding[*term] += 1.0);
        total += 1.0;
        if offset >= from && !counts.is_empty() {
            candidates.push((offset, piece, counts));
        }
    }
    let average = text.len() as f64 / total;
    let score = |piece: &str, counts: &[(usize, usize)]| {
        let damping = 1.2 * (0.5 + 0.5 * piece.len() as f64 / average);
        let rarity = |term: usize| (1.0 + (total - holding[term] + 0.5) / (holding[term] + 0.5f64)).ln();
        counts.iter().map(|&(term, count)| rarity(term) * count as f64 / (count as f64 + damping)).sum::<f64>()
    };
    let mut ranked: Vec<_> =
        candidates.into_iter().map(|(offset, piece, counts)| (score(piece, &counts), offset, piece)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let matches = ranked.iter().take_while(|(score, ..)| *score >= ranked[0].0 * WEAKEST_MATCH).count();
    let passage = |&(_, offset, piece): &(f64, usize, &str)| Passage { offset, text: piece.trim_end().to_owned() };
    (ranked[..matches.min(most)].iter().map(passage).collect(), matches)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn found(paragraphs: &[&str], query: &str) -> Vec<usize> {
        let padded: Vec<_> = paragraphs.iter().map(|text| format!("{text} {}", "x ".repeat(SHORTEST / 2))).collect();
        let passages = best(&padded.join("\n\n"), &terms(query), 0, 9).0;
        passages.iter().map(|passage| paragraphs.iter().position(|it| passage.text.starts_with(it)).unwrap()).collect()
    }

    #[test]
    fn the_passage_with_the_most_telling_words_comes_first() {
        let text =
            ["The token is listed.", "Team tokens vest over four years.", "What is the weather?", "A token again."];
        assert_eq!(found(&text, "What is the token vesting?")[0], 1);
        assert!(!found(&text, "What is the token vesting?").contains(&2));
        assert_eq!(found(&text, "zeppelin"), [0; 0]);
    }

    #[test]
    fn a_short_word_or_a_number_is_matched_whole_and_a_link_by_its_words() {
        let text = ["The ratio was 1500.", "Two rats got 150 mg.", "See [this](https://a.example/rat/150)."];
        assert_eq!(found(&text, "rat"), [1]);
        assert_eq!(found(&text, "150"), [1]);
    }

    #[test]
    fn text_without_spaces_is_searched() {
        assert_eq!(found(&["今日は晴れです。", "東京の人口は多い。"], "東京の人口"), [1]);
    }

    proptest! {
        #![proptest_config(testbed::seeded!(64))]

        #[test]
        fn every_passage_is_the_text_at_its_offset(text in "(ab|İ|語|é| |\n|\n\n|\\]\\(|\\)|\\. ){0,1500}", query in "(ab|İ|語|é| ){1,4}") {
            prop_assert_eq!(&pieces(&text).map(|(_, piece)| piece).collect::<String>(), &text);
            for Passage { offset, text: passage } in best(&text, &terms(&query), 0, 9).0 {
                prop_assert!(passage.len() <= LONGEST && text.chars().skip(offset).collect::<String>().starts_with(&passage));
            }
        }
    }
}
