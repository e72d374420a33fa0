//! Boosted decision trees that give each block's chance of being main content.

use super::features::Features;
use super::layout::Layout;

const DEPTH: usize = 5;
const LEAVES: usize = 1 << DEPTH;

/// A complete binary tree in heap order: the feature and threshold of each split, then each leaf's value.
struct Tree([u8; LEAVES - 1], [f32; LEAVES - 1], [f32; LEAVES]);

/// The number of features, and the trees.
#[allow(clippy::approx_constant, clippy::excessive_precision, reason = "fitted numbers")]
static MODEL: (usize, &[Tree]) = include!("trees.in");

/// With a slot for every value of a byte, no index needs checking.
type Slots = [f32; 256];

/// Blocks go down a tree side by side, so that the processor overlaps their steps.
const ABREAST: usize = 8;

pub fn score(layout: &Layout<'_>, features: &Features<'_>) -> Vec<f32> {
    let (width, trees) = MODEL;
    let mut scores = Vec::with_capacity(layout.len() + ABREAST);
    let (mut row, mut rows): (Vec<f32>, [Slots; ABREAST]) = (Vec::new(), [[0.0; 256]; ABREAST]);
    for start in (0..layout.len()).step_by(ABREAST) {
        for (index, slots) in (start..layout.len()).zip(&mut rows) {
            row.clear();
            features.describe(index, &mut row);
            debug_assert_eq!(row.len(), width, "the features have changed, so the model needs a refit");
            slots[..row.len()].copy_from_slice(&row);
        }
        let mut sums = [0.0_f32; ABREAST];
        for Tree(features, thresholds, values) in trees {
            let mut places = [0; ABREAST];
            for _ in 0..DEPTH {
                for (at, slots) in places.iter_mut().zip(&rows) {
                    *at = 2 * *at + 1 + usize::from(slots[usize::from(features[*at])] > thresholds[*at]);
                }
            }
            sums.iter_mut().zip(places).for_each(|(sum, at)| *sum += values[at + 1 - LEAVES]);
        }
        scores.extend(sums.map(|sum| 1.0 / (1.0 + (-sum).exp())));
    }
    scores.truncate(layout.len());
    scores
}
