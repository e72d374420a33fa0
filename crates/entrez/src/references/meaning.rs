//! Small words that turn a title into another: hepatitis B is not hepatitis C, and a negation must not come or go.

use super::words::spelt_among;

const NEGATIONS: [&str; 5] = ["no", "not", "non", "without", "never"];
const SPELLINGS: [(&str, [&str; 2]); 9] = [
    ("a", ["alpha", "α"]),
    ("b", ["beta", "β"]),
    ("g", ["gamma", "γ"]),
    ("d", ["delta", "δ"]),
    ("k", ["kappa", "κ"]),
    ("1", ["i", "one"]),
    ("2", ["ii", "two"]),
    ("3", ["iii", "three"]),
    ("4", ["iv", "four"]),
];

/// Whether a phrase has another letter or small number than the title has beside the same word.
pub fn swaps_a_symbol(phrase: &[String], title: &[String]) -> bool {
    let (phrase, title) = (parts(phrase), parts(title));
    let is_letter = |word: &str| word.chars().count() == 1 && word.starts_with(char::is_alphabetic);
    let is_number = |word: &str| word.len() <= 3 && word.parse::<u16>().is_ok();
    let are_alike = |a: &str, b: &str| (is_letter(a) && is_letter(b)) || (is_number(a) && is_number(b));
    phrase.windows(2).filter(|typed| title.windows(2).all(|own| own != *typed)).any(|typed| {
        let differs_at = |own: &[&str], at: usize| own[1 - at] == typed[1 - at] && are_alike(own[at], typed[at]);
        title.windows(2).any(|own| differs_at(own, 0) || differs_at(own, 1))
    })
}

/// The words with each symbol in one spelling, and `1β` as two.
fn parts(words: &[String]) -> Vec<&str> {
    let halves = words.iter().flat_map(|word| {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        [&word[..word.len() - rest.len()], rest]
    });
    let spelt = |word| SPELLINGS.iter().find(|(_, others)| others.contains(&word)).map_or(word, |(usual, _)| *usual);
    halves.filter(|word| !word.is_empty()).map(spelt).collect()
}

/// Whether the typed title adds a negation, or leaves one out from between two words that it has.
pub fn changes_a_negation(typed: &[String], title: &[String]) -> bool {
    let is_negation = |word: &String| NEGATIONS.contains(&word.as_str());
    // `nonsmall` may be typed `non-small`, and `no 5` is an issue.
    let is_added = |pair: &[String]| {
        is_negation(&pair[0])
            && !title.contains(&pair[0])
            && !title.contains(&pair.concat())
            && title.contains(&pair[1])
    };
    let is_dropped = |(at, word): (usize, &String)| {
        let mut beside = title[at.saturating_sub(1)..].iter().take(2 + at.min(1)).filter(|it| *it != word);
        is_negation(word) && !typed.contains(word) && beside.all(|it| typed.contains(it))
    };
    typed.windows(2).any(is_added) || title.iter().enumerate().any(is_dropped)
}

/// Whether a word stands in for a like one of the title, as hypertension for hypotension. The journal's name may
/// hold the word, so it is not enough that the record has it somewhere.
pub fn swaps_a_word(phrase: &[String], title: &[String]) -> bool {
    let left_out: Vec<_> = title.iter().filter(|own| own.len() > 5 && !spelt_among(own, phrase)).collect();
    let mut foreign = phrase.iter().filter(|word| word.len() > 5 && !spelt_among(word, title));
    foreign.any(|word| left_out.iter().any(|own| strsim::osa_distance(word, own) <= 2))
}
