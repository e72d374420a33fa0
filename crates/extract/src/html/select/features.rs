//! The numbers that describe a block to the model. A change here needs a refit (see `fit/README.md`).

use std::ops::Range;

use html5ever::local_name;

use super::blocks::Block;
use super::hints::{HINT_NAMES, Hint};
use super::layout::{Layout, Sums, class_sums, share};
use super::words::{Cue, Tally, mix};
use crate::html::dom::Role;
use crate::html::head::Head;

/// Takes a block's features in a fixed order. Only fitting looks at the names.
pub trait Row {
    fn put(&mut self, name: &'static str, value: f32);

    fn flag(&mut self, name: &'static str, value: bool) {
        self.put(name, f32::from(value));
    }
}

impl Row for Vec<f32> {
    fn put(&mut self, _: &'static str, value: f32) {
        self.push(value);
    }
}

pub struct Features<'a> {
    layout: &'a Layout<'a>,
    head: &'a Head,
    title: Tally,
    description: Tally,
    embedded: Tally,
    /// In how many places the page's running text uses each word.
    topic: Tally,
    /// The block that reads most like the page's title.
    headline: Range<usize>,
    /// The element whose own paragraphs hold the most prose.
    densest: Range<usize>,
    /// The element in which prose most outweighs other text.
    richest: Range<usize>,
    /// For each block, the last heading at or before it.
    heading: Vec<Option<usize>>,
    first_copy: Vec<usize>,
    copies: Vec<f32>,
    echoes: Vec<f32>,
    /// Blocks, words and link words in each class of `Layout::same_classes`.
    alike: [Vec<f32>; 3],
    /// The shares of the page's words under a few hints, which tell a thread from a shop from an article.
    page_shares: [f32; 5],
    headings: Sums,
    repeats: Sums,
}

impl<'a> Features<'a> {
    pub fn of(layout: &'a Layout<'a>, head: &'a Head) -> Self {
        let (blocks, list) = (&layout.blocks, &layout.blocks.list);
        let title = Tally::of(head.metadata.title.as_deref().unwrap_or_default());
        let mut topic = Tally::new();
        let mut density = vec![0.0; layout.regions.len()];
        for (index, block) in list.iter().enumerate() {
            let prose = layout.prose.over(&(index..index + 1));
            if prose >= 10.0 {
                blocks.hashes(block).iter().for_each(|&hash| topic.add(hash));
            }
            for (region, weight) in layout.around(index).zip([1.0, 0.5, 0.2]) {
                density[region] += prose * weight;
            }
        }
        let likeness = |&index: &usize| {
            let hashes = blocks.hashes(&list[index]);
            let shared = hashes.iter().filter(|&&hash| title.count(hash) > 0).count().min(12) as i64;
            let rank = match layout.role(index) {
                Role::Heading(1) => 8,
                Role::Heading(_) => 2,
                _ => -4,
            };
            let furniture = (layout.home(index).furniture() * 6.0) as i64;
            shared - (hashes.len() as i64 - shared) / 3 + rank - furniture
        };
        let headline = (0..list.len()).rev().max_by_key(likeness).map_or(0..0, |index| index..index + 1);
        let is_heading = |index: usize| matches!(layout.role(index), Role::Heading(_));
        let last_heading = |last: &mut Option<usize>, index| {
            *last = is_heading(index).then_some(index).or(*last);
            Some(*last)
        };
        let mut first_copy = vec![0; list.len()];
        for (index, &class) in layout.same_text.iter().enumerate().rev() {
            first_copy[class] = index;
        }
        let copies = class_sums(&layout.same_text, |_| 1.0);
        let under = |hint: Hint| {
            let inside = (0..list.len()).filter(|&index| layout.home(index).hint(hint) > 0.3);
            share(inside.map(|index| list[index].size()).sum(), layout.words.total())
        };
        Self {
            layout,
            head,
            description: Tally::of(head.metadata.description.as_deref().unwrap_or_default()),
            embedded: Tally::of(head.embedded_text.as_deref().unwrap_or_default()),
            echoes: echoes(layout),
            densest: layout.best(|index, _| density[index]),
            richest: layout
                .best(|_, region| 1.5 * layout.prose.over(&region.blocks) - 0.7 * layout.words.over(&region.blocks)),
            heading: (0..list.len()).scan(None, last_heading).collect(),
            alike: [
                class_sums(&layout.same_classes, |_| 1.0),
                class_sums(&layout.same_classes, |index| list[index].size()),
                class_sums(&layout.same_classes, |index| list[index].link_words as f32),
            ],
            page_shares: [Hint::Comment, Hint::Product, Hint::Card, Hint::Article, Hint::Byline].map(under),
            headings: Sums::of((0..list.len()).map(|index| f32::from(is_heading(index)))),
            repeats: Sums::of((0..list.len()).map(|index| f32::from(copies[layout.same_text[index]] > 1.0))),
            title,
            topic,
            headline,
            first_copy,
            copies,
        }
    }

