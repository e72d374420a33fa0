//! Restores a very wide table of numbers, which the library reads as columns of prose.

use pdf_inspector::TextItem;
use pdf_inspector::types::ItemType;

/// So many numbers in a row outside a table are a table that lost its shape.
const SPILLED_NUMBERS: usize = 40;
const FEWEST_COLUMNS: usize = 8;
const FEWEST_ROWS: usize = 5;
const FEWEST_HEADINGS: usize = 3;
const MOST_HEADING_LINES: usize = 3;
const MOST_COLUMNS: usize = 200;

pub enum Restored {
    Table(String),
    /// The lines alone, since their parts do not stand in columns.
    Lines(String),
}

fn is_number(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic)
}

pub fn are_spilled(markdown: &str) -> bool {
    markdown.lines().filter(|line| !line.starts_with('|')).any(|line| {
        let words: Vec<&str> = line.split_whitespace().collect();
        words.split(|word| !is_number(word)).any(|run| run.len() >= SPILLED_NUMBERS)
    })
}

/// The page from top to bottom. None unless it has rows of numbers.
pub fn restore(mut items: Vec<TextItem>) -> Option<Restored> {
    items.retain(|item| matches!(item.item_type, ItemType::Text) && !item.text.trim().is_empty());
    items.sort_by(|a, b| b.y.total_cmp(&a.y));
    let lines: Vec<&[TextItem]> = items
        .chunk_by_mut(|a, b| a.y - b.y < 0.4 * a.font_size)
        .map(|line| {
            line.sort_by(|a, b| a.x.total_cmp(&b.x));
            &*line
        })
        .collect();
    if lines.iter().filter(|line| is_row(line)).count() < FEWEST_ROWS {
        return None;
    }
    Some(with_table(&lines).map_or_else(
        || {
            let lines: Vec<_> = lines.iter().map(|line| joined(line, "\t")).collect();
            Restored::Lines(format!("````\n{}\n````", lines.join("\n")))
        },
        Restored::Table,
    ))
}

fn is_row(line: &[TextItem]) -> bool {
    line.iter().flat_map(|item| item.text.split_whitespace()).filter(|word| is_number(word)).count() >= FEWEST_COLUMNS
}

fn joined(line: &[TextItem], gap: &str) -> String {
    line.iter().map(|item| item.text.trim()).collect::<Vec<_>>().join(gap)
}

/// None if two parts of a line would share a cell.
fn with_table(lines: &[&[TextItem]]) -> Option<String> {
    let (first, last) = (lines.iter().position(|line| is_row(line))?, lines.iter().rposition(|line| is_row(line))?);
    let headings = lines[..first].iter().rev().take(MOST_HEADING_LINES).take_while(|it| it.len() >= FEWEST_HEADINGS);
    let start = first - headings.count();
    let columns = columns(lines.iter().copied().filter(|line| is_row(line)).flatten());
    if !(FEWEST_COLUMNS..=MOST_COLUMNS).contains(&columns.len()) {
        return None;
    }
    let mut rows = lines[start..=last].iter().map(|line| row(line, &columns)).collect::<Option<Vec<_>>>()?;
    rows.insert(1, "|---".repeat(columns.len()) + "|");
    let prose = |line: &&[TextItem]| joined(line, " ");
    let blocks = lines[..start].iter().map(prose).chain([rows.join("\n")]).chain(lines[last + 1..].iter().map(prose));
    Some(blocks.collect::<Vec<_>>().join("\n\n"))
}

/// The left and right edge of each stretch of the page's width that `cells` cover.
fn columns<'a>(cells: impl Iterator<Item = &'a TextItem>) -> Vec<(f32, f32)> {
    let mut spans: Vec<_> = cells.map(|cell| (cell.x, cell.x + cell.width)).collect();
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    spans.dedup_by(|next, column| {
        let overlaps = next.0 <= column.1;
        if overlaps {
            column.1 = column.1.max(next.1);
        }
        overlaps
    });
    spans
}

fn row(line: &[TextItem], columns: &[(f32, f32)]) -> Option<String> {
    let mut cells = vec![String::new(); columns.len()];
    for item in line {
        let distance = |(left, right): &(f32, f32)| (left - item.x - item.width).max(item.x - right).max(0.0);
        let (cell, _) = cells.iter_mut().zip(columns).min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))?;
        if !cell.is_empty() {
            return None;
        }
        *cell = item.text.trim().replace('|', "\\|").replace('*', "\\*");
    }
    Some(format!("|{}|", cells.join("|")))
}
