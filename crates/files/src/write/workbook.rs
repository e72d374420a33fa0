//! xlsx. Each row goes to a temporary file as it is written.

use datasets::Rows;
use rust_xlsxwriter::{Format, Workbook, XlsxError};
use serde_json::Value;
use toolkit::ToolError;

use super::{Allowance, failed, text_of};

const LONGEST_SHEET_NAME: usize = 31;
/// Excel rounds a number to 15 digits.
const LARGEST_EXACT: u64 = 999_999_999_999_999;
/// About what a cell takes besides its text.
const CELL_MARKUP_BYTES: usize = 32;

pub fn sheet(
    workbook: &mut Workbook,
    name: &str,
    columns: &[String],
    rows: Rows,
    allowance: &Allowance,
) -> Result<(), ToolError> {
    let sheet = workbook.add_worksheet_with_constant_memory().map_err(failed)?;
    // The text format keeps 75-05-8 from becoming a date when someone edits the cell.
    let text = Format::new().set_num_format("@");
    let heading = text.clone().set_bold();
    if name.len() <= LONGEST_SHEET_NAME {
        // A name that Excel does not allow leaves the sheet its number.
        sheet.set_name(name).ok();
    }
    sheet.set_freeze_panes(1, 0).map_err(failed)?;
    for (column, name) in (0..).zip(columns) {
        sheet.set_column_width(column, name.chars().count().clamp(12, 40) as f64 + 2.0).map_err(failed)?;
        sheet.write_string_with_format(0, column, name, &heading).map_err(failed)?;
    }
    for (line, row) in (1..).zip(rows) {
        for (column, value) in (0..).zip(&row?) {
            let is_exact = value.as_i64().is_none_or(|whole| whole.unsigned_abs() <= LARGEST_EXACT);
            let written = match (value, value.as_f64()) {
                (Value::Null, _) => continue,
                (Value::Bool(flag), _) => sheet.write_boolean(line, column, *flag),
                (_, Some(number)) if is_exact => sheet.write_number(line, column, number),
                _ => {
                    let cell = text_of(value);
                    allowance.spend(cell.len()).map_err(failed)?;
                    sheet.write_string_with_format(line, column, cell, &text)
                }
            };
            allowance.spend(CELL_MARKUP_BYTES).map_err(failed)?;
            written.map_err(|error| explain(error, line, &columns[usize::from(column)]))?;
        }
    }
    Ok(())
}

fn explain(error: XlsxError, row: u32, column: &str) -> ToolError {
    let message = match error {
        XlsxError::RowColumnLimitError => "A sheet holds 1,048,575 rows".to_owned(),
        XlsxError::MaxStringLengthExceeded => format!("A cell holds 32,767 characters; {column} in row {row} has more"),
        other => return failed(other),
    };
    ToolError::new("TOO_LARGE_FOR_XLSX", message).context("Export it as csv or jsonl")
}
