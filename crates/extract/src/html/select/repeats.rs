//! Text that a page holds twice, such as once for wide screens and once for narrow ones.

use super::hints::Hint;
use super::layout::Layout;
use crate::html::dom::Role;

/// Drops a run of blocks that repeats kept ones in other markup. In the same markup, it is an entry of its own.
pub fn drop_repeats(layout: &Layout<'_>, kept: &mut [bool]) {
    const FEWEST_WORDS: f32 = 3.0;
    const FEWEST_WORDS_APART: f32 = 25.0;
    let shown: Vec<usize> = (0..kept.len()).filter(|&block| kept[block]).collect();
    // A manual says the same of several functions, and means it each time.
    let is_manual = shown.iter().any(|&block| layout.role(block) == Role::Preformatted);
    let places = first_places(layout, &shown);
    let (mut start, mut kept_until) = (0, 0);
    for firsts in places.chunk_by(|a, b| a.is_some_and(|a| *b == Some(a + 1))) {
        let run = &shown[start..start + firsts.len()];
        if let Some(first) = firsts[0]
            && layout.same_classes[shown[first]] != layout.same_classes[run[0]]
        {
            let words: f32 = run.iter().map(|&block| layout.blocks.list[block].size()).sum();
            let follows_at_once = first + run.len() == kept_until;
            let is_introduced = is_manual || matches!(layout.role(shown[start - 1]), Role::Heading(_));
            if (follows_at_once && words >= FEWEST_WORDS) || (!is_introduced && words >= FEWEST_WORDS_APART) {
                run.iter().for_each(|&block| kept[block] = false);
            }
        }
        start += run.len();
        if kept[run[0]] {
            kept_until = start;
        }
    }
}

/// For each of `shown` that is a copy, the place in `shown` of its original. Code, rows and quotations are no copies.
fn first_places(layout: &Layout<'_>, shown: &[usize]) -> Vec<Option<usize>> {
    let mut firsts = vec![None; layout.len()];
    let first_place = |(place, &index): (usize, &usize)| {
        if matches!(layout.role(index), Role::Preformatted | Role::Row) || layout.home(index).hint(Hint::Quote) > 0.0 {
            return None;
        }
        let first = *firsts[layout.same_text[index]].get_or_insert(place);
        let (copy, original) = (&layout.blocks.list[index], &layout.blocks.list[shown[first]]);
        // `same_text` is blind to signs and punctuation.
        let words = |block| layout.blocks.text(block).split_whitespace();
        (first < place && copy.link_words <= original.link_words && words(copy).eq(words(original))).then_some(first)
    };
    shown.iter().enumerate().map(first_place).collect()
}
