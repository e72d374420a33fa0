//! The type of each column, from all of its cells. A column is text unless every value fits one reading.

use datasets::{Kind, Param};
use toolkit::{Session, ToolError};

use super::date;
use super::grid::{Cell, Grid, Stored};
use super::layout::Layout;
use super::number::{self, Decimal, Number};

pub const STAYS_TEXT: &str = "The column stays text, since not every value is a plain number";

/// What people and spreadsheets put where a number or a date is missing.
const MISSING: [&str; 15] = [
    "n/a", "na", "nan", "null", "none", "-", "–", "—", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!",
    "#null!",
];

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Text,
    Boolean,
    Number { decimal: Decimal, is_whole: bool },
    Date(&'static str),
}

pub struct Column {
    pub index: usize,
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
            Reading::Boolean => boolean(cell.text).into(),
            Reading::Number { decimal, .. } => match as_number(cell, decimal) {
                Some(Number::Whole(number)) => number.into(),
                Some(Number::Real(number)) => number.into(),
                None => Param::Null,
            },
            Reading::Date(_) if cell.stored == Stored::Date => cell.text.into(),
            Reading::Date(format) => date::parse(cell.text, format).map_or(Param::Null, |date| {
                *spare = date.to_string();
                Param::Text(spare)
            }),
        }
    }
}

pub fn is_missing(text: &str) -> bool {
    !text.starts_with(|c: char| c.is_ascii_digit()) && MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(text))
}

fn boolean(text: &str) -> Option<bool> {
    [("true", true), ("false", false)].into_iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|it| it.1)
}

fn as_number(cell: Cell, decimal: Decimal) -> Option<Number> {
    match cell.stored {
        Stored::Text => number::parse(cell.text, decimal),
        Stored::Number => cell.text.parse().map(Number::Whole).or_else(|_| cell.text.parse().map(Number::Real)).ok(),
        Stored::Date => None,
    }
}

/// One column's cells.
struct Cells<'a> {
    grid: &'a Grid,
    layout: &'a Layout,
    index: usize,
    name: &'a str,
}

/// The decimal marks that every value of a column can be read with.
struct Numbers {
    point: Option<Reading>,
    comma: Option<Reading>,
    /// The first value that the two read differently.
    ambiguous: Option<String>,
}

impl Numbers {
    /// The mark that this column's values prove.
    fn evidence(&self) -> Option<Decimal> {
        match (self.point, self.comma) {
            (Some(_), None) => Some(Decimal::Point),
            (None, Some(_)) => Some(Decimal::Comma),
            _ => None,
        }
    }
}

pub fn settle(
    session: &Session,
    grid: &Grid,
    layout: &Layout,
    given: Option<Decimal>,
) -> Result<Vec<Column>, ToolError> {
    let all: Vec<_> = layout.columns.iter().map(|(index, name)| Cells { grid, layout, index: *index, name }).collect();
    let numbers: Vec<_> = all.iter().map(Cells::numbers).collect();
    let is_proven = |decimal| numbers.iter().any(|column| column.evidence() == Some(decimal));
    let (has_points, has_commas) = (is_proven(Decimal::Point), is_proven(Decimal::Comma));

    let mut columns = Vec::new();
    for (cells, numbers) in all.iter().zip(&numbers) {
        let decimal = match (given.or(numbers.evidence()), &numbers.ambiguous) {
            (Some(decimal), _) => decimal,
            (None, None) => Decimal::Point,
            (None, Some(_)) if has_points != has_commas => {
                if has_points {
                    Decimal::Point
                } else {
                    Decimal::Comma
                }
            }
            // Semicolons are what a spreadsheet writes where the comma is the decimal mark.
            (None, Some(_)) if !has_commas && grid.separator != Some(b';') && !cells.holds(',') => Decimal::Point,
            (None, Some(value)) => {
                let message = format!("In column {}, the mark in {value} may part decimals or thousands", cells.name);
                return Err(ToolError::new("NUMBER_AMBIGUOUS", message).context("Give decimal: \".\" or \",\""));
            }
        };
        if given.is_none() && decimal == Decimal::Comma && (has_points || grid.separator == Some(b',')) {
            let message = "Commas were read as decimal marks; with decimal \".\" they stay text";
            session.warn(ToolError::new("DECIMAL_COMMA", message).context(cells.name));
        }
        let number = if decimal == Decimal::Point { numbers.point } else { numbers.comma };
        let reading = number.unwrap_or_else(|| cells.other_reading(session, decimal));
        if reading != Reading::Text {
            cells.warn_of_missing(session);
        }
        columns.push(Column { index: cells.index, name: cells.name.to_owned(), reading });
    }
    Ok(columns)
}

