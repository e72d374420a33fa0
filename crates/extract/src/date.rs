//! Dates as pages and PDFs write them.

use jiff::civil::Date;

/// The day as `YYYY-MM-DD`. A form such as `01/02/2024`, which could be either of two days, gives none.
pub fn day(text: &str) -> Option<String> {
    let text = text.trim().trim_start_matches("D:");
    let runs = text.as_bytes().chunk_by(|a, b| {
        (a.is_ascii_digit() && b.is_ascii_digit()) || (a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
    });
    let words = runs.filter(|run| run[0].is_ascii_alphanumeric()).filter_map(|run| str::from_utf8(run).ok());
    let words: Vec<&str> = words.filter(|word| !matches!(*word, "st" | "nd" | "rd" | "th")).take(8).collect();
    let date = match words.first() {
        Some(digits) if matches!(digits.len(), 8 | 12 | 14) && digits.as_bytes()[0].is_ascii_digit() => {
            date(&digits[..4], digits[4..6].parse().ok()?, &digits[6..8])
        }
        _ => words.windows(3).find_map(|parts| match (month(parts[0]), month(parts[1])) {
            (Some(month), _) => date(parts[2], month, parts[1]),
            (_, Some(month)) => date(parts[2], month, parts[0]).or_else(|| date(parts[0], month, parts[2])),
            _ => date(parts[0], parts[1].parse().ok()?, parts[2]),
        }),
    };
    date.map(|date| date.to_string())
}

fn date(year: &str, month: i8, day: &str) -> Option<Date> {
    // Years 1 and 1970 are what publishing systems write for "never".
    let year = year.parse().ok().filter(|year| (1500..2200).contains(year))?;
    Date::new(year, month, day.parse().ok()?).ok().filter(|date| *date != Date::constant(1970, 1, 1))
}

fn month(word: &str) -> Option<i8> {
    const MONTHS: &str = "january february march april may june july august september october november december";
    let word = word.to_ascii_lowercase();
    (1..).zip(MONTHS.split(' ')).find(|(_, name)| word.len() >= 3 && name.starts_with(&word)).map(|(number, _)| number)
}
