//! Numbers as people write them.

use schemars::JsonSchema;
use serde::Deserialize;

/// A float holds every whole number of this many digits. Longer ones are codes, and stay text.
const MOST_DIGITS: usize = 15;
/// With a plus sign, this many digits are a telephone number.
const TELEPHONE_DIGITS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
pub enum Decimal {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Whole(i64),
    Real(f64),
}

/// `text` as a number with this decimal mark. A code that only looks like one, such as `007` or `12E4`, is none.
pub fn parse(text: &str, decimal: Decimal) -> Option<Number> {
    let (mark, other) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let is_negative = text.starts_with(['-', '−']);
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
        return None;
    }
    if is_digits(unsigned) {
        let is_code = has_leading_zero(unsigned)
            || unsigned.len() > MOST_DIGITS
            || (text.starts_with('+') && unsigned.len() >= TELEPHONE_DIGITS);
        let size: i64 = unsigned.parse().ok().filter(|_| !is_code)?;
        return Some(Number::Whole(if is_negative { -size } else { size }));
    }

    // Most text that starts with a digit is soon told from a number.
    if unsigned.bytes().any(|byte| byte.is_ascii_alphabetic() && !byte.eq_ignore_ascii_case(&b'e')) {
        return None;
    }
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).map_or((unsigned, None), |(a, b)| (a, Some(b)));
    let (whole, fraction) = mantissa.split_once(mark).map_or((mantissa, None), |(a, b)| (a, Some(b)));
    let is_gap = |c| {
        c == other || matches!(c, '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’') || (c == ' ' && fraction.is_some())
    };
    let is_grouped = || {
        let mut groups = whole.split(is_gap);
        groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && is_digits(first))
            && groups.all(|group| group.len() == 3 && is_digits(group))
    };
    let is_well_formed = (is_digits(whole) || is_grouped())
        && !has_leading_zero(whole)
        && fraction.is_none_or(|digits| !digits.is_empty() && is_digits(digits))
        && exponent.is_none_or(|exponent| fraction.is_some() || exponent.starts_with(['+', '-']));
    if !is_well_formed {
        return None;
    }
    let size = match decimal == Decimal::Point && is_digits(whole) {
        true => unsigned.parse::<f64>().ok()?,
        false => unsigned.replace(is_gap, "").replace(mark, ".").parse().ok()?,
    };
    let value = if is_negative { -size } else { size };
    match (fraction, exponent) {
        (None, None) => (size < 1e15).then_some(Number::Whole(value as i64)),
        _ => size.is_finite().then_some(Number::Real(value)),
    }
}

fn has_leading_zero(digits: &str) -> bool {
    digits.len() > 1 && digits.starts_with('0')
}
