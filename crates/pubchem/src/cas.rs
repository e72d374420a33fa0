//! CAS registry numbers, and what a compound's record says about its own.

use std::fmt;
use std::str::FromStr;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use toolkit::{Session, ToolError};

use crate::Cid;
use crate::client::{PubChem, accepted};
use crate::identifier::invalid;
use crate::text::{after_label, is_digits, tidy};
use crate::view::Record;

/// A CAS number whose check digit is right.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, schemars::JsonSchema)]
pub struct CasNumber(String);

fn unlabelled(text: &str) -> String {
    let labels = ["CAS number", "CAS No.", "CAS No", "CAS RN", "CASRN", "CAS-", "CAS"];
    labels.iter().find_map(|label| after_label(text, label)).unwrap_or(text).replace(' ', "")
}

/// The lengths of the groups of digits, if the text is nothing else.
fn groups(text: &str, separator: char) -> Vec<usize> {
    text.split(separator)
        .map(|group| is_digits(group).then_some(group.len()))
        .collect::<Option<_>>()
        .unwrap_or_default()
}

/// A spreadsheet takes 7440-05-3 for the third of May 7440.
fn is_date(text: &str) -> bool {
    let day = text.strip_suffix("00:00:00").map_or(text, |day| day.trim_end_matches('T'));
    matches!(groups(day, '-')[..], [4, 2, 2]) || groups(day, '/').len() == 3 || groups(day, '.').len() == 3
}

impl CasNumber {
    /// Whether `text` was meant as a CAS number, right or wrong.
    pub(crate) fn is_meant(text: &str) -> bool {
        let bare = unlabelled(text);
        matches!(groups(&bare, '-')[..], [_, 2, 1])
            || is_date(&bare)
            || (is_digits(&bare) && after_label(text, "CAS").is_some())
    }
}

impl FromStr for CasNumber {
    type Err = ToolError;

    fn from_str(text: &str) -> Result<Self, ToolError> {
        let text = unlabelled(&tidy(text));
        match groups(&text, '-')[..] {
            [_, 2, 1] | [_] => {}
            [3, 3, 1] => return Err(invalid("This is an EC number, not a CAS number")),
            _ if is_date(&text) => {
                return Err(invalid("This is a date; a spreadsheet may have made it of a CAS number"));
            }
            _ => return Err(invalid("A CAS number looks like 50-78-2")),
        }
        let digits = text.replace('-', "");
        let digits = digits.trim_start_matches('0');
        if !(5..=10).contains(&digits.len()) {
            return Err(invalid("A CAS number has 5 to 10 digits"));
        }
        let (body, check) = digits.split_at(digits.len() - 1);
        let sum: usize = body.bytes().rev().zip(1..).map(|(digit, weight)| usize::from(digit - b'0') * weight).sum();
        if check != (sum % 10).to_string() {
            return Err(invalid("The CAS number's check digit does not fit, so a digit is wrong"));
        }
        let (first, second) = body.split_at(body.len() - 2);
        Ok(Self(format!("{first}-{second}-{check}")))
    }
}

impl fmt::Display for CasNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// How a record knows a number, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Main,
    Other,
    Deprecated,
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub number: CasNumber,
    pub sources: usize,
    /// What the first source calls it, which shows when it is the number of a polymer or a mixture.
    pub name: String,
}

/// The CAS numbers of one record. Its "Related CAS" numbers belong to other substances and are left out.
#[derive(Clone, Debug, Default)]
pub struct CasNumbers {
    /// The number that most sources give comes first.
    pub ranked: Vec<Listed>,
    pub deprecated: Vec<CasNumber>,
}

impl CasNumbers {
    pub fn of(record: &Record) -> Self {
        let under = |heading| {
            let mut found: IndexMap<CasNumber, (IndexSet<&str>, &str)> = IndexMap::new();
            for entry in record.entries(heading) {
                let source = record.source(entry);
                let numbers = entry.strings().flat_map(|text| text.split([',', ';', ' ']));
                for number in numbers.filter(|text| text.contains('-')).filter_map(|text| text.parse().ok()) {
                    found.entry(number).or_insert((IndexSet::new(), &source.subject)).0.insert(&source.name);
                }
            }
            found.sort_by(|_, (a, _), _, (b, _)| b.len().cmp(&a.len()));
            found.into_iter().map(|(number, (by, name))| Listed { number, sources: by.len(), name: name.to_owned() })
        };
        Self { ranked: under("CAS").collect(), deprecated: under("Deprecated CAS").map(|it| it.number).collect() }
    }

    pub fn main(&self) -> Option<&CasNumber> {
        self.ranked.first().map(|listed| &listed.number)
    }

    pub fn standing(&self, number: &CasNumber) -> Option<Standing> {
        match self.ranked.iter().position(|listed| listed.number == *number) {
            Some(0) => Some(Standing::Main),
            Some(_) => Some(Standing::Other),
            None => self.deprecated.contains(number).then_some(Standing::Deprecated),
        }
    }
}

impl PubChem {
    /// Not from `xrefs/RN`, which is unranked and mixes in EC numbers and those of other substances.
    pub async fn cas_numbers(&self, session: &Session, cid: Cid) -> Result<CasNumbers, ToolError> {
        let numbers = self.view(session, cid, "Other Identifiers", |record| CasNumbers::of(&record)).await?;
        Ok(accepted(numbers.value)?.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_number_is_read_as_people_write_it() {
        for typed in ["50-78-2", "CAS 50-78-2", "cas no. 50 - 78 - 2", "50–78–2", "0000050-78-2", "CAS:50782"] {
            assert!(CasNumber::is_meant(&tidy(typed)), "{typed}");
            assert_eq!(typed.parse::<CasNumber>().unwrap().0, "50-78-2");
        }
        assert!(!CasNumber::is_meant("casein") && !CasNumber::is_meant("200-064-1") && !CasNumber::is_meant("2244"));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        let dates = ["7440-05-03", "5/3/7440", "03.05.7440", "7440-05-03 00:00:00"].map(|date| (date, "spreadsheet"));
        for (typed, cause) in
            [("50-78-3", "check digit"), ("200-064-1", "EC number"), ("0-00-0", "digits")].iter().chain(&dates)
        {
            assert!(typed.parse::<CasNumber>().unwrap_err().message.contains(cause), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn exactly_one_check_digit_fits(first in 10..9_999_999, second in 0..100) {
            let fitting = (0..10).filter(|check| format!("{first}-{second:02}-{check}").parse::<CasNumber>().is_ok());
            prop_assert_eq!(fitting.count(), 1);
        }
    }
}
