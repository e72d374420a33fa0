//! Words, compared without case, accents or punctuation.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Words that say nothing about which work is meant.
const FILLER: &str = "a an the of and or in on at to for with by from as is are et al ed eds editor editors edition vol \
    volume no nos issue p pp page pages suppl supplement pt doi pmid pmcid pubmed pmc central epub print ahead online \
    internet available accessed retrieved cited published article jr sr 2nd 3rd retracted ecollection jan january feb \
    february mar march apr april may jun june jul july aug august sep sept september oct october nov november dec \
    december spring summer autumn fall winter alpha beta gamma delta kappa corrected updated";

pub fn words(text: &str) -> Vec<String> {
    let plain = text.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase);
    let plain: String =
        plain.collect::<String>().replace('ø', "o").replace('ł', "l").replace('ß', "ss").replace('ı', "i");
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

pub fn is_filler(word: &str) -> bool {
    FILLER.split(' ').any(|filler| filler == word)
}

/// The words that carry meaning: no filler, initials or numbers.
pub fn telling(text: &str) -> Vec<String> {
    let tells = |word: &String| word.chars().count() > 1 && word.starts_with(char::is_alphabetic) && !is_filler(word);
    words(text).into_iter().filter(tells).collect()
}

/// Allows any one slip in a longer word. That tells which field a word belongs to, but not that it is right.
pub fn among(word: &str, known: &[String]) -> bool {
    known.iter().any(|other| other == word) || known.iter().any(|other| is_close(word, other))
}

/// Allows only another spelling of the same word: microvascular is not macrovascular, nor sulfate sulfite.
pub fn spelt_among(word: &str, known: &[String]) -> bool {
    known.iter().any(|other| other == word || (is_close(word, other) && is_respelling(word, other)))
}

fn is_close(word: &str, other: &str) -> bool {
    word.len().max(other.len()) > 5
        && word.len().abs_diff(other.len()) < 2
        && word.chars().next() == other.chars().next()
        && word.chars().chain(other.chars()).all(char::is_alphabetic)
        && strsim::osa_distance(word, other) == 1
}

/// For two words that are one slip apart.
fn is_respelling(word: &str, other: &str) -> bool {
    let (word, other): (Vec<_>, Vec<_>) = (word.chars().collect(), other.chars().collect());
    let (short, long) = if (word.len(), &word) < (other.len(), &other) { (word, other) } else { (other, word) };
    let at = short.iter().zip(&long).take_while(|(a, b)| a == b).count();
    let Some(&before) = long[..at].last() else { return false };
    if short.len() == long.len() {
        // Randomised, leucocyte, defence, centre.
        return matches!(
            (before, &short[at..], &long[at..]),
            ('i' | 'y', ['s', _, ..], ['z', _, ..])
                | ('u', ['c', ..], ['k', ..])
                | ('n', ['c', 'e'], ['s', 'e'])
                | ('t' | 'b', ['e', 'r'] | ['e', 'r', 's'], ['r', 'e'] | ['r', 'e', 's'])
        );
    }
    match (before, &long[at..]) {
        // Outcomes, tumour, anaemia, Mueller.
        (_, ['s'] | ['a' | 'o', 'e', _, ..]) | ('o', ['u', 'r', ..]) | ('a' | 'o' | 'u', ['e', _, ..]) => true,
        // A doubled letter makes another word of a short one: filing and filling, scaring and scarring.
        ('l', ['l', ..]) => long.len() >= 8,
        (_, rest) => rest.first() == Some(&before) && long.len() >= 10,
    }
}

/// Whether `short` could be `long` with letters left out, as Natl is National.
pub fn abbreviates(short: &str, long: &str) -> bool {
    let mut letters = long.chars();
    short.chars().next() == long.chars().next() && short.chars().all(|c| letters.any(|letter| letter == c))
}
