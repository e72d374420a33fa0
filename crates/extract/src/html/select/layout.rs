//! Where each block sits in the page: what holds it, what it is like, and how much text lies around it.

use std::collections::HashMap;
use std::ops::Range;

use super::blocks::{Block, Blocks};
use super::hints::{HINT_COUNT, Hint, Hints};
use super::words::{HASH_START, mix};
use crate::html::dom::{Dom, Role};

/// Running totals over the blocks, which give the sum of any range at once.
pub struct Sums(Vec<f64>);

impl Sums {
    pub fn of(values: impl Iterator<Item = f32>) -> Self {
        let totals = values.scan(0.0, |total, value| {
            *total += f64::from(value);
            Some(*total)
        });
        Self(std::iter::once(0.0).chain(totals).collect())
    }

    pub fn over(&self, blocks: &Range<usize>) -> f32 {
        (self.0[blocks.end] - self.0[blocks.start]) as f32
    }

    pub fn total(&self) -> f32 {
        self.0[self.0.len() - 1] as f32
    }
}

pub fn share(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// Numbers equal keys alike, from 0, in order of first appearance.
pub fn classes_of(keys: impl Iterator<Item = u32>) -> Vec<usize> {
    let mut seen = HashMap::new();
    let number = |key| {
        let next = seen.len();
        *seen.entry(key).or_insert(next)
    };
    keys.map(number).collect()
}

/// For each class of `classes_of`, the sum of its members' values.
pub fn class_sums(classes: &[usize], value: impl Fn(usize) -> f32) -> Vec<f32> {
    let mut sums = vec![0.0; classes.len()];
    for (index, &class) in classes.iter().enumerate() {
        sums[class] += value(index);
    }
    sums
}

/// An element that holds text.
#[derive(Clone)]
pub struct Region {
    pub node: usize,
    pub blocks: Range<usize>,
    /// The nearest region around this one that holds more blocks.
    pub wider: usize,
    /// For each hint, 0 if nothing around the region has it, and otherwise the higher the less of the page it covers.
    pub hints: [u8; HINT_COUNT],
    /// Equal for regions reached through the same tags and classes.
    class_path: u32,
    /// How many regions in the page have its tags and classes, itself included.
    pub twins: u32,
    pub depth: u16,
    pub list_depth: u16,
    pub images: u32,
    pub inputs: u32,
}

impl Region {
    pub fn hint(&self, hint: Hint) -> f32 {
        f32::from(self.hints[hint as usize]) / 255.0
    }

    pub fn is_furniture(&self) -> bool {
        self.furniture() > 0.4
    }

    /// How surely the markup alone says that this is not the content.
    pub fn furniture(&self) -> f32 {
        use Hint::*;
        let kinds = [NavTag, AsideTag, FooterTag, Menu, Footer, Sidebar, Related, Share, Promotion, Overlay];
        kinds.into_iter().map(|kind| self.hint(kind)).fold(0.0, f32::max)
    }
}

pub struct Layout<'a> {
    pub dom: &'a Dom,
    pub blocks: Blocks,
    /// In document order. The first is the whole page.
    pub regions: Vec<Region>,
    /// For each block, the region of its anchor.
    home: Vec<usize>,
    pub words: Sums,
    pub link_words: Sums,
    /// Words in running text outside what is marked as furniture.
    pub prose: Sums,
    /// For each block, its class among blocks with the same markup above them.
    pub same_classes: Vec<usize>,
    pub same_text: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub fn of(dom: &'a Dom) -> Self {
        let blocks = Blocks::cut(dom);
        let words = Sums::of(blocks.list.iter().map(Block::size));
        let unlinked = Sums::of(blocks.list.iter().map(|block| block.size() - 0.9 * block.link_words as f32));
        let (regions, region_of) = regions(dom, &blocks, &unlinked);
        let home: Vec<usize> = blocks.list.iter().map(|block| region_of[block.anchor]).collect();
        let prose = Sums::of(blocks.list.iter().zip(&home).map(|(block, &home)| {
            let plain = block.size() - block.link_words as f32;
            let weight = if regions[home].is_furniture() { 0.1 } else { 1.0 };
            if plain >= 10.0 && plain > 0.5 * block.size() { plain * weight } else { 0.0 }
        }));
        let holders = blocks.list.iter().map(|block| &regions[region_of[block.holder]]);
        let text_hash = |block| blocks.hashes(block).iter().fold(HASH_START, |hash, &word| mix(hash, word));
        Self {
            dom,
            link_words: Sums::of(blocks.list.iter().map(|block| block.link_words as f32)),
            same_classes: classes_of(holders.map(|region| region.class_path)),
            same_text: classes_of(blocks.list.iter().map(text_hash)),
            blocks,
            regions,
            home,
            words,
            prose,
        }
    }

    pub fn len(&self) -> usize {
        self.blocks.list.len()
    }

    pub fn home(&self, block: usize) -> &Region {
        &self.regions[self.home[block]]
    }

    pub fn role(&self, block: usize) -> Role {
        self.dom.nodes[self.blocks.list[block].holder].role
    }

    /// The indexes of ever wider regions that hold other blocks too, ending in the whole page for ever.
    pub fn around(&self, block: usize) -> impl Iterator<Item = usize> {
        let alone = self.home(block).blocks.len() == 1;
        let first = if alone { self.home(block).wider } else { self.home[block] };
        std::iter::successors(Some(first), |&region| Some(self.regions[region].wider))
    }

    /// Five regions around a block: the three nearest, then the nearest with 100 and with 500 other words.
    pub fn scales(&self, block: usize) -> [&Region; 5] {
        let own = self.blocks.list[block].size();
        let holding = |words: f32| {
            let enough = |&region: &usize| region == 0 || self.words.over(&self.regions[region].blocks) >= own + words;
            self.around(block).find(enough)
        };
        let mut nearest = self.around(block);
        [nearest.next(), nearest.next(), nearest.next(), holding(100.0), holding(500.0)]
            .map(|region| &self.regions[region.unwrap_or(0)])
    }

    /// The blocks of the innermost region with the highest score.
    pub fn best(&self, score: impl Fn(usize, &Region) -> f32) -> Range<usize> {
        let scored = self.regions.iter().enumerate().map(|(index, region)| (score(index, region), region));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0..0, |(_, region)| region.blocks.clone())
    }

    /// The words between a block and a range of blocks: negative before it, 0 inside it.
    pub fn distance(&self, block: usize, range: &Range<usize>) -> f32 {
        if block < range.start {
            -1.0 - self.words.over(&(block + 1..range.start))
        } else if block >= range.end {
            1.0 + self.words.over(&(range.end..block))
        } else {
            0.0
        }
    }

    /// The blocks up to `reach` away, cut to the page.
    pub fn window(&self, block: usize, reach: usize) -> (Range<usize>, Range<usize>) {
        (block.saturating_sub(reach)..block, block + 1..(block + 1 + reach).min(self.len()))
    }
}