    pub fn describe(&self, index: usize, row: &mut impl Row) {
        self.wording(index, row);
        self.markup(index, row);
        self.surroundings(index, row);
        self.position(index, row);
    }

    fn wording(&self, index: usize, row: &mut impl Row) {
        let layout = self.layout;
        let block = &layout.blocks.list[index];
        let (text, hashes, size) = (layout.blocks.text(block), layout.blocks.hashes(block), block.size());
        let bytes = |test: fn(&u8) -> bool| text.bytes().filter(test).count() as f32;
        let letters = bytes(u8::is_ascii_alphanumeric);
        let found = |tally: &Tally, least: u8| {
            share(hashes.iter().filter(|&&hash| tally.count(hash) >= least).count() as f32, size)
        };
        row.put("words", size);
        row.put("link share", share(block.link_words as f32, size));
        row.put("local link share", share(block.local_link_words as f32, size));
        row.put("strong share", share(block.strong_words as f32, size));
        row.put("code share", share(block.code_words as f32, size));
        row.put("digit share", share(bytes(u8::is_ascii_digit), letters));
        row.put("capital share", share(bytes(u8::is_ascii_uppercase), letters));
        row.put("commas and stops", share(bytes(|byte| matches!(byte, b',' | b'.')), size));
        row.flag("ends a sentence", text.ends_with(['.', '!', '?', ':', '"', '”', '。', '！', '？']));
        row.flag("trails off", text.ends_with("...") || text.ends_with(['…', ']', '»', '→']));
        row.flag("has a price", text.contains(['$', '€', '£', '¥', '₹']));
        for count in block.cues {
            row.put("cue share", share(count as f32, size));
        }
        row.put("in title", found(&self.title, 1));
        row.put("in description", found(&self.description, 1));
        row.put("in embedded text", found(&self.embedded, 1));
        row.put("said before", self.echoes[index]);
        row.put("on topic", found(&self.topic, 3));
        let class = layout.same_text[index];
        row.put("copies", self.copies[class]);
        row.flag("is a later copy", self.first_copy[class] != index);
    }

    fn markup(&self, index: usize, row: &mut impl Row) {
        let layout = self.layout;
        let (home, role) = (layout.home(index), layout.role(index));
        row.put("heading level", if let Role::Heading(level) = role { f32::from(7 - level) } else { 0.0 });
        row.flag("is a paragraph", role == Role::Paragraph);
        row.flag("is an item", role == Role::Item);
        row.flag("is code or a row", matches!(role, Role::Preformatted | Role::Row));
        row.flag("is a div", layout.dom.nodes[layout.blocks.list[index].holder].name == local_name!("div"));
        row.put("list depth", home.list_depth.into());
        row.put("furniture", home.furniture());
        for (name, value) in HINT_NAMES.iter().zip(home.hints) {
            row.put(name, value.into());
        }
        let [count, words, links] = self.alike.each_ref().map(|sums| sums[layout.same_classes[index]]);
        row.put("blocks alike", count);
        row.put("words alike", share(words, layout.words.total()));
        row.put("mean words alike", words / count);
        row.put("link share alike", share(links, words));
    }