impl<'a> Cells<'a> {
    fn filled(&self) -> impl Iterator<Item = (u32, Cell<'a>)> {
        let rows = self.layout.body.clone().map(|index| self.grid.row(index));
        rows.map(|row| (row.line, row.cell(self.index))).filter(|(_, cell)| !cell.text.is_empty())
    }

    fn values(&self) -> impl Iterator<Item = (u32, Cell<'a>)> {
        self.filled().filter(|(_, cell)| !is_missing(cell.text))
    }

    fn holds(&self, mark: char) -> bool {
        self.values().any(|(_, cell)| cell.text.contains(mark))
    }

    fn warn(&self, session: &Session, code: &'static str, message: &str, (line, cell): (u32, Cell)) {
        let place = format!("{} has {}", self.name, self.grid.quote(line, cell.text));
        session.warn(ToolError::new(code, message).context(place));
    }

    fn numbers(&self) -> Numbers {
        let start = |decimal| self.values().next().map(|_| Reading::Number { decimal, is_whole: true });
        let mut numbers = Numbers { point: start(Decimal::Point), comma: start(Decimal::Comma), ambiguous: None };
        for (line, cell) in self.values() {
            let [point, comma] = [&mut numbers.point, &mut numbers.comma].map(|reading| {
                let Some(Reading::Number { decimal, is_whole }) = *reading else { return None };
                let number = as_number(cell, decimal);
                *reading =
                    number.map(|it| Reading::Number { decimal, is_whole: is_whole && matches!(it, Number::Whole(_)) });
                number
            });
            match (point, comma) {
                (None, None) => return Numbers { point: None, comma: None, ambiguous: None },
                (Some(a), Some(b)) if a != b => {
                    numbers.ambiguous.get_or_insert_with(|| self.grid.quote(line, cell.text));
                }
                _ => {}
            }
        }
        numbers
    }

    fn other_reading(&self, session: &Session, decimal: Decimal) -> Reading {
        let typed = || self.values().filter(|(_, cell)| cell.stored != Stored::Date);
        let Some(first) = typed().next() else { return Reading::Text };
        if self.values().all(|(_, cell)| boolean(cell.text).is_some()) {
            return Reading::Boolean;
        }
        let fits = |format: &&str| typed().all(|(_, cell)| date::parse(cell.text, format).is_some());
        match date::FORMATS.into_iter().filter(fits).collect::<Vec<_>>()[..] {
            [] => self.warn_of_mixture(session, decimal),
            [a, b, ..] if typed().any(|(_, cell)| date::parse(cell.text, a) != date::parse(cell.text, b)) => {
                self.warn(session, "DATE_AMBIGUOUS", "Kept as written, since day or month may come first", first);
            }
            [format, ..] => return Reading::Date(format),
        }
        Reading::Text
    }

    /// SQL sorts and adds up text wrongly, so text that looks like numbers must not pass unnoticed.
    fn warn_of_mixture(&self, session: &Session, decimal: Decimal) {
        let is_code = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let is_number = |cell: Cell| is_code(cell.text) || as_number(cell, decimal).is_some();
        let (mut total, mut numeric, mut cas_numbers) = (0, 0, 0);
        for (_, cell) in self.values() {
            total += 1;
            cas_numbers += usize::from(date::is_cas_number(cell.text));
            numeric += usize::from(is_number(cell) || is_quantity(cell.text));
        }
        if numeric * 2 >= total
            && let Some(odd) = self.values().find(|(_, cell)| !is_number(*cell))
        {
            self.warn(session, "NUMBERS_AS_TEXT", STAYS_TEXT, odd);
        }
        if cas_numbers * 2 >= total {
            let is_mangled = |(_, cell): &(u32, Cell)| {
                cell.stored != Stored::Text || (!date::is_cas_number(cell.text) && date::is_in_figures(cell.text))
            };
            for cell in self.values().filter(is_mangled) {
                self.warn(
                    session,
                    "CAS_NUMBER_AS_DATE",
                    "A spreadsheet seems to have made a date of it; retype it",
                    cell,
                );
            }
        }
    }

    fn warn_of_missing(&self, session: &Session) {
        if let Some(first) = self.filled().find(|(_, cell)| is_missing(cell.text)) {
            self.warn(session, "CELLS_AS_NULL", "Marks for a missing value became null", first);
        }
    }
}

/// A number with a short unit or sign beside it, such as `5 mg`, `<0.1` or `$12`.
fn is_quantity(text: &str) -> bool {
    const LONGEST_UNIT: usize = 8;
    let text = text.trim_start_matches(['<', '>', '≤', '≥', '~', '$', '€', '£', ' ']);
    let (figures, unit) = text.split_at(text.find([' ', '\u{a0}', '%']).unwrap_or(text.len()));
    unit.len() <= LONGEST_UNIT
        && [Decimal::Point, Decimal::Comma].iter().any(|it| number::parse(figures, *it).is_some())
}
