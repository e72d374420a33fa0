//! Picks a page's main content: a model scores each block, and a few rules keep what belongs together.

mod blocks;
mod features;
mod hints;
mod layout;
mod model;
mod posts;
mod repeats;
mod rules;
mod words;

pub use self::features::{Features, Row};
pub use self::layout::Layout;
use super::dom::{Dom, Role};
use super::head::Head;

const OPENING_BYTES: usize = 4000;
const SMALL_PAGE_WORDS: usize = 400;

pub struct Selection {
    /// For each node, whether it is shown.
    pub nodes: Vec<bool>,
    /// The nodes of a thread's posts, in order.
    pub posts: Vec<usize>,
    pub words: usize,
    /// The words that are neither links nor marked as furniture.
    pub own_words: usize,
    pub has_code: bool,
    /// The first of the selected text.
    pub opening: String,
    /// All the text of a page that has little, selected or not.
    pub small_page: Option<String>,
}

pub fn main_content(dom: &Dom, head: &Head) -> Selection {
    let layout = Layout::of(dom);
    choose(&layout, &model::score(&layout, &Features::of(&layout, head)))
}

pub fn everything(dom: &Dom) -> Selection {
    let layout = Layout::of(dom);
    Selection::of(&layout, &vec![true; layout.len()])
}

pub fn choose(layout: &Layout<'_>, scores: &[f32]) -> Selection {
    let mut kept = rules::decide(layout, scores);
    repeats::drop_repeats(layout, &mut kept);
    posts::drop_signatures(layout, &mut kept);
    let posts = posts::keep_speakers(layout, &mut kept);
    Selection { posts, ..Selection::of(layout, &kept) }
}

impl Selection {
    fn of(layout: &Layout<'_>, kept: &[bool]) -> Self {
        let (dom, blocks) = (layout.dom, &layout.blocks);
        let chosen = || blocks.list.iter().enumerate().filter(|&(index, _)| kept[index]);
        let mut nodes = vec![false; dom.nodes.len()];
        for (index, block) in chosen() {
            let holder = &dom.nodes[block.holder];
            nodes[if holder.role.is_indivisible() { block.holder..holder.end } else { block.nodes.clone() }].fill(true);
            // Pictures have no words to be judged by, so they stay where the text on both sides does.
            if let Some(next) = blocks.list.get(index + 1).filter(|_| kept[index + 1]) {
                for between in block.nodes.end..next.nodes.start {
                    nodes[between] |= dom.nodes[between].role == Role::Image;
                }
            }
        }
        for index in (1..nodes.len()).rev() {
            nodes[dom.nodes[index].parent] |= nodes[index];
        }
        let opening = |texts: &mut dyn Iterator<Item = &str>| {
            let characters = texts.flat_map(|text| text.chars().chain([' ']));
            characters.take(OPENING_BYTES).collect::<String>()
        };
        Self {
            nodes,
            posts: Vec::new(),
            words: chosen().map(|(_, block)| block.words.len()).sum(),
            own_words: chosen()
                .filter(|&(index, _)| !layout.home(index).is_furniture())
                .map(|(_, block)| block.words.len() - block.link_words as usize)
                .sum(),
            has_code: chosen().any(|(index, _)| layout.role(index) == Role::Preformatted),
            opening: opening(&mut chosen().map(|(_, block)| blocks.text(block))),
            small_page: (blocks.word_count() <= SMALL_PAGE_WORDS)
                .then(|| opening(&mut blocks.list.iter().map(|block| blocks.text(block)))),
        }
    }
}
