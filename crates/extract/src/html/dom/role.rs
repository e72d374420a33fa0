//! What each element means for reading.

use html5ever::{Attribute, LocalName, local_name};

use super::{Dom, Node, clutter, find};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Text,
    /// Left out of the tree.
    Unseen,
    /// In the tree for its metadata, and never shown.
    Data,
    Inline,
    Link,
    Strong,
    Emphasis,
    Struck,
    Code,
    Superscript,
    Subscript,
    Image,
    Math,
    Input,
    Break,
    Rule,
    Block,
    Paragraph,
    Heading(u8),
    Preformatted,
    Quote,
    List,
    Item,
    /// A table of data. The parts of one that only lays out the page are blocks.
    Table,
    Row,
    Cell,
}

impl Role {
    pub(super) fn of(name: &LocalName, attributes: &[Attribute]) -> Self {
        let has = |name, start: &str| find(attributes, name).is_some_and(|value| value.starts_with(start));
        match &**name {
            "" => Self::Text,
            // KaTeX and MathJax draw a formula a second time for the eye.
            "span" if has(local_name!("class"), "katex-html") || has(local_name!("class"), "MathJax_Preview") => {
                Self::Unseen
            }
            "img" if has(local_name!("class"), "mwe-math-fallback") => Self::Unseen,
            "a" => Self::Link,
            "p" => Self::Paragraph,
            "li" => Self::Item,
            "ul" | "ol" | "menu" => Self::List,
            "div" | "html" | "body" | "main" | "article" | "section" | "nav" | "aside" | "header" | "footer"
            | "form" | "figure" | "figcaption" | "dl" | "dt" | "dd" | "address" | "details" | "summary" | "dialog"
            | "center" | "fieldset" | "legend" | "hgroup" | "caption" | "thead" | "tbody" | "tfoot" | "search"
            | "button" => Self::Block,
            "b" | "strong" => Self::Strong,
            "i" | "em" => Self::Emphasis,
            "s" | "del" | "strike" => Self::Struck,
            "code" | "kbd" | "samp" | "tt" => Self::Code,
            "sup" => Self::Superscript,
            "sub" => Self::Subscript,
            "img" => Self::Image,
            "input" => Self::Input,
            "br" => Self::Break,
            "hr" => Self::Rule,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Self::Heading(name.as_bytes()[1] - b'0'),
            "pre" | "xmp" | "listing" | "plaintext" => Self::Preformatted,
            "blockquote" => Self::Quote,
            "table" => Self::Table,
            "tr" => Self::Row,
            "td" | "th" => Self::Cell,
            "math" => Self::Math,
            "script" if has(local_name!("type"), "math/tex") => Self::Math,
            "script" | "meta" | "title" | "base" | "iframe" => Self::Data,
            "template" if has(local_name!("shadowrootmode"), "") => Self::Block,
            "none" | "template" | "style" | "link" | "svg" | "select" | "datalist" | "textarea" | "canvas"
            | "video" | "audio" | "object" | "noembed" | "source" | "map" | "rp" | "rt" | "mjx-math" => Self::Unseen,
            _ => Self::Inline,
        }
    }

    /// Whether the element is one run of text, whatever blocks it holds.
    pub fn is_indivisible(self) -> bool {
        matches!(self, Self::Preformatted | Self::Row | Self::Heading(_))
    }

    /// Whether the element starts and ends a run of text.
    pub fn is_block(self) -> bool {
        use Role::*;
        matches!(self, Rule | Block | Paragraph | Heading(_) | Preformatted | Quote | List | Item | Table | Row | Cell)
    }
}

/// Settles the roles that depend on what an element holds.
pub(super) fn refine(mut dom: Dom) -> Dom {
    const LARGEST_HEADING: usize = 80;
    for index in 0..dom.nodes.len() {
        let node = &dom.nodes[index];
        match node.role {
            Role::Table if !holds_data(&dom, index) => {
                let parts: Vec<usize> =
                    dom.rows(index).flat_map(|row| dom.children(row).chain([row])).chain([index]).collect();
                for part in parts {
                    if matches!(dom.nodes[part].role, Role::Table | Role::Row | Role::Cell) {
                        dom.nodes[part].role = Role::Block;
                    }
                }
            }
            // An unclosed heading swallows the paragraphs after it.
            Role::Heading(_) if dom.subtree(index).len() > LARGEST_HEADING => dom.nodes[index].role = Role::Block,
            Role::Code if is_listing(&dom, index) => dom.nodes[index].role = Role::Preformatted,
            Role::Block if node.name == local_name!("button") && is_in_sentence(&dom, index) => {
                dom.nodes[index].role = Role::Inline;
            }
            _ => {}
        }
    }
    clutter::set_aside(&mut dom);
    dom
}

impl Dom {
    /// A table's own rows, without those of tables inside it.
    pub fn rows(&self, table: usize) -> impl Iterator<Item = usize> {
        let rows = self.children(table).flat_map(|section| self.children(section));
        rows.filter(|&row| self.nodes[row].name == local_name!("tr"))
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = usize> {
        self.children(row).filter(|&cell| self.nodes[cell].role == Role::Cell)
    }
}

fn holds_data(dom: &Dom, table: usize) -> bool {
    const LONGEST_PLAIN_CELL: usize = 1200;
    const MOST_BLOCKS_IN_PLAIN_CELL: usize = 12;
    let inside = &dom.subtree(table)[1..];
    if matches!(dom.nodes[table].attribute(local_name!("role")), Some("presentation" | "none"))
        || inside.iter().any(|node| matches!(node.role, Role::Table | Role::Heading(1)))
        || dom.rows(table).all(|row| dom.cells(row).count() < 2)
    {
        return false;
    }
    let is_plain = |cell: usize| {
        let nodes = dom.subtree(cell);
        nodes.iter().map(|node| node.text.trim().len()).sum::<usize>() <= LONGEST_PLAIN_CELL
            && nodes.iter().filter(|node| node.role.is_block()).count() <= MOST_BLOCKS_IN_PLAIN_CELL
            && nodes.iter().all(|node| node.role != Role::Preformatted)
    };
    let has_header = inside.iter().any(|node| node.name == local_name!("th"));
    has_header || dom.rows(table).flat_map(|row| dom.cells(row)).all(is_plain)
}

/// Whether a `<code>` outside `<pre>` is laid out in lines.
fn is_listing(dom: &Dom, code: usize) -> bool {
    let node = &dom.nodes[code];
    let breaks_line = |node: &Node| node.role == Role::Break || node.role.is_block();
    let alone = || !is_in_sentence(dom, code) && dom.nodes[node.parent].name == local_name!("div");
    node.name == local_name!("code")
        && (dom.children(code).any(|child| breaks_line(&dom.nodes[child]))
            || (alone() && dom.children(code).any(|child| dom.nodes[child].text.trim().contains('\n'))))
}

fn is_in_sentence(dom: &Dom, index: usize) -> bool {
    let parent = dom.nodes[index].parent;
    let mut neighbours = [index - 1, dom.nodes[index].end].into_iter().filter_map(|index| dom.nodes.get(index));
    neighbours.any(|node| node.parent == parent && !node.text.trim().is_empty())
}
