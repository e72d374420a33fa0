//! Rows into a file, one at a time. Text stays text in every format.

mod delimited;
mod outlet;
mod workbook;

use std::borrow::Cow;
use std::io::{BufWriter, Write};

use datasets::Rows;
pub use delimited::{FORMULA_STARTS, delimited};
pub use outlet::{Allowance, Outlet};
use serde::Serializer;
use serde_json::Value;
use toolkit::ToolError;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Csv,
    Tsv,
    Xlsx,
    JsonLines,
    Ris,
}

impl Format {
    pub fn of(extension: &str) -> Result<Self, ToolError> {
        Ok(match extension {
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "xlsx" => Self::Xlsx,
            "jsonl" | "ndjson" => Self::JsonLines,
            "ris" => Self::Ris,
            _ => {
                let message = "The filename must end in .csv, .tsv, .xlsx, .jsonl or .ris";
                return Err(ToolError::new("FILE_TYPE_UNSUPPORTED", message));
            }
        })
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv",
            Self::Tsv => "text/tab-separated-values",
            Self::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            Self::JsonLines => "application/x-ndjson",
            Self::Ris => "application/x-research-info-systems",
        }
    }
}

/// A file of tables being written. Only a workbook takes more than one.
pub struct Sink {
    format: Format,
    file: BufWriter<Outlet>,
    workbook: Option<rust_xlsxwriter::Workbook>,
    rows: u64,
}

impl Sink {
    pub fn new(format: Format, file: Outlet) -> Self {
        Self { format, file: BufWriter::with_capacity(1 << 16, file), workbook: None, rows: 0 }
    }

    pub fn table(&mut self, name: &str, columns: &[String], rows: Rows) -> Result<(), ToolError> {
        let rows = &mut rows.inspect(|_| self.rows += 1);
        match self.format {
            Format::Xlsx => {
                let allowance = &self.file.get_ref().cell_bytes;
                workbook::sheet(self.workbook.get_or_insert_default(), name, columns, rows, allowance)
            }
            Format::JsonLines => json_lines(&mut self.file, columns, rows),
            Format::Ris => Err(ToolError::internal("RIS holds articles, not tables")),
            Format::Csv | Format::Tsv => {
                // Without a byte order mark, Excel reads β as Î².
                self.file.write_all("\u{feff}".as_bytes()).map_err(failed)?;
                delimited(&mut self.file, if self.format == Format::Tsv { b'\t' } else { b',' }, columns, rows)
            }
        }
    }

    /// Gives the number of rows.
    pub fn finish(mut self) -> Result<u64, ToolError> {
        if let Some(workbook) = &mut self.workbook {
            workbook.save_to_writer(&mut self.file).map_err(failed)?;
        }
        self.file.flush().map_err(failed)?;
        Ok(self.rows)
    }
}

fn json_lines(out: &mut impl Write, columns: &[String], rows: Rows) -> Result<(), ToolError> {
    for row in rows {
        serde_json::Serializer::new(&mut *out).collect_map(columns.iter().zip(&row?)).map_err(failed)?;
        out.write_all(b"\n").map_err(failed)?;
    }
    Ok(())
}

/// A value as the text of one cell. A list of plain items is joined with `; `, unless that would blur them.
fn text_of(value: &Value) -> Cow<'_, str> {
    let is_plain = |item: &Value| item.is_number() || item.as_str().is_some_and(|text| !text.contains("; "));
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Array(items) if items.iter().all(is_plain) => {
            items.iter().map(text_of).collect::<Vec<_>>().join("; ").into()
        }
        other => other.to_string().into(),
    }
}

pub fn failed(cause: impl std::fmt::Display) -> ToolError {
    toolkit::Draft::failed(cause)
}
