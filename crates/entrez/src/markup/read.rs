//! Builds trees from XML, a record at a time, and from JSON.

use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use serde_json::Value;
use upstream::{Body, Fault};

use super::tree::unprefixed;
use super::{Node, Tree};

/// Far beyond any article, and low enough for walks that recurse.
const DEEPEST: usize = 200;

/// Streams a document and hands over each child of its root, so that only one is in memory. Gives the root's name.
pub fn each_record(xml: &Body, mut visit: impl FnMut(Node)) -> Result<String, Fault> {
    let events = match xml {
        Body::Memory(bytes) => Events::InPlace(reader(&bytes[..])),
        large => Events::Copied(reader(large.reader()), Vec::new()),
    };
    stream(events, 1, &mut Tree::default(), &mut |tree| {
        visit(tree.root());
        tree.clear();
    })
}

enum Events<'a> {
    InPlace(Reader<&'a [u8]>),
    Copied(Reader<Box<dyn BufRead + Send>>, Vec<u8>),
}

impl Events<'_> {
    fn next(&mut self) -> quick_xml::Result<Event<'_>> {
        match self {
            Self::InPlace(reader) => reader.read_event(),
            Self::Copied(reader, buffer) => {
                buffer.clear();
                reader.read_event_into(buffer)
            }
        }
    }
}

fn reader<R: BufRead>(xml: R) -> Reader<R> {
    let mut reader = Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    reader
}

/// Calls `done` whenever an element at depth `floor` is whole.
fn stream(mut events: Events, floor: usize, tree: &mut Tree, done: &mut dyn FnMut(&mut Tree)) -> Result<String, Fault> {
    let (mut root, mut depth) = (String::new(), 0);
    loop {
        match events.next().map_err(Fault::unreadable)? {
            Event::Start(_) if depth == DEEPEST => return Err(Fault::unreadable("it is nested too deeply")),
            Event::Start(tag) => {
                if depth == 0 {
                    root = tag.local_name().into_inner().to_owned();
                }
                if depth >= floor {
                    open(tree, &tag);
                }
                depth += 1;
            }
            Event::End(_) => {
                depth -= 1;
                tree.close();
                if depth == floor {
                    done(tree);
                }
                if depth == 0 {
                    return Ok(root);
                }
            }
            Event::Eof if depth == 0 => return Err(Fault::BadReply("the reply had no content".into())),
            Event::Eof => return Err(Fault::BadReply("the reply was cut short".into())),
            // Passed over, it would leave a set that merely lacks some records.
            Event::Text(text) if depth == floor && floor > 0 && !text.trim().is_empty() => {
                return Err(Fault::unreadable("it has text where a record was due"));
            }
            _ if depth <= floor => {}
            Event::Text(text) => tree.add_text(&text),
            Event::CData(text) => tree.add_text(&text),
            Event::GeneralRef(entity) => match (entity.resolve_char_ref(), resolve_xml_entity(&entity)) {
                (Ok(Some(c)), _) => tree.add_text(c.encode_utf8(&mut [0; 4])),
                (_, Some(text)) => tree.add_text(text),
                _ => tree.add_text(&format!("&{};", &*entity)),
            },
            _ => {}
        }
    }
}

fn open(tree: &mut Tree, tag: &BytesStart) {
    let name = unprefixed(tag.name().into_inner());
    // Version 1 summaries write every field as <Item Name="...">.
    match (name == "Item").then(|| tag.try_get_attribute("Name").ok().flatten()).flatten() {
        Some(field) => tree.open(&field.value, ""),
        None => tree.open(name, tag.attributes_raw()),
    }
}

impl Tree {
    pub fn from_xml(xml: &[u8]) -> Result<Self, Fault> {
        let mut tree = Self::default();
        stream(Events::InPlace(reader(xml)), 0, &mut tree, &mut |_| {})?;
        Ok(tree)
    }

    /// An object's fields become elements, and a list's items elements named `item`. A null is marked `nil`, as in XML.
    pub fn from_json(name: &str, value: &Value) -> Self {
        let mut tree = Self::default();
        tree.add_json(name, value);
        tree
    }

    fn add_json(&mut self, name: &str, value: &Value) {
        self.open(name, if value.is_null() { r#" nil="true""# } else { "" });
        match value {
            Value::Null => {}
            Value::String(text) => self.add_text(text),
            Value::Array(items) => items.iter().for_each(|item| self.add_json("item", item)),
            Value::Object(fields) => {
                fields.iter().for_each(|(name, field)| self.add_json(name, field));
            }
            other => self.add_text(&other.to_string()),
        }
        self.close();
    }
}
