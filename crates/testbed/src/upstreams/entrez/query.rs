//! Enough of PubMed's query language: words, fields, ranges, brackets, history numbers, and operators from left to right.

use std::collections::BTreeSet;

use super::articles::{self, Named};
use super::generated::{self, FIRST_PMID};

pub(super) type Set = BTreeSet<u64>;

pub(super) struct Outcome {
    pub ids: Vec<u64>,
    pub translation: String,
    pub dropped: Vec<String>,
}

/// A range has no list of its own, so it can only narrow one.
enum Operand {
    Ids(Set),
    Range(Box<dyn Fn(u64) -> bool>),
}

struct Parser<'a> {
    rest: &'a str,
    history: &'a [Vec<u64>],
    translation: String,
    dropped: Vec<String>,
}

pub(super) fn run(term: &str, history: &[Vec<u64>]) -> Outcome {
    let mut parser = Parser { rest: term, history, translation: String::new(), dropped: Vec::new() };
    let ids = match parser.expression() {
        Some(Operand::Ids(ids)) => ids.into_iter().collect(),
        _ => Vec::new(),
    };
    Outcome { ids, translation: parser.translation, dropped: parser.dropped }
}

/// A test for dates from `from` to `to`, each `YYYY[/MM[/DD]]`.
pub(super) fn dated(from: &str, to: &str) -> impl Fn(u64) -> bool + use<> {
    let number = |date: &str, open: u32| {
        let mut parts = date.trim_matches(['"', ' ']).split('/').map(|part| part.parse::<u32>().unwrap());
        (0..3).fold(0, |number, _| number * 100 + parts.next().unwrap_or(open))
    };
    let range = number(from, 0)..=number(to, 99);
    move |pmid| {
        let named = || articles::find(pmid).map_or(0, |article| article.year() * 10_000 + 101);
        range.contains(&if generated::exists(pmid) { generated::entry_date(pmid) } else { named() })
    }
}

impl Parser<'_> {
    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expression(&mut self) -> Option<Operand> {
        let mut left = None;
        while !self.take(")") && !self.rest.is_empty() {
            let operator = ["AND ", "OR ", "NOT "].into_iter().find(|word| self.take(word)).unwrap_or("AND ");
            let before = self.translation.len();
            if left.is_some() {
                self.translation.extend([" ", operator]);
            }
            let right = if self.take("(") {
                self.translation.push('(');
                self.expression().inspect(|_| self.translation.push(')'))
            } else {
                self.atom()
            };
            left = match (left, right) {
                (left, None) => {
                    self.translation.truncate(before);
                    left
                }
                (Some(Operand::Ids(mut left)), Some(right)) => {
                    match (operator, right) {
                        ("OR ", Operand::Ids(right)) => left.extend(right),
                        (_, Operand::Ids(right)) => left.retain(|id| right.contains(id) == (operator == "AND ")),
                        (_, Operand::Range(holds)) => left.retain(|id| holds(*id) == (operator == "AND ")),
                    }
                    Some(Operand::Ids(left))
                }
                (_, right) => right,
            };
        }
        left
    }

    fn atom(&mut self) -> Option<Operand> {
        let rest = self.rest;
        // A field covers all the words since the last operator.
        let clause =
            [" AND ", " OR ", " NOT ", "(", ")"].iter().fold(rest, |clause, stop| clause.split(stop).next().unwrap());
        let end = match rest.strip_prefix('"').and_then(|quoted| quoted.find('"')) {
            Some(close) => close + 2,
            None => clause.find('[').or(clause.find(' ')).unwrap_or(clause.len()).max(1).min(rest.len()),
        };
        let (text, after) = rest.split_at(end);
        let (field, after) = after.strip_prefix('[').and_then(|it| it.split_once(']')).unwrap_or(("All Fields", after));
        self.rest = after;
        let operand = self.look_up(&text.trim_matches('"').to_lowercase(), &field.to_lowercase());
        match operand {
            Some(_) => self.translation += &format!("\"{}\"[{field}]", text.trim_matches('"')),
            None => self.dropped.push(rest[..rest.len() - after.len()].to_owned()),
        }
        operand
    }

    fn look_up(&self, text: &str, field: &str) -> Option<Operand> {
        let counted =
            |word: &str, first: u64| Some((first..first + text.strip_prefix(word)?.parse::<u64>().ok()?).collect());
        if let Some(ids) = counted("sample", FIRST_PMID).or_else(|| counted("oneday", FIRST_PMID + 1_000_000)) {
            return Some(Operand::Ids(ids));
        }
        if let Some(key) = text.strip_prefix('#') {
            return Some(Operand::Ids(self.history.get(key.parse::<usize>().ok()? - 1)?.iter().copied().collect()));
        }
        let (from, to) = text.split_once(':').unwrap_or((text, text));
        let generated = text.strip_prefix("10.5555/gen.").and_then(|pmid| pmid.parse().ok());
        let ids: Set = match field {
            "edat" | "pdat" | "dp" => return Some(Operand::Range(Box::new(dated(from, to)))),
            "uid" if from != to => {
                let range = from.parse::<u64>().ok()?..=to.parse().ok()?;
                return Some(Operand::Range(Box::new(move |pmid| range.contains(&pmid))));
            }
            "uid" | "pmid" => {
                text.parse().into_iter().filter(|id| generated::exists(*id) || articles::find(*id).is_some()).collect()
            }
            "doi" if generated.is_some() => generated.into_iter().collect(),
            _ => articles::all().filter(|article| matches(*article, text, field)).map(Named::pmid).collect(),
        };
        // A word that is not in the index is dropped. A name in a field that is not there gives no hits.
        (!ids.is_empty() || !matches!(field, "all fields" | "title")).then_some(Operand::Ids(ids))
    }
}

fn matches(article: Named, text: &str, field: &str) -> bool {
    let is = |tags: &[&str]| tags.iter().flat_map(|tag| article.each(tag)).any(|value| value.to_lowercase() == text);
    let holds = |xml: &str| {
        let words = |text: &str| {
            text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ")
        };
        let plain: Vec<_> = xml.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
        format!(" {} ", words(&plain.join(" ").to_lowercase())).contains(&format!(" {} ", words(text)))
    };
    match field {
        "doi" => article.doi().to_lowercase() == text,
        "title" => holds(article.first("ArticleTitle")),
        "journal" => is(&["Title", "ISOAbbreviation"]),
        "mesh terms" => is(&["DescriptorName"]),
        "publication type" | "pt" => is(&["PublicationType"]),
        "volume" => is(&["Volume"]),
        "pagination" => article.first("MedlinePgn").split('-').next() == Some(text),
        "filter" => text == "free full text" && article.pmc().is_some(),
        "author" => article.each("Author").map(Named).any(|author| {
            format!("{} {}", author.first("LastName"), author.first("Initials")).to_lowercase().starts_with(text)
        }),
        _ => holds(article.0),
    }
}
