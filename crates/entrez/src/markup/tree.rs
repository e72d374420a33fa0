//! A tree in two flat buffers, which are reused from one record to the next.

use std::borrow::Cow;

use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attributes;

#[derive(Default)]
pub struct Tree {
    chars: String,
    slots: Vec<Slot>,
    open: Vec<usize>,
    in_text: bool,
}

/// An element's name and attributes, or with an empty name a run of text.
struct Slot {
    start: usize,
    name_end: usize,
    end: usize,
    /// The first slot that is not inside this one.
    after: usize,
}

impl Tree {
    pub(super) fn clear(&mut self) {
        self.chars.clear();
        self.slots.clear();
    }

    fn push(&mut self, name: &str, rest: &str) {
        let start = self.chars.len();
        self.chars.push_str(name);
        self.chars.push_str(rest);
        let after = self.slots.len() + 1;
        self.slots.push(Slot { start, name_end: start + name.len(), end: self.chars.len(), after });
    }

    pub(super) fn open(&mut self, name: &str, attributes: &str) {
        self.open.push(self.slots.len());
        self.push(if name.is_empty() { "_" } else { name }, attributes);
        self.in_text = false;
    }

    pub(super) fn close(&mut self) {
        if let Some(index) = self.open.pop() {
            self.slots[index].after = self.slots.len();
        }
        self.in_text = false;
    }

    pub(super) fn add_text(&mut self, text: &str) {
        match self.slots.last_mut() {
            Some(last) if self.in_text => {
                self.chars.push_str(text);
                last.end = self.chars.len();
            }
            _ => self.push("", text),
        }
        self.in_text = true;
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }
}

/// A name without its namespace prefix. Names are too short for `split` to pay.
pub(super) fn unprefixed(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

/// An element. Names are matched without case, since NCBI's JSON is its XML in lower case.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    index: usize,
}

/// A part of mixed content.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Text(&'a str),
    Element(Node<'a>),
}

impl<'a> Piece<'a> {
    fn element(self) -> Option<Node<'a>> {
        if let Self::Element(node) = self { Some(node) } else { None }
    }
}

impl<'a> Node<'a> {
    fn slot(self) -> &'a Slot {
        &self.tree.slots[self.index]
    }

    fn rest(self) -> &'a str {
        &self.tree.chars[self.slot().name_end..self.slot().end]
    }

    fn piece(self, index: usize) -> Piece<'a> {
        let node = Self { index, ..self };
        if node.slot().start == node.slot().name_end { Piece::Text(node.rest()) } else { Piece::Element(node) }
    }

    /// Without its namespace prefix.
    pub fn name(self) -> &'a str {
        &self.tree.chars[self.slot().start..self.slot().name_end]
    }

    pub fn is(self, name: &str) -> bool {
        self.has_name(name.as_bytes())
    }

    fn has_name(self, name: &[u8]) -> bool {
        self.tree.chars.as_bytes()[self.slot().start..self.slot().name_end].eq_ignore_ascii_case(name)
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
        let mut all = Attributes::new(self.rest(), 0);
        all.with_checks(false);
        all.map_while(Result::ok).filter(|it| !it.key.0.starts_with("xmlns")).map(|it| {
            let value = match it.value {
                Cow::Borrowed(raw) => unescape(raw).unwrap_or(Cow::Borrowed(raw)),
                owned => owned,
            };
            (unprefixed(it.key.0), value)
        })
    }

    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        self.attributes().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub fn has(self, attribute: &str, value: &str) -> bool {
        self.attribute(attribute).is_some_and(|own| own.eq_ignore_ascii_case(value))
    }

    pub fn pieces(self) -> impl Iterator<Item = Piece<'a>> + Clone {
        let inside = move |index: usize| (index < self.slot().after).then_some(index);
        std::iter::successors(inside(self.index + 1), move |index| inside(self.tree.slots[*index].after))
            .map(move |index| self.piece(index))
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.pieces().filter_map(Piece::element)
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.slot().after).filter_map(move |index| self.piece(index).element())
    }

    pub fn named(self, name: &'a str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is(name))
    }

    /// The first element on an exact path of child names, such as `Journal/Title`.
    pub fn at(self, path: &str) -> Option<Self> {
        path.as_bytes()
            .split(|byte| *byte == b'/')
            .try_fold(self, |node, name| node.children().find(|child| child.has_name(name)))
    }

    /// The children of the element at `path`: the items of a list, in XML or JSON.
    pub fn items(self, path: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.at(path).into_iter().flat_map(Self::children)
    }

    /// The text at `path`, unless it is missing or blank.
    pub fn get(self, path: &str) -> Option<String> {
        self.at(path)?.filled()
    }

    /// The first of several paths that has text.
    pub fn get_any(self, paths: &[&str]) -> Option<String> {
        paths.iter().find_map(|path| self.get(path))
    }

    pub fn number<T: std::str::FromStr>(self, path: &str) -> Option<T> {
        self.get(path)?.parse().ok()
    }

    /// The texts of the items at `path`.
    pub fn texts(self, path: &str) -> Vec<String> {
        self.items(path).filter_map(Self::filled).collect()
    }

    pub fn filled(self) -> Option<String> {
        Some(self.text()).filter(|text| !text.is_empty())
    }

    /// Whether it holds elements or nothing, and not a text in their place.
    pub fn is_list(self) -> bool {
        self.children().next().is_some() || self.filled().is_none()
    }

    /// All the text inside, exactly as it stands.
    pub fn verbatim(self) -> String {
        let text = |index| if let Piece::Text(text) = self.piece(index) { text } else { "" };
        (self.index + 1..self.slot().after).map(text).collect()
    }
}
