//! Restores the rows of a very wide table of numbers, which the library reads as columns of prose.
//!
//! The library places such numbers too loosely to say which column each is in, so no Markdown table is made.

use pdf_inspector::TextItem;
use pdf_inspector::types::ItemType;

/// So many numbers in a row outside a table are a table that lost its shape.
const SPILLED_NUMBERS: usize = 40;
const FEWEST_COLUMNS: usize = 8;
const FEWEST_ROWS: usize = 5;

fn is_number(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic)
}

pub fn are_spilled(markdown: &str) -> bool {
    markdown.lines().filter(|line| !line.starts_with('|')).any(|line| {
        let words: Vec<&str> = line.split_whitespace().collect();
        words.split(|word| !is_number(word)).any(|run| run.len() >= SPILLED_NUMBERS)
    })
}

/// The page's lines from top to bottom, with tabs between their parts. None unless it has rows of numbers.
pub fn restore(mut items: Vec<TextItem>) -> Option<String> {
    items.retain(|item| matches!(item.item_type, ItemType::Text) && !item.text.trim().is_empty());
    items.sort_by(|a, b| b.y.total_cmp(&a.y));
    let line = |items: &mut [TextItem]| {
        items.sort_by(|a, b| a.x.total_cmp(&b.x));
        items.iter().map(|item| item.text.trim()).collect::<Vec<_>>().join("\t")
    };
    let lines: Vec<String> = items.chunk_by_mut(|a, b| a.y - b.y < 0.4 * a.font_size).map(line).collect();
    let is_row = |line: &&String| line.split_whitespace().filter(|word| is_number(word)).count() >= FEWEST_COLUMNS;
    (lines.iter().filter(is_row).count() >= FEWEST_ROWS).then(|| format!("````\n{}\n````", lines.join("\n")))
}
