//! GHS hazard classifications, one for each source.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use crate::bulk::Status;
use crate::text::{is_digits, joined, tidy};
use crate::view::{Entry, Record};

/// Holds both the classification and its hazard classes, so one request gets the two.
pub const HEADING: &str = "Hazards Identification";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// Such as `H350`, `H360FD` or `H300+H310`.
    pub code: String,
    /// The share of notifiers who gave it, or the source's footnote stars.
    pub qualifier: String,
    pub wording: String,
}

#[derive(Clone, Debug, Default)]
pub struct Classification {
    pub source: String,
    pub subject: String,
    pub url: Option<String>,
    pub signal: Option<String>,
    pub pictograms: IndexSet<String>,
    pub statements: Vec<Statement>,
    pub precautions: IndexSet<String>,
    pub classes: Vec<String>,
    pub notes: Vec<String>,
    says_not_classified: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Hazards {
    pub by_source: Vec<Classification>,
}

/// Whether `word` is one of `prefixes`, three digits, and any letters.
fn is_code(word: &str, prefixes: &[&str]) -> bool {
    let number = prefixes.iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or_default();
    let digits = number.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    digits.len() == 3 && is_digits(digits)
}

/// The codes anywhere in `text`. A group joined by `+` is one code.
fn codes(text: &str, prefixes: &[&str]) -> Vec<String> {
    let text = joined(text.split('+').map(str::trim), "+");
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '+');
    words.filter(|word| word.split('+').all(|part| is_code(part, prefixes))).map(str::to_owned).collect()
}

/// Reads `H319 (91.2%): Causes serious eye irritation [Warning ...]`.
fn statements(line: &str) -> Vec<Statement> {
    let (head, rest) = line.split_once(':').unwrap_or((line, ""));
    let qualifier = head.find(['(', '*']).map_or("", |at| head[at..].trim());
    let wording = rest.rsplit_once('[').map_or(rest, |(wording, _)| wording).trim();
    let statement = |code| Statement { code, qualifier: qualifier.into(), wording: wording.into() };
    codes(head, &["H", "EUH", "AUH"]).into_iter().map(statement).collect()
}

fn is_not_classified(text: &str) -> bool {
    text.eq_ignore_ascii_case("Not Classified")
}

fn strongest<'a>(signals: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    signals.min_by_key(|signal| !signal.eq_ignore_ascii_case("Danger"))
}

impl Classification {
    fn add(&mut self, entry: &Entry) {
        match entry.name.as_str() {
            "Signal" => {
                self.signal = strongest(self.signal.as_deref().into_iter().chain(entry.strings())).map(str::to_owned)
            }
            "Precautionary Statement Codes" => {
                self.precautions.extend(entry.strings().flat_map(|text| codes(text, &["P"])));
            }
            "ECHA C&L Notifications Summary" => self.notes.extend(entry.strings().next().map(tidy)),
            // Any other entry is searched, so that a renamed one loses no hazard.
            _ => {
                self.pictograms.extend(entry.icons().map(str::to_owned));
                for line in entry.strings() {
                    match statements(line) {
                        _ if is_not_classified(line) => self.says_not_classified = true,
                        none if none.is_empty() => self.notes.push(tidy(line)),
                        found => self.statements.extend(found),
                    }
                }
            }
        }
    }

    pub fn status(&self) -> Status {
        if !self.statements.is_empty() || !self.pictograms.is_empty() || self.signal.is_some() {
            Status::Classified
        } else if self.says_not_classified {
            Status::NotClassified
        } else {
            Status::NoData
        }
    }
}

impl Hazards {
    pub fn of(record: Record) -> Self {
        let mut by_source = IndexMap::new();
        let new = |entry: &Entry| {
            let source = record.source(entry);
            let (subject, url) = (tidy(&source.subject), source.url.clone());
            Classification { source: source.name.clone(), subject, url, ..Classification::default() }
        };
        for entry in record.entries("GHS Classification") {
            by_source.entry(entry.reference_number).or_insert_with(|| new(entry)).add(entry);
        }
        for entry in record.entries("Hazard Classes and Categories") {
            for class in entry.strings().filter(|class| !is_not_classified(class)) {
                by_source.entry(entry.reference_number).or_insert_with(|| new(entry)).classes.push(tidy(class));
            }
        }
        Self { by_source: by_source.into_values().collect() }
    }

    fn with_status(&self, status: Status) -> impl Iterator<Item = &Classification> {
        self.by_source.iter().filter(move |source| source.status() == status)
    }

