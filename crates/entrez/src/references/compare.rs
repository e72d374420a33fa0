//! Sets a typed reference against a record. Whatever the reference says must be in the record; it may leave out much.

use schemars::JsonSchema;
use serde::Serialize;

use super::Claim;
use super::claim::{is_initials, is_name};
use super::initials::has_wrong_initials;
use super::meaning::{changes_a_negation, swaps_a_symbol, swaps_a_word};
use super::words::{abbreviates, among, is_filler, spelt_among, telling, words};
use crate::ids::ArticleId;
use crate::pubmed::Article;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Mismatch {
    pub field: &'static str,
    /// What PubMed has
    pub actual: String,
}

pub struct Comparison {
    pub mismatches: Vec<Mismatch>,
    /// Whether the reference gives this article's title.
    pub has_title: bool,
}

/// The words of a record, by field.
struct Known {
    title: Vec<String>,
    people: Vec<String>,
    journal: Vec<String>,
}

impl Known {
    fn of(article: &Article) -> Self {
        let all =
            |fields: &[&Option<String>]| fields.iter().copied().flatten().flat_map(|it| words(it)).collect::<Vec<_>>();
        let people = article.authors.iter().chain(&article.editors);
        let names =
            people.flat_map(|it| all(&[&Some(it.name.family.clone()), &it.name.given, &it.initials, &it.name.suffix]));
        let mut title = [words(&article.title), all(&[&article.original_title])].concat();
        // A hyphen may be typed or not.
        title.extend(words(&article.title.replace('-', "")));
        Self {
            title,
            people: names.collect(),
            journal: all(&[&article.journal, &article.journal_abbreviation, &article.book, &article.publisher]),
        }
    }

    fn in_journal(&self, word: &str) -> bool {
        self.journal.iter().any(|own| abbreviates(word, own) && (own.starts_with(word) || word.len() > 3))
            || self.is_acronym(word)
    }

    /// NEJM, PNAS.
    fn is_acronym(&self, word: &str) -> bool {
        let initials: String = self
            .journal
            .iter()
            .filter(|it| it.len() == 1 || !is_filler(it))
            .filter_map(|it| it.chars().next())
            .collect();
        word.len() >= 3 && initials.contains(word)
    }
}

pub fn compare(claim: &Claim, article: &Article) -> Comparison {
    let known = Known::of(article);
    let typed = words(&claim.text);
    let covers = |title: &str| {
        let own = telling(title);
        !own.is_empty() && own.iter().filter(|word| among(word, &typed)).count() * 10 >= own.len() * 7
    };
    let main_title = article.title.split([':', '?']).next().filter(|main| telling(main).len() >= 3);
    let covers_title =
        [Some(article.title.as_str()), main_title, article.original_title.as_deref()].into_iter().flatten().any(covers);

    let mut wrong = wrong_words(claim, article, &known, covers_title);
    let is_journal =
        |word: &str| known.is_acronym(word) || (word.len() >= 3 && known.journal.iter().any(|it| it == word));
    wrong.extend(has_wrong_initials(claim, article, is_journal).then_some("authors"));
    wrong.extend(wrong_numbers(claim, article, &known));
    for id in claim.ids.iter().filter(|id| !article.has_id(id)) {
        wrong.push(match id {
            ArticleId::Pmid(_) => "pmid",
            ArticleId::Pmcid(_) => "pmcid",
            ArticleId::Doi(_) | ArticleId::LinkedDoi(_) => "doi",
        });
    }
    let people = || article.authors.iter().take(6).map(|author| author.short()).collect::<Vec<_>>().join(", ");
    let fields = [
        ("title", Some(article.title.clone())),
        ("authors", Some(people())),
        ("journal", article.journal.clone().or(article.book.clone())),
        ("year", article.year.map(|year| year.to_string())),
        ("volume", article.volume.clone()),
        ("issue", article.issue.clone()),
        ("pages", article.pages.clone()),
        ("doi", article.doi.clone()),
        ("pmid", article.pmid.clone()),
        ("pmcid", article.pmcid.clone()),
    ];
    let mismatches = fields.into_iter().filter(|(field, _)| wrong.contains(field));
    Comparison {
        has_title: covers_title && !wrong.contains(&"title"),
        mismatches: mismatches
            .map(|(field, actual)| Mismatch { field, actual: actual.unwrap_or("none in PubMed".into()) })
            .collect(),
    }
}

fn wrong_numbers(claim: &Claim, article: &Article, known: &Known) -> Vec<&'static str> {
    // Numbers in a title can look like a year, a volume and a page.
    let in_title = |number: &String| among(&number.to_lowercase(), &known.title);
    let is_own_year =
        |year: &String| [&article.date, &article.online_date].into_iter().flatten().any(|it| it.contains(year));
    let is_other_year = |year: &String| article.date.is_some() && !is_own_year(year) && !in_title(year);
    let has_place = ![&claim.volume, &claim.page].into_iter().flatten().all(in_title);
    let volumes = words(article.volume.as_deref().unwrap_or_default());
    let pages = words(article.pages.as_deref().unwrap_or_default());
    let fields = [
        ("year", claim.year.as_ref().is_some_and(is_other_year)),
        ("volume", has_place && is_none_of(claim.volume.as_deref(), &volumes)),
        ("issue", has_place && claim.issue.as_ref().is_some_and(|issue| is_other_issue(issue, article))),
        ("pages", has_place && is_none_of(claim.page.as_deref(), &pages[..pages.len().min(1)])),
    ];
    fields.into_iter().filter_map(|(field, is_wrong)| is_wrong.then_some(field)).collect()
}

