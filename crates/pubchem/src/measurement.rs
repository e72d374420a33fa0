//! A number and its unit from free text. Text that could be misread gives nothing, and stays for the reader.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measurement<'a> {
    /// The value, or the lower end of a range.
    pub value: f64,
    pub upper: Option<f64>,
    /// As written, and never supplied.
    pub unit: Option<&'a str>,
}

const UNITS: [&str; 46] = [
    "°C", "°F", "° C", "° F", "K", "g/cm³", "g/cm3", "g/cu cm", "g/mL", "g/ml", "kg/m³", "kg/m3", "g/L", "g/l", "mg/L",
    "mg/l", "mg/mL", "mg/ml", "ug/mL", "µg/mL", "ug/L", "g/100 mL", "g/100 ml", "g/100 g", "mol/L", "mmHg", "mm Hg",
    "[mmHg]", "atm", "Pa", "hPa", "kPa", "cP", "mPa.s", "eV", "kJ/mol", "mN/m", "ppm", "ppb", "mg/m3", "mg/cu m",
    "g/kg", "mg/kg", "ug/kg", "mL/kg", "ml/kg",
];

/// Words that turn a dose into a bound or the end of a range.
const HEDGES: [&str; 20] = [
    "than",
    "above",
    "below",
    "over",
    "under",
    "about",
    "approx",
    "approximately",
    "ca",
    "to",
    "and",
    "or",
    "least",
    "exceeds",
    "exceeded",
    "exceeding",
    "excess",
    "around",
    "nearly",
    "within",
];

fn number(text: &str) -> Option<(f64, &str)> {
    let digits_from = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits_from(usize::from(text.starts_with(['-', '+'])));
    for marks in [&["."][..], &["E+", "E-", "e+", "e-"]] {
        let after = marks.iter().find(|mark| text[end..].starts_with(**mark)).map(|mark| end + mark.len());
        end = after.filter(|after| digits_from(*after) > *after).map_or(end, digits_from);
    }
    Some((text[..end].parse().ok().filter(|value: &f64| value.is_finite())?, text[end..].trim_start()))
}

/// Whether only conditions or a citation follow.
fn is_aside(rest: &str) -> bool {
    let rest = rest.strip_prefix('.').unwrap_or(rest).trim_start();
    rest.is_empty() || rest.starts_with(['@', '(']) || rest.starts_with("at ")
}

/// Reads a property that opens its text, as in `313 to 316 °F at 758 mmHg`.
pub fn leading(text: &str) -> Option<Measurement<'_>> {
    // Several values in one text are for several forms or conditions.
    if text.split_once(';').is_some_and(|(_, more)| more.contains(|c: char| c.is_ascii_digit())) {
        return None;
    }
    let (value, rest) = number(text)?;
    let range = ["to", "-", "–"].iter().find_map(|dash| number(rest.strip_prefix(dash)?.trim_start()));
    let (upper, rest) = range.map_or((None, rest), |(upper, rest)| (Some(upper), rest));
    let unit = UNITS.into_iter().find(|unit| rest.strip_prefix(unit).is_some_and(is_aside));
    let is_sound = upper.is_none_or(|upper| upper >= value) && (unit.is_some() || is_aside(rest));
    is_sound.then_some(Measurement { value, upper, unit })
}

/// Reads a dose that ends its text, as in `LD50 Rat oral 4.26 g/kg`.
pub fn dose(text: &str) -> Option<Measurement<'_>> {
    let (_, after_measure) = text.split_once(' ').filter(|(measure, _)| matches!(*measure, "LD50" | "LC50"))?;
    let (words, amount) = after_measure.split_at(after_measure.find(|c: char| c.is_ascii_digit())?);
    let is_plain =
        |word: &str| word.chars().all(char::is_alphabetic) && !HEDGES.contains(&word.to_lowercase().as_str());
    let plain = words.ends_with(' ') && words.split([' ', '(', ')', ',']).all(is_plain);
    leading(amount).filter(|dose| plain && dose.unit.is_some())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn plain_values_are_read_with_the_unit_that_was_written() {
        let cases = [
            ("34.5 °F (NTP, 1992)", 34.5, None, Some("°F")),
            ("24.00 to 26.00 °C. @ 760.00 mm Hg", 24.0, Some(26.0), Some("°C")),
            ("-95 - -93°C", -95.0, Some(-93.0), Some("°C")),
            ("1.00E+06 mg/L @ 25 °C (exp)", 1e6, None, Some("mg/L")),
            ("0.961 at 68 °F", 0.961, None, None),
            ("0.970-0.976", 0.97, Some(0.976), None),
        ];
        for (text, value, upper, unit) in cases {
            assert_eq!(leading(text), Some(Measurement { value, upper, unit }), "{text}");
        }
        assert_eq!(
            dose("LD50 Rat (male) oral 4.26 g/kg"),
            Some(Measurement { value: 4.26, upper: None, unit: Some("g/kg") })
        );
    }

    #[test]
    fn what_could_be_misread_is_left_as_text() {
        let doubtful = [
            "> 300 °C",
            "1,000 mg/L",
            "1,5 °C",
            "2.5X10-3 mm Hg",
            "25 °C: 3 g/L",
            "135-6 °C",
            "1 g in 300 mL",
            "5 Kg",
            "1.2 (solid); 1.0 (liquid)",
            "Latent heat of fusion: 11.5 kJ/mol",
            "50-78-2",
        ];
        for text in doubtful {
            assert_eq!(leading(text), None, "{text}");
        }
        for text in [
            "LD50 Rat oral >5 g/kg",
            "LD50 Rat oral > 5 g/kg",
            "LD50 Rat more than 5 g/kg",
            "LD50 Rat oral in excess of 5 g/kg",
            "LD50 Rat .5 g/kg",
            "LC50 Rat 10,000 ppm/7 hr",
        ] {
            assert_eq!(dose(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn a_unit_is_never_invented(text in r"-?[0-9]{1,3}(\.[0-9])?([-–. E+,]|to|°C|K|mg/L|at |\(|[0-9]){0,5}") {
            let unit = leading(&text).and_then(|found| found.unit);
            prop_assert!(unit.is_none_or(|unit| text.contains(unit)));
        }

        #[test]
        fn a_written_value_is_read_back(value in -1e4..1e4_f64, unit in prop::sample::select(&UNITS[..])) {
            let text = format!("{value} {unit} at 20 °C");
            prop_assert_eq!(leading(&text), Some(Measurement { value, upper: None, unit: Some(unit) }));
        }
    }
}
