//! A series over time, and what it says.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::figures::change_pct;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Point {
    #[schemars(with = "String")]
    pub time: Timestamp,
    pub value: f64,
}

// The largest fall from a high to a later low.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drawdown {
    pub change_pct: Option<f64>,
    pub from: Point,
    pub to: Point,
    #[schemars(with = "Option<String>")]
    pub recovered_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub points: usize,
    pub start: Point,
    pub end: Point,
    pub change_pct: Option<f64>,
    pub peak: Point,
    pub low: Point,
    pub largest_drawdown: Option<Drawdown>,
}

/// In order of time, with one point for each moment, and without the zeros from before anything was measured.
pub fn tidy(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by_key(|point| point.time);
    points.dedup_by_key(|point| point.time);
    let unmeasured = points.iter().position(|point| point.value != 0.0).unwrap_or(0);
    points.split_off(unmeasured)
}

/// `None` for an empty series.
pub fn summarise(points: &[Point]) -> Option<Summary> {
    let (start, end) = (*points.first()?, *points.last()?);
    let (mut peak, mut low, mut worst, mut worst_share) = (start, start, None, 1.0);
    for point in points.iter().copied() {
        peak = if point.value > peak.value { point } else { peak };
        low = if point.value < low.value { point } else { low };
        if peak.value > 0.0 && point.value / peak.value < worst_share {
            (worst, worst_share) = (Some((peak, point)), point.value / peak.value);
        }
    }
    let largest_drawdown = worst.map(|(from, to): (Point, Point)| Drawdown {
        change_pct: change_pct(from.value, to.value),
        from,
        to,
        recovered_at: points.iter().find(|it| it.time > to.time && it.value >= from.value).map(|it| it.time),
    });
    let change_pct = change_pct(start.value, end.value).filter(|_| points.len() > 1);
    Some(Summary { points: points.len(), start, end, change_pct, peak, low, largest_drawdown })
}
