//! Tables as people save them.
//!
//! A reader turns a file into a [`Grid`] of text. [`layout`] finds the table in it, and [`column`] each column's type.
//! What is skipped or reinterpreted gets a warning, and what is ambiguous an error that names the argument to settle it.

mod column;
mod date;
mod delimited;
mod grid;
mod json_lines;
mod layout;
mod number;
#[cfg(test)]
mod tests;
mod workbook;

use datasets::{Param, Writer, distinct};
use encoding_rs::Encoding;
use grid::Grid;
pub use number::Decimal;
use toolkit::{Session, ToolError};

/// The table of a file that has only one.
const ONLY_TABLE: &str = "data";
const LONGEST_NAME: usize = 48;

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

/// Adds a file's tables to `writer`. This blocks.
pub fn tables(
    session: &Session,
    bytes: Vec<u8>,
    format: TableFormat,
    options: &Options,
    writer: &mut Writer,
) -> Result<(), ToolError> {
    let grids = match format {
        TableFormat::Xlsx => workbook::sheets(session, &bytes, options.sheet.as_deref())?,
        TableFormat::JsonLines => return json_lines::read(session, &decode(&bytes, options.encoding)?, writer),
        _ => vec![delimited::read(&decode(&bytes, options.encoding)?, format, options.header)?],
    };
    drop(bytes);
    if grids.iter().all(Grid::is_empty) {
        return Err(empty());
    }
    let mut names: Vec<String> = Vec::new();
    for grid in &grids {
        let name = if grids.len() == 1 { ONLY_TABLE.to_owned() } else { plain_name(&grid.sheet, "sheet") };
        let name = distinct(&name, names.iter().map(String::as_str));
        load(session, grid, options, &name, writer)?;
        names.push(name);
    }
    Ok(())
}

fn load(session: &Session, grid: &Grid, options: &Options, table: &str, writer: &mut Writer) -> Result<(), ToolError> {
    let layout = layout::find(session, grid, options.header)?;
    let columns = column::settle(session, grid, &layout, options.decimal)?;
    if columns.iter().any(|column| column.name == crate::INCOMPLETE_COLUMN) {
        session.warn(ToolError::new("INCOMPLETE", "The file was exported from an incomplete dataset"));
        writer.is_partial = true;
    }
    writer.declare(table, &Vec::from_iter(columns.iter().map(|column| (column.name.as_str(), column.kind()))))?;
    let mut spare = vec![String::new(); columns.len()];
    for row in layout.body.clone().map(|index| grid.row(index)) {
        still_wanted(session)?;
        let cells = columns.iter().zip(&mut spare).map(|(column, spare)| column.value(row.cell(column.index), spare));
        writer.insert(table, &cells.collect::<Vec<Param>>())?;
    }
    Ok(())
}

/// A byte order mark, as on Excel's "Unicode text", overrides `encoding`.
fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<std::borrow::Cow<'a, str>, ToolError> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(damaged("It is a workbook or an archive, not text").context("If it is a workbook, name it .xlsx"));
    }
    match encoding.decode(bytes) {
        (_, used, true) => Err(undecodable(used.name())),
        // UTF-16 with no byte order mark is valid UTF-8, with a NUL beside every letter.
        (text, used, _) if text.bytes().take(16).filter(|byte| *byte == 0).count() > 3 => Err(undecodable(used.name())),
        (text, ..) => Ok(text),
    }
}

/// A name of lower-case letters, digits and `_` that starts with a letter, or else with `prefix`.
pub fn plain_name(text: &str, prefix: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    name.truncate(LONGEST_NAME);
    match name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.starts_with("sqlite_") {
        true => name,
        false => format!("{prefix}_{name}").trim_end_matches('_').to_owned(),
    }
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

fn damaged(cause: impl Into<String>) -> ToolError {
    ToolError::new("FILE_MALFORMED", cause)
}

fn empty() -> ToolError {
    ToolError::new("FILE_EMPTY", "The file holds no rows")
}
