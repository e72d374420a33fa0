//! Date limits of a search.

use jiff::civil::Date;
use toolkit::ToolError;

use super::Params;

/// NCBI ignores one bound without the other, so an open one is filled in.
pub fn range(kind: &str, from: Option<&str>, to: Option<&str>) -> Result<Params, ToolError> {
    if from.is_none() && to.is_none() {
        return Ok(Params::new());
    }
    let (from, to) = (parts(from.unwrap_or("1000"))?, parts(to.unwrap_or("3000"))?);
    let shared = from.len().min(to.len());
    if from[..shared] > to[..shared] {
        return Err(ToolError::invalid("The first date is after the last"));
    }
    let written = |parts: Vec<i16>| parts.iter().map(|part| format!("{part:02}")).collect::<Vec<_>>().join("/");
    Ok(vec![("datetype", kind.to_owned()), ("mindate", written(from)), ("maxdate", written(to))])
}

fn parts(date: &str) -> Result<Vec<i16>, ToolError> {
    let parts: Option<Vec<i16>> = date.trim().split(['/', '-', '.']).map(|part| part.parse().ok()).collect();
    let exists = |parts: &Vec<i16>| {
        let small = |index: usize| parts.get(index).map_or(1, |part| i8::try_from(*part).unwrap_or(0));
        parts.len() <= 3 && parts[0] >= 1000 && Date::new(parts[0], small(1), small(2)).is_ok()
    };
    parts
        .filter(exists)
        .ok_or_else(|| ToolError::invalid(format!("{date} is not a date as YYYY, YYYY/MM or YYYY/MM/DD")))
}
