//! Tables as people save them.
//!
//! A reader turns a file into [`Grid`]s of text. [`layout`] finds the table in them, and [`column`] each column's type.
//! What is skipped or reinterpreted gets a warning, and what is ambiguous an error that names the argument to settle it.

mod column;
mod date;
mod delimited;
mod grid;
mod json_lines;
mod layout;
mod number;
mod number_format;
mod tally;
#[cfg(test)]
mod tests;
mod text;
mod workbook;

use std::io::{Read, Seek};

use datasets::{Param, Writer, distinct};
use encoding_rs::Encoding;
use grid::Grid;
use layout::Layout;
pub use number::Decimal;
use tally::Tally;
use toolkit::{Session, ToolError};
use unicode_normalization::UnicodeNormalization;

/// The table of a file that has only one.
const ONLY_TABLE: &str = "data";
const LONGEST_NAME: usize = 48;
const MOST_CELLS: usize = 25_000_000;
/// A query could not read a longer value.
const LONGEST_ROW: usize = 16 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum TableFormat {
    Csv,
    Tsv,
    Xlsx,
    JsonLines,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    Find,
    None,
    /// Counted from 1.
    Line(u32),
}

pub struct Options {
    pub header: Header,
    pub decimal: Option<Decimal>,
    pub sheet: Option<String>,
    pub encoding: &'static Encoding,
}

/// A table whose rows can be gone through more than once.
trait Parts {
    /// Gives its rows in order, in one or more grids. None is empty.
    fn each(&mut self, visit: impl FnMut(&Grid) -> Result<(), ToolError>) -> Result<(), ToolError>;
}

impl Parts for Grid {
    fn each(&mut self, mut visit: impl FnMut(&Grid) -> Result<(), ToolError>) -> Result<(), ToolError> {
        visit(self)
    }
}

/// Adds a file's tables to `writer`. This blocks.
pub fn tables(
    session: &Session,
    file: impl Read + Seek + Send,
    format: TableFormat,
    options: &Options,
    writer: &mut Writer,
) -> Result<(), ToolError> {
    match format {
        TableFormat::JsonLines => json_lines::read(session, text::Text::new(file, options.encoding), writer),
        TableFormat::Csv | TableFormat::Tsv => {
            load(session, delimited::File::new(file, format, options), options, ONLY_TABLE, writer)
        }
        TableFormat::Xlsx => {
            let mut sheets = workbook::sheets(session, file, options.sheet.as_deref())?.peekable();
            let mut names: Vec<String> = Vec::new();
            while let Some(grid) = sheets.next().transpose()? {
                let is_only = names.is_empty() && sheets.peek().is_none();
                let name =
                    if is_only { ONLY_TABLE.into() } else { plain_name(&grid.sheet, "sheet", char::is_alphanumeric) };
                let name = distinct(&name, names.iter().map(String::as_str));
                load(session, grid, options, &name, writer)?;
                names.push(name);
            }
            if names.is_empty() { Err(empty()) } else { Ok(()) }
        }
    }
}

/// Goes through the rows twice, since the last value of a column can decide how its first is read.
fn load(
    session: &Session,
    mut parts: impl Parts,
    options: &Options,
    table: &str,
    writer: &mut Writer,
) -> Result<(), ToolError> {
    let (mut found, mut tallies, mut rows) = (None, Vec::<Tally>::new(), 0);
    parts.each(|grid| {
        let layout = match &mut found {
            Some(layout) => layout,
            None => found.insert(Layout::find(session, grid, options.header)?),
        };
        layout.check(session, grid)?;
        for row in layout.body(grid) {
            still_wanted(session)?;
            for (place, cell) in row.cells().enumerate().filter(|(_, cell)| !cell.text.is_empty()) {
                tallies.resize_with(tallies.len().max(place + 1), Tally::default);
                tallies[place].add(cell, || grid.quote(row.line, cell.text));
            }
            rows += 1;
        }
        at_most_cells(rows, tallies.len().max(layout.names.len()))
    })?;
    let layout = found.ok_or_else(empty)?;
    layout.warn_of_uneven_rows(session);
    let columns = column::settle(session, &layout, tallies, options.decimal)?;
    columns.iter().for_each(|column| note_column(session, &column.name, writer));

    writer.declare(table, &Vec::from_iter(columns.iter().map(|column| (column.name.as_str(), column.kind()))))?;
    let mut spare = vec![String::new(); columns.len()];
    parts.each(|grid| {
        layout.body(grid).try_for_each(|row| {
            still_wanted(session)?;
            let cells =
                columns.iter().zip(&mut spare).map(|(column, spare)| column.value(row.cell(column.place), spare));
            writer.insert(table, &cells.collect::<Vec<Param>>())
        })
    })
}

/// An export of an incomplete dataset is still incomplete when it comes back.
fn note_column(session: &Session, name: &str, writer: &mut Writer) {
    if name == crate::INCOMPLETE_COLUMN {
        session.warn(ToolError::new("INCOMPLETE", "The file was exported from an incomplete dataset"));
        writer.is_partial = true;
    }
}

/// The words of `text` in lower case and without accents, joined by `_`. It starts with a letter, or else with `prefix`.
pub fn plain_name(text: &str, prefix: &str, is_allowed: fn(char) -> bool) -> String {
    let is_accent = |c: char| ('\u{300}'..'\u{370}').contains(&c);
    let text: String = text.to_lowercase().replace('ß', "ss").nfd().filter(|c| !is_accent(*c)).nfc().collect();
    let mut name = text.split(|c| !is_allowed(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    name.truncate(name.floor_char_boundary(LONGEST_NAME));
    match name.starts_with(char::is_alphabetic) && !name.starts_with("sqlite_") {
        true => name,
        false => format!("{prefix}_{name}").trim_end_matches('_').to_owned(),
    }
}

fn at_most_cells(rows: usize, columns: usize) -> Result<(), ToolError> {
    match rows.saturating_mul(columns) > MOST_CELLS {
        true => Err(too_large(format!("A table may have {MOST_CELLS} cells"))),
        false => Ok(()),
    }
}

fn row_too_long() -> ToolError {
    too_large(format!("A row may take {} MiB", LONGEST_ROW >> 20))
}

fn still_wanted(session: &Session) -> Result<(), ToolError> {
    match session.cancellation().is_cancelled() {
        true => Err(ToolError::new("CANCELLED", "The import was stopped")),
        false => Ok(()),
    }
}

pub fn undecodable(encoding: &str) -> ToolError {
    ToolError::new("FILE_ENCODING", format!("The file is not {encoding} text"))
        .context("Save it as UTF-8, or give its encoding: Excel's plain CSV is often windows-1252")
}

pub fn too_large(limit: String) -> ToolError {
    ToolError::new("FILE_TOO_LARGE", limit)
}

pub fn unreadable(error: std::io::Error) -> ToolError {
    ToolError::new("FILE_UNREADABLE", error.to_string())
}

fn damaged(cause: impl Into<String>) -> ToolError {
    ToolError::new("FILE_MALFORMED", cause)
}

fn empty() -> ToolError {
    ToolError::new("FILE_EMPTY", "The file holds no rows")
}
