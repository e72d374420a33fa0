//! BibTeX. Text from outside stays text: nothing in it becomes a TeX command.

use crate::reference::{date_parts, one_line};
use crate::{Kind, Name, Reference};

pub fn entry(work: &Reference) -> String {
    let (kind, container) = match work.kind {
        Kind::Article => ("article", "journal"),
        Kind::Chapter => ("incollection", "booktitle"),
        Kind::Book => ("book", "series"),
        Kind::WebPage => ("misc", "howpublished"),
    };
    let text = |value: &Option<String>| value.as_deref().map(escape);
    let date = date_parts(work.date.as_ref());
    let pages =
        work.page_range().map(|(first, last)| last.map_or_else(|| escape(first), |last| format!("{first}--{last}")));
    let fields = [
        ("author", Some(names(&work.authors))),
        ("editor", Some(names(&work.editors))),
        // The inner braces keep the case of gene and species names.
        ("title", Some(format!("{{{}}}", escape(work.bare_title())))),
        (container, text(&work.container)),
        ("publisher", text(&work.publisher)),
        ("year", date.first().map(u16::to_string)),
        ("month", date.get(1).map(u16::to_string)),
        ("volume", text(&work.volume)),
        ("number", text(&work.issue)),
        ("pages", pages),
        ("doi", work.doi.as_deref().map(verbatim)),
        ("pmid", text(&work.pmid)),
        ("pmcid", text(&work.pmcid)),
        ("url", work.url.as_deref().map(verbatim)),
        ("urldate", text(&work.accessed)),
        ("note", work.note()),
    ];
    let line = |(name, value): (&str, Option<String>)| {
        value.filter(|value| !value.is_empty()).map(|value| format!(",\n  {name} = {{{value}}}"))
    };
    format!("@{kind}{{{}{}\n}}", work.key(), fields.into_iter().filter_map(line).collect::<String>())
}

fn names(names: &[Name]) -> String {
    let part = |part: &str| escape(part).replace(" and ", " {and} ").replace(',', "{,}");
    let name = |name: &Name| match (&name.given, &name.suffix) {
        (Some(given), Some(suffix)) => format!("{}, {}, {}", part(&name.family), part(suffix), part(given)),
        (Some(given), None) => format!("{}, {}", part(&name.family), part(given)),
        (None, _) => format!("{{{}}}", escape(&name.family)),
    };
    names.iter().map(name).collect::<Vec<_>>().join(" and ")
}

fn escape(text: &str) -> String {
    let mut out = String::new();
    for c in one_line(text).chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' => out.extend(['\\', c]),
            // BibTeX counts braces even after a backslash.
            '{' => out.push_str("\\textbraceleft{}"),
            '}' => out.push_str("\\textbraceright{}"),
            '\\' => out.push_str("\\textbackslash{}"),
            '^' => out.push_str("\\textasciicircum{}"),
            '~' => out.push_str("\\textasciitilde{}"),
            _ => out.push(c),
        }
    }
    out
}

fn verbatim(address: &str) -> String {
    one_line(address).replace('{', "%7B").replace('}', "%7D").replace('\\', "%5C")
}
