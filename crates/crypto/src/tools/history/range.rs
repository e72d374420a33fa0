//! The span of time that a history is asked for.

use jiff::Timestamp;
use jiff::tz::Offset;
use toolkit::ToolError;

use super::Input;
use crate::figures::DAY;
use crate::series::Point;

const USUAL_DAYS: u32 = 90;

pub struct Range {
    pub from: Timestamp,
    pub to: Timestamp,
    /// Set if the range is simply the last so many days.
    pub last_days: Option<i64>,
}

/// The UTC midnight of a date, or of a time such as an answer gives.
fn day(name: &str, text: &str) -> Result<Timestamp, ToolError> {
    let in_utc = text.trim().parse().map(|time| Offset::UTC.to_datetime(time).date());
    let date = in_utc.or_else(|_| text.trim().parse()).and_then(|date| Offset::UTC.to_timestamp(date.into())).ok();
    date.ok_or_else(|| ToolError::invalid(format!("{name} must be a date written YYYY-MM-DD, not {text}")))
}

impl Range {
    pub fn new(input: &Input, now: Timestamp) -> Result<Self, ToolError> {
        let from = input.from.as_deref().map(|text| day("from", text)).transpose()?;
        let to = input.to.as_deref().map(|text| day("to", text)).transpose()?;
        let days = i64::from(input.days.unwrap_or(USUAL_DAYS));
        let at = |seconds: i64| Timestamp::from_second(seconds.clamp(0, now.as_second())).unwrap_or(now);
        let end_of = |day: Timestamp| at(day.as_second() + DAY - 1);
        let (start, end) = match (from, to, input.days) {
            (Some(_), Some(_), Some(_)) => return Err(ToolError::invalid("Give at most two of from, to and days")),
            (Some(from), ..) if from > to.unwrap_or(now).min(now) => {
                return Err(ToolError::invalid("from must be in the past, and not after to"));
            }
            (Some(from), None, Some(_)) => (at(from.as_second()), end_of(at(from.as_second() + days * DAY))),
            (Some(from), to, _) => (at(from.as_second()), to.map_or(now, end_of)),
            (None, to, _) => (at(to.unwrap_or(now).min(now).as_second() - days * DAY), to.map_or(now, end_of)),
        };
        let last_days = (from.is_none() && to.is_none()).then(|| days.min(now.as_second() / DAY));
        Ok(Self { from: start, to: end, last_days })
    }

    pub fn days_back(&self) -> i64 {
        self.last_days.unwrap_or_else(|| (Timestamp::now().as_second() - self.from.as_second()) / DAY + 1)
    }

    /// A daily series has no point at the present time of day, so "the last 7 days" starts at that day's midnight.
    pub fn holds(&self, point: &Point) -> bool {
        (self.from.as_second() / DAY * DAY..=self.to.as_second()).contains(&point.time.as_second())
    }
}
