//! Code, with its lines and its language.

use html5ever::local_name;

use super::writer::Writer;
use crate::html::dom::{Dom, Role};
use crate::text::{one_line, without_controls};

/// The text of a listing. Highlighters often make each line an element and write no line feeds.
pub fn text(dom: &Dom, index: usize) -> String {
    fn gather(dom: &Dom, index: usize, text: &mut String) {
        let end_line = |text: &mut String| {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
        };
        let mut after_line = false;
        for child in dom.children(index) {
            let node = &dom.nodes[child];
            let is_line = (node.role.is_block() && node.role != Role::Cell)
                || (node.classes().any(|class| matches!(class, "line" | "code-line")) && node.role == Role::Inline);
            match node.role {
                Role::Data => continue,
                _ if node.name == local_name!("button") => continue,
                Role::Text if after_line => text.push_str(node.text.strip_prefix('\n').unwrap_or(&node.text)),
                Role::Text => text.push_str(&node.text),
                Role::Break if after_line => {}
                Role::Break => text.push('\n'),
                _ if is_line => {
                    end_line(text);
                    let start = text.len();
                    gather(dom, child, text);
                    if text.len() == start && node.role == Role::Inline {
                        text.push('\n');
                    }
                    end_line(text);
                }
                _ => gather(dom, child, text),
            }
            after_line = is_line;
        }
    }
    let mut text = String::new();
    gather(dom, index, &mut text);
    without_controls(&text).replace('\u{a0}', " ")
}

/// One more backtick than the longest run of them in `text`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

pub fn span(text: &str) -> Option<String> {
    let text = one_line(text)?;
    let (fence, pad) = (fence(&text, 1), if text.contains('`') { " " } else { "" });
    Some(format!("{fence}{pad}{text}{pad}{fence}"))
}

pub fn write_block(dom: &Dom, index: usize, out: &mut Writer) {
    let text = text(dom, index);
    let lines = text.trim_end().lines().skip_while(|line| line.trim().is_empty());
    if out.plain {
        return out.lines(lines);
    }
    let fence = fence(&text, 3);
    let opening = format!("{fence}{}", language(dom, index).unwrap_or_default());
    out.lines(std::iter::once(&*opening).chain(lines).chain([&*fence]));
}

pub fn language(dom: &Dom, index: usize) -> Option<&str> {
    const PREFIXES: [&str; 5] = ["language-", "lang-", "highlight-source-", "highlight-", "brush:"];
    let code = dom.children(index).find(|&child| dom.nodes[child].name == local_name!("code"));
    let named = |node: usize| {
        let node = &dom.nodes[node];
        let class = node.attribute(local_name!("class")).unwrap_or_default();
        let after_marker = || {
            ["brush: ", "sourceCode "].iter().find_map(|marker| class.split_once(marker)?.1.split([' ', ';']).next())
        };
        let prefixed = || {
            node.classes().find_map(|class| {
                PREFIXES.iter().find_map(|prefix| class.strip_prefix(prefix)).filter(|name| !name.is_empty())
            })
        };
        node.attribute(local_name!("language")).or_else(prefixed).or_else(after_marker)
    };
    let name = code.into_iter().chain(dom.lineage(index).take(3)).find_map(named)?;
    let is_name = name.len() <= 20 && name.chars().all(|c| c.is_ascii_alphanumeric() || "+#-_".contains(c));
    (is_name && !matches!(name, "none" | "default" | "plaintext" | "undefined")).then_some(name)
}
