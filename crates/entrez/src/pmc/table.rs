//! A JATS table as a Markdown table in which every cell stays under its own heading.

use super::escape;
use crate::markup::Node;

const WIDEST_SPAN: usize = 100;
/// A longer text is not repeated in the cells that it spans.
const LONGEST_REPEAT: usize = 80;

pub fn markdown(table: Node) -> String {
    let group = |name| table.named(name).flat_map(|group| grid(group.named("tr"), name == "thead")).collect::<Vec<_>>();
    let (head, mut body) = (group("thead"), [group("tbody"), grid(table.named("tr"), false), group("tfoot")].concat());
    let starts_with_headings = table.descendants().find(|it| it.is("tr")).is_some_and(|row| row.at("td").is_none());
    let head = if head.is_empty() && starts_with_headings && !body.is_empty() { vec![body.remove(0)] } else { head };
    let width = head.iter().chain(&body).map(Vec::len).max().unwrap_or(0);
    if width == 0 {
        return String::new();
    }
    let heading = |column: usize| {
        let mut levels: Vec<_> =
            head.iter().filter_map(|row| row.get(column)).filter(|it| !it.is_empty()).cloned().collect();
        levels.dedup();
        levels.join(" / ")
    };
    let rows = [(0..width).map(heading).collect(), vec!["-".to_owned(); width]].into_iter().chain(body);
    rows.map(|cells| format!("|{}|", cells.join("|"))).collect::<Vec<_>>().join("\n")
}

/// A cell that spans rows is repeated in them. One that spans columns is repeated in headings, and elsewhere shows
/// as `←`, since a repeated number would pass for a second measurement.
fn grid<'a>(rows: impl Iterator<Item = Node<'a>>, is_head: bool) -> Vec<Vec<String>> {
    let mut from_above: Vec<(usize, String)> = Vec::new();
    let row = |row: Node| {
        let mut cells = Vec::new();
        let mut own = row.children().filter(|cell| cell.is("td") || cell.is("th")).peekable();
        while own.peek().is_some() || from_above.iter().skip(cells.len()).any(|(rows_left, _)| *rows_left > 0) {
            if let Some((rows_left @ 1.., text)) = from_above.get_mut(cells.len()) {
                *rows_left -= 1;
                cells.push(text.clone());
                continue;
            }
            let Some(cell) = own.next() else {
                cells.push(String::new());
                continue;
            };
            let span = |name| cell.attribute(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1usize).max(1);
            let text = escape(&cell.text()).replace('|', "\\|");
            for place in 0..span("colspan").min(WIDEST_SPAN) {
                let shown = if place == 0 || is_head || text.is_empty() { text.as_str() } else { "←" };
                if span("rowspan") > 1 {
                    from_above.resize(from_above.len().max(cells.len() + 1), (0, String::new()));
                    let repeated = if is_head || shown.len() <= LONGEST_REPEAT { shown } else { "↑" };
                    from_above[cells.len()] = (span("rowspan") - 1, repeated.to_owned());
                }
                cells.push(shown.to_owned());
            }
        }
        cells
    };
    rows.map(row).filter(|cells| !cells.is_empty()).collect()
}
