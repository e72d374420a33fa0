//! Tables of data, with every cell under its own column.

use html5ever::{LocalName, local_name};

use super::writer::Writer;
use super::{Source, markdown};
use crate::html::dom::Node;

/// Spans may add this many cells for each real one, so that a small table cannot ask for a huge grid.
const SPANNED_PER_CELL: usize = 16;
/// A longer cell is not repeated in the rows that it spans.
const LONGEST_REPEAT: usize = 80;

pub fn span(cell: &Node, direction: LocalName) -> usize {
    cell.attribute(direction).and_then(|count| count.trim().parse().ok()).unwrap_or(1).clamp(1, 1000)
}

pub fn write(source: Source<'_>, table: usize, out: &mut Writer) {
    let mut rows = grid(source, table, out.plain);
    rows.retain(|row| !row.is_empty());
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    if out.plain {
        let lines: Vec<String> = rows.iter().map(|row| row.join("\t")).collect();
        return out.lines(lines.iter().map(String::as_str));
    }
    // Markdown drops the cells of a row that is wider than the first.
    let Some(header) = rows.first_mut() else { return };
    header.resize(width, String::new());
    rows.insert(1, vec!["---".into(); width]);
    let lines: Vec<String> = rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect();
    out.lines(lines.iter().map(String::as_str));
}

fn grid(source: Source<'_>, table: usize, plain: bool) -> Vec<Vec<String>> {
    let dom = source.dom;
    let mut budget = SPANNED_PER_CELL * dom.subtree(table).len();
    // For each column, a cell from a row above and how many more rows it covers.
    let mut hanging: Vec<(String, usize)> = Vec::new();
    let mut rows = Vec::new();
    for row in dom.rows(table) {
        let mut texts: Vec<String> = Vec::new();
        let mut cells = dom.cells(row);
        while hanging.pop_if(|(_, rows_left)| *rows_left == 0).is_some() {}
        loop {
            if let Some((text, rows_left @ 1..)) = hanging.get_mut(texts.len()).filter(|_| budget > 0) {
                *rows_left -= 1;
                budget -= 1;
                texts.push(text.clone());
                continue;
            }
            let Some(cell) = cells.next() else {
                if texts.len() >= hanging.len() || budget == 0 {
                    break;
                }
                budget -= 1;
                texts.push(String::new());
                continue;
            };
            let text = markdown::one_line(source, cell, plain);
            let text = if plain { text } else { text.replace('|', "\\|") };
            let node = &dom.nodes[cell];
            let extra_columns = (span(node, local_name!("colspan")) - 1).min(budget);
            let extra_rows = span(node, local_name!("rowspan")) - 1;
            budget -= extra_columns;
            let (start, end) = (texts.len(), texts.len() + 1 + extra_columns);
            texts.push(text);
            texts.resize(end, String::new());
            if extra_rows > 0 {
                hanging.resize(hanging.len().max(end), (String::new(), 0));
                for column in start..end {
                    let repeat = if texts[column].len() <= LONGEST_REPEAT { &texts[column] } else { "(as above)" };
                    hanging[column] = (repeat.into(), extra_rows);
                }
            }
        }
        let is_blank = texts.iter().all(String::is_empty);
        rows.push(if is_blank { Vec::new() } else { texts });
    }
    rows
}
