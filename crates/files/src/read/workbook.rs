//! xlsx.

use std::fmt::Write;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use toolkit::{Session, ToolError};

use super::grid::{Grid, Stored};
use super::{damaged, still_wanted, too_large};

const LARGEST_UNPACKED: u64 = 1 << 30;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The sheet that is asked for, or else every visible one that holds anything.
pub fn sheets(session: &Session, bytes: &[u8], wanted: Option<&str>) -> Result<Vec<Grid>, ToolError> {
    if unpacked_size(bytes).is_some_and(|size| size > LARGEST_UNPACKED) {
        return Err(too_large(format!("A workbook may unpack to {} MiB", LARGEST_UNPACKED >> 20)));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(wanted) = wanted {
        let all = sheets.iter().map(|sheet| sheet.name.as_str()).collect::<Vec<_>>().join(", ");
        sheets.retain(|sheet| sheet.name.trim().to_lowercase() == wanted.trim().to_lowercase());
        if sheets.is_empty() {
            return Err(
                ToolError::new("SHEET_NOT_FOUND", format!("There is no {wanted}")).context(format!("All: {all}"))
            );
        }
    }
    let mut grids = Vec::new();
    for sheet in sheets {
        if wanted.is_none() && sheet.visible != SheetVisible::Visible {
            session.warn(ToolError::new("SHEET_SKIPPED", "Hidden; name it as sheet to import it").context(sheet.name));
            continue;
        }
        grids.extend(Some(read(session, &mut workbook, &sheet.name)?).filter(|grid| !grid.is_empty()));
    }
    Ok(grids)
}

fn unpacked_size(bytes: &[u8]) -> Option<u64> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    (0..archive.len()).try_fold(0, |sum: u64, index| Some(sum.saturating_add(archive.by_index_raw(index).ok()?.size())))
}

fn unreadable(error: XlsxError) -> ToolError {
    match error {
        XlsxError::Password => ToolError::new("FILE_ENCRYPTED", "The workbook needs a password"),
        other => damaged(format!("It is not an xlsx workbook, or is damaged ({other})")),
    }
}

fn read(session: &Session, workbook: &mut Workbook, name: &str) -> Result<Grid, ToolError> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let digits: Vec<_> =
        cells.styles().iter().map(|style| padded_digits(&style.number_format.as_ref()?.format_code)).collect();
    let mut grid = Grid::new(name, None);
    let (mut open_row, mut width, mut text, mut has_valueless_cell) = (0, 0, String::new(), false);
    let end_row = |grid: &mut Grid, row: u32, width: usize| {
        // A merged range may reach into cells that the file leaves out.
        grid.push(width, "", Stored::Text).map(|()| grid.end_row(row + 1))
    };
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
        let (row, column) = cell.get_position();
        if row != open_row {
            still_wanted(session)?;
            end_row(&mut grid, std::mem::replace(&mut open_row, row), width)?;
        }
        has_valueless_cell |= *cell.get_value() == DataRef::Empty;
        text.clear();
        let stored = write_cell(&mut text, cell.get_value(), digits.get(style).copied().flatten());
        if !text.is_empty() {
            width = width.max(column as usize + 1);
            grid.push(column as usize, &text, stored)?;
        }
    }
    end_row(&mut grid, open_row, width)?;
    drop(cells);
    // Each of these reads the sheet again, so only where a blank needs explaining.
    if (0..grid.len()).any(|index| grid.row(index).filled().count() < width) {
        for range in workbook.merge_cells_by_sheet_name(name).map_err(unreadable)? {
            still_wanted(session)?;
            grid.fill_down(range.start.1 as usize, range.start.0 + 1, range.end.0.saturating_add(1));
        }
    }
    if has_valueless_cell {
        warn_of_uncalculated(session, workbook, &grid)?;
    }
    Ok(grid)
}

/// A program that writes workbooks often leaves their formulas to be calculated when they are opened.
fn warn_of_uncalculated(session: &Session, workbook: &mut Workbook, grid: &Grid) -> Result<(), ToolError> {
    let mut cells = workbook.worksheet_cells_reader(&grid.sheet).map_err(unreadable)?;
    while let Some(cell) = cells.next_cell_with_formula().map_err(unreadable)? {
        if let (DataRef::Empty, Some(formula)) = (&cell.value, &cell.formula) {
            let message = "Formulas with no stored result are null; save the file from a spreadsheet program first";
            let place = grid.quote(cell.pos.0 + 1, &format!("={formula}"));
            session.warn(ToolError::new("FORMULA_NOT_CALCULATED", message).context(format!("The first is {place}")));
            break;
        }
    }
    Ok(())
}

/// The width of a format such as `00000`, which shows a code's leading zeros.
fn padded_digits(format: &str) -> Option<usize> {
    (format.len() > 1 && format.bytes().all(|byte| byte == b'0')).then_some(format.len())
}

fn write_cell(text: &mut String, value: &DataRef, digits: Option<usize>) -> Stored {
    let (written, stored) = match (value, digits) {
        (DataRef::Float(number), Some(digits)) if number.fract() == 0.0 => {
            (write!(text, "{number:0digits$}"), Stored::Text)
        }
        (DataRef::Float(number), _) => (write!(text, "{number}"), Stored::Number),
        (DataRef::Int(number), _) => (write!(text, "{number}"), Stored::Number),
        (DataRef::String(own) | DataRef::DurationIso(own), _) => (text.write_str(own), Stored::Text),
        (DataRef::SharedString(shared), _) => (text.write_str(shared), Stored::Text),
        (DataRef::Bool(flag), _) => (write!(text, "{flag}"), Stored::Text),
        (DataRef::Error(error), _) => (write!(text, "{error}"), Stored::Text),
        (DataRef::DateTime(moment), _) => (write_moment(text, moment), Stored::Date),
        (DataRef::DateTimeIso(iso), _) => (text.write_str(iso.trim_end_matches("T00:00:00")), Stored::Date),
        (DataRef::Empty, _) => (Ok(()), Stored::Text),
    };
    written.map_or(Stored::Text, |()| stored)
}

fn write_moment(text: &mut String, moment: &ExcelDateTime) -> std::fmt::Result {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let seconds = (moment.as_f64().abs() * 86_400.0).round() as u64;
        let sign = if moment.as_f64() < 0.0 { "-" } else { "" };
        return write!(text, "{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    write!(text, "{year:04}-{month:02}-{day:02}")?;
    if (hour, minute, second) == (0, 0, 0) { Ok(()) } else { write!(text, " {hour:02}:{minute:02}:{second:02}") }
}