    /// One source that classifies it outweighs any number that do not.
    pub fn status(&self) -> Status {
        let is_given = |status: &Status| self.with_status(*status).next().is_some();
        [Status::Classified, Status::NotClassified].into_iter().find(is_given).unwrap_or(Status::NoData)
    }

    /// The hazards that sources name without GHS codes, where the verdict alone would hide them.
    pub fn outside_ghs(&self) -> Option<String> {
        let classes: IndexSet<_> = self.by_source.iter().flat_map(|source| &source.classes).collect();
        (self.status() != Status::Classified && !classes.is_empty())
            .then(|| format!("Hazard classes listed without a GHS classification: {}", joined(classes, "; ")))
    }

    /// How many sources give a verdict.
    pub fn verdicts(&self) -> usize {
        self.by_source.len() - self.with_status(Status::NoData).count()
    }

    /// The strongest signal word of any source.
    pub fn signal(&self) -> Option<&str> {
        strongest(self.by_source.iter().filter_map(|source| source.signal.as_deref()))
    }

    /// Each code of any source with its first wording, in order of code.
    pub fn statements(&self) -> IndexMap<&str, &str> {
        let mut all = IndexMap::new();
        for statement in self.by_source.iter().flat_map(|source| &source.statements) {
            all.entry(statement.code.as_str()).or_insert(statement.wording.as_str());
        }
        all.sort_keys();
        all
    }

    pub fn disagreement(&self) -> Option<String> {
        let mut parts = Vec::new();
        let dissenting = self.with_status(Status::NotClassified).count();
        if (1..self.verdicts()).contains(&dissenting) {
            parts.push(format!("Not classified by {dissenting} of {} sources", self.verdicts()));
        }
        let mut signals = IndexMap::<_, usize>::new();
        for signal in self.by_source.iter().filter_map(|source| source.signal.as_deref()) {
            *signals.entry(signal).or_default() += 1;
        }
        if signals.len() > 1 {
            parts.push(joined(signals.iter().map(|(signal, count)| format!("{signal} by {count}")), ", "));
        }
        let classifying = self.with_status(Status::Classified).count();
        let mut by_support = BTreeMap::<_, Vec<_>>::new();
        for code in self.statements().into_keys() {
            let giving = self.by_source.iter().filter(|source| source.statements.iter().any(|it| it.code == code));
            by_support.entry(giving.count()).or_default().push(code);
        }
        let disputed = by_support.range(..classifying).rev();
        parts.extend(disputed.map(|(count, codes)| format!("{} by {count} of {}", codes.join(", "), self.verdicts())));
        (!parts.is_empty()).then(|| parts.join(". "))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_form_of_a_statement_is_read() {
        let forms = [
            ("H319 (91.2%): Irritates [Warning Eye]", "H319", "(91.2%)"),
            ("H302 (> 99.9%): Irritates [Warning Acute toxicity, oral]", "H302", "(> 99.9%)"),
            ("H372 **: Irritates [Danger]", "H372", "**"),
            ("H360FD: Irritates", "H360FD", ""),
            ("H300 + H310 (12%): Irritates [Danger]", "H300+H310", "(12%)"),
            ("EUH066: Irritates", "EUH066", ""),
        ];
        for (line, code, qualifier) in forms {
            let expected = Statement { code: code.into(), qualifier: qualifier.into(), wording: "Irritates".into() };
            assert_eq!(statements(line), [expected]);
        }
        assert_eq!(statements("Not Classified"), []);
    }

    #[test]
    fn a_later_signal_word_does_not_weaken_an_earlier_one() {
        let mut source = Classification::default();
        for word in ["Danger", "Warning"] {
            let value = serde_json::json!({"StringWithMarkup": [{"String": word}]});
            let entry = serde_json::json!({"ReferenceNumber": 1, "Name": "Signal", "Value": value});
            source.add(&serde_json::from_value(entry).unwrap());
        }
        assert_eq!(source.signal.as_deref(), Some("Danger"));
    }

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn no_p_code_is_lost_to_prose_or_split_from_its_group(
            given in prop::collection::vec(r"P[1-5][0-9]{2}(\+P3[0-9]{2}){0,2}", 1..20),
            prose in r"(\.|\n| \(The P-code of [a-zé ]{0,20}\))?",
        ) {
            let (last, others) = given.split_last().unwrap();
            prop_assert_eq!(codes(&format!("{}, and {last}{prose}", others.join(", ")), &["P"]), given);
        }
    }
}
