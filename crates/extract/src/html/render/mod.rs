//! Writes the selected nodes as Markdown, text or HTML.

mod clean_html;
mod code;
mod inline;
mod markdown;
mod table;
mod writer;

use html5ever::local_name;
use url::Url;

use super::dom::{Dom, Node, Role};
use super::select::Selection;
use crate::Format;

#[derive(Clone, Copy)]
struct Source<'a> {
    dom: &'a Dom,
    shown: &'a [bool],
    posts: &'a [usize],
    base: Option<&'a Url>,
}

pub fn render(dom: &Dom, selection: &Selection, base: Option<&Url>, format: Format) -> String {
    let source = Source { dom, shown: &selection.nodes, posts: &selection.posts, base };
    match format {
        Format::Html => clean_html::render(source),
        Format::Markdown | Format::Text => markdown::render(source, format == Format::Text),
    }
}

impl Source<'_> {
    /// Whether a rule goes before this node, to part it from the post above.
    fn starts_post(&self, index: usize) -> bool {
        self.posts.binary_search(&index).is_ok_and(|position| position > 0)
    }

    /// An absolute address that is safe to follow. Links within the page lead nowhere in its text, so have none.
    fn address(&self, reference: &str) -> Option<String> {
        let reference = reference.trim();
        if reference.is_empty() || reference.starts_with('#') {
            return None;
        }
        match Url::options().base_url(self.base).parse(reference) {
            Ok(url) => matches!(url.scheme(), "http" | "https" | "mailto" | "ftp" | "tel").then(|| url.into()),
            Err(url::ParseError::RelativeUrlWithoutBase) => Some(reference.replace(char::is_control, "")),
            Err(_) => None,
        }
    }

    fn link(&self, node: &Node) -> Option<String> {
        self.address(node.attribute(local_name!("href"))?)
    }

    /// The description and address of a picture that tells a reader of text something: not an icon, nor the
    /// thumbnail of a link, nor one without a description.
    fn image(&self, index: usize) -> Option<(String, Option<String>)> {
        const WIDEST_ICON: u32 = 64;
        let node = &self.dom.nodes[index];
        let description = crate::text::one_line(node.attribute(local_name!("alt"))?)?;
        let around = || self.dom.lineage(index).take(5).map(|outer| &self.dom.nodes[outer]);
        // Sites draw emoji, and the ticks in a table, as pictures.
        let is_emoji = description.chars().all(|c| !c.is_ascii() && !c.is_alphanumeric());
        if is_emoji || around().any(|outer| outer.role == Role::Cell) {
            return Some((description, None));
        }
        let width = node.attribute(local_name!("width")).and_then(|width| width.parse::<u32>().ok());
        let is_icon = width.is_some_and(|width| width <= WIDEST_ICON)
            || description.starts_with(':')
            || description
                .split(' ')
                .any(|word| ["icon", "logo", "avatar"].iter().any(|kind| word.eq_ignore_ascii_case(kind)));
        let is_thumbnail =
            around().any(|outer| outer.role == Role::Link) && around().all(|outer| outer.name != local_name!("figure"));
        let sources = [local_name!("data"), local_name!("src")];
        let address = sources
            .into_iter()
            .filter(|_| !is_icon && !is_thumbnail)
            .find_map(|name| self.address(node.attribute(name)?))?;
        Some((description, Some(address)))
    }
}
