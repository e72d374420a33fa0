//! CSV and TSV. The `csv` crate reads on past an unclosed quote, swallowing rows, and does not see a quote after a
//! space, so fields are split here.

use std::borrow::Cow;
use std::io::{Read, Seek};
use std::sync::mpsc;

use datasets::MOST_COLUMNS;
use toolkit::ToolError;

use super::grid::{Grid, Stored};
use super::text::Text;
use super::{Header, LONGEST_ROW, Options, Parts, TableFormat, damaged, row_too_long, unreadable};
use crate::write::FORMULA_STARTS;

/// The earlier wins a tie, since a comma is the likeliest to be part of a value.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
const SAMPLE_ROWS: usize = 200;

/// A file that is read anew, a part at a time, whenever its rows are wanted.
pub struct File<'a, R> {
    file: R,
    format: TableFormat,
    options: &'a Options,
    /// How much text makes a part.
    pub part_bytes: usize,
    /// Of the bytes last read.
    digest: Option<u64>,
}

impl<R: Read + Seek + Send> Parts for File<'_, R> {
    fn each(&mut self, mut visit: impl FnMut(&Grid) -> Result<(), ToolError>) -> Result<(), ToolError> {
        // The next part is split while this one is visited.
        std::thread::scope(|scope| {
            let (sender, parts) = mpsc::sync_channel(1);
            scope.spawn(move || {
                let outcome = self.split(|grid| sender.send(Ok(grid)).is_ok());
                outcome.or_else(|error| sender.send(Err(error))).ok();
            });
            parts.into_iter().try_for_each(|grid| visit(&grid?))
        })
    }
}

impl<'a, R: Read + Seek> File<'a, R> {
    pub fn new(file: R, format: TableFormat, options: &'a Options) -> Self {
        Self { file, format, options, part_bytes: 512 << 10, digest: None }
    }

    /// Hands each part to `take`, for as long as that wants more.
    fn split(&mut self, mut take: impl FnMut(Grid) -> bool) -> Result<(), ToolError> {
        self.file.rewind().map_err(unreadable)?;
        let (mut text, mut buffer) = (Text::new(&mut self.file, self.options.encoding), String::new());
        text.fill(&mut buffer, 2 * self.part_bytes)?;
        let Fields { rest, mut line, separator } = Fields::at_top(&buffer, self.format, self.options.header);
        // A part waits for the next, since blank rows alone may follow it, and it then holds the footer.
        let (mut unread, mut waiting) = (rest.len(), None);
        loop {
            buffer.drain(..buffer.len() - unread);
            text.fill(&mut buffer, (2 * self.part_bytes).max(unread * 3 / 2))?;
            let mut fields = Fields { rest: &buffer, line, separator };
            // Some is held back, so that the last part has all the rows that may be a footer.
            let grid = fields.part(Some(self.part_bytes).filter(|_| !text.is_at_end))?;
            (unread, line) = (fields.rest.len(), fields.line);
            if !grid.is_empty() && waiting.replace(grid).is_some_and(|earlier| !take(earlier)) {
                return Ok(());
            }
            if text.is_at_end {
                break;
            }
        }
        if let Some(mut last) = waiting {
            last.is_continued = false;
            take(last);
        }
        match self.digest.replace(text.digest()) {
            Some(earlier) if earlier != text.digest() => {
                Err(ToolError::new("FILE_CHANGED", "The file changed while it was read").context("Try again"))
            }
            _ => Ok(()),
        }
    }
}

/// The text that a field stands for, without what keeps a spreadsheet from running or converting it: the apostrophe of
/// an export, or the formula in `="007"`.
fn unguarded(field: &str) -> &str {
    let after_apostrophe = field.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS));
    let in_formula = || field.strip_prefix("=\"")?.strip_suffix('"').filter(|text| !text.contains('"'));
    after_apostrophe.or_else(in_formula).unwrap_or(field)
}

/// The separator that splits the most rows alike, or `None` for a plain list, whose commas belong to its values.
fn separator(fields: Fields, format: TableFormat, header: Header) -> Option<u8> {
    let score = |separator: u8| {
        let mut rows = Fields { separator: Some(separator), ..fields }.widths();
        let is_split = |row: &(u32, usize)| row.1 > 1;
        let is_plausible = match header {
            Header::Line(line) => {
                rows.retain(|row| row.0 >= line);
                rows.first().is_some_and(is_split)
            }
            _ => {
                let after_gap = rows.windows(2).find(|pair| pair[1].0 > pair[0].0 + 1).map(|pair| &pair[1]);
                rows.first().into_iter().chain(after_gap).any(is_split)
                    || rows.iter().filter(|row| is_split(row)).count() * 2 > rows.len()
            }
        };
        let alike = |row: &(u32, usize)| (rows.iter().filter(|other| other.1 == row.1).count(), row.1);
        rows.iter().filter(|row| is_plausible && is_split(row)).map(alike).max()
    };
    if format == TableFormat::Tsv && score(b'\t').is_some() {
        return Some(b'\t');
    }
    let scored = SEPARATORS.into_iter().rev().filter_map(|separator| Some((score(separator)?.0, separator)));
    scored.max_by_key(|(rows, _)| *rows).map(|(_, separator)| separator)
}

