//! Sets the initials in a typed reference against those of the record's authors.
//!
//! Styles put initials before or after a family name, with or without commas and stops. So each family name is read
//! both ways, and is wrong only if it has initials and neither reading fits.

use super::Claim;
use super::claim::is_initials;
use super::words::{abbreviates, is_filler, spelt_among, words};
use crate::pubmed::{Article, Author};

const SUFFIXES: [&str; 3] = ["II", "III", "IV"];

/// What stands between two spaces, or ends in a comma.
struct Token<'a> {
    text: &'a str,
    words: Vec<String>,
}

impl Token<'_> {
    fn bare(&self) -> &str {
        self.text.trim_end_matches([',', ';', ':', '.'])
    }

    fn is_initials(&self) -> bool {
        is_initials(self.bare()) && !SUFFIXES.contains(&self.bare())
    }

    fn ends_a_name(&self) -> bool {
        self.text.ends_with([',', ';', ':'])
    }

    fn is_among(&self, known: &[String]) -> bool {
        !self.words.is_empty() && self.words.iter().all(|word| spelt_among(word, known))
    }
}

struct Person {
    family: Vec<String>,
    given: Vec<String>,
    /// As PubMed lists them, and as the given names spell them.
    initials: [String; 2],
}

impl Person {
    fn of(author: &Author) -> Option<Self> {
        let given = words(author.name.given.as_deref()?);
        let listed = author.initials.as_deref().unwrap_or_default().replace(char::is_lowercase, "");
        let spelt: String = given.iter().filter_map(|name| name.chars().next()).collect();
        let listed = if listed.is_empty() { spelt.clone() } else { words(&listed).concat() };
        Some(Self { family: words(&author.name.family), given, initials: [listed, spelt] })
    }

    /// Either side may know fewer of a person's names: PubMed long kept only two initials.
    fn has_initials(&self, typed: &str) -> bool {
        self.initials.iter().any(|own| abbreviates(typed, own) || typed.starts_with(own))
    }
}

/// `is_journal` tells a journal's acronym, which may follow a name as initials do.
pub fn has_wrong_initials(claim: &Claim, article: &Article, is_journal: impl Fn(&str) -> bool) -> bool {
    let people: Vec<_> = article.authors.iter().chain(&article.editors).filter_map(Person::of).collect();
    let families: Vec<_> = people.iter().flat_map(|person| person.family.clone()).collect();
    let given: Vec<_> = people.iter().flat_map(|person| person.given.clone()).filter(|name| name.len() > 1).collect();
    // NCBI's form may be all in lower case.
    let text = claim.author.as_ref().map_or_else(|| claim.text.clone(), |author| author.to_uppercase());
    let tokens = text.split_whitespace().flat_map(|word| word.split_inclusive([',', ';']));
    let tokens: Vec<_> = tokens.map(|text| Token { text, words: words(text) }).collect();

    let sequels = [Some(&article.title), article.journal.as_ref(), article.journal_abbreviation.as_ref()];
    let sequels: Vec<_> = sequels.into_iter().flatten().map(|text| words(text)).filter(|it| it.len() > 1).collect();
    let is_past_the_names = |at: &usize| {
        let (token, next) = (&tokens[*at], tokens[*at..].iter().flat_map(|token| &token.words).take(2));
        let is_name = token.is_initials() || token.is_among(&families) || token.is_among(&given);
        sequels.iter().any(|sequel| next.clone().eq(&sequel[..2]))
            || (token.words.len() == 1 && is_journal(&token.words[0]))
            || !(is_name || token.words.iter().all(|word| is_filler(word)))
    };
    let names = &tokens[..(0..tokens.len()).find(is_past_the_names).unwrap_or(tokens.len())];

    let is_family = |token: &Token| token.bare().chars().count() > 1 && token.is_among(&families);
    // One person's family name may be another's given name.
    let is_anothers = |token: &Token| people.iter().any(|it| token.is_among(&it.given) && !token.is_among(&it.family));
    names.iter().enumerate().filter(|(_, token)| is_family(token) && !is_anothers(token)).any(|(at, token)| {
        let namesakes: Vec<_> = people.iter().filter(|person| token.is_among(&person.family)).collect();
        let is_given = |token: &Token| {
            let may_be = token.is_initials() || namesakes.iter().any(|it| token.is_among(&it.given));
            may_be && !namesakes.iter().any(|it| token.is_among(&it.family))
        };
        let before = names[..at].iter().rev().take_while(|it| is_given(it) && !it.ends_a_name()).count();
        let readings = [&names[at - before..at], following(token, &names[at + 1..], is_given, is_family)];
        let fits = |reading: &&[Token]| {
            // Someone who goes by a second name has it spelt out, and first.
            !reading.iter().any(Token::is_initials) || namesakes.iter().any(|it| it.has_initials(&letters(reading)))
        };
        let mut readings = readings.iter().filter(|reading| !reading.is_empty());
        !namesakes.is_empty() && readings.clone().next().is_some() && !readings.any(fits)
    })
}

/// The given names after a family name: one word in `Smith JA`, and up to the next comma in `Smith, John A.`
fn following<'a>(
    family: &Token,
    rest: &'a [Token<'a>],
    is_given: impl Fn(&Token) -> bool,
    is_family: impl Fn(&Token) -> bool,
) -> &'a [Token<'a>] {
    let most = match family.text.chars().last() {
        Some(',') => rest.iter().position(Token::ends_a_name).map_or(rest.len(), |last| last + 1),
        Some('.' | ';' | ':') => 0,
        _ => 1,
    };
    let (own, after) = rest.split_at(rest.iter().take(most).take_while(|token| is_given(token)).count());
    // In `Smith, J. Jones` the initial is the next person's.
    let runs_on = own.last().is_some_and(|last| !last.ends_a_name()) && after.first().is_some_and(is_family);
    if runs_on { &[] } else { own }
}

fn letters(given: &[Token]) -> String {
    let of = |token: &Token| match token.is_initials() {
        true => token.words.concat(),
        false => token.words.iter().filter_map(|name| name.chars().next()).collect(),
    };
    given.iter().map(of).collect()
}