    fn surroundings(&self, index: usize, row: &mut impl Row) {
        let layout = self.layout;
        for region in layout.scales(index) {
            let (words, count) = (layout.words.over(&region.blocks), region.blocks.len() as f32);
            row.put("region's share of prose", share(layout.prose.over(&region.blocks), layout.prose.total()));
            row.put("region's mean words", words / count);
            row.put("region's link share", share(layout.link_words.over(&region.blocks), words));
            row.put("region's prose share", share(layout.prose.over(&region.blocks), words));
            row.put("region's repeats", self.repeats.over(&region.blocks) / count);
            row.put("region's headings", self.headings.over(&region.blocks) / count);
            row.put("region's images", share(region.images as f32, words));
            row.put("region's inputs", share(region.inputs as f32, words));
        }
        let repeated =
            layout.around(index).take(8).map(|region| &layout.regions[region]).find(|region| region.twins > 1);
        row.put("repeated region's twins", repeated.map_or(0.0, |region| region.twins as f32));
        row.put("repeated region's words", repeated.map_or(0.0, |region| layout.words.over(&region.blocks)));
        row.put("place in repeated region", repeated.map_or(-1.0, |region| (index - region.blocks.start) as f32));
        let (before, after) = layout.window(index, 1);
        row.put("heading before", self.headings.over(&before));
        row.put("heading after", self.headings.over(&after));
        for reach in [1, 5] {
            let (before, after) = layout.window(index, reach);
            for side in [before, after] {
                let words = layout.words.over(&side);
                row.put("neighbours' words", words);
                row.put("neighbours' link share", share(layout.link_words.over(&side), words));
            }
        }
        let heading = self.heading[index].map(|heading| &layout.blocks.list[heading]);
        for cue in [Cue::Onward, Cue::Action, Cue::Activity] {
            row.put("heading's cue", heading.map_or(0.0, |block| share(block.cues[cue as usize] as f32, block.size())));
        }
        row.put("from heading", self.heading[index].map_or(-1.0, |heading| layout.words.over(&(heading..index))));
        row.put("heading's link share", heading.map_or(0.0, |block| share(block.link_words as f32, block.size())));
    }

    fn position(&self, index: usize, row: &mut impl Row) {
        let layout = self.layout;
        let prose = layout.prose.total();
        row.put("words before", share(layout.words.over(&(0..index)), layout.words.total()));
        row.put("prose before", share(layout.prose.over(&(0..index)), prose));
        row.put("prose after", share(layout.prose.over(&(index + 1..layout.len())), prose));
        row.put("from headline", layout.distance(index, &self.headline));
        row.put("from densest", layout.distance(index, &self.densest));
        row.put("from richest", layout.distance(index, &self.richest));
        for (name, target) in
            [("prose shared with headline", &self.headline), ("prose shared with densest", &self.densest)]
        {
            let mut regions = layout.around(index).map(|region| &layout.regions[region].blocks);
            let common = regions.find(|blocks| blocks.start <= target.start && target.end <= blocks.end);
            row.put(name, common.map_or(1.0, |blocks| share(layout.prose.over(blocks), prose)));
        }
        row.put("densest's share of prose", share(layout.prose.over(&self.densest), prose));
        row.put("page's prose", prose);
        row.put("page's prose share", share(prose, layout.words.total()));
        for value in self.page_shares {
            row.put("page's share under a hint", value);
        }
        row.flag("page is an article", self.head.is_article);
        row.flag("page is a product", self.head.is_product);
        row.flag("page is a thread", self.head.is_thread);
    }
}

/// For each block, the share of its three-word runs that came earlier in the page, as in a quoted post.
fn echoes(layout: &Layout<'_>) -> Vec<f32> {
    // A full tally would find every run in it.
    const WORDS_REMEMBERED: usize = 8000;
    let (mut seen, mut start) = (Tally::new(), 0);
    let echo = |block: &Block| {
        if block.words.start - start > WORDS_REMEMBERED {
            (seen, start) = (Tally::new(), block.words.start);
        }
        let runs = || layout.blocks.hashes(block).windows(3).map(|run| mix(mix(mix(0, run[0]), run[1]), run[2]));
        let repeated = runs().filter(|&run| seen.count(run) > 0).count();
        runs().for_each(|run| seen.add(run));
        share(repeated as f32, block.size() - 2.0)
    };
    layout.blocks.list.iter().map(echo).collect()
}
