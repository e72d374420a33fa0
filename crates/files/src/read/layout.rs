//! Where the table is in a grid: its column names and its rows, without the title above and the total below.

use std::ops::Range;

use toolkit::{Session, ToolError};

use super::grid::{Cell, Grid, Row, Stored};
use super::{Header, column};

/// How far down the column names are looked for.
const SAMPLE_ROWS: usize = 40;
/// How many rows of export details may stand above a table.
const MOST_DETAILS: usize = 20;
const TOTAL_LABELS: [&str; 8] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal"];

pub struct Layout {
    /// Each column's place in a row, and its name.
    pub columns: Vec<(usize, String)>,
    pub body: Range<usize>,
}

pub fn find(session: &Session, grid: &Grid, header: Header) -> Result<Layout, ToolError> {
    let (top, has_names) = match header {
        Header::None => (0, false),
        Header::Find => find_top(session, grid)?,
        Header::Line(line) => {
            let top = (0..grid.len()).find(|index| grid.row(*index).line == line);
            (top.ok_or_else(|| ToolError::invalid(format!("headerRow is {line}, but no row starts there")))?, true)
        }
    };
    let mut body = top + usize::from(has_names)..grid.len();
    while body.len() > 1 && is_footer(grid.row(body.end - 1)) {
        body.end -= 1;
    }
    for index in (0..top).filter(|_| header == Header::Find).chain(body.end..grid.len()) {
        let skipped =
            ToolError::new("ROWS_SKIPPED", "Taken for a title or a total; headerRow sets where a table starts");
        session.warn(skipped.context(grid.quote_row(index)));
    }

    let mut is_used = vec![false; grid.row(top).width()];
    for (index, row) in (top..body.end).map(|index| (index, grid.row(index))) {
        for place in (0..row.width()).filter(|place| !row.cell(*place).text.is_empty()) {
            // A stray separator moves every later value into the wrong column.
            if place >= is_used.len() && grid.separator.is_some() {
                let message = format!("{} has more fields than the {} above", grid.quote_row(index), is_used.len());
                return Err(super::damaged(message).context("Put a value that holds the separator in double quotes"));
            }
            is_used.resize(is_used.len().max(place + 1), false);
            is_used[place] = true;
        }
    }
    let mut columns: Vec<(usize, String)> = Vec::new();
    for place in (0..is_used.len()).filter(|place| is_used[*place]) {
        let name = match grid.row(top).cell(place).text {
            name if has_names && !name.is_empty() => name.split_whitespace().collect::<Vec<_>>().join(" "),
            _ => format!("column_{}", columns.len() + 1),
        };
        columns.push((place, datasets::distinct(&name, columns.iter().map(|(_, name)| name.as_str()))));
    }
    Ok(Layout { columns, body })
}

/// The table's first row, and whether that holds names.
fn find_top(session: &Session, grid: &Grid) -> Result<(usize, bool), ToolError> {
    let rows: Vec<_> = (0..grid.len().min(SAMPLE_ROWS)).map(|index| grid.row(index)).collect();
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
    if has_spans && filled.get(top + 1) == Some(&widest) && filled[top] < widest && leads_data(top + 1) {
        top += 1;
    }
    if is_names(rows[top]) {
        return Ok((top, true));
    }
    let advice = "Give headerRow: the line of the column names, or -1 if there are none";
    if top > 0 {
        let message = format!("No row of column names was found at or below {}", grid.quote_row(0));
        return Err(ToolError::new("HEADER_AMBIGUOUS", message).context(advice));
    }
    let message = format!("{} was taken for data, not names", grid.quote_row(0));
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
    !is_year && (is_figures || stored != Stored::Text || (column::is_missing(text) && text.contains(['/', '#'])))
}

/// A row of sums, or the end of a Markdown code fence.
fn is_footer(row: Row) -> bool {
    let mut cells = row.filled();
    let label = cells.next().unwrap_or_default().text.trim_end_matches(':').to_lowercase();
    label == "```"
        || (TOTAL_LABELS.contains(&label.as_str()) && cells.all(|cell| !cell.text.contains(char::is_alphabetic)))
}
