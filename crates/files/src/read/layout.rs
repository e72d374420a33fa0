//! Where the table is in a grid: its column names and its rows, without the title above and the total below.

use std::collections::BTreeMap;
use std::ops::Range;

use toolkit::{Session, ToolError};

use super::grid::{Cell, Grid, Row, Stored};
use super::{Header, tally};

/// How far down the column names are looked for.
const SAMPLE_ROWS: usize = 40;
/// How many rows of export details may stand above a table.
const MOST_DETAILS: usize = 20;
/// How many notes may stand below its total.
const MOST_NOTES: usize = 5;
const TOTAL_LABELS: [&str; 10] =
    ["total", "totals", "grand total", "subtotal", "sub-total", "sum", "summe", "gesamt", "totale", "totaal"];

pub struct Layout {
    /// The name at each place in a row. It is empty where the file gives none.
    pub names: Vec<String>,
    pub separator: Option<u8>,
    /// The lines on which rows of data start.
    lines: Range<u32>,
    /// For each number of fields, how many rows have it, and the first of them.
    widths: BTreeMap<usize, (usize, String)>,
}

impl Layout {
    /// From a table's first grid.
    pub fn find(session: &Session, grid: &Grid, header: Header) -> Result<Self, ToolError> {
        let (top, has_names) = match header {
            Header::None => (0, false),
            Header::Find => find_top(session, grid)?,
            Header::Line(line) => {
                let top = grid.rows().position(|row| row.line == line);
                (top.ok_or_else(|| ToolError::invalid(format!("headerRow is {line}, but no row starts there")))?, true)
            }
        };
        for row in grid.rows().take(top).filter(|_| header == Header::Find) {
            let skipped = ToolError::new("ROWS_SKIPPED", "Taken for a title; headerRow sets where a table starts");
            session.warn(skipped.context(grid.quote_row(row)));
        }
        let name = |cell: Cell| cell.text.split_whitespace().filter(|_| has_names).collect::<Vec<_>>().join(" ");
        let (names, first_line) =
            (grid.row(top).cells().map(name).collect(), grid.row(top).line + u32::from(has_names));
        Ok(Self { names, separator: grid.separator, lines: first_line..u32::MAX, widths: BTreeMap::new() })
    }

    pub fn body<'a>(&self, grid: &'a Grid) -> impl DoubleEndedIterator<Item = Row<'a>> + use<'a> {
        let lines = self.lines.clone();
        grid.rows().filter(move |row| lines.contains(&row.line))
    }

    /// Looks at each of the table's grids in turn, for its end and for rows that do not fit.
    pub fn check(&mut self, session: &Session, grid: &Grid) -> Result<(), ToolError> {
        if !grid.is_continued {
            self.leave_out_footer(session, grid);
        }
        for row in self.body(grid) {
            if is_total(row, true) && row.filled().count() > 1 {
                let total = ToolError::new("TOTALS_KEPT", "These rows look like totals, which a sum would count twice");
                session.warn(total.context(grid.quote_row(row)));
            }
            if self.separator.is_none() {
                continue;
            }
            // A stray separator moves every later value into the wrong column.
            if (self.names.len()..row.width()).any(|place| !row.cell(place).text.is_empty()) {
                let message = format!("{} has more fields than the {} above", grid.quote_row(row), self.names.len());
                return Err(super::damaged(message).context("Put a value that holds the separator in double quotes"));
            }
            self.widths.entry(row.width()).or_insert_with(|| (0, grid.quote_row(row))).0 += 1;
        }
        Ok(())
    }

    fn leave_out_footer(&mut self, session: &Session, grid: &Grid) {
        let first_line = self.body(grid).next().map(|row| row.line);
        let from_end = || self.body(grid).rev().take_while(|row| Some(row.line) != first_line);
        let notes = from_end().take(MOST_NOTES).take_while(|row| row.filled().count() == 1).count();
        let follow_a_total = from_end().nth(notes).is_some_and(|row| is_total(row, false) && row.filled().count() > 1);
        let notes = if follow_a_total { notes } else { 0 };
        let is_footer = |row: &Row| is_total(*row, false) || row.cell(0).text == "```";
        let footer = from_end().take(notes + from_end().skip(notes).take_while(is_footer).count()).collect::<Vec<_>>();
        for row in footer.iter().rev() {
            let skipped = ToolError::new("ROWS_SKIPPED", "Taken for a total or a note below the table");
            session.warn(skipped.context(grid.quote_row(*row)));
        }
        self.lines.end = footer.last().map_or(u32::MAX, |row| row.line);
    }

    /// Where a row's last cell is blank, a stray separator shows only in its number of fields, as a lost one does.
    pub fn warn_of_uneven_rows(&self, session: &Session) {
        let rows: usize = self.widths.values().map(|(count, _)| count).sum();
        for (width, (count, first)) in &self.widths {
            if *width != self.names.len() && *count < rows {
                let message = "Rows differ in their number of fields, so values may be in the wrong columns";
                session.warn(ToolError::new("ROWS_UNEVEN", message).context(format!("{width} in {first}")));
            }
        }
    }
}

