//! Restores prose that the library took for a table because of the rules or drawings around it.

use std::collections::HashSet;

use pdf_inspector::{MarkdownOptions, TextItem, to_markdown_from_items};

/// In bytes. Few real tables have a longer cell.
const LONGEST_USUAL_CELL: usize = 300;

pub fn may_be_boxed(markdown: &str) -> bool {
    let rows = markdown.lines().filter(|line| line.starts_with('|'));
    rows.flat_map(|row| row.split('|')).any(|cell| cell.len() > LONGEST_USUAL_CELL)
}

/// The page read without its rules, if that leaves more sentences whole than `markdown` does.
pub fn restore(items: Vec<TextItem>, markdown: &str) -> Option<String> {
    let unruled = to_markdown_from_items(items.clone(), MarkdownOptions::default());
    let wraps = wraps(&items);
    let whole = |text: &str| {
        let words = words(text);
        let runs: HashSet<&[&str]> = words.windows(4).collect();
        wraps.iter().filter(|wrap| runs.contains(wrap.as_slice())).count()
    };
    (whole(&unruled) > whole(markdown)).then_some(unruled)
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// The two words on each side of every place where a sentence goes on in the line below.
fn wraps(items: &[TextItem]) -> Vec<[&str; 4]> {
    let mut lines: Vec<_> = items.iter().collect();
    lines.sort_by(|a, b| a.x.round().total_cmp(&b.x.round()).then(b.y.total_cmp(&a.y)));
    let pairs = lines.iter().zip(lines.iter().skip(1)).filter(|(upper, lower)| {
        upper.x.round() == lower.x.round()
            && upper.y - lower.y < 1.5 * upper.font_size
            && upper.text.trim_end().ends_with(char::is_alphabetic)
            && lower.text.trim_start().starts_with(char::is_lowercase)
    });
    pairs
        .filter_map(|(upper, lower)| match (&words(&upper.text)[..], &words(&lower.text)[..]) {
            (&[_, _, .., a, b], &[c, d, ..]) => Some([a, b, c, d]),
            _ => None,
        })
        .collect()
}
