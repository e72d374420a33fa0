//! Elements that are never content, whatever they say.

use html5ever::local_name;

use super::{Dom, Node, Role};

/// Turns clutter into `Role::Data`, so that it is neither shown nor counted.
pub(super) fn set_aside(dom: &mut Dom) {
    let is_landmark = |node: &Node| node.role == Role::Heading(1) || node.name == local_name!("main");
    let landmarks: Vec<usize> = (0..dom.nodes.len()).filter(|&index| is_landmark(&dom.nodes[index])).collect();
    let mut index = 1;
    while let Some(node) = dom.nodes.get(index) {
        let end = node.end;
        // A wrapper of the page may be named after the dialog that it is showing.
        let holds_page = || {
            let holds_first_landmark = landmarks.first().is_some_and(|first| (index..end).contains(first));
            holds_first_landmark || node.name == local_name!("body") || node.name == local_name!("html")
        };
        if node.role != Role::Text && (is_decoration(dom, index) || (is_dialog(dom, index) && !holds_page())) {
            dom.nodes[index].role = Role::Data;
            index = end;
        } else {
            index += 1;
        }
    }
}

fn is_dialog(dom: &Dom, index: usize) -> bool {
    const CONSENT: [&str; 10] = [
        "cookie-consent",
        "cookieconsent",
        "cookie-banner",
        "cookie-notice",
        "cookie-law",
        "cookie-bar",
        "cookiebot",
        "consent-banner",
        "consent-sdk",
        "consent-manager",
    ];
    let node = &dom.nodes[index];
    let asks_consent = |name| {
        let is_candidate = |name: &&str| name.contains("ookie") || name.contains("onsent");
        let name = node.attribute(name).filter(is_candidate).map(|name| name.to_ascii_lowercase().replace('_', "-"));
        name.is_some_and(|name| CONSENT.iter().any(|mark| name.contains(mark)))
    };
    node.role == Role::Block
        && (node.name == local_name!("dialog")
            || matches!(node.attribute(local_name!("role")), Some("dialog" | "alertdialog"))
            || asks_consent(local_name!("id"))
            || asks_consent(local_name!("class")))
}

/// Line numbers beside code, icon fonts' names, the marks that link to a heading, and hidden sort keys.
fn is_decoration(dom: &Dom, index: usize) -> bool {
    // Longer hidden text is usually what "read more" reveals.
    const LONGEST_HIDDEN: usize = 100;
    let (node, inside) = (&dom.nodes[index], dom.subtree(index));
    let is_mark = |node: &Node| {
        node.role != Role::Image && node.text.chars().all(|c| c.is_whitespace() || "#¶🔗⚓\u{200b}\u{f0c1}".contains(c))
    };
    if node.role == Role::Link && inside.len() <= 3 && inside.iter().all(is_mark) {
        return node.attribute(local_name!("href")).is_some_and(|href| href.contains('#'));
    }
    if !node.role.is_block() && inside.len() <= 8 && node.is_undisplayed() && node.role != Role::Input {
        let length: usize = inside.iter().map(|node| node.text.len()).sum();
        return length <= LONGEST_HIDDEN && inside.iter().all(|node| node.role != Role::Math);
    }
    let is_number = |node: &Node| node.text.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace());
    let in_listing = || dom.lineage(index).take(6).any(|outer| dom.nodes[outer].role == Role::Preformatted);
    node.classes().any(|class| match class {
        "linenos" | "lineno" | "linenodiv" | "gutter" | "rouge-gutter" | "line-numbers-rows" | "hljs-ln-numbers" => {
            inside.iter().all(is_number)
        }
        "lnt" | "ln" | "linenumber" | "line-number" => inside.iter().all(is_number) && in_listing(),
        "mw-editsection" => true,
        _ => class.starts_with("material-icons") || class.starts_with("material-symbols"),
    })
}
