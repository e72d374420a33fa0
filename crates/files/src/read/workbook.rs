//! xlsx.

use std::collections::HashMap;
use std::fmt::Write;
use std::io::{BufReader, Read, Seek};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use toolkit::{Session, ToolError};

use super::grid::{Grid, Stored};
use super::number_format::{NumberFormat, through_mask};
use super::{damaged, still_wanted, too_large};

const LARGEST_UNPACKED: u64 = 1 << 30;

/// The sheet that is asked for, or else every visible one that holds anything. Each is read when it is wanted.
pub fn sheets(
    session: &Session,
    file: impl Read + Seek,
    wanted: Option<&str>,
) -> Result<impl Iterator<Item = Result<Grid, ToolError>>, ToolError> {
    let mut file = BufReader::new(file);
    if unpacked_size(&mut file).is_some_and(|size| size > LARGEST_UNPACKED) {
        return Err(too_large(format!("A workbook may unpack to {} MiB", LARGEST_UNPACKED >> 20)));
    }
    file.rewind().map_err(super::unreadable)?;
    let mut workbook = Xlsx::new(file).map_err(unreadable)?;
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
    for hidden in sheets.extract_if(.., |sheet| wanted.is_none() && sheet.visible != SheetVisible::Visible) {
        session.warn(ToolError::new("SHEET_SKIPPED", "Hidden; name it as sheet to import it").context(hidden.name));
    }
    let grids = sheets.into_iter().map(move |sheet| read(session, &mut workbook, &sheet.name));
    Ok(grids.filter(|grid| !grid.as_ref().is_ok_and(Grid::is_empty)))
}

fn unpacked_size(file: impl Read + Seek) -> Option<u64> {
    let mut archive = zip::ZipArchive::new(file).ok()?;
    (0..archive.len()).try_fold(0, |sum: u64, index| Some(sum.saturating_add(archive.by_index_raw(index).ok()?.size())))
}

fn unreadable(error: XlsxError) -> ToolError {
    match error {
        XlsxError::Password => ToolError::new("FILE_ENCRYPTED", "The workbook needs a password"),
        other => damaged(format!("It is not an xlsx workbook, or is damaged ({other})")),
    }
}

fn read(session: &Session, workbook: &mut Xlsx<impl Read + Seek>, name: &str) -> Result<Grid, ToolError> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let formats: Vec<_> =
        cells.styles().iter().map(|style| Some(NumberFormat::of(&style.number_format.as_ref()?.format_code))).collect();
    let (mut grid, mut first_units) = (Grid::new(name, None), HashMap::new());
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
        let format = formats.get(style).and_then(Option::as_ref).unwrap_or(&NumberFormat::Plain);
        let stored = write_cell(&mut text, cell.get_value(), format);
        if let (NumberFormat::Unit(unit), Stored::Number) = (format, stored) {
            let (first, has_warned) = first_units.entry(column).or_insert((unit, false));
            if *first != unit && !std::mem::replace(has_warned, true) {
                let message = "A column's cells show different units, which their numbers do not hold";
                let place = grid.quote(row + 1, &format!("{text} {unit}"));
                session.warn(ToolError::new("UNITS_DIFFER", message).context(format!("{first} above, but {place}")));
            }
        }
        if !text.is_empty() {
            width = width.max(column as usize + 1);
            grid.push(column as usize, &text, stored)?;
        }
    }
    end_row(&mut grid, open_row, width)?;
    drop(cells);
    // Each of these reads the sheet again, so only where a blank needs explaining.
    if grid.rows().any(|row| row.filled().count() < width) {
        for range in workbook.merge_cells_by_sheet_name(name).map_err(unreadable)? {
            still_wanted(session)?;
            let line = range.start.0 + 1;
            let repeated = grid.fill_down(range.start.1 as usize, line, range.end.0.saturating_add(1));
            if let Some(number) = repeated.filter(|cell| cell.stored == Stored::Number).map(|it| it.text.to_owned()) {
                let message = "Each row got the number that is merged over them, so a sum would count it for each";
                session.warn(ToolError::new("NUMBER_REPEATED", message).context(grid.quote(line, &number)));
            }
            grid.has_room_for(0)?;
        }
    }
    if has_valueless_cell {
        warn_of_uncalculated(session, workbook, &grid)?;
    }
    Ok(grid)
}

/// A program that writes workbooks often leaves their formulas to be calculated when they are opened.
fn warn_of_uncalculated(
    session: &Session,
    workbook: &mut Xlsx<impl Read + Seek>,
    grid: &Grid,
) -> Result<(), ToolError> {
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

fn write_cell(text: &mut String, value: &DataRef, format: &NumberFormat) -> Stored {
    let (written, stored) = match (value, format) {
        (DataRef::Float(number), NumberFormat::Code(mask)) if *number == *number as u64 as f64 => {
            (text.write_str(&through_mask(*number as u64, mask)), Stored::Text)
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
