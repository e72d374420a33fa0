//! The report as Markdown. Claims, quotes and titles stay text in any viewer.

use super::content::{Claim, Figure, Section, is_web_address};
use super::{METHOD, Report, date_and_time};
use crate::text::one_line;

pub fn render(report: &Report) -> String {
    let mut blocks = vec![
        format!("# {}", escaped(&report.topic)),
        format!("{} Exported {}.", report.summary, date_and_time(report.exported_at)),
    ];
    blocks.extend(report.notices.iter().map(|notice| format!("**{}**", escaped(notice))));
    blocks.extend(report.sections.iter().flat_map(section));
    if !report.figures.is_empty() {
        blocks.push("## Figures".into());
        blocks.extend(report.figures.iter().map(figure));
    }
    if !report.references.is_empty() {
        blocks.push("## References".into());
    }
    blocks.extend(report.references.iter().map(|it| {
        format!(
            "{}. {}{} {}",
            it.number,
            escaped(&it.text),
            labels(it.cautions.iter().chain(&it.notes)),
            origin(&it.origin.source)
        )
    }));
    blocks.extend(["---".into(), format!("{METHOD} Made with Sourcebook from the research {}.", report.research)]);
    if !report.datasets.is_empty() {
        blocks.push(format!("Datasets: {}.", escaped(&report.datasets.join(", "))));
    }
    blocks.join("\n\n") + "\n"
}

fn section(section: &Section) -> Vec<String> {
    let mark = if section.unfinished { " (unfinished)" } else { "" };
    let mut blocks = vec![format!("## {}{mark}", escaped(&section.title))];
    blocks.extend(section.claims.iter().map(claim));
    blocks.extend(
        section.questions.iter().map(|it| format!("- **Open question, unsourced:** {}", escaped(&it.question))),
    );
    if blocks.len() == 1 {
        blocks.push("No findings.".into());
    }
    blocks.extend(section.figures.iter().map(figure));
    blocks
}

fn claim(claim: &Claim) -> String {
    let mut text = format!("- {}{}", escaped(&claim.claim), labels(claim.cautions.iter().chain(&claim.notes)));
    for citation in &claim.citations {
        let (quote, retrieved) = (escaped(&citation.quote), date_and_time(citation.source.retrieved_at));
        let provider = escaped(&citation.source.provider);
        text += &format!("\n\n  > “{quote}” \\[{}\\] {provider}, {retrieved}", citation.reference);
    }
    text
}

fn labels(all: impl Iterator<Item: AsRef<str>>) -> String {
    all.map(|label| format!(" **({})**", escaped(label.as_ref()))).collect()
}

fn figure(figure: &Figure) -> String {
    let credit = figure.source.as_ref().map(origin).unwrap_or_default();
    format!("Figure, shown in the HTML report: {}. {credit}", escaped(&figure.caption)).trim_end().to_owned()
}

fn origin(source: &model::Source) -> String {
    let ends_a_link = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '<' | '>');
    let is_link = is_web_address(&source.url) && !source.url.contains(ends_a_link);
    let address = if is_link { format!("<{}>", source.url) } else { escaped(&source.url) };
    format!("{}, {address}, retrieved {}.", escaped(&source.provider), date_and_time(source.retrieved_at))
}

/// One line that opens no block, tag, link, entity, formula or emphasis.
fn escaped(text: &str) -> String {
    let text = one_line(text);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let is_markup = match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '#' | '~' | '$' => true,
            '&' => !rest.starts_with(' '),
            '>' | '-' | '+' | '=' => at == 0,
            '.' | ')' => at == digits && (rest.is_empty() || rest.starts_with(' ')),
            _ => false,
        };
        out.extend(is_markup.then_some('\\').into_iter().chain([c]));
    }
    out
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn escaping_loses_no_character_and_leaves_no_markup(text in "[ -~\né]{0,30}") {
            let escaped = escaped(&text);
            let (mut rest, mut read) = (escaped.chars(), String::new());
            while let Some(c) = rest.next() {
                prop_assert!(!"`*_[]<#\n".contains(c));
                read.extend(if c == '\\' { rest.next() } else { Some(c) });
            }
            prop_assert_eq!(read, one_line(&text));
        }
    }
}
