//! Small pieces of a line: link targets, pictures, exponents and formulas.

use html5ever::local_name;

use crate::html::dom::{Dom, Role};
use crate::text::one_line;

pub fn destination(address: &str) -> String {
    let is_simple = |part: &str| !part.contains(['(', ')']);
    let one_pair = address.split_once('(').and_then(|(before, rest)| Some((before, rest.split_once(')')?)));
    let balanced = one_pair.is_some_and(|(before, (inside, after))| [before, inside, after].into_iter().all(is_simple));
    let mut escaped = String::with_capacity(address.len());
    for c in address.chars() {
        match c {
            '(' | ')' if balanced => escaped.push(c),
            '(' | ')' | ' ' | '<' | '>' | '\\' | '`' => escaped.push_str(&format!("%{:02X}", c as u8)),
            _ => escaped.push(c),
        }
    }
    escaped
}

pub fn image(description: &str, address: &str) -> String {
    let description = description.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    format!("![{}]({})", description.replace('<', "\\<").replace('`', "\\`"), destination(address))
}

/// Raised or lowered text, written so that 10<sup>3</sup> never reads as 103. None if it reads well as it is.
pub fn script(dom: &Dom, index: usize) -> Option<String> {
    const PLAIN: &str = "0123456789+-−–=()";
    let (sign, forms) = match dom.nodes[index].role {
        Role::Superscript => ('^', "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"),
        _ => ('_', "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"),
    };
    let text = dom.label(index)?;
    let leads_away = dom
        .subtree(index)
        .iter()
        .any(|node| node.attribute(local_name!("href")).is_some_and(|href| !href.starts_with('#')));
    let is_ordinal = matches!(&*text, "st" | "nd" | "rd" | "th");
    if leads_away
        || is_ordinal
        || text.len() > 24
        || text.starts_with('[')
        || !text.contains(|c: char| c.is_alphanumeric() || PLAIN.contains(c))
    {
        return None;
    }
    let is_citation = dom.subtree(index).iter().any(|node| node.role == Role::Link)
        || dom.nodes[dom.nodes[index].parent].role == Role::Link;
    let shifted: Option<String> =
        text.chars().map(|c| forms.chars().nth(PLAIN.chars().position(|plain| plain == c)?)).collect();
    Some(match shifted {
        _ if is_citation && sign == '^' => format!("[{text}]"),
        Some(shifted) => shifted,
        None if text.chars().all(char::is_alphanumeric) => format!("{sign}{text}"),
        None => format!("{sign}({text})"),
    })
}

/// A formula as TeX between dollar signs: the page's own source for it, or else its MathML spelled out.
pub fn formula(dom: &Dom, index: usize) -> Option<String> {
    let is_tex =
        |&node: &usize| dom.nodes[node].attribute(local_name!("encoding")).is_some_and(|name| name.contains("tex"));
    let source = (index..dom.nodes[index].end).find(is_tex).map(|node| dom.text(node));
    let source = source.or_else(|| dom.nodes[index].attribute(local_name!("alttext")).map(str::to_owned));
    let tex = source.unwrap_or_else(|| {
        let mut tex = String::new();
        spell(dom, index, &mut tex);
        tex
    });
    // Markdown readers that know no math must not find a tag or a link in it.
    one_line(&tex).map(|tex| format!("${}$", tex.replace('<', "< ").replace("](", "] (")))
}

fn spell(dom: &Dom, index: usize, tex: &mut String) {
    let node = &dom.nodes[index];
    let (opening, between, closing): (&str, &[&str], &str) = match &*node.name {
        "annotation" | "annotation-xml" => return,
        "msup" | "mover" => ("", &["^{"], "}"),
        "msub" | "munder" => ("", &["_{"], "}"),
        "msubsup" | "munderover" => ("", &["_{", "}^{"], "}"),
        "mfrac" => ("\\frac{", &["}{"], "}"),
        "msqrt" => ("\\sqrt{", &[], "}"),
        "mroot" => ("{", &["}^{1/"], "}"),
        "mfenced" => ("(", &[], ")"),
        "mtd" => ("", &[], " & "),
        "mtr" => ("", &[], " \\\\ "),
        _ => (&node.text, &[], ""),
    };
    tex.push_str(opening);
    let parts = dom
        .children(index)
        .filter(|&child| dom.nodes[child].role != Role::Text || !dom.nodes[child].text.trim().is_empty());
    for (position, child) in parts.enumerate() {
        tex.push_str(position.checked_sub(1).and_then(|gap| between.get(gap)).unwrap_or(&""));
        spell(dom, child, tex);
    }
    tex.push_str(closing);
}
