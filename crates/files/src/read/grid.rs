//! The cells of a sheet, or of part of a text file, before anything is known of their meaning.

use datasets::MOST_COLUMNS;
use toolkit::ToolError;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{at_most_cells, too_large};

const MOST_TEXT: usize = 400 << 20;
const LONGEST_QUOTE: usize = 60;

/// What the file itself says of a cell.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stored {
    #[default]
    Text,
    /// Written with a decimal point and nothing between thousands.
    Number,
    /// Written as in ISO 8601.
    Date,
}

#[derive(Clone, Copy, Default)]
pub struct Cell<'a> {
    pub text: &'a str,
    pub stored: Stored,
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    end: u32,
    stored: Stored,
}

/// The rows that hold anything, in one buffer of text.
#[derive(Default)]
pub struct Grid {
    /// Empty for a text file.
    pub sheet: String,
    /// `None` for a sheet, and for a text file of one column.
    pub separator: Option<u8>,
    /// Whether more rows of the same table follow in another grid.
    pub is_continued: bool,
    text: String,
    /// The text that merged cells add, which `text` holds only once.
    repeated: usize,
    cells: Vec<Span>,
    /// Each row's line, and where its cells end.
    rows: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: u32,
    text: &'a str,
    cells: &'a [Span],
}

impl Grid {
    pub fn new(sheet: &str, separator: Option<u8>) -> Self {
        Self { sheet: sheet.to_owned(), separator, ..Self::default() }
    }

    fn row_start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.rows[before].1 as usize)
    }

    pub fn has_room_for(&self, bytes: usize) -> Result<(), ToolError> {
        match self.text.len() + self.repeated + bytes > MOST_TEXT {
            true => Err(too_large(format!("A sheet may have {} MiB of text", MOST_TEXT >> 20))),
            false => Ok(()),
        }
    }

    /// Adds a cell to the open row, trimmed and with its accents composed, so that equal text compares equal.
    pub fn push(&mut self, column: usize, text: &str, stored: Stored) -> Result<(), ToolError> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}'));
        if column >= MOST_COLUMNS {
            let too_wide = || ToolError::new("TABLE_TOO_WIDE", format!("A table may have {MOST_COLUMNS} columns"));
            return if text.is_empty() { Ok(()) } else { Err(too_wide()) };
        }
        at_most_cells(self.rows.len(), column)?;
        self.has_room_for(text.len())?;
        let (at, start) = (self.row_start(self.rows.len()) + column, self.text.len() as u32);
        match text.is_ascii() || is_nfc(text) {
            true => self.text.push_str(text),
            false => self.text.extend(text.nfc()),
        }
        self.cells.resize(self.cells.len().max(at + 1), Span::default());
        self.cells[at] = Span { start, end: self.text.len() as u32, stored };
        Ok(())
    }

    /// Closes the open row, or forgets it if it is blank.
    pub fn end_row(&mut self, line: u32) {
        let start = self.row_start(self.rows.len());
        match self.cells[start..].iter().all(|cell| cell.start == cell.end) {
            true => self.cells.truncate(start),
            false => self.rows.push((line, self.cells.len() as u32)),
        }
    }

    /// Repeats the top cell of a merged range in the rows beneath it. Gives that cell, if any row got it.
    pub fn fill_down(&mut self, column: usize, first_line: u32, last_line: u32) -> Option<Cell<'_>> {
        let index_of = |line| self.rows.partition_point(|row| row.0 < line);
        let place = |index: usize| Some(self.row_start(index) + column).filter(|at| *at < self.rows[index].1 as usize);
        let mut rows = index_of(first_line)..index_of(last_line.saturating_add(1));
        let top = rows.next().filter(|top| self.rows[*top].0 == first_line)?;
        let (span, beneath) = (self.cells[place(top)?], rows.filter_map(place).collect::<Vec<_>>());
        beneath.iter().for_each(|at| self.cells[*at] = span);
        self.repeated += beneath.len() * (span.end - span.start) as usize;
        (!beneath.is_empty()).then(|| self.row(top).cell(column))
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        let (line, end) = self.rows[index];
        Row { line, text: &self.text, cells: &self.cells[self.row_start(index)..end as usize] }
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> {
        (0..self.len()).map(|index| self.row(index))
    }

    /// A place and what stands there, for a message.
    pub fn quote(&self, line: u32, text: &str) -> String {
        let text: String = text.chars().take(LONGEST_QUOTE).collect();
        match self.sheet.as_str() {
            "" => format!("\"{text}\" on line {line}"),
            sheet => format!("\"{text}\" on line {line} of {sheet}"),
        }
    }

    pub fn quote_row(&self, row: Row) -> String {
        self.quote(row.line, &row.filled().map(|cell| cell.text).collect::<Vec<_>>().join(" | "))
    }
}

impl<'a> Row<'a> {
    /// Blank cells included.
    pub fn width(self) -> usize {
        self.cells.len()
    }

    pub fn cell(self, column: usize) -> Cell<'a> {
        let cell = |span: &Span| Cell { text: &self.text[span.start as usize..span.end as usize], stored: span.stored };
        self.cells.get(column).map(cell).unwrap_or_default()
    }

    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> {
        (0..self.width()).map(move |column| self.cell(column))
    }

    pub fn filled(self) -> impl Iterator<Item = Cell<'a>> {
        self.cells().filter(|cell| !cell.text.is_empty())
    }
}