#[derive(Clone, Copy)]
struct Fields<'a> {
    rest: &'a str,
    line: u32,
    separator: Option<u8>,
}

impl<'a> Fields<'a> {
    /// The start of a file, after any line such as `sep=;`.
    fn at_top(text: &'a str, format: TableFormat, header: Header) -> Self {
        let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
        let fields = Self { rest: text, line: 1, separator: None };
        match first_line.trim_matches('"').as_bytes() {
            [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', declared] => {
                Self { rest: &text[first_line.len()..], separator: Some(*declared), ..fields }
            }
            _ => Self { separator: separator(fields, format, header), ..fields },
        }
    }

    /// The rows that start before the last `held_back` bytes and surely end in this text. With `None` the file ends
    /// here, and they are all that are left.
    fn part(&mut self, held_back: Option<usize>) -> Result<Grid, ToolError> {
        let (mut grid, mut row) = (Grid::new("", self.separator), Vec::new());
        grid.is_continued = held_back.is_some();
        while self.rest.len() > held_back.unwrap_or(0) {
            let start = *self;
            let outcome = self.row(&mut row);
            let may_go_on = grid.is_continued && (outcome.is_err() || self.rest.is_empty());
            if may_go_on && start.rest.len() <= LONGEST_ROW {
                *self = start;
                break;
            }
            outcome?;
            if start.rest.len() - self.rest.len() > LONGEST_ROW {
                return Err(row_too_long().context(format!("It starts on line {}", start.line)));
            }
            for (column, field) in row.iter().enumerate() {
                grid.push(column, unguarded(field), Stored::Text)?;
            }
            grid.end_row(start.line);
        }
        Ok(grid)
    }

    fn row(&mut self, fields: &mut Vec<Cow<'a, str>>) -> Result<(), ToolError> {
        fields.clear();
        loop {
            let (field, is_last) = self.next()?;
            // Enough is kept of a row that is too wide for the grid to refuse it.
            if fields.len() < MOST_COLUMNS || (fields.len() == MOST_COLUMNS && !field.trim().is_empty()) {
                fields.push(field);
            }
            if is_last {
                return Ok(());
            }
        }
    }

    /// The line and the number of fields of the first rows that are not blank.
    fn widths(mut self) -> Vec<(u32, usize)> {
        let (mut rows, mut row, mut is_blank) = (Vec::new(), (self.line, 0), true);
        while rows.len() < SAMPLE_ROWS
            && (!self.rest.is_empty() || row.1 > 0)
            && let Ok((field, is_last)) = self.next()
        {
            row.1 += 1;
            is_blank &= is_last && field.trim().is_empty();
            if is_last {
                rows.extend((!is_blank).then_some(row));
                (row, is_blank) = ((self.line, 0), true);
            }
        }
        rows
    }

    /// The next field, and whether it ends its row.
    fn next(&mut self) -> Result<(Cow<'a, str>, bool), ToolError> {
        let separator = self.separator.unwrap_or(b'\n');
        let field = match self.quoted(separator)? {
            Some(field) => field,
            None => {
                let end = memchr::memchr3(separator, b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
                let field;
                (field, self.rest) = self.rest.split_at(end);
                field.into()
            }
        };
        let (width, is_last) = match self.rest.as_bytes() {
            [] => (0, true),
            [b'\r', b'\n', ..] => (2, true),
            [next, ..] => (1, matches!(next, b'\r' | b'\n')),
        };
        self.rest = &self.rest[width..];
        self.line += u32::from(is_last);
        Ok((field, is_last))
    }

    fn quoted(&mut self, separator: u8) -> Result<Option<Cow<'a, str>>, ToolError> {
        let Some(inside) = self.rest.trim_start_matches(' ').strip_prefix('"') else { return Ok(None) };
        let unclosed = || damaged(format!("A quote opens on line {} and is never closed", self.line));
        let mut end = 0;
        loop {
            end += memchr::memchr(b'"', &inside.as_bytes()[end..]).ok_or_else(unclosed)?;
            if !inside[end + 1..].starts_with('"') {
                break;
            }
            end += 2;
        }
        let (field, after) = (&inside[..end], inside[end + 1..].trim_start_matches(' '));
        let has_lines = memchr::memchr2(b'\r', b'\n', field.as_bytes()).is_some();
        if after.bytes().next().is_some_and(|next| next != separator && !matches!(next, b'\r' | b'\n')) {
            // On one line the quotes are part of the text, as in `"Dry" ice`.
            return if has_lines { Err(unclosed()) } else { Ok(None) };
        }
        self.rest = after;
        let mut field = if field.contains('"') { field.replace("\"\"", "\"").into() } else { Cow::Borrowed(field) };
        if has_lines {
            field = field.replace("\r\n", "\n").replace('\r', "\n").into();
            self.line += field.matches('\n').count() as u32;
        }
        Ok(Some(field))
    }
}