/// The regions, and for each node the innermost one that holds it.
fn regions(dom: &Dom, blocks: &Blocks, words: &Sums) -> (Vec<Region>, Vec<usize>) {
    let count = dom.nodes.len();
    let mut spans: Vec<Range<usize>> = vec![0..0; count];
    let join = |span: &mut Range<usize>, other: Range<usize>| {
        *span = if span.start == span.end { other } else { span.start.min(other.start)..span.end.max(other.end) };
    };
    for (index, block) in blocks.list.iter().enumerate() {
        join(&mut spans[block.anchor], index..index + 1);
    }
    let mut media = vec![(0, 0); count];
    for (index, node) in dom.nodes.iter().enumerate().skip(1).rev() {
        let span = spans[index].clone();
        if !span.is_empty() {
            join(&mut spans[node.parent], span);
        }
        media[node.parent].0 += media[index].0 + u32::from(node.role == Role::Image);
        media[node.parent].1 += media[index].1 + u32::from(node.role == Role::Input);
    }

    let mut regions = vec![Region {
        node: 0,
        blocks: 0..blocks.list.len(),
        wider: 0,
        hints: [0; HINT_COUNT],
        class_path: HASH_START,
        twins: 1,
        depth: 0,
        list_depth: 0,
        images: media[0].0,
        inputs: media[0].1,
    }];
    let mut region_of = vec![0; count];
    let headline = (0..count).find(|&index| dom.nodes[index].role == Role::Heading(1) && !spans[index].is_empty());
    for (index, node) in dom.nodes.iter().enumerate().skip(1) {
        let outer = region_of[node.parent];
        region_of[index] = outer;
        if spans[index].is_empty() {
            continue;
        }
        let mut region = regions[outer].clone();
        if spans[index] != region.blocks {
            region.wider = outer;
            region.depth += 1;
        }
        (region.node, region.blocks) = (index, spans[index].clone());
        (region.images, region.inputs) = media[index];
        region.list_depth += u16::from(node.role == Role::List);
        let class = node.classes().next().unwrap_or_default().bytes().filter(u8::is_ascii_alphabetic);
        region.class_path = node.name.bytes().chain(class).fold(region.class_path, |hash, byte| mix(hash, byte.into()));
        // A name on most of the page is that of a wrapper, such as `with-sidebar`, but less so if the headline is elsewhere.
        let doubt = if headline.is_some_and(|headline| !(index..node.end).contains(&headline)) { 127.0 } else { 254.0 };
        let narrowness = 255 - (doubt * share(words.over(&region.blocks), words.total())) as u8;
        for hint in Hints::read(node).indexes() {
            region.hints[hint] = narrowness;
        }
        region_of[index] = regions.len();
        regions.push(region);
    }
    let classes = classes_of(regions.iter().map(|region| region.class_path));
    let counts = class_sums(&classes, |_| 1.0);
    regions.iter_mut().zip(classes).for_each(|(region, class)| region.twins = counts[class] as u32);
    (regions, region_of)
}