/// The table's first row, and whether that holds names.
fn find_top(session: &Session, grid: &Grid) -> Result<(usize, bool), ToolError> {
    let rows: Vec<_> = grid.rows().take(SAMPLE_ROWS).collect();
    let filled: Vec<_> = rows.iter().map(|row| row.filled().count()).collect();
    let widest = filled.iter().copied().max().unwrap_or(0);
    let is_wide = |index: usize| filled[index] * 2 > widest;
    // The corner above a column of row labels is often blank.
    let has_blank_corner = rows[0].cell(0).text.is_empty() && filled[0] + 1 == rows[0].width().min(widest);
    let mut top = (0..rows.len()).find(|index| has_blank_corner || is_wide(*index)).unwrap_or(0);

    // That row may still be one of the details or group names above the table. Data must follow the real names.
    let leads_data = |index: usize| {
        let mut next = rows[index + 1..].iter().take(2).peekable();
        is_wide(index) && is_names(rows[index]) && next.peek().is_some() && next.all(|row| !is_names(*row))
    };
    let after_gap = (top + 1..rows.len()).find(|index| rows[index - 1].line + 1 < rows[*index].line);
    if let Some(index) = after_gap.filter(|index| *index <= MOST_DETAILS && leads_data(*index)) {
        let above = filled[..index].iter().copied().max().unwrap_or(0);
        // Details are pairs of a label and a value, and a title stands alone.
        let are_details = (above == 2 && !is_names(rows[index - 1])) || (above == 1 && index == 1);
        if filled[index] > above || (filled[index] == above && are_details) {
            top = index;
        }
    }
    let has_spans = (1..rows[top].width())
        .any(|place| rows[top].cell(place - 1).text.is_empty() && !rows[top].cell(place).text.is_empty() && place > 1);
    // A name that is merged down through both rows of a header stands in each.
    let shares_a_name = |below: Row| {
        is_names(below) && rows[top].cells().zip(below.cells()).any(|(a, b)| !a.text.is_empty() && a.text == b.text)
    };
    if filled.get(top + 1) == Some(&widest)
        && filled[top] < widest
        && ((has_spans && leads_data(top + 1)) || shares_a_name(rows[top + 1]))
    {
        top += 1;
    }
    if is_names(rows[top]) {
        return Ok((top, true));
    }
    let advice = "Give headerRow: the line of the column names, or -1 if there are none";
    let advice = if grid.sheet.is_empty() { advice.to_owned() } else { format!("{advice}. sheet imports one alone") };
    if top > 0 {
        let message = format!("No row of column names was found at or below {}", grid.quote_row(rows[0]));
        return Err(ToolError::new("HEADER_AMBIGUOUS", message).context(advice));
    }
    let message = format!("{} was taken for data, not names", grid.quote_row(rows[0]));
    session.warn(ToolError::new("NO_HEADER", message).context(advice));
    Ok((0, false))
}

fn is_names(row: Row) -> bool {
    !row.filled().any(is_value)
}

/// A number, a date, a code such as a CAS number, or a mark for none. A year can also name a column.
fn is_value(Cell { text, stored }: Cell) -> bool {
    let is_year = text.len() == 4 && text.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
    let is_figures = text.contains(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic);
    !is_year && (is_figures || stored != Stored::Text || (tally::is_missing(text) && text.contains(['/', '#'])))
}

/// A label such as `Total` and then only figures. A spreadsheet labels the sum of a group as in `Shelf A Total`.
fn is_total(row: Row, or_of_a_group: bool) -> bool {
    let mut cells = row.filled();
    let label = cells.next().unwrap_or_default().text.trim_end_matches(':');
    (TOTAL_LABELS.iter().any(|known| known.eq_ignore_ascii_case(label)) || (or_of_a_group && label.ends_with(" Total")))
        && cells.all(|cell| !cell.text.contains(char::is_alphabetic))
}
