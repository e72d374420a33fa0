//! Dates as spreadsheets write them. ISO dates need no reading, and a CAS number can look like one.

use jiff::civil::{Date, DateTime, Time};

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

const TIME_FORMATS: [&str; 4] = ["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p"];

/// A date in this format, which a time may follow.
pub fn parse(text: &str, format: &str) -> Option<DateTime> {
    let (date, time) = without_time(text);
    let date = Date::strptime(format, date).ok().filter(|date| date.year() >= 1000)?;
    let read = |time| TIME_FORMATS.iter().find_map(|format| Time::strptime(format, time).ok());
    Some(date.to_datetime(time.map_or(Some(Time::midnight()), read)?))
}

/// As SQLite's date functions read it.
pub fn written(moment: DateTime) -> String {
    moment.strftime(if moment.time() == Time::midnight() { "%F" } else { "%F %T" }).to_string()
}

fn without_time(text: &str) -> (&str, Option<&str>) {
    match text.find(':').and_then(|colon| text[..colon].rfind(' ')) {
        Some(gap) => (text[..gap].trim_end_matches([' ', ',']), Some(&text[gap + 1..])),
        None => (text, None),
    }
}

/// Whether `text` has the form of a date in figures, in any order.
pub fn is_in_figures(text: &str) -> bool {
    let mut rest = text.as_bytes();
    let lengths = [&b"/.-"[..], b"/.-", b" ,"].map(|ends| {
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_whole = rest.get(digits).is_none_or(|next| ends.contains(next));
        rest = rest.get(digits + 1..).filter(|_| is_whole).unwrap_or_default();
        if is_whole { digits } else { 0 }
    });
    matches!(lengths, [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 2 | 4])
}

/// Whether a date in figures is written as `2024-03-14`.
pub fn is_iso(text: &str) -> bool {
    matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, b'0'..=b'9', ..]) && !text[..4].contains('-')
}
