//! What a typed reference says: its ids, and as much of its year, journal, volume, issue and page as can be told.

use std::sync::LazyLock;

use regex::Regex;

use super::words::{telling, words};
use crate::ids::ArticleId;

#[allow(clippy::expect_used, reason = "the patterns are fixed, and tests compile them")]
fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

static ID: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u:https?://|www\.|PMC[0-9]|10\.[0-9]{4,9}/)[^ ]*|(?i-u:PMID):? *[0-9]+"));
static LIST_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\[[0-9]+\]|\(?[0-9]{1,3}[.)]|[-*•]) +"));
/// The forms of a year, the surest first. A form's `date` is what the year is written with.
static YEARS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let in_brackets = r"(?<date>\(YEAR[a-z]?(?:,[^)]*)?\))";
    [
        // Straight after a volume, a number in brackets may be an issue.
        &format!("(?:^|[^0-9]){in_brackets}"),
        r"(?<date>(?:^|[ .])YEAR(?: [A-Z][a-z]{2,5}\.?(?:-[A-Z][a-z]{2})?(?: [0-9]{1,2})?)? ?;)",
        in_brackets,
        r"[ .](?<date>YEAR), [0-9]+ ?(?:\([^)]*\))?, [A-Za-z]?[0-9]",
        r"(?:^|[^:.0-9] |[a-zA-Z]\. )(?<date>YEAR)[a-z]?(?:[.,:] |\.?$| )",
    ]
    .map(|form| pattern(&form.replace("YEAR", "(?<year>(?:1[89]|20)[0-9]{2})")))
});
/// The forms of a volume, issue and first page, in a text that has `¤` in the place of its date.
static PLACES: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    // `19` in `(19)`, `(19 Pt 1)` or `, no. 19`.
    let issue = r"(?: *\((?<issue>[0-9]+)?[^)]*\)|,? (?i-u:nos?\.?|iss\.|issue) ?(?<number>[0-9]+)(?:[-–/][0-9]+)?)";
    [
        r"(?i-u:\bvol(?:ume)?)\.? ?VOLUMEISSUE?(?:.{0,40}?[ ,](?:pp?\.?|(?i-u:pages?)) ?PAGE)?",
        r"VOLUME(?: Suppl ?[0-9]*)?ISSUE? *(?:: ?|, |¤ +(?:: ?)?)(?:pp?\. ?)?PAGE(?:[-–][0-9]+(?:, [0-9–-]+)*)?",
        r"[¤,] +VOLUME\((?<issue>[0-9]+)[^)]*\)",
    ]
    .map(|form| form.replace("VOLUME", "(?<volume>[0-9]+)").replace("ISSUE", issue))
    .map(|form| pattern(&form.replace("PAGE", "(?<page>[A-Za-z]{0,4}[0-9]+(?:X[0-9]+)?)")))
});

#[derive(Clone, Debug, Default)]
pub struct Claim {
    /// The caller's own name for it, from NCBI's `journal|year|volume|page|author|key` form.
    pub key: Option<String>,
    pub ids: Vec<ArticleId>,
    /// Everything but the ids.
    pub text: String,
    pub year: Option<String>,
    pub journal: Option<String>,
    pub volume: Option<String>,
    pub issue: Option<String>,
    pub page: Option<String>,
    /// Given only in NCBI's form. Otherwise the authors are somewhere in `text`.
    pub author: Option<String>,
}

impl Claim {
    pub fn parse(typed: &str) -> Self {
        let typed = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        // The two halves of a Markdown link are read apart.
        let typed = LIST_NUMBER.replace(&typed, "").replace("](http", "] (http");
        if let Some(id) = ArticleId::parse(&typed) {
            return Self { ids: vec![id], ..Self::default() };
        }
        let fields: Vec<_> = typed.split('|').map(str::trim).collect();
        if (5..=7).contains(&fields.len()) && fields[1].bytes().all(|byte| byte.is_ascii_digit()) {
            let [journal, year, volume, page, author, key] =
                std::array::from_fn(|at| fields.get(at).filter(|it| !it.is_empty()).map(|it| it.replace('+', " ")));
            let text = [&author, &journal].into_iter().flatten().cloned().collect::<Vec<_>>().join(". ");
            return Self { key, text, year, journal, volume, page, author, ..Self::default() };
        }
        let mut claim = Self::default();
        for id in ID.find_iter(&typed).filter_map(|found| ArticleId::parse(found.as_str())) {
            claim.ids.extend((!claim.ids.contains(&id)).then_some(id));
        }
        claim.text = ID.replace_all(&typed, " ").trim().to_owned();
        claim.read_numbers();
        claim
    }

