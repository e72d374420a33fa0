//! What the cells of one column have in common, gathered a cell at a time.
//!
//! Each `String` here is a cell and its place, for a message.

use super::date;
use super::grid::{Cell, Stored};
use super::number::{self, Decimal, Number};

/// What people and spreadsheets put where a number or a date is missing.
const MISSING: [&str; 15] = [
    "n/a", "na", "nan", "null", "none", "-", "–", "—", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!",
    "#null!",
];
/// As many as a warning shows.
const MOST_EXAMPLES: usize = 10;

#[derive(Default)]
pub struct Tally {
    /// Cells that are neither blank nor a mark for a missing value.
    pub values: usize,
    pub first_missing: Option<String>,
    pub flags: usize,
    pub point: Numbers,
    pub comma: Numbers,
    /// The first number that the two decimal marks read differently, and the mark that it holds.
    pub first_ambiguous: Option<(String, Decimal)>,
    /// Numbers, codes in digits, and quantities such as `5 mg`.
    pub like_numbers: usize,
    pub dates: Dates,
    pub cas_numbers: usize,
    /// Dates and whole numbers, which is what a spreadsheet makes of a CAS number.
    pub like_damaged_cas: usize,
    pub first_like_damaged_cas: Vec<String>,
}

/// The values as numbers with one decimal mark.
#[derive(Default)]
pub struct Numbers {
    pub count: usize,
    pub has_fraction: bool,
    /// The first value that is neither such a number nor a code in digits.
    pub first_other: Option<String>,
}

#[derive(Default)]
pub struct Dates {
    /// Values that a workbook holds as dates.
    pub stored: usize,
    /// The first value that is not among those.
    pub first_typed: Option<String>,
    /// Those of [`date::FORMATS`] that fit every such value.
    pub formats: Vec<&'static str>,
    /// Whether two of them read a value differently.
    pub is_ambiguous: bool,
    /// Values that have the form of a date in figures.
    pub in_figures: usize,
    /// The first of those that does not sort as a date.
    pub first_unsortable: Option<String>,
}

impl Tally {
    /// `quote` gives the cell and its place.
    pub fn add(&mut self, cell: Cell, quote: impl Fn() -> String) {
        if is_missing(cell.text) {
            self.first_missing.get_or_insert_with(quote);
            return;
        }
        self.values += 1;
        self.flags += usize::from(flag(cell.text).is_some());

        let is_digits = cell.text.bytes().all(|byte| byte.is_ascii_digit());
        let is_cas_number = !is_digits && is_cas_number(cell.text);
        let is_date = !is_digits && !is_cas_number && date::is_in_figures(cell.text);
        self.cas_numbers += usize::from(is_cas_number);
        self.dates.add(cell, is_date, &quote);
        if is_date || is_digits {
            self.like_damaged_cas += 1;
            self.first_like_damaged_cas.extend((self.like_damaged_cas <= MOST_EXAMPLES).then(&quote));
        }

        let may_be_number = !is_cas_number && !is_date;
        let point = may_be_number.then(|| as_number(cell, Decimal::Point)).flatten();
        let has_mark = cell.stored == Stored::Text && memchr::memchr2(b'.', b',', cell.text.as_bytes()).is_some();
        let comma = if may_be_number && has_mark { as_number(cell, Decimal::Comma) } else { point };
        for (numbers, number) in [(&mut self.point, point), (&mut self.comma, comma)] {
            numbers.count += usize::from(number.is_some());
            numbers.has_fraction |= matches!(number, Some(Number::Real(_)));
            if number.is_none() && !is_digits {
                numbers.first_other.get_or_insert_with(&quote);
            }
        }
        if point.is_some() && comma.is_some() && point != comma {
            let mark = if cell.text.contains(',') { Decimal::Comma } else { Decimal::Point };
            self.first_ambiguous.get_or_insert_with(|| (quote(), mark));
        }
        let is_number = is_digits || point.or(comma).is_some();
        self.like_numbers += usize::from(is_number || (may_be_number && is_quantity(cell.text)));
    }

    /// The values as numbers with this mark, if every one is.
    pub fn numbers(&self, decimal: Decimal) -> Option<&Numbers> {
        Some(self.with_mark(decimal)).filter(|numbers| numbers.count == self.values && self.values > 0)
    }

    pub fn with_mark(&self, decimal: Decimal) -> &Numbers {
        if decimal == Decimal::Point { &self.point } else { &self.comma }
    }

    /// The decimal mark that the values prove.
    pub fn proven_mark(&self) -> Option<Decimal> {
        match (self.numbers(Decimal::Point), self.numbers(Decimal::Comma)) {
            (Some(_), None) => Some(Decimal::Point),
            (None, Some(_)) => Some(Decimal::Comma),
            _ => None,
        }
    }
}

impl Dates {
    fn add(&mut self, cell: Cell, is_in_figures: bool, quote: impl Fn() -> String) {
        self.in_figures += usize::from(is_in_figures);
        if cell.stored == Stored::Date {
            self.stored += 1;
            return;
        }
        if is_in_figures && !date::is_iso(cell.text) {
            self.first_unsortable.get_or_insert_with(&quote);
        }
        if self.first_typed.is_none() {
            (self.first_typed, self.formats) = (Some(quote()), date::FORMATS.to_vec());
        }
        let mut first = None;
        self.formats.retain(|format| {
            let Some(date) = date::parse(cell.text, format) else { return false };
            self.is_ambiguous |= *first.get_or_insert(date) != date;
            true
        });
    }
}

pub fn is_missing(text: &str) -> bool {
    !text.starts_with(|c: char| c.is_ascii_digit()) && MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(text))
}

pub fn flag(text: &str) -> Option<bool> {
    [("true", true), ("false", false)].into_iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|it| it.1)
}

pub fn as_number(cell: Cell, decimal: Decimal) -> Option<Number> {
    match cell.stored {
        Stored::Text => number::parse(cell.text, decimal),
        Stored::Number => cell.text.parse().map(Number::Whole).or_else(|_| cell.text.parse().map(Number::Real)).ok(),
        Stored::Date => None,
    }
}

/// A number with a short unit or sign beside it, such as `5 mg`, `<0.1` or `$12`.
fn is_quantity(text: &str) -> bool {
    const LONGEST_UNIT: usize = 8;
    let text = text.trim_start_matches(['<', '>', '≤', '≥', '~', '$', '€', '£', ' ']);
    if text.starts_with(char::is_alphabetic) {
        return false;
    }
    let (figures, unit) = text.split_at(text.find([' ', '\u{a0}', '%']).unwrap_or(text.len()));
    unit.len() <= LONGEST_UNIT
        && [Decimal::Point, Decimal::Comma].iter().any(|it| number::parse(figures, *it).is_some())
}

/// Whether `text` has the form of a CAS number: `7440-06-4`.
fn is_cas_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'1'..=b'9', first @ .., b'-', a, b, b'-', check]
        if (1..7).contains(&first.len()) && first.iter().chain([a, b, check]).all(u8::is_ascii_digit))
}
