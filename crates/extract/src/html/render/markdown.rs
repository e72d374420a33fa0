//! Walks the selected nodes and writes Markdown, or plain text with the same layout.

use html5ever::local_name;

use super::writer::{Gap, Mark, Writer};
use super::{Source, code, inline, table};
use crate::html::dom::Role;

pub fn render(source: Source<'_>, plain: bool) -> String {
    let mut walk = Walk { source, out: Writer::new(plain), in_item: false, item_end: 0 };
    walk.node(0);
    walk.out.finish()
}

/// What an element holds, on one line.
pub fn one_line(source: Source<'_>, index: usize, plain: bool) -> String {
    let mut walk = Walk { source, out: Writer::new(plain), in_item: false, item_end: 0 };
    walk.out.one_line = true;
    walk.children(index);
    walk.out.finish()
}

struct Walk<'a> {
    source: Source<'a>,
    out: Writer,
    in_item: bool,
    /// The length of the output when the last item ended.
    item_end: usize,
}

impl Walk<'_> {
    fn children(&mut self, parent: usize) {
        let dom = self.source.dom;
        let mut previous = Role::Text;
        for child in dom.children(parent) {
            let role = dom.nodes[child].role;
            match (previous, role) {
                (Role::Link, Role::Link) => self.out.gap(Gap::Space),
                (Role::Inline | Role::Link | Role::Strong | Role::Struck, Role::Inline | Role::Link | Role::Struck) => {
                    self.out.gap(Gap::Seam);
                }
                _ => {}
            }
            self.node(child);
            previous = role;
        }
    }

    fn node(&mut self, index: usize) {
        let node = &self.source.dom.nodes[index];
        if node.role == Role::Break {
            return self.out.line_break();
        }
        if node.role.is_block() {
            self.part();
        }
        if !self.source.shown[index] {
            return self.out.gap(if node.text.is_empty() { Gap::None } else { Gap::Space });
        }
        if node.role != Role::Item && !self.out.one_line && self.source.starts_post(index) {
            self.part();
            self.out.lines(["---"].into_iter());
            self.part();
        }
        match node.role {
            Role::Text => self.out.text(&node.text),
            Role::Data | Role::Unseen | Role::Input | Role::Break | Role::Rule => {}
            Role::Link => self.link(index),
            Role::Strong => self.marked(index, Mark::Pair("**")),
            Role::Emphasis => self.marked(index, Mark::Pair("*")),
            Role::Struck => self.marked(index, Mark::Pair("~~")),
            Role::Code => self.code(index),
            Role::Preformatted if self.out.one_line => self.code(index),
            Role::Preformatted => code::write_block(self.source.dom, index, &mut self.out),
            Role::Superscript | Role::Subscript => match inline::script(self.source.dom, index) {
                Some(text) => self.out.text(&text),
                None => self.children(index),
            },
            Role::Math => inline::formula(self.source.dom, index).iter().for_each(|tex| self.out.raw(tex)),
            Role::Image => self.image(index),
            _ if self.out.one_line => self.children(index),
            Role::Heading(level) => self.heading(index, level),
            Role::Quote if !self.out.plain => {
                self.out.push_prefix("> ".into(), "> ".into());
                self.children(index);
                self.out.pop_prefix();
            }
            Role::List => self.list(index),
            Role::Item => self.item(index, "- ".into()),
            Role::Table => {
                let dom = self.source.dom;
                dom.children(index)
                    .filter(|&child| dom.nodes[child].name == local_name!("caption"))
                    .for_each(|caption| self.node(caption));
                table::write(self.source, index, &mut self.out);
            }
            Role::Inline | Role::Block | Role::Paragraph | Role::Quote | Role::Row | Role::Cell => self.children(index),
        }
        if node.role.is_block() {
            self.part();
        }
    }

    fn part(&mut self) {
        if !self.out.at_item_start() {
            self.out.gap(Gap::Paragraph);
        }
    }

    fn marked(&mut self, index: usize, mark: Mark) {
        if self.out.marks.contains(&mark) {
            return self.children(index);
        }
        self.out.marks.push(mark);
        self.children(index);
        self.out.marks.pop();
    }

    fn link(&mut self, index: usize) {
        let dom = self.source.dom;
        let is_nested = self.out.marks.iter().any(|mark| matches!(mark, Mark::Link(_)));
        let has_text = || dom.subtree(index).iter().any(|node| !node.text.trim().is_empty());
        let target =
            (!self.out.plain && !is_nested && has_text()).then(|| self.source.link(&dom.nodes[index])).flatten();
        match target {
            Some(target) => self.marked(index, Mark::Link(inline::destination(&target).into())),
            None => self.children(index),
        }
    }

    fn code(&mut self, index: usize) {
        let dom = self.source.dom;
        let inner_link = dom.subtree(index).iter().any(|node| node.role == Role::Link);
        if inner_link || self.out.plain {
            return self.children(index);
        }
        let text = code::text(dom, index);
        if text.starts_with(char::is_whitespace) {
            self.out.gap(Gap::Space);
        }
        if let Some(span) = code::span(&text) {
            self.out.raw(&span);
        }
        if text.ends_with(char::is_whitespace) {
            self.out.gap(Gap::Space);
        }
    }

    fn image(&mut self, index: usize) {
        match self.source.image(index) {
            Some((text, None)) => {
                self.out.gap(Gap::Seam);
                self.out.text(&text);
                self.out.gap(if text.is_ascii() { Gap::Space } else { Gap::None });
            }
            Some((description, Some(address))) if !self.out.plain => {
                self.out.raw(&inline::image(&description, &address))
            }
            _ => {}
        }
    }

    fn heading(&mut self, index: usize, level: u8) {
        let marker = if self.out.plain { String::new() } else { "#".repeat(level.into()) + " " };
        self.out.push_prefix(marker, String::new());
        // A heading is already strong.
        let marks = std::mem::take(&mut self.out.marks);
        self.out.marks.extend(marks.iter().filter(|mark| matches!(mark, Mark::Link(_))).cloned());
        self.out.one_line = true;
        self.children(index);
        self.out.one_line = false;
        self.out.marks = marks;
        self.out.pop_prefix();
    }

    fn list(&mut self, index: usize) {
        let dom = self.source.dom;
        let is_ordered = dom.nodes[index].name == local_name!("ol");
        let start = dom.nodes[index].attribute(local_name!("start")).and_then(|start| start.trim().parse::<u16>().ok());
        let mut number = usize::from(start.unwrap_or(1));
        if self.in_item && number == 1 {
            self.item_end = self.out.len();
        }
        for child in dom.children(index) {
            if dom.nodes[child].role != Role::Item {
                self.node(child);
                continue;
            }
            if self.source.shown[child] {
                self.item(child, if is_ordered { format!("{number}. ") } else { "- ".into() });
            }
            number += 1;
        }
    }

    fn item(&mut self, index: usize, marker: String) {
        if self.out.len() == self.item_end && !self.out.at_item_start() {
            self.out.tighten();
        }
        let indent = " ".repeat(marker.len());
        self.out.push_prefix(marker, indent);
        let was_in_item = std::mem::replace(&mut self.in_item, true);
        let start = self.out.len();
        self.children(index);
        self.in_item = was_in_item;
        self.out.pop_prefix();
        if self.out.len() > start {
            self.item_end = self.out.len();
        }
        self.part();
    }
}
