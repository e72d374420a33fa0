//! A parsed page as one flat list of nodes in document order, so that a subtree is a range of indexes.

mod arena;
mod clutter;
mod role;
mod tokens;

use std::collections::HashMap;

use encoding_rs::{Encoding, UTF_8};
use html5ever::interface::TreeSink;
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, LocalName, local_name};

use self::arena::{COMMENT, Draft};
pub use self::role::Role;
use self::tokens::Stop;
use crate::text::{decode, one_line};
use crate::{MAX_DEPTH, Notice, Unreadable};

pub struct Node {
    pub role: Role,
    pub name: LocalName,
    pub text: StrTendril,
    /// The root, node 0, is its own parent.
    pub parent: usize,
    /// One past the last descendant.
    pub end: usize,
    attributes: Vec<Attribute>,
}

impl Node {
    pub fn attribute(&self, name: LocalName) -> Option<&str> {
        find(&self.attributes, name)
    }

    pub fn is_undisplayed(&self) -> bool {
        let hides = |rule: &str| {
            rule.split_once(':').is_some_and(|(property, value)| match property.trim() {
                "display" => value.contains("none"),
                "visibility" => value.contains("hidden"),
                _ => false,
            })
        };
        self.attribute(local_name!("hidden")).is_some()
            || self.attribute(local_name!("style")).is_some_and(|style| style.split(';').any(hides))
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute(local_name!("class")).unwrap_or_default().split_ascii_whitespace()
    }
}

fn find(attributes: &[Attribute], name: LocalName) -> Option<&str> {
    attributes.iter().find(|attribute| attribute.name.local == name).map(|attribute| &*attribute.value)
}

pub struct Dom {
    pub nodes: Vec<Node>,
}

impl Dom {
    /// Without a `certain` encoding the parser's first usable meta tag decides, as the HTML standard says.
    pub fn parse(bytes: &[u8], certain: Option<&'static Encoding>) -> Result<(Self, Option<Notice>), Unreadable> {
        let (html, notice) = decode(bytes, certain);
        match tokens::parse(&html, certain.is_none().then_some(UTF_8)) {
            Ok(arena) => Ok((Self::flatten(arena.finish())?, notice)),
            Err(Stop::Encoding(declared)) => Self::parse(bytes, Some(declared)),
            Err(Stop::Refused(refusal)) => Err(refusal),
        }
    }

    fn flatten(mut drafts: Vec<Draft>) -> Result<Self, Unreadable> {
        place_streamed_parts(&mut drafts);
        let mut nodes: Vec<Node> = Vec::with_capacity(drafts.len());
        // For each open element: its index in `nodes`, and the draft that follows it.
        let mut open: Vec<(usize, u32)> = Vec::new();
        let mut current = 0;
        loop {
            let draft = std::mem::take(&mut drafts[current as usize]);
            let role = Role::of(&draft.name, &draft.attributes);
            current = draft.next;
            if role != Role::Unseen {
                let (index, parent) = (nodes.len(), open.last().map_or(0, |&(index, _)| index));
                let Draft { name, text, attributes, first, next, .. } = draft;
                nodes.push(Node { role, name, text, parent, end: index + 1, attributes });
                if first != 0 {
                    open.push((index, next));
                    current = first;
                }
            }
            // Moving nodes can deepen a tree after they were counted.
            if open.len() > MAX_DEPTH {
                return Err(Unreadable::TooDeep { limit: MAX_DEPTH });
            }
            while current == 0 {
                let Some((index, next)) = open.pop() else { return Ok(role::refine(Self { nodes })) };
                nodes[index].end = nodes.len();
                current = next;
            }
        }
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let inside = move |index: usize| (index < self.nodes[parent].end).then_some(index);
        std::iter::successors(inside(parent + 1), move |&child| inside(self.nodes[child].end))
    }

    /// `index` and then its ancestors.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&node| (node != 0).then(|| self.nodes[node].parent))
    }

    pub fn subtree(&self, index: usize) -> &[Node] {
        &self.nodes[index..self.nodes[index].end]
    }

    pub fn text<'a>(&'a self, index: usize) -> String {
        let mut skip_to = 0;
        let is_shown = |&inner: &usize| {
            if inner >= skip_to && inner != index && self.nodes[inner].role == Role::Data {
                skip_to = self.nodes[inner].end;
            }
            inner >= skip_to
        };
        let text = |node: &'a Node| if node.role == Role::Break { " " } else { &*node.text };
        (index..self.nodes[index].end).filter(is_shown).map(|inner| text(&self.nodes[inner])).collect()
    }

    /// The text of a small element, such as a title or a name, on one line.
    pub fn label(&self, index: usize) -> Option<String> {
        const MOST_NODES: usize = 60;
        (self.subtree(index).len() <= MOST_NODES).then(|| one_line(&self.text(index))).flatten()
    }
}

/// React streams late content as `<div hidden id="S:1">`, which a script moves to `<template id="B:1">` (in place of
/// the placeholder that follows it) or to `<template id="P:1">`.
fn place_streamed_parts(drafts: &mut [Draft]) {
    let key = |draft: &Draft, marks: &[&str]| {
        let id = find(&draft.attributes, local_name!("id"))?;
        marks.iter().find_map(|mark| id.split_once(mark)).map(|(prefix, number)| format!("{prefix}{number}"))
    };
    let mut slots: HashMap<String, usize> = HashMap::new();
    for index in 0..drafts.len() {
        let draft = &drafts[index];
        if draft.name == local_name!("template") {
            slots.extend(key(draft, &["B:", "P:"]).map(|key| (key, index)));
        } else if find(&draft.attributes, local_name!("hidden")).is_some()
            && let Some(key) = key(draft, &["S:"])
        {
            let Some(slot) = slots.remove(&key) else {
                drafts[index].attributes.clear();
                continue;
            };
            if find(&drafts[slot].attributes, local_name!("id")).is_some_and(|id| id.contains("B:")) {
                const LONGEST_PLACEHOLDER: usize = 16;
                let after = |&id: &u32| Some(drafts[id as usize].next).filter(|&next| next != 0);
                let mut siblings = std::iter::successors(Some(slot as u32), after).take(LONGEST_PLACEHOLDER);
                if let Some(end) = siblings.find(|&id| drafts[id as usize].name == COMMENT) {
                    drafts[slot].next = end;
                }
            }
            drafts[slot].first = std::mem::take(&mut drafts[index].first);
            drafts[slot].name = local_name!("span");
        }
    }
}