    /// Whether a line starts like an item of a list, whose number is no PMID.
    pub fn is_list_item(line: &str) -> bool {
        LIST_NUMBER.is_match(&line.replace('\t', " "))
    }

    fn read_numbers(&mut self) {
        let mut text = self.text.clone();
        // Of bare years the last counts, since a title may name one too.
        let [sure @ .., bare] = &*YEARS;
        let year = sure.iter().find_map(|form| form.captures(&text)).or_else(|| bare.captures_iter(&text).last());
        if let Some(found) = year {
            self.year = Some(found["year"].to_owned());
            let date = found.name("date").map_or(0..0, |date| date.range());
            text.replace_range(date, " ¤ ");
        }
        let Some(place) = PLACES.iter().find_map(|form| form.captures_iter(&text).last()) else { return };
        let part = |name| place.name(name).map(|part| part.as_str().to_owned());
        (self.volume, self.issue, self.page) = (part("volume"), part("issue").or(part("number")), part("page"));
        // The journal is the sentence before the numbers, where `N. Engl. J. Med.` counts as one.
        let before = text[..place.get(0).map_or(0, |it| it.start())].trim_end_matches([' ', '¤', ',', '.', ';']);
        let mut sentences =
            before.rsplit(['.', '?', '"', '”', '¤']).map(|it| it.trim_matches([' ', ',', '*', '_'])).peekable();
        let mut journal: Vec<_> = sentences.next().into_iter().collect();
        while let Some(word) = sentences.next_if(|it| !it.is_empty() && !it.contains(' ')) {
            journal.insert(0, word);
        }
        self.journal = Some(words(&journal.join(" ")).join(" ")).filter(|journal| !journal.is_empty());
    }

    /// The phrases of the text, cut at every mark that parts the fields of some citation style.
    pub fn phrases(&self) -> impl Iterator<Item = &str> {
        let phrases =
            self.text.split([',', ';', ':', '?', '(', ')', '[', ']', '"', '“', '”', '&']).flat_map(|it| it.split(". "));
        phrases.flat_map(|it| it.split(" et al")).map(str::trim).filter(|phrase| !phrase.is_empty())
    }

    /// The words most likely to be the title: those of the longest sentence that is not names or the journal.
    pub fn title_words(&self) -> Vec<String> {
        let sentences =
            self.text.split(['?', '"', '“', '”']).flat_map(|it| it.split(". ")).flat_map(|it| it.split(" et al"));
        let prose = |sentence: &str| {
            let phrases = sentence.split([',', '&', '(', ')', ';']).filter(|phrase| !has_initials(phrase));
            phrases.flat_map(telling).collect::<Vec<_>>()
        };
        let journal = self.journal.as_deref().map(telling);
        let titles =
            sentences.filter(|_| self.author.is_none()).map(prose).filter(|words| Some(words) != journal.as_ref());
        let titles: Vec<_> = titles.collect();
        titles.into_iter().rev().max_by_key(Vec::len).filter(|words| words.len() >= 2).unwrap_or_default()
    }

    /// The family name that the reference starts with.
    pub fn first_author(&self) -> Option<String> {
        let first = self.author.as_deref().or(self.phrases().find(|phrase| !telling(phrase).is_empty()))?;
        let family = first.split(' ').filter(|word| !is_initials(word)).flat_map(telling).collect::<Vec<_>>();
        (!family.is_empty() && (self.author.is_some() || is_name(first))).then(|| family.join(" "))
    }
}

pub fn is_initials(word: &str) -> bool {
    let letters = word.chars().filter(|c| !matches!(c, '.' | '-'));
    (1..=3).contains(&letters.clone().count()) && letters.clone().all(char::is_uppercase)
}

/// As in `Smith JA` and `J.A. Smith`.
fn has_initials(phrase: &str) -> bool {
    is_name(phrase) && phrase.split(' ').any(is_initials)
}

/// Whether a phrase has the look of one or two people's names.
pub fn is_name(phrase: &str) -> bool {
    const PARTICLES: [&str; 14] =
        ["van", "von", "der", "den", "de", "del", "di", "da", "dos", "la", "le", "du", "ten", "and"];
    let parts: Vec<_> = phrase.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).collect();
    let proper = parts.iter().filter(|word| !is_initials(word) && !PARTICLES.contains(word));
    parts.len() == 1 || (proper.clone().count() <= 2 && proper.clone().all(|word| word.starts_with(char::is_uppercase)))
}
