//! Arithmetic that keeps "unknown" unknown, and rounding that never makes a small number 0.

use std::cmp::Ordering;

pub const DAY: i64 = 86_400;

/// Rounds to `digits` significant digits, but never into the whole part.
fn significant(number: f64, digits: usize) -> f64 {
    if number.abs() >= 10f64.powi(digits as i32 - 1) {
        return number.round();
    }
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// A sum of money or a supply. Prices are never rounded.
pub fn amount(number: f64) -> f64 {
    significant(number, 6)
}

/// A percentage or a ratio.
pub fn short(number: f64) -> f64 {
    significant(number, 4)
}

pub fn ratio(above: Option<f64>, below: Option<f64>) -> Option<f64> {
    Some(above? / below.filter(|below| *below > 0.0)?).filter(|ratio| ratio.is_finite()).map(short)
}

pub fn change_pct(from: f64, to: f64) -> Option<f64> {
    ratio(Some((to - from) * 100.0), Some(from))
}

/// The sum of the known parts. Unknown if none is known.
pub fn total(parts: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    parts.into_iter().flatten().reduce(|sum, part| sum + part).map(amount)
}

/// Orders the larger first and the unknown last.
pub fn descending(a: Option<f64>, b: Option<f64>) -> Ordering {
    b.unwrap_or(f64::MIN).total_cmp(&a.unwrap_or(f64::MIN))
}
