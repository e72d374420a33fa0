//! The type of each column, from all of its cells. A column is text unless every value fits one reading.

use datasets::{Kind, Param};
use toolkit::{Session, ToolError};

use super::date;
use super::grid::{Cell, Stored};
use super::layout::Layout;
use super::number::{Decimal, Number};
use super::tally::{self, Tally};

pub const STAYS_TEXT: &str = "The column stays text, since not every value is a plain number";

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Text,
    Boolean,
    Number { decimal: Decimal, is_whole: bool },
    Date(&'static str),
}

pub struct Column {
    /// Its place in a row.
    pub place: usize,
    pub name: String,
    reading: Reading,
}

impl Column {
    pub fn kind(&self) -> Kind {
        match self.reading {
            Reading::Text | Reading::Date(_) => Kind::Text,
            Reading::Boolean => Kind::Boolean,
            Reading::Number { is_whole: true, .. } => Kind::Integer,
            Reading::Number { .. } => Kind::Real,
        }
    }

    /// `spare` holds a value that has to be written anew.
    pub fn value<'a>(&self, cell: Cell<'a>, spare: &'a mut String) -> Param<'a> {
        match self.reading {
            Reading::Text => Some(cell.text).filter(|text| !text.is_empty()).into(),
            Reading::Boolean => tally::flag(cell.text).into(),
            Reading::Number { decimal, .. } => match tally::as_number(cell, decimal) {
                Some(Number::Whole(number)) => number.into(),
                Some(Number::Real(number)) => number.into(),
                None => Param::Null,
            },
            Reading::Date(_) if cell.stored == Stored::Date => cell.text.into(),
            Reading::Date(format) => date::parse(cell.text, format).map_or(Param::Null, |date| {
                *spare = date::written(date);
                Param::Text(spare)
            }),
        }
    }
}

/// The columns that have a name or a value.
pub fn settle(
    session: &Session,
    layout: &Layout,
    mut tallies: Vec<Tally>,
    given: Option<Decimal>,
) -> Result<Vec<Column>, ToolError> {
    tallies.resize_with(tallies.len().max(layout.names.len()), Tally::default);
    let is_proven = |decimal| tallies.iter().any(|tally| tally.proven_mark() == Some(decimal));
    let file = File {
        given,
        separator: layout.separator,
        has_points: is_proven(Decimal::Point),
        has_commas: is_proven(Decimal::Comma),
    };
    let mut columns: Vec<Column> = Vec::new();
    for (place, tally) in tallies.iter().enumerate() {
        let name = match layout.names.get(place).filter(|name| !name.is_empty()) {
            Some(name) => name.clone(),
            None if tally.values == 0 && tally.first_missing.is_none() => continue,
            None => format!("column_{}", columns.len() + 1),
        };
        let name = datasets::distinct(&name, columns.iter().map(|column| column.name.as_str()));
        let reading = Evidence { session, name: &name, tally }.reading(&file)?;
        columns.push(Column { place, name, reading });
    }
    Ok(columns)
}

/// What the whole file says of its decimal mark.
struct File {
    given: Option<Decimal>,
    separator: Option<u8>,
    has_points: bool,
    has_commas: bool,
}

/// What is known of one column.
struct Evidence<'a> {
    session: &'a Session,
    name: &'a str,
    tally: &'a Tally,
}

