//! Spoils one element or attribute of sound XML, and leaves it well-formed.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::Event;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damage {
    Missing,
    Empty,
    /// It holds `true`, which is no number, no known word and no list of elements.
    OfAnotherType,
}

impl Damage {
    pub const ALL: [Self; 3] = [Self::Missing, Self::Empty, Self::OfAnotherType];
}

/// An element or an attribute.
#[derive(Clone, Debug)]
pub struct Part {
    /// From the root, as `Set/Record/Id` or `Set/Record/@uid`.
    pub path: String,
    pub whole: Range<usize>,
    pub content: Range<usize>,
}

impl Part {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap()
    }

    /// The root's is 0.
    pub fn depth(&self) -> usize {
        self.path.matches('/').count()
    }

    pub fn is_attribute(&self) -> bool {
        self.name().starts_with('@')
    }

    /// `xml`, which this is a part of, with this part spoilt.
    pub fn spoil(&self, xml: &str, damage: Damage) -> String {
        let (range, replacement) = match damage {
            Damage::Missing => (&self.whole, ""),
            Damage::Empty => (&self.content, ""),
            Damage::OfAnotherType => (&self.content, "true"),
        };
        [&xml[..range.start], replacement, &xml[range.end..]].concat()
    }
}

/// Every attribute, and every element that has an end tag, in the order of their starts.
pub fn parts(xml: &str) -> Vec<Part> {
    let (mut reader, mut open, mut parts) = (Reader::from_str(xml), Vec::<Part>::new(), Vec::new());
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().expect("sound XML");
        let end = reader.buffer_position() as usize;
        match event {
            Event::Start(tag) => {
                let parent = open.last().map_or(String::new(), |parent| format!("{}/", parent.path));
                let path = parent + tag.name().into_inner();
                parts.extend(attributes(xml, start..end, &path));
                open.push(Part { path, whole: start..end, content: end..end });
            }
            Event::End(_) => {
                let mut part = open.pop().unwrap();
                (part.whole.end, part.content.end) = (end, start);
                parts.push(part);
            }
            Event::Eof => break,
            _ => {}
        }
    }
    parts.sort_by_key(|part| part.whole.start);
    parts
}

fn attributes(xml: &str, tag: Range<usize>, path: &str) -> Vec<Part> {
    let attribute = |(at, _): (usize, &str)| {
        let sign = tag.start + at;
        let (start, end) = (xml[..sign].rfind(char::is_whitespace)?, sign + 2 + xml[sign + 2..].find('"')?);
        Some(Part { path: format!("{path}/@{}", &xml[start + 1..sign]), whole: start..end + 1, content: sign + 2..end })
    };
    xml[tag.clone()].match_indices("=\"").filter_map(attribute).collect()
}
