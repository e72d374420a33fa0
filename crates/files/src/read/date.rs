//! Dates as spreadsheets write them. ISO dates need no reading, and a CAS number can look like one.

use jiff::civil::Date;

/// Each has a year of four digits. A column is read with one of them or not at all.
pub const FORMATS: [&str; 11] = [
    "%Y/%m/%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d %B %Y",
    "%b %d, %Y",
    "%B %d, %Y",
];

pub fn parse(text: &str, format: &str) -> Option<Date> {
    Date::strptime(format, text).ok().filter(|date| date.year() >= 1000)
}

/// Whether `text` has the form of a CAS number: `7440-06-4`.
pub fn is_cas_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'1'..=b'9', first @ .., b'-', a, b, b'-', check]
        if (1..7).contains(&first.len()) && first.iter().chain([a, b, check]).all(u8::is_ascii_digit))
}

/// Whether `text` has the form of a date in figures, in any order.
pub fn is_in_figures(text: &str) -> bool {
    let lengths = text.split(['/', '.', '-']).map(|part| part.parse::<u16>().map_or(0, |_| part.len()));
    matches!(lengths.collect::<Vec<_>>()[..], [4, 2, 2] | [1 | 2, 1 | 2, 2 | 4])
}