impl Evidence<'_> {
    fn warn(&self, code: &'static str, message: &str, example: &str) {
        self.session.warn(ToolError::new(code, message).context(format!("{} has {example}", self.name)));
    }

    fn is_most(&self, count: usize) -> bool {
        count * 2 >= self.tally.values
    }

    fn reading(&self, file: &File) -> Result<Reading, ToolError> {
        let (tally, decimal) = (self.tally, file.given.map_or_else(|| self.decimal(file), Ok)?);
        let reading = match tally.numbers(decimal) {
            Some(numbers) => Reading::Number { decimal, is_whole: !numbers.has_fraction },
            None if tally.values == 0 => Reading::Text,
            None if tally.flags == tally.values => Reading::Boolean,
            None => self.as_dates().unwrap_or_else(|| self.as_text(decimal)),
        };
        if let Some(mark) = tally.first_missing.as_ref().filter(|_| reading != Reading::Text) {
            self.warn("CELLS_AS_NULL", "Marks for a missing value became null", mark);
        }
        self.warn_of_damaged_cas_numbers();
        Ok(reading)
    }

    fn decimal(&self, &File { separator, has_points, has_commas, .. }: &File) -> Result<Decimal, ToolError> {
        let ambiguous = self.tally.first_ambiguous.as_ref().filter(|_| self.tally.numbers(Decimal::Point).is_some());
        let decimal = match (self.tally.proven_mark(), ambiguous) {
            (Some(decimal), _) => decimal,
            (None, None) => Decimal::Point,
            (None, Some((value, mark))) if has_points != has_commas => {
                let decimal = if has_points { Decimal::Point } else { Decimal::Comma };
                if *mark != decimal {
                    let message = "Read as thousands, since other columns have the other decimal mark";
                    self.warn("THOUSANDS_MARK", message, value);
                }
                decimal
            }
            // Semicolons are what a spreadsheet writes where the comma is the decimal mark.
            (None, Some((_, Decimal::Point))) if !has_commas && separator != Some(b';') => Decimal::Point,
            (None, Some((value, _))) => {
                let message = format!("In column {}, the mark in {value} may part decimals or thousands", self.name);
                return Err(ToolError::new("NUMBER_AMBIGUOUS", message).context("Give decimal: \".\" or \",\""));
            }
        };
        if decimal == Decimal::Comma && (has_points || separator == Some(b',')) {
            let message = "Commas were read as decimal marks; with decimal \".\" they stay text";
            self.session.warn(ToolError::new("DECIMAL_COMMA", message).context(self.name));
        }
        Ok(decimal)
    }

    /// `None` if the values are not all dates in one format.
    fn as_dates(&self) -> Option<Reading> {
        let dates = &self.tally.dates;
        let Some(typed) = &dates.first_typed else { return Some(Reading::Date(date::FORMATS[0])) };
        let format = dates.formats.first()?;
        if dates.formats.len() > 1 && dates.is_ambiguous {
            self.warn("DATE_AMBIGUOUS", "Kept as written, since day or month may come first", typed);
            return Some(Reading::Text);
        }
        // A spreadsheet that expects 01/02 in the other order makes a date of it, and leaves 13/02 as text.
        if dates.stored > 0 && dates.first_unsortable.is_some() {
            self.warn("DATES_MIXED", "Some dates were text, so the others may have day and month swapped", typed);
        }
        Some(Reading::Date(format))
    }

    /// SQL sorts and adds up text wrongly, so text that looks like numbers or dates must not pass unnoticed.
    fn as_text(&self, decimal: Decimal) -> Reading {
        let Tally { like_numbers, dates, .. } = self.tally;
        if let Some(odd) = self.tally.with_mark(decimal).first_other.as_ref().filter(|_| self.is_most(*like_numbers)) {
            self.warn("NUMBERS_AS_TEXT", STAYS_TEXT, odd);
        }
        if let Some(odd) = dates.first_unsortable.as_ref().filter(|_| self.is_most(dates.in_figures) && !self.is_cas())
        {
            self.warn("DATES_AS_TEXT", "Kept as written, since no one format with a full year fits them all", odd);
        }
        Reading::Text
    }

    fn is_cas(&self) -> bool {
        let mut words = self.name.split(|c: char| !c.is_alphabetic());
        self.is_most(self.tally.cas_numbers) || words.any(|word| matches!(&*word.to_lowercase(), "cas" | "casrn"))
    }

    fn warn_of_damaged_cas_numbers(&self) {
        let Tally { like_damaged_cas: count, first_like_damaged_cas: examples, .. } = self.tally;
        if *count > 0 && self.is_cas() {
            let more = (*count > examples.len()).then(|| format!(" and {} more", count - examples.len()));
            let message = "A spreadsheet seems to have made dates or plain numbers of these; retype them";
            self.warn("CAS_NUMBER_DAMAGED", message, &(examples.join(", ") + &more.unwrap_or_default()));
        }
    }
}
