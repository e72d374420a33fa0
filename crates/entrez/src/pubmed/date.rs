//! Publication dates, which are often only a year, a season or a span.

use crate::markup::Node;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Published {
    /// `YYYY`, `YYYY-MM` or `YYYY-MM-DD` if that says it all, and otherwise the source's own words.
    pub text: String,
    /// The first year named.
    pub year: Option<u16>,
}

impl Published {
    /// From `Year`, `Month`, `Day`, `Season` or `MedlineDate` children, in PubMed or JATS.
    pub fn read(date: Node) -> Option<Self> {
        let parts = ["MedlineDate", "Year", "Season", "Month", "Day"].iter().filter_map(|part| date.get(part));
        Self::parse(&parts.collect::<Vec<_>>().join(" "))
    }

    /// From text such as `1998 Feb 28`, `1998 02` or `1978 Jul-Aug`.
    pub fn parse(text: &str) -> Option<Self> {
        let is_year = |digits: &&str| digits.len() == 4;
        let year = text.split(|c: char| !c.is_ascii_digit()).find(is_year).and_then(|year| year.parse().ok());
        let text = iso(text).unwrap_or_else(|| text.to_owned());
        (!text.is_empty()).then_some(Self { text, year })
    }
}

fn iso(text: &str) -> Option<String> {
    let within = |number: &str, most| number.parse::<usize>().ok().filter(|number| (1..=most).contains(number));
    let month = |name: &str| {
        MONTHS.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|index| index + 1).or(within(name, 12))
    };
    match text.split(' ').collect::<Vec<_>>()[..] {
        [year, name] => Some(format!("{}-{:02}", within(year, 9999)?, month(name)?)),
        [year, name, day] => Some(format!("{}-{:02}-{:02}", within(year, 9999)?, month(name)?, within(day, 31)?)),
        _ => None,
    }
}
