//! Digits with no label, which are a CID or what a spreadsheet left of a CAS number.

use jiff::Span;
use jiff::civil::date;
use toolkit::ToolError;

use crate::CasNumber;
use crate::identifier::{Identifier, Kind, invalid};
use crate::text::{is_digits, tidy};

/// Reads a list of identifiers, and refuses each bare number that could lead to another compound than was meant.
pub fn parse_list(given: Vec<String>, kind: Option<Kind>) -> Vec<(String, Result<Identifier, ToolError>)> {
    let numbers: Vec<_> = given.iter().map(|text| BareNumber::of(text)).collect();
    let read: Vec<_> = given.iter().map(|text| Identifier::parse(text, kind)).collect();
    let like_cas = numbers.iter().flatten().filter(|number| number.readings().next().is_some()).count();
    let is_cas_list = like_cas * 2 > numbers.iter().flatten().count();
    let is_in_doubt = match kind {
        None => is_cas_list || read.iter().flatten().any(|other| matches!(other.kind(), Kind::Name | Kind::Cas)),
        Some(Kind::Name) => is_cas_list || read.iter().flatten().any(|other| other.kind() == Kind::Cas),
        Some(_) => false,
    };
    let checked = read.into_iter().zip(numbers).map(|(read, number)| match number {
        Some(number) if is_in_doubt => Err(number.refusal()),
        Some(BareNumber { as_day: Some(meant), .. }) if kind == Some(Kind::Cas) => {
            Err(invalid(format!("This may be CAS {meant}, which a spreadsheet took for a date; retype it with dashes")))
        }
        _ => read,
    });
    given.into_iter().zip(checked).collect()
}

struct BareNumber {
    digits: String,
    /// The CAS number that it is with dashes put in.
    with_dashes: Option<CasNumber>,
    /// The CAS number whose date has this serial number in a spreadsheet.
    as_day: Option<CasNumber>,
}

impl BareNumber {
    fn of(typed: &str) -> Option<Self> {
        let text = tidy(typed);
        let digits = Some(text.strip_suffix(".0").unwrap_or(&text)).filter(|digits| is_digits(digits))?;
        Some(Self { digits: digits.to_owned(), with_dashes: digits.parse().ok(), as_day: as_day(digits) })
    }

    fn readings(&self) -> impl Iterator<Item = &CasNumber> {
        self.with_dashes.iter().chain(&self.as_day)
    }

    fn refusal(&self) -> ToolError {
        let cas: Vec<_> = self.readings().map(CasNumber::to_string).collect();
        let cas = if cas.is_empty() { "a damaged CAS number".into() } else { format!("CAS {}", cas.join(" or ")) };
        invalid(format!("This may be {cas}; for a CID write \"CID {}\", or give identifierType cid", self.digits))
    }
}

/// A spreadsheet takes `7440-05-3` for the third of May 7440, and `75-05-8` for the eighth of May 1975.
fn as_day(serial: &str) -> Option<CasNumber> {
    let day = date(1899, 12, 30).checked_add(Span::new().try_days(serial.parse::<i32>().ok()?).ok()?).ok()?;
    let short_year = (1950..2000).contains(&day.year()).then(|| day.year() % 100);
    [day.year()].into_iter().chain(short_year).find_map(|year| {
        format!("{year}-{:02}-{}", day.month(), Some(day.day()).filter(|check| *check < 10)?).parse().ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The kind of each input, or why it was refused.
    fn read(given: &[&str], kind: Option<Kind>) -> Vec<Result<Kind, String>> {
        let read = parse_list(given.iter().map(|text| (*text).to_owned()).collect(), kind);
        read.into_iter().map(|(_, it)| it.map(|it| it.kind()).map_err(|error| error.message)).collect()
    }

    #[test]
    fn what_a_spreadsheet_left_of_a_cas_number_is_never_a_cid() {
        for (damaged, meant) in
            [("67641", "67-64-1"), ("67641.0", "67-64-1"), ("27522", "75-05-8"), ("2023568", "7440-05-3")]
        {
            for (list, kind) in
                [(&[damaged][..], None), (&[damaged, "71432"], None), (&[damaged, "50-78-2"], Some(Kind::Name))]
            {
                let refusal = read(list, kind).remove(0).unwrap_err();
                assert!(refusal.contains(meant), "{list:?}: {refusal}");
            }
        }
        for other in ["50-78-2", "acetone"] {
            assert!(read(&["2244", other], None)[0].is_err(), "{other}");
        }
    }

    #[test]
    fn numbers_that_are_plainly_cids_are_read() {
        assert_eq!(read(&["2244"], None), [Ok(Kind::Cid)]);
        assert_eq!(read(&["2244", "CID 702", "241", "67641"], None), vec![Ok(Kind::Cid); 4]);
        assert_eq!(read(&["CID 67641", "acetone"], None), [Ok(Kind::Cid), Ok(Kind::Name)]);
        assert_eq!(read(&["67641"], Some(Kind::Cid)), [Ok(Kind::Cid)]);
    }

    #[test]
    fn a_day_is_not_read_as_another_cas_number_even_if_its_check_digit_fits() {
        let is_both = |serial: &String| as_day(serial).is_some() && serial.parse::<CasNumber>().is_ok();
        let serial = (2_023_000..).map(|serial: u32| serial.to_string()).find(is_both).unwrap();
        let read = read(&[&serial, "67641"], Some(Kind::Cas));
        assert!(read[0].as_ref().is_err_and(|why| why.contains("took for a date")) && read[1] == Ok(Kind::Cas));
    }
}
