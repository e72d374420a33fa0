//! Cuts a page into blocks, the runs of text that are kept or dropped whole: a paragraph, a heading, a table row.

use std::ops::Range;

use html5ever::local_name;

use super::words::{self, CUE_COUNT};
use crate::html::dom::{Dom, Role};

#[derive(Default)]
pub struct Block {
    /// From its first text node to its last.
    pub nodes: Range<usize>,
    /// The innermost element that holds all its text.
    pub anchor: usize,
    /// The innermost block-level element that does.
    pub holder: usize,
    /// Its place in `Blocks::text`.
    pub text: Range<usize>,
    /// Its place in `Blocks::hashes`.
    pub words: Range<usize>,
    pub link_words: u32,
    pub local_link_words: u32,
    pub strong_words: u32,
    pub code_words: u32,
    pub cues: [u32; CUE_COUNT],
}

impl Block {
    pub fn is_link(&self) -> bool {
        self.link_words as f32 > 0.7 * self.size()
    }

    pub fn size(&self) -> f32 {
        self.words.len() as f32
    }
}

#[derive(Default)]
pub struct Blocks {
    pub list: Vec<Block>,
    text: String,
    hashes: Vec<u32>,
}

impl Blocks {
    pub fn cut(dom: &Dom) -> Self {
        let mut blocks = Self::default();
        let mut block = Block::default();
        let mut open: Vec<usize> = Vec::new();
        // Each is the index at which the outermost open element of its kind ends.
        let (mut whole, mut link, mut local_link, mut strong, mut code) = (0, 0, 0, 0, 0);
        let mut breaks = 0;
        let mut index = 0;
        while let Some(node) = dom.nodes.get(index) {
            while open.pop_if(|end| *end <= index).is_some() {
                blocks.finish(dom, &mut block);
            }
            match node.role {
                Role::Data => index = node.end - 1,
                Role::Text if node.text.trim_start().is_empty() && block.nodes.is_empty() => {}
                Role::Text => {
                    if !node.text.trim_start().is_empty() {
                        breaks = 0;
                    }
                    let count = blocks.extend(&mut block, index, &node.text);
                    let within = |end: usize| if index < end { count } else { 0 };
                    block.link_words += within(link);
                    block.local_link_words += within(local_link);
                    block.strong_words += within(strong);
                    block.code_words += within(code);
                }
                Role::Math => {
                    blocks.extend(&mut block, index, &dom.text(index));
                    index = node.end - 1;
                }
                Role::Link => {
                    if let Some(href) = node.attribute(local_name!("href")) {
                        link = node.end;
                        local_link = if href.starts_with('#') { node.end } else { 0 };
                    }
                }
                Role::Strong => strong = strong.max(node.end),
                Role::Code => code = code.max(node.end),
                // Two breaks in a row part paragraphs.
                Role::Break if breaks > 0 && index >= whole => blocks.finish(dom, &mut block),
                role if role.is_block() && index >= whole => {
                    blocks.finish(dom, &mut block);
                    open.push(node.end);
                    if role.is_indivisible() {
                        (whole, block.holder) = (node.end, index);
                    }
                }
                role if role == Role::Break || role.is_block() => {
                    breaks += 1;
                    blocks.text.push(' ');
                }
                _ => {}
            }
            index += 1;
        }
        blocks.finish(dom, &mut block);
        blocks
    }

    /// Adds a node's text, and gives the number of words in it.
    fn extend(&mut self, block: &mut Block, index: usize, text: &str) -> u32 {
        if block.nodes.is_empty() {
            block.nodes.start = index;
            block.text.start = self.text.len();
            block.words.start = self.hashes.len();
        }
        if block.nodes.is_empty() || !text.trim_start().is_empty() {
            block.nodes.end = index + 1;
        }
        self.text.push_str(text);
        let before = self.hashes.len();
        words::split(text, |hash, cue| {
            self.hashes.push(hash);
            if let Some(cue) = cue {
                block.cues[cue as usize] += 1;
            }
        });
        (self.hashes.len() - before) as u32
    }

    fn finish(&mut self, dom: &Dom, block: &mut Block) {
        let mut block = std::mem::take(block);
        if block.nodes.is_empty() {
            return;
        }
        block.text.end = self.text.len();
        block.words.end = self.hashes.len();
        let holds_all = |&node: &usize| dom.nodes[node].end >= block.nodes.end;
        block.anchor = dom.lineage(dom.nodes[block.nodes.start].parent).find(holds_all).unwrap_or(0);
        if block.holder == 0 {
            block.holder = dom.lineage(block.anchor).find(|&node| dom.nodes[node].role.is_block()).unwrap_or(0);
        }
        self.list.push(block);
    }

    pub fn text(&self, block: &Block) -> &str {
        self.text[block.text.clone()].trim()
    }

    pub fn hashes(&self, block: &Block) -> &[u32] {
        &self.hashes[block.words.clone()]
    }

    pub fn word_count(&self) -> usize {
        self.hashes.len()
    }
}
