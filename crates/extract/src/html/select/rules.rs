//! From scores to the blocks that are kept. The model judges words; these rules see to it that no table, list or
//! passage is left with a silent hole.

use super::hints::Hint;
use super::layout::{Layout, Sums, class_sums, share};
use crate::html::dom::Role;

pub fn decide(layout: &Layout<'_>, scores: &[f32]) -> Vec<bool> {
    let scores = pooled(layout, scores);
    let threshold = threshold(layout, &scores);
    // A table that is lost costs a reader more than one too many.
    let cut = |block| if layout.role(block) == Role::Row { 0.7 * threshold } else { threshold };
    let mut kept: Vec<bool> = scores.iter().enumerate().map(|(block, &score)| score >= cut(block)).collect();
    if let Some(lead) = lead(layout) {
        kept[lead] |= scores[lead] >= 0.5 * threshold;
    }
    keep_bare_page(layout, &mut kept);
    keep_series(layout, &mut kept);
    keep_whole(layout, &mut kept);
    fill_passages(layout, &mut kept);
    finish_passages(layout, &mut kept);
    keep_headings(layout, &mut kept);
    drop_script_notices(layout, &mut kept);
    kept
}

/// Blocks with the same markup mostly share their fate, so their mean evens out the model's slips.
fn pooled(layout: &Layout<'_>, scores: &[f32]) -> Vec<f32> {
    const OWN_SAY: f32 = 0.4;
    let counts = class_sums(&layout.same_classes, |_| 1.0);
    let sums = class_sums(&layout.same_classes, |block| scores[block]);
    let pool = |(score, &class): (&f32, &usize)| OWN_SAY * score + (1.0 - OWN_SAY) * sums[class] / counts[class];
    scores.iter().zip(&layout.same_classes).map(pool).collect()
}

/// The paragraph under the headline. It often stands apart from the body, which makes the model doubt it.
fn lead(layout: &Layout<'_>) -> Option<usize> {
    const FEWEST_WORDS: f32 = 20.0;
    let headline = (0..layout.len()).find(|&block| layout.role(block) == Role::Heading(1))?;
    let container = layout.around(headline).next()?;
    layout.window(headline, 5).1.find(|&index| {
        let block = &layout.blocks.list[index];
        block.size() >= FEWEST_WORDS && !block.is_link() && !is_aside(layout, index, container)
    })
}

/// `<noscript>` may hold a whole thread, but more often asks for JavaScript.
fn drop_script_notices(layout: &Layout<'_>, kept: &mut [bool]) {
    const LONGEST: f32 = 40.0;
    for (index, block) in layout.blocks.list.iter().enumerate() {
        let is_alone_in_noscript = layout.home(index).hint(Hint::NoScript) > 0.0
            && layout.around(index).nth(2).is_some_and(|region| layout.regions[region].hint(Hint::NoScript) == 0.0);
        if is_alone_in_noscript && block.size() <= LONGEST {
            kept[index] &= !layout.blocks.text(block).to_ascii_lowercase().contains("javascript");
        }
    }
}

/// The cut that gives the highest expected F1. It falls where the model is unsure, so a result is never tiny for that.
fn threshold(layout: &Layout<'_>, scores: &[f32]) -> f32 {
    let mut ranked: Vec<(f32, f32)> =
        scores.iter().zip(&layout.blocks.list).map(|(&score, block)| (score, block.size())).collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let expected: f32 = ranked.iter().map(|(score, words)| score * words).sum();
    let (mut right, mut taken, mut best) = (0.0, 0.0, 0.0_f32);
    for (score, words) in ranked {
        right += score * words;
        taken += words;
        best = best.max(share(right, taken + expected));
    }
    best
}

/// Whether the markup marks a block as something that merely sits among the content.
fn is_aside(layout: &Layout<'_>, block: usize, container: usize) -> bool {
    use Hint::*;
    let (home, outer) = (layout.home(block), &layout.regions[container]);
    let kinds = [
        NavTag, AsideTag, FooterTag, Control, Form, Hidden, Unspoken, NoScript, Menu, Contents, Footer, Sidebar,
        Related, Share, Promotion, Overlay, Byline, Meta, Caption,
    ];
    kinds.into_iter().any(|kind| home.hint(kind) > outer.hint(kind))
}

pub fn kept_words(layout: &Layout<'_>, kept: &[bool]) -> Sums {
    Sums::of(layout.blocks.list.iter().zip(kept).map(|(block, &kept)| block.size() * f32::from(kept)))
}

/// Blocks with the same markup are the entries of one listing or the posts of one thread. If most are kept, all are.
fn keep_series(layout: &Layout<'_>, kept: &mut [bool]) {
    const SHORTEST: f32 = 4.0;
    let counts = class_sums(&layout.same_classes, |_| 1.0);
    let kept_counts = class_sums(&layout.same_classes, |block| f32::from(kept[block]));
    for (block, &class) in layout.same_classes.iter().enumerate() {
        let container = layout.around(block).next().unwrap_or(0);
        let is_entry = layout.regions[container].twins as f32 >= SHORTEST && !is_aside(layout, block, container);
        kept[block] |= is_entry && kept_counts[class] >= 0.6 * counts[class];
    }
}

