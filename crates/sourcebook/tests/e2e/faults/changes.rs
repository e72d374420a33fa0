//! The ways that a part of a JSON, XML or text reply goes wrong while the rest stays sound.
//!
//! These spoil the parts that carry most. The `entrez` crate's own tests spoil every part of its XML in turn.

use serde_json::Value;
use testbed::Reply;
use testbed::damage::{self, Damage, Part};

/// Gives the changed body, or `None` if the reply is of another format or has no such part.
pub type Change = Box<dyn Fn(&Reply) -> Option<String> + Send + Sync>;

pub fn all() -> Vec<(String, Change)> {
    let mut all: Vec<(String, Change)> = Vec::new();
    let in_json = [("missing", None), ("null", Some(Value::Null)), ("of another type", Some(Value::Bool(true)))];
    for depth in 0..3 {
        // Each change is tried at two of the three depths, which keeps the test short.
        for (what, replacement) in in_json.iter().cloned().cycle().skip(depth).take(2) {
            let change = move |reply: &Reply| change_json(reply, depth, &replacement);
            all.push((format!("a field {what} at depth {depth}"), Box::new(change)));
        }
    }
    // A set that is empty, or lacks a whole record, is how NCBI says that there is no such record.
    let in_xml = [
        (Place::Largest(0), Damage::OfAnotherType),
        (Place::Largest(1), Damage::Empty),
        (Place::Largest(2), Damage::Missing),
        (Place::Largest(3), Damage::OfAnotherType),
        (Place::FirstNumber, Damage::Missing),
        (Place::FirstNumber, Damage::OfAnotherType),
        (Place::Attributes, Damage::Missing),
        (Place::Attributes, Damage::OfAnotherType),
    ];
    for (place, damage) in in_xml {
        all.push((format!("XML {damage:?} at {place:?}"), Box::new(move |reply| change_xml(reply, place, damage))));
    }
    let in_text: [(_, fn(&str) -> _); 3] = [
        ("its first line blank", |text| text.replacen(text.trim().lines().next().unwrap_or_default(), "", 1)),
        ("words for its numbers", |text| text.replace(|c: char| c.is_ascii_digit(), "x")),
        ("a message in its place", |_| "The service is being upgraded.\n".into()),
    ];
    for (what, change) in in_text {
        all.push((format!("text with {what}"), Box::new(move |reply| change_text(reply, change))));
    }
    all
}

fn body_if<'a>(reply: &'a Reply, media_types: &[&str]) -> Option<&'a str> {
    let (_, media_type) = reply.headers.iter().find(|(name, _)| name == "content-type")?;
    let is_wanted = reply.status == 200 && media_types.iter().any(|wanted| media_type.starts_with(wanted));
    str::from_utf8(&reply.body).ok().filter(|_| is_wanted)
}

/// Changes the field that carries most of the body, `depth` objects down.
fn change_json(reply: &Reply, depth: usize, replacement: &Option<Value>) -> Option<String> {
    let mut json = serde_json::from_slice(&reply.body).ok()?;
    change_largest(&mut json, depth, replacement)?;
    Some(json.to_string())
}

fn change_largest(value: &mut Value, depth: usize, replacement: &Option<Value>) -> Option<()> {
    let fields = match value {
        Value::Array(items) => return change_largest(items.first_mut()?, depth, replacement),
        other => other.as_object_mut()?,
    };
    let largest = fields.iter().max_by_key(|(_, field)| field.to_string().len())?.0.clone();
    match (depth, replacement) {
        (0, None) => drop(fields.remove(&largest)),
        (0, Some(replacement)) => fields[&largest] = replacement.clone(),
        _ => change_largest(&mut fields[&largest], depth - 1, replacement)?,
    }
    Some(())
}

#[derive(Clone, Copy, Debug)]
enum Place {
    /// The largest element at this depth.
    Largest(usize),
    /// The first element that holds a whole number, which is mostly a record's id.
    FirstNumber,
    /// Every attribute.
    Attributes,
}

fn change_xml(reply: &Reply, place: Place, damage: Damage) -> Option<String> {
    let xml = body_if(reply, &["text/xml"])?;
    let (attributes, elements): (Vec<_>, Vec<_>) = damage::parts(xml).into_iter().partition(Part::is_attribute);
    let mut elements = elements.into_iter();
    let chosen = match place {
        Place::Largest(depth) => vec![elements.filter(|it| it.depth() == depth).max_by_key(|it| it.whole.len())?],
        Place::FirstNumber => vec![elements.find(|it| xml[it.content.clone()].parse::<u64>().is_ok())?],
        Place::Attributes => attributes,
    };
    // From the end, so that the places of the others still hold.
    let spoilt = chosen.iter().rev().fold(xml.to_owned(), |xml, part| part.spoil(&xml, damage));
    (spoilt != xml).then_some(spoilt)
}

/// Only for text that has a format. Any text is a sound robots.txt, and a sound scanned article.
fn change_text(reply: &Reply, change: fn(&str) -> String) -> Option<String> {
    let text = body_if(reply, &["text/plain", "chemical/"]).filter(|text| text.contains(char::is_numeric))?;
    Some(change(text))
}
