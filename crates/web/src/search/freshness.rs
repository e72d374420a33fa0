//! How recent results must be, and whether a provider's date is.

use std::time::Duration;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use toolkit::ToolError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// One of [`Self::PERIODS`], by name.
    Past(&'static str),
    Between(Date, Date),
}

impl Freshness {
    const PERIODS: [(&str, i32); 4] = [("day", 1), ("week", 7), ("month", 31), ("year", 366)];

    pub fn parse(text: &str) -> Result<Self, ToolError> {
        let text = text.trim().to_ascii_lowercase();
        let period = Self::PERIODS.into_iter().find(|(name, _)| *name == text).map(|(name, _)| Self::Past(name));
        let range = || {
            let (from, to) = text.split_once("to").or_else(|| text.split_once(".."))?;
            let (from, to) = (from.trim().parse().ok()?, to.trim().parse().ok()?);
            (from <= to).then_some(Self::Between(from, to))
        };
        period.or_else(range).ok_or_else(|| {
            ToolError::invalid("freshness must be day, week, month, year or YYYY-MM-DDtoYYYY-MM-DD, earlier date first")
        })
    }

    /// As You.com writes it.
    pub fn spelled(self) -> String {
        match self {
            Self::Past(period) => period.to_owned(),
            Self::Between(from, to) => format!("{from}to{to}"),
        }
    }

    /// Whether `date`, as a provider wrote it, is known to lie outside.
    pub fn excludes(self, date: &str, now: Timestamp) -> bool {
        latest_day(date, now).is_some_and(|date| !self.admits(date, now))
    }

    /// A period gets a day's grace, since most dates come without a zone.
    fn admits(self, date: Date, now: Timestamp) -> bool {
        match self {
            Self::Between(from, to) => (from..=to).contains(&date),
            Self::Past(period) => Self::PERIODS.into_iter().any(|(name, days)| {
                name == period && date.saturating_add((days + 1).days()) >= TimeZone::UTC.to_datetime(now).date()
            }),
        }
    }
}

/// The latest day that a provider's date can mean: an ISO one, `7/29/2024 10:38:56 AM` or `171 days ago`.
fn latest_day(date: &str, now: Timestamp) -> Option<Date> {
    const DAYS: [(&str, u64); 4] = [("day", 1), ("week", 7), ("month", 28), ("year", 365)];
    match date.split(' ').collect::<Vec<_>>()[..] {
        [count, unit, "ago"] => {
            let (_, days) = DAYS.into_iter().find(|(name, _)| unit.starts_with(name))?;
            let age = Duration::from_hours(24 * u64::from(count.parse::<u16>().ok()?) * days);
            Some(TimeZone::UTC.to_datetime(now.checked_sub(age).ok()?).date())
        }
        [day, _, "AM" | "PM"] => Date::strptime("%m/%d/%Y", day).ok(),
        _ => date.get(..10)?.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freshness_admits_dates_in_its_span() {
        let now = "2026-06-15T12:00:00Z".parse().unwrap();
        let admits = |freshness, date: &str| Freshness::parse(freshness).unwrap().admits(date.parse().unwrap(), now);
        assert!(admits("week", "2026-06-08") && !admits("week", "2026-06-01"));
        assert!(admits("2026-01-01 to 2026-01-31", "2026-01-31") && !admits("2026-01-01..2026-01-31", "2026-02-01"));
    }
}
