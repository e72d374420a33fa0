//! The numbers of a claim that its quote does not hold.

use std::collections::HashSet;
use std::ops::Range;

use indexmap::IndexSet;

use super::plain::plain;
use super::tokens::{fold, spans, typed};

/// Those numbers as the claim writes them. `1,200.50` and `1200.5` are one number; `5` and `-5` are two. Digits in a
/// name, such as `H302` or `IL-6`, are no number.
pub fn not_in_quote(claim: &str, quote: &str) -> Vec<String> {
    let mut known = HashSet::new();
    let mut spaced: Option<(usize, String)> = None;
    for (span, number) in numbers(quote) {
        // Journals print 19114 as "19 114".
        let is_group = |end: usize| number.len() == 3 && quote[end..span.start].parse().is_ok_and(char::is_whitespace);
        let lead = spaced.take().filter(|(end, lead)| lead.len() < 16 && is_group(*end)).map(|(_, lead)| lead);
        let joined = lead.unwrap_or_default() + &number;
        known.extend([value(&number), value(&joined)]);
        spaced = Some((span.end, joined));
    }
    let claim = plain(claim);
    let in_a_name = |span: &Range<usize>| {
        claim[..span.start].strip_suffix(|c| typed(c) == '-').is_some_and(|name| name.ends_with(char::is_alphabetic))
    };
    let missing = numbers(&claim).filter(|(span, number)| !in_a_name(span) && !known.contains(&value(number)));
    missing.map(|(_, number)| number).collect::<IndexSet<_>>().into_iter().collect()
}

/// The tokens that start with a number, and that number without the unit that may follow it.
fn numbers(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    spans(text).filter_map(|span| {
        let token = &text[span.clone()];
        let digits = token.strip_prefix(|c| typed(c) == '-').unwrap_or(token);
        if !digits.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let after_point = text[..span.start].strip_suffix('.');
        let bare_fraction = after_point.is_some_and(|lead| !lead.ends_with(|c: char| c.is_alphanumeric() || c == ')'));
        let mut number = String::from(if bare_fraction { "0." } else { "" });
        fold(token, &mut number);
        number.truncate(number.find(|c: char| !c.is_ascii_digit() && !"-.,".contains(c)).unwrap_or(number.len()));
        Some((span, number))
    })
}

fn value(number: &str) -> String {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let in_thousands = whole.split(',').skip(1).all(|group| group.len() == 3);
    let whole = if in_thousands { whole.replace(',', "") } else { whole.to_owned() };
    format!("{}.{}", whole.trim_start_matches('0'), fraction.trim_end_matches('0'))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::not_in_quote;

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn a_number_is_in_a_quote_only_if_it_is_that_number(claimed in -2000..2000, quoted in -2000..2000) {
            let [claim, same, other] = [(claimed, 1), (claimed, 3), (quoted, 2)]
                .map(|(tenths, places)| format!("about {:.places$} mg", f64::from(tenths) / 10.0));
            prop_assert!(not_in_quote(&claim, &same).is_empty());
            prop_assert_eq!(not_in_quote(&claim, &other).is_empty(), claimed == quoted);
        }

        #[test]
        fn a_text_holds_its_own_numbers(text in "[01.,a−é· \u{2009}(-]{0,20}") {
            prop_assert_eq!(not_in_quote(&text, &text), [""; 0]);
        }
    }

    #[test]
    fn the_same_number_written_another_way_is_in_the_quote() {
        for (claim, quote) in [
            ("1,200.50 dollars", "price: 1200.5"),
            ("19,114 people", "we enrolled 19 114 persons"),
            ("HR 0.75, p = 0.05", "HR 0·75 (p=.05)"),
            ("81mg for 10 to 20 years", "81 mg, 10–20 years"),
            ("It melts at -5 °C", "mp −5 °C"),
            ("H302 and IL-6 in COVID-19", "harmful"),
        ] {
            assert_eq!(not_in_quote(claim, quote), [""; 0], "{claim}");
        }
    }

    #[test]
    fn any_other_number_is_named_once() {
        assert_eq!(not_in_quote("42% of 2,400, or 42%", "24% of 2400"), ["42"]);
        assert_eq!(not_in_quote("5 mg", "0.5 mg or 25 mg"), ["5"]);
        assert_eq!(not_in_quote("5 °C", "-5 °C"), ["5"]);
        assert_eq!(not_in_quote("$1.2B and 100", "1234567890 and 10"), ["1.2", "100"]);
    }
}
