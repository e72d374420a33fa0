//! CSL-JSON, and the styles that a CSL processor makes from it.

use std::sync::LazyLock;

use hayagriva::archive::{self, ArchivedStyle};
use hayagriva::citationberg::json::Item;
use hayagriva::citationberg::{LayoutRenderingElement, Locale, NamesChild, Style};
use hayagriva::{BibliographyDriver, BibliographyRequest, BufWriteFormat, CitationItem, CitationRequest};
use serde_json::{Map, Value, json};

use crate::reference::{date_parts, one_line};
use crate::{Kind, Name, Reference};

/// The start of a private-use plane.
const FIRST_SHIELD: u32 = 0xF_0000;

pub static APA: LazyLock<Style> = LazyLock::new(|| ArchivedStyle::AmericanPsychologicalAssociation.get());
pub static MLA: LazyLock<Style> = LazyLock::new(|| ArchivedStyle::ModernLanguageAssociation.get());
pub static VANCOUVER: LazyLock<Style> = LazyLock::new(|| {
    let mut style = ArchivedStyle::NlmCitationSequence.get();
    if let Style::Independent(style) = &mut style {
        // The style leaves the name element implied, and the processor then prints no names.
        for element in style.macros.iter_mut().flat_map(|it| &mut it.children) {
            if let LayoutRenderingElement::Names(names) = element
                && names.name().is_none()
            {
                names.children.insert(0, NamesChild::Name(Default::default()));
            }
        }
    }
    style
});
static ENGLISH: LazyLock<Vec<Locale>> = LazyLock::new(|| {
    // Decoding all sixty locales would cost more than the rest of a call. Each starts with its language code.
    let english = archive::LOCALES.iter().filter(|cbor| cbor.windows(5).take(32).any(|code| code == b"en-US"));
    english.filter_map(|cbor| ciborium::from_reader(*cbor).ok()).collect()
});

pub fn item(work: &Reference) -> Value {
    let kind = match work.kind {
        Kind::Article => "article-journal",
        Kind::Chapter => "chapter",
        Kind::Book => "book",
        Kind::WebPage => "webpage",
    };
    let names = |names: &[Name]| (!names.is_empty()).then(|| names.iter().map(name).collect::<Value>());
    let date =
        |date| Some(date_parts(date)).filter(|parts| !parts.is_empty()).map(|parts| json!({"date-parts": [parts]}));
    let text = |text: &Option<String>| text.as_deref().map(one_line).map(Value::from);
    let pages = work.page_range().map(|(first, last)| last.map_or(one_line(first), |last| format!("{first}-{last}")));
    let fields = [
        ("id", Some(work.key().into())),
        ("type", Some(kind.into())),
        ("title", Some(one_line(work.bare_title()).into())),
        ("author", names(&work.authors)),
        ("editor", names(&work.editors)),
        ("container-title", text(&work.container)),
        ("container-title-short", text(&work.container_short)),
        ("publisher", text(&work.publisher)),
        ("issued", date(work.date.as_ref())),
        ("volume", text(&work.volume)),
        ("issue", text(&work.issue)),
        ("page", pages.map(Value::from)),
        ("DOI", text(&work.doi)),
        ("PMID", text(&work.pmid)),
        ("PMCID", text(&work.pmcid)),
        ("URL", text(&work.url)),
        ("accessed", date(work.accessed.as_ref())),
        ("abstract", text(&work.summary)),
        ("note", work.note().map(Value::from)),
    ];
    let known = fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value.filter(|it| it != "")?)));
    known.collect::<Map<_, _>>().into()
}

fn name(name: &Name) -> Value {
    let Some(given) = &name.given else { return json!({"literal": one_line(&name.family)}) };
    let mut parts = json!({"family": one_line(&name.family), "given": one_line(given)});
    if let Some(suffix) = &name.suffix {
        parts["suffix"] = one_line(suffix).into();
    }
    parts
}

pub fn styled(work: &Reference, style: &Style, abbreviates: bool) -> String {
    let mut item = item(work);
    if let Some(short) = work.container_short.as_deref().filter(|_| abbreviates) {
        item["container-title"] = one_line(short).into();
    }
    let mut shielded = Vec::new();
    for (field, value) in item.as_object_mut().into_iter().flatten() {
        match (field.as_str(), value) {
            ("title" | "container-title", Value::String(text)) => *text = shield(text, &mut shielded),
            ("author" | "editor", Value::Array(names)) => names.iter_mut().for_each(keep_family_whole),
            _ => {}
        }
    }
    let text = process(item, style).unwrap_or_else(|| one_line(&work.title));
    // The processor leaves a space where a date has no day, and starts a new title after a comma.
    let text = text.replace(" ;", ";").replace(", And ", ", and ");
    let word = |c: char| shielded.get(u32::from(c).checked_sub(FIRST_SHIELD)? as usize).cloned();
    let text: String = text.chars().map(|c| word(c).unwrap_or_else(|| c.into())).collect();
    match work.note() {
        Some(note) => format!("{text} [{note}]"),
        None => text,
    }
}

/// Title case would turn BRCA1 into Brca1 and p53 into P53, so each such word passes as one private character.
fn shield(text: &str, shielded: &mut Vec<String>) -> String {
    let mut out = String::new();
    for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let is_symbol = word.chars().skip(1).any(|c| c.is_uppercase() || c.is_numeric())
            || (word.chars().count() == 1 && word.starts_with(char::is_uppercase))
            || word.contains(|c| matches!(c, 'α'..='ω' | 'µ'));
        match char::from_u32(FIRST_SHIELD + shielded.len() as u32).filter(|_| is_symbol) {
            Some(stand_in) => {
                shielded.push(word.to_owned());
                out.push(stand_in);
                out.push_str(&piece[word.len()..]);
            }
            None => out.push_str(piece),
        }
    }
    out
}

/// Left to itself the processor moves the `van der` of a family name behind the initials.
fn keep_family_whole(name: &mut Value) {
    let family = name["family"].as_str().unwrap_or_default().to_owned();
    if let Some((particle, last)) = family.rsplit_once(' ') {
        name["non-dropping-particle"] = particle.into();
        name["family"] = last.into();
    }
}

fn process(item: Value, style: &Style) -> Option<String> {
    let Style::Independent(style) = style else { return None };
    let item: Item = serde_json::from_value(item).ok()?;
    let mut driver = BibliographyDriver::new();
    driver.citation(CitationRequest::from_items(vec![CitationItem::with_entry(&item)], style, &ENGLISH));
    let rendered = driver.finish(BibliographyRequest::new(style, None, &ENGLISH));
    let mut text = String::new();
    rendered.bibliography?.items.first()?.content.write_buf(&mut text, BufWriteFormat::Plain).ok()?;
    Some(text.trim().to_owned())
}
