//! What `fit/fit.py` needs in order to refit the model, through the `fitting` example. Not a public interface.

use serde_json::{Value, json};

use super::dom::Dom;
use super::head::Head;
use super::render::render;
use super::select::{self, Features, Layout, Row};
use crate::{Format, Unreadable};

impl Row for Vec<(&'static str, f32)> {
    fn put(&mut self, name: &'static str, value: f32) {
        self.push((name, value));
    }
}

/// A page's blocks and their features or, given `scores`, the Markdown that those would select.
pub fn describe(bytes: &[u8], scores: Option<&[f32]>) -> Result<Value, Unreadable> {
    let (dom, _) = Dom::parse(bytes, None)?;
    let head = Head::read(&dom, None);
    let layout = Layout::of(&dom);
    if let Some(scores) = scores {
        return Ok(json!({"markdown": render(&dom, &select::choose(&layout, scores), None, Format::Markdown)}));
    }
    let features = Features::of(&layout, &head);
    let describe = |index| {
        let mut row: Vec<(&str, f32)> = Vec::new();
        features.describe(index, &mut row);
        row.into_iter().unzip()
    };
    let (names, rows): (Vec<Vec<&str>>, Vec<Vec<f32>>) = (0..layout.len()).map(describe).unzip();
    let texts: Vec<&str> = layout.blocks.list.iter().map(|block| layout.blocks.text(block)).collect();
    Ok(json!({"names": names.first(), "rows": rows, "texts": texts, "kinds": layout.same_classes}))
}