/// Whether both sides give a number and they differ, apart from letters and zeros before it.
fn is_none_of(typed: Option<&str>, own: &[String]) -> bool {
    let number = |text: &str| text.trim_start_matches(|c: char| !c.is_ascii_digit() || c == '0').to_owned();
    let typed = words(typed.unwrap_or_default()).into_iter().next();
    typed.is_some_and(|typed| !own.is_empty() && own.iter().all(|own| number(own) != number(&typed)))
}

/// Publishers number issues where PubMed has none or only a supplement, so only a numbered issue can disagree.
fn is_other_issue(typed: &str, article: &Article) -> bool {
    let Some(own) = article.issue.as_deref().filter(|own| own.starts_with(|c: char| c.is_ascii_digit())) else {
        return false;
    };
    let numbers: Vec<u64> = own.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect();
    let is_within = |typed| matches!(numbers[..], [first, last] if own.contains('-') && (first..last).contains(&typed));
    !typed.parse().is_ok_and(|typed| numbers.contains(&typed) || is_within(typed))
}

/// Finds the words that the record does not explain, and tells from their place which field they belong to.
fn wrong_words(claim: &Claim, article: &Article, known: &Known, covers_title: bool) -> Vec<&'static str> {
    let mut wrong = Vec::new();
    let (mut among_names, mut has_seen_title, mut journal_words) = (true, false, Vec::new());
    let mut typed_title = Vec::new();
    let typed_journal = claim.journal.as_deref().map(words).unwrap_or_default();
    let places = [&claim.page, &article.pages, &article.volume, &article.issue].into_iter().flatten();
    let places: Vec<_> = places.flat_map(|text| words(text)).collect();
    for (place, phrase) in claim.phrases().filter(|phrase| !telling(phrase).is_empty()).enumerate() {
        let told: Vec<_> = telling(phrase).into_iter().filter(|word| !places.contains(word)).collect();
        if told.is_empty() {
            continue;
        }
        let unexplained = |word: &&String| {
            !spelt_among(word, &known.title) && !spelt_among(word, &known.people) && !known.in_journal(word)
        };
        let from_title = told.iter().filter(|word| among(word, &known.title)).count();
        let is_journal = told.iter().all(|word| known.in_journal(word)) && (from_title < told.len() || has_seen_title);
        let is_people = told.iter().all(|word| among(word, &known.people));
        let is_typed_journal = place > 0 && told.iter().all(|word| typed_journal.contains(word));

        if claim.author.is_some() && place == 0
            || among_names
                && (is_people || (is_name(phrase) && !is_journal && !is_typed_journal && from_title < told.len()))
        {
            let names: Vec<_> = phrase.split(' ').filter(|word| !is_initials(word)).flat_map(telling).collect();
            let first = article.authors.first().map(|it| words(&it.name.family)).unwrap_or_default();
            let is_strange =
                names.iter().any(|word| word.len() > 2 && !spelt_among(word, &known.people) && !known.in_journal(word));
            let starts_wrongly = place == 0 && !names.is_empty() && !names.iter().any(|word| spelt_among(word, &first));
            wrong.extend((!article.authors.is_empty() && (is_strange || starts_wrongly)).then_some("authors"));
            wrong.extend((article.authors.is_empty() && is_strange && !covers_title).then_some("title"));
            continue;
        }
        among_names = false;
        if is_journal {
            journal_words.extend(told);
        } else if from_title * 2 >= told.len() && !is_typed_journal {
            has_seen_title = true;
            // Type 1 is not type 2. A number that ends the phrase may be the year.
            let all = words(phrase);
            let inner = all.iter().rev().skip_while(|word| !word.starts_with(char::is_alphabetic) || is_filler(word));
            let wrong_number = inner
                .filter(|it| it.parse::<u32>().is_ok() && Some(*it) != claim.year.as_ref())
                .any(|it| !known.title.contains(it));
            let is_other = wrong_number || swaps_a_symbol(&all, &known.title) || swaps_a_word(&all, &known.title);
            wrong.extend((told.iter().any(|word| unexplained(&word)) || is_other).then_some("title"));
            typed_title.extend(all);
        } else if told.iter().any(|word| unexplained(&word)) || is_typed_journal {
            let is_title = !covers_title && !has_seen_title && !is_typed_journal && claim.author.is_none();
            has_seen_title |= is_title;
            let is_more_title = !covers_title && !typed_journal.is_empty() && !is_typed_journal;
            wrong.push(if is_title || is_more_title { "title" } else { "journal" });
        }
    }
    let own_title = words(&article.title);
    // A negation may stand in a phrase that was not taken for the title, as in "Aspirin: no, not yet".
    typed_title.extend(words(&claim.text).into_iter().filter(|word| own_title.contains(word)));
    wrong.extend((has_seen_title && changes_a_negation(&typed_title, &own_title)).then_some("title"));
    // Nature is not Nature Medicine.
    let own = article
        .journal_abbreviation
        .as_deref()
        .map(|name| telling(name.split('(').next().unwrap_or(name)))
        .unwrap_or_default();
    let named = own
        .iter()
        .filter(|part| journal_words.iter().any(|word| abbreviates(part, word) || abbreviates(word, part)))
        .count();
    if !journal_words.is_empty() && named < own.len().min(3) && !journal_words.iter().any(|word| known.is_acronym(word))
    {
        wrong.push("journal");
    }
    wrong
}
