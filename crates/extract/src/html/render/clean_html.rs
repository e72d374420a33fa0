//! Writes the selected nodes as HTML with structure and links only.

use html5ever::local_name;

use super::writer::is_invisible;
use super::{Source, code, inline, table};
use crate::html::dom::Role;

pub fn render(source: Source<'_>) -> String {
    let mut out = String::new();
    write(source, 0, &mut out);
    out.trim().to_owned()
}

fn escape(text: &str, out: &mut String) {
    for part in text.split(|c| is_invisible(c) && !matches!(c, '\n' | '\t')) {
        html_escape::encode_double_quoted_attribute_to_string(part, out);
    }
}

fn open(tag: &str, attributes: &[(&str, Option<String>)], out: &mut String) {
    out.extend(["<", tag]);
    for (name, value) in attributes.iter().filter_map(|(name, value)| Some((*name, value.as_ref()?))) {
        out.extend([" ", name, "=\""]);
        escape(value, out);
        out.push('"');
    }
    out.push('>');
}

fn write(source: Source<'_>, index: usize, out: &mut String) {
    let dom = source.dom;
    let node = &dom.nodes[index];
    if !source.shown[index] && node.role != Role::Break {
        return;
    }
    if source.starts_post(index) && node.role == Role::Block {
        out.push_str("<hr>\n");
    }
    let has_own_text = || dom.children(index).any(|child| source.shown[child] && !dom.nodes[child].role.is_block());
    let tag = match node.role {
        Role::Data | Role::Unseen | Role::Input | Role::Rule => return,
        Role::Break if out.is_empty() || out.ends_with('\n') => return,
        Role::Break => return out.push_str("<br>"),
        Role::Text | Role::Math | Role::Image | Role::Preformatted => return leaf(source, index, out),
        Role::Inline => None,
        Role::Block if matches!(&*node.name, "caption" | "dl" | "dt" | "dd" | "figure" | "figcaption") => {
            Some(&*node.name)
        }
        Role::Block => has_own_text().then_some("div"),
        Role::Link => source.link(node).map(|_| "a"),
        _ => Some(&*node.name),
    };
    if let Some(tag) = tag {
        open_element(source, index, tag, out);
    }
    dom.children(index).for_each(|child| write(source, child, out));
    if let Some(tag) = tag {
        out.extend(["</", tag, if node.role.is_block() && node.role != Role::Cell { ">\n" } else { ">" }]);
    }
}

fn open_element(source: Source<'_>, index: usize, tag: &str, out: &mut String) {
    let node = &source.dom.nodes[index];
    let count = |name| Some(table::span(node, name)).filter(|count| *count > 1).map(|count| count.to_string());
    let attributes = [
        ("href", (node.role == Role::Link).then(|| source.link(node)).flatten()),
        ("colspan", count(local_name!("colspan"))),
        ("rowspan", count(local_name!("rowspan"))),
        ("start", count(local_name!("start"))),
    ];
    open(tag, &attributes, out);
}

fn leaf(source: Source<'_>, index: usize, out: &mut String) {
    let dom = source.dom;
    let node = &dom.nodes[index];
    match node.role {
        Role::Math => escape(&inline::formula(dom, index).unwrap_or_default(), out),
        Role::Image => match source.image(index) {
            Some((text, None)) => escape(&text, out),
            Some((description, address)) => open("img", &[("src", address), ("alt", Some(description))], out),
            None => {}
        },
        Role::Preformatted => {
            out.push_str("<pre>");
            open("code", &[("class", code::language(dom, index).map(|name| format!("language-{name}")))], out);
            escape(code::text(dom, index).trim_end(), out);
            out.push_str("</code></pre>\n");
        }
        _ => {
            for (position, word) in node.text.split(char::is_whitespace).enumerate() {
                if position > 0 && !out.ends_with([' ', '\n']) {
                    out.push(' ');
                }
                escape(word, out);
            }
        }
    }
}
