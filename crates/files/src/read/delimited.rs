//! CSV and TSV. The `csv` crate reads on past an unclosed quote, swallowing rows, and does not see a quote after a
//! space, so fields are split here.

use std::borrow::Cow;

use toolkit::ToolError;

use super::grid::{Grid, Stored};
use super::{Header, TableFormat, damaged};
use crate::write::FORMULA_STARTS;

/// The earlier wins a tie, since a comma is the likeliest to be part of a value.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
const SAMPLE_ROWS: usize = 200;

pub fn read(text: &str, format: TableFormat, header: Header) -> Result<Grid, ToolError> {
    let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
    let mut fields = Fields { rest: text, line: 1, separator: None };
    fields.separator = match first_line.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', declared] => {
            fields.rest = &text[first_line.len()..];
            Some(*declared)
        }
        _ => separator(fields, format, header),
    };
    let mut grid = Grid::new("", fields.separator);
    while !fields.rest.is_empty() {
        let line = fields.line;
        for column in 0.. {
            let (field, is_last) = fields.next()?;
            // An export puts an apostrophe before text that a spreadsheet would run.
            let guarded = field.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS));
            grid.push(column, guarded.unwrap_or(&field), Stored::Text)?;
            if is_last {
                break;
            }
        }
        grid.end_row(line);
    }
    Ok(grid)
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