/// A table is kept or dropped whole, and a list is completed, as most of their words go.
fn keep_whole(layout: &Layout<'_>, kept: &mut [bool]) {
    let mut done = 0;
    for (index, region) in layout.regions.iter().enumerate() {
        let role = layout.dom.nodes[region.node].role;
        if region.blocks.start < done || !matches!(role, Role::Table | Role::List) {
            continue;
        }
        let blocks = region.blocks.clone();
        let is_plain =
            |block: usize| layout.role(block) != Role::Block && !matches!(layout.role(block), Role::Heading(_));
        if role == Role::List && !blocks.clone().all(is_plain) {
            continue;
        }
        done = blocks.end;
        let words: f32 =
            blocks.clone().filter(|&block| kept[block]).map(|block| layout.blocks.list[block].size()).sum();
        let is_wanted = share(words, layout.words.over(&blocks)) > 0.3;
        for block in blocks {
            kept[block] = match role {
                Role::Table => is_wanted,
                _ => kept[block] || (is_wanted && !is_aside(layout, block, index)),
            };
        }
    }
}

/// Keeps what an author wrote between two kept paragraphs of one element.
fn fill_passages(layout: &Layout<'_>, kept: &mut [bool]) {
    let mut last_in: Vec<Option<usize>> = vec![None; layout.regions.len()];
    for block in 0..kept.len() {
        if !kept[block] || !matches!(layout.role(block), Role::Paragraph | Role::Preformatted | Role::Heading(_)) {
            continue;
        }
        let container = layout.around(block).next().unwrap_or(0);
        let Some(previous) = last_in[container].replace(block) else { continue };
        for (between, keep) in (previous + 1..).zip(&mut kept[previous + 1..block]) {
            *keep |= is_written(layout, between, container);
        }
    }
}

/// Keeps the first and last of what an author wrote in an element that is nearly all kept.
fn finish_passages(layout: &Layout<'_>, kept: &mut [bool]) {
    let kept_words = kept_words(layout, kept);
    for (index, block) in layout.blocks.list.iter().enumerate() {
        let is_code_or_data = matches!(layout.role(index), Role::Preformatted | Role::Row);
        let is_wanted = |container: usize| {
            let blocks = &layout.regions[container].blocks;
            container != 0
                && share(kept_words.over(blocks), layout.words.over(blocks)) > 0.7
                && is_written(layout, index, container)
        };
        let reach = 1 + usize::from(is_code_or_data) * 2 + usize::from(layout.role(index) == Role::Item);
        let is_text = !block.is_link() && layout.role(index) != Role::Heading(1);
        kept[index] |= (is_code_or_data || is_text) && layout.around(index).take(reach).any(is_wanted);
    }
}

/// Whether a block is part of the flow of `container`'s text, and not of some box set into it.
fn is_written(layout: &Layout<'_>, block: usize, container: usize) -> bool {
    let home = layout.home(block);
    let is_in_flow = match layout.role(block) {
        Role::Preformatted | Role::Row => true,
        Role::Block => false,
        _ => home.depth <= layout.regions[container].depth + 1 + home.list_depth,
    };
    is_in_flow && !is_aside(layout, block, container)
}

/// A short page leaves the model little to compare, and costs little to give whole.
fn keep_bare_page(layout: &Layout<'_>, kept: &mut [bool]) {
    const MOST_WORDS: f32 = 300.0;
    let blocks = &layout.blocks.list;
    let unmarked = || (0..layout.len()).filter(|&block| !is_aside(layout, block, 0));
    if layout.words.total() > MOST_WORDS || unmarked().next().is_none() {
        return;
    }
    let is_index = unmarked().filter(|&block| blocks[block].is_link()).count() * 2 > unmarked().count();
    for (index, block) in blocks.iter().enumerate() {
        let home = layout.home(index);
        let is_in_main = home.hint(Hint::MainTag) + home.hint(Hint::ArticleTag) > 0.0;
        if is_aside(layout, index, 0) {
            kept[index] &= !home.is_furniture();
        } else {
            kept[index] |= is_index || is_in_main || !block.is_link();
        }
    }
}

/// Keeps the heading right above kept text.
fn keep_headings(layout: &Layout<'_>, kept: &mut [bool]) {
    for block in (1..kept.len()).rev() {
        let above = block - 1;
        if kept[block] && matches!(layout.role(above), Role::Heading(2..)) {
            let container = layout.around(above).next().unwrap_or(0);
            kept[above] |= layout.regions[container].blocks.contains(&block) && !is_aside(layout, above, container);
        }
    }
}
