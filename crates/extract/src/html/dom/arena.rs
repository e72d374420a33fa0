//! The linked tree that html5ever builds and rearranges. It counts depth, size and work as it grows.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, ExpandedName, LocalName, Namespace, QualName, local_name, ns};

use crate::{MAX_DEPTH, MAX_NODES, Unreadable};

/// The tree builder searches its open elements for many tags. Real pages take under one step for each byte.
const STEPS_PER_BYTE: usize = 16;
const FREE_STEPS: usize = 4_000_000;

pub const COMMENT: LocalName = local_name!("none");

/// Links are indexes. The document is 0 and nobody's child or sibling, so 0 also stands for no link.
#[derive(Default)]
pub struct Draft {
    /// Empty for text.
    pub name: LocalName,
    pub attributes: Vec<Attribute>,
    pub text: StrTendril,
    pub first: u32,
    pub next: u32,
    last: u32,
    previous: u32,
    parent: Option<u32>,
    depth: u32,
}

#[derive(Clone)]
pub struct Handle {
    id: u32,
    name: LocalName,
    namespace: Namespace,
}

pub struct Arena {
    drafts: RefCell<Vec<Draft>>,
    too_deep: Cell<bool>,
    steps_left: Cell<usize>,
}

impl Arena {
    pub fn new(bytes: usize) -> Self {
        let mut drafts = Vec::with_capacity((bytes / 48).min(1 << 16));
        drafts.push(Draft { name: local_name!("html"), ..Draft::default() });
        let steps_left = Cell::new(FREE_STEPS + bytes * STEPS_PER_BYTE);
        Self { drafts: RefCell::new(drafts), too_deep: Cell::new(false), steps_left }
    }

    pub fn refusal(&self) -> Option<Unreadable> {
        if self.too_deep.get() {
            Some(Unreadable::TooDeep { limit: MAX_DEPTH })
        } else if self.steps_left.get() == 0 {
            Some(Unreadable::TooLarge { unit: "parsing steps for each byte (misnested tags)", limit: STEPS_PER_BYTE })
        } else if self.drafts.borrow().len() > MAX_NODES {
            Some(Unreadable::TooLarge { unit: "elements and runs of text", limit: MAX_NODES })
        } else {
            None
        }
    }

    fn step(&self) {
        self.steps_left.set(self.steps_left.get().saturating_sub(1));
    }

    fn create(&self, draft: Draft, namespace: Namespace) -> Handle {
        let mut drafts = self.drafts.borrow_mut();
        let handle = Handle { id: drafts.len() as u32, name: draft.name.clone(), namespace };
        drafts.push(draft);
        handle
    }

    fn detach(&self, id: u32) {
        let drafts = &mut *self.drafts.borrow_mut();
        let Draft { previous, next, .. } = drafts[id as usize];
        let Some(parent) = drafts[id as usize].parent.take() else { return };
        *(if previous == 0 { &mut drafts[parent as usize].first } else { &mut drafts[previous as usize].next }) = next;
        *(if next == 0 { &mut drafts[parent as usize].last } else { &mut drafts[next as usize].previous }) = previous;
    }

    /// Puts `id` under `parent`, before `next` or, if that is 0, last.
    fn link(&self, parent: u32, next: u32, id: u32) {
        self.detach(id);
        let drafts = &mut *self.drafts.borrow_mut();
        let before = if next == 0 { &mut drafts[parent as usize].last } else { &mut drafts[next as usize].previous };
        let previous = std::mem::replace(before, id);
        *(if previous == 0 { &mut drafts[parent as usize].first } else { &mut drafts[previous as usize].next }) = id;
        let depth = drafts[parent as usize].depth + 1;
        let draft = &mut drafts[id as usize];
        (draft.parent, draft.previous, draft.next, draft.depth) = (Some(parent), previous, next, depth);
        if depth as usize > MAX_DEPTH {
            self.too_deep.set(true);
        }
    }

    fn insert(&self, parent: u32, next: u32, child: NodeOrText<Handle>) {
        let handle = match child {
            NodeOrText::AppendNode(handle) => handle,
            NodeOrText::AppendText(text) => self.create(Draft { text, ..Draft::default() }, ns!()),
        };
        self.link(parent, next, handle.id);
    }

    fn parent(&self, handle: &Handle) -> Option<u32> {
        self.drafts.borrow()[handle.id as usize].parent
    }
}

impl TreeSink for Arena {
    type Handle = Handle;
    type Output = Vec<Draft>;
    type ElemName<'a> = ExpandedName<'a>;

    fn finish(self) -> Vec<Draft> {
        self.drafts.into_inner()
    }

    fn get_document(&self) -> Handle {
        Handle { id: 0, name: local_name!(""), namespace: ns!() }
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> ExpandedName<'a> {
        self.step();
        ExpandedName { ns: &target.namespace, local: &target.name }
    }

    fn same_node(&self, x: &Handle, y: &Handle) -> bool {
        self.step();
        x.id == y.id
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> Handle {
        self.create(Draft { name: name.local, attributes, ..Draft::default() }, name.ns)
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        self.create(Draft { name: COMMENT, ..Draft::default() }, ns!())
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.insert(parent.id, 0, child);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        if let Some(parent) = self.parent(sibling) {
            self.insert(parent, sibling.id, child);
        }
    }

    fn append_based_on_parent_node(&self, element: &Handle, previous: &Handle, child: NodeOrText<Handle>) {
        match self.parent(element) {
            Some(parent) => self.insert(parent, element.id, child),
            None => self.append(previous, child),
        }
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.detach(target.id);
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        let first = || self.drafts.borrow()[node.id as usize].first;
        while first() != 0 {
            self.step();
            self.link(new_parent.id, 0, first());
        }
    }

    fn get_template_contents(&self, target: &Handle) -> Handle {
        target.clone()
    }

    fn allow_declarative_shadow_roots(&self, _: &Handle) -> bool {
        false
    }

    fn parse_error(&self, _: Cow<'static, str>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn add_attrs_if_missing(&self, _: &Handle, _: Vec<Attribute>) {}
}
