//! CSV and TSV.

use std::borrow::Cow;
use std::io::Write;

use datasets::Rows;
use toolkit::ToolError;

use super::{failed, text_of};

/// A spreadsheet runs a cell that starts with one of these, quoted or not.
pub const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub fn delimited(out: impl Write, separator: u8, columns: &[String], rows: Rows) -> Result<(), ToolError> {
    let mut out = csv::WriterBuilder::new().delimiter(separator).from_writer(out);
    out.write_record(columns.iter().map(|name| inert(name.into()).into_owned())).map_err(failed)?;
    for row in rows {
        for value in &row? {
            let text = if value.is_number() { text_of(value) } else { inert(text_of(value)) };
            out.write_field(text.as_bytes()).map_err(failed)?;
        }
        out.write_record(None::<&[u8]>).map_err(failed)?;
    }
    out.flush().map_err(failed)
}

/// Puts an apostrophe before text that would be run. A negative number in a text column is harmless.
fn inert(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(FORMULA_STARTS) && !text.parse().is_ok_and(f64::is_finite);
    if is_formula { format!("'{text}").into() } else { text }
}
