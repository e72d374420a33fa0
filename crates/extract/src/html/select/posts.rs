//! The posts of a thread: who speaks in each, and where their words end.

use super::hints::Hint;
use super::layout::{Layout, Region, Sums};
use super::rules::kept_words;
use super::words::Cue;
use crate::html::dom::Role;

/// Keeps the name on each post of a thread, so that no words are put in another's mouth. Gives the posts' nodes.
pub fn keep_speakers(layout: &Layout<'_>, kept: &mut [bool]) -> Vec<usize> {
    const LONGEST_NAME: f32 = 4.0;
    let kept_words = kept_words(layout, kept);
    let (mut posts, mut named_until) = (Vec::new(), 0);
    for (index, block) in layout.blocks.list.iter().enumerate() {
        let is_name = block.size() <= LONGEST_NAME
            && layout.home(index).hint(Hint::Byline) > 0.8
            && layout.blocks.text(block).chars().filter(|c| c.is_alphabetic()).nth(1).is_some()
            && block.cues[Cue::Activity as usize] + block.cues[Cue::Action as usize] == 0;
        if index < named_until || !is_name {
            continue;
        }
        let mut regions = layout.around(index).take(8).map(|region| &layout.regions[region]);
        let has_text = |region: &&Region| kept_words.over(&region.blocks) > block.size() * f32::from(kept[index]) + 1.0;
        if let Some(post) = regions.find(has_text)
            && post.twins > 1
            && post.blocks.start >= named_until
        {
            kept[index] = true;
            named_until = post.blocks.end;
            posts.push(post.node);
        }
    }
    posts
}

/// Drops the signature that closes a post. That of a function opens its entry, or is code, and stays.
pub fn drop_signatures(layout: &Layout<'_>, kept: &mut [bool]) {
    let is_signature = |region: &Region| region.hint(Hint::Signature) > 0.0;
    let said = Sums::of((0..layout.len()).map(|block| {
        f32::from(kept[block] && !is_signature(layout.home(block)) && !matches!(layout.role(block), Role::Heading(_)))
    }));
    for (index, block) in layout.blocks.list.iter().enumerate() {
        let home = layout.home(index);
        let is_code = block.code_words > 0 || layout.role(index) == Role::Preformatted;
        if is_signature(home)
            && !is_code
            && let Some(post) = layout.around(index).map(|at| &layout.regions[at]).find(|region| !is_signature(region))
            && post.hint(Hint::Article).max(post.hint(Hint::Comment)) > 0.6
            && home.hint(Hint::Byline) <= post.hint(Hint::Byline)
        {
            kept[index] &= said.over(&(post.blocks.start..index)) == 0.0 || said.over(&(index..post.blocks.end)) > 0.0;
        }
    }
}
