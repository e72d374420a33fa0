//! PUG View: a record as nested sections, each entry credited to a source.

use std::sync::LazyLock;

use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Fault, Reply};

use crate::Cid;
use crate::client::{PubChem, Query, Said};
use crate::text::decoded;

#[derive(Debug, Deserialize)]
pub struct Record {
    #[serde(rename = "RecordTitle", default, deserialize_with = "decoded")]
    pub title: String,
    #[serde(rename = "Section")]
    pub sections: Vec<Section>,
    #[serde(rename = "Reference", default)]
    sources: Vec<Source>,
}

#[derive(Debug, Deserialize)]
pub struct Section {
    #[serde(rename = "TOCHeading")]
    pub heading: String,
    #[serde(rename = "Section", default)]
    pub sections: Vec<Section>,
    #[serde(rename = "Information", default)]
    pub entries: Vec<Entry>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Entry {
    pub reference_number: u32,
    #[serde(default, deserialize_with = "decoded")]
    pub name: String,
    /// The works that the source cites for it.
    #[serde(default, rename = "Reference")]
    pub citations: Vec<String>,
    #[serde(rename = "URL")]
    pub url: Option<String>,
    #[serde(default)]
    pub value: Content,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Content {
    string_with_markup: Vec<Marked>,
    pub number: Vec<serde_json::Number>,
    pub unit: Option<String>,
    pub boolean: Vec<bool>,
    #[serde(rename = "DateISO8601")]
    pub dates: Vec<String>,
    #[serde(rename = "ExternalDataURL")]
    pub links: Vec<String>,
    pub external_table_name: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct Marked {
    #[serde(deserialize_with = "decoded")]
    string: String,
    markup: Vec<Markup>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct Markup {
    r#type: String,
    extra: String,
}

#[derive(Debug, Default, Deserialize)]
pub struct Source {
    #[serde(rename = "ReferenceNumber")]
    number: u32,
    #[serde(rename = "SourceName", deserialize_with = "decoded")]
    pub name: String,
    /// What the source calls the substance. It may be a salt, a solution or a polymer of the compound.
    #[serde(rename = "Name", default, deserialize_with = "decoded")]
    pub subject: String,
    #[serde(rename = "URL")]
    pub url: Option<String>,
}

impl Entry {
    /// Every string that is not blank.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.value.string_with_markup.iter().map(|marked| marked.string.as_str()).filter(|text| !text.is_empty())
    }

    /// The names of its pictures. A pictogram's own string is blank.
    pub fn icons(&self) -> impl Iterator<Item = &str> {
        let markup = self.value.string_with_markup.iter().flat_map(|marked| &marked.markup);
        markup.filter(|markup| markup.r#type == "Icon" && !markup.extra.is_empty()).map(|markup| markup.extra.as_str())
    }
}

/// `sections` and all beneath them, in reading order.
pub fn flatten(sections: &[Section]) -> impl Iterator<Item = &Section> {
    let mut waiting: Vec<_> = sections.iter().rev().collect();
    std::iter::from_fn(move || waiting.pop().inspect(|section| waiting.extend(section.sections.iter().rev())))
}

impl Record {
    pub fn parse(reply: &Reply) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Body {
            record: Record,
        }
        let mut record = reply.json::<Body>()?.record;
        if record.sections.is_empty() {
            return Err(Fault::unreadable("a record without sections"));
        }
        record.sources.sort_by_key(|source| source.number);
        Ok(record)
    }

    /// The entries under `heading`, wherever it stands: parents' names drift between years.
    pub fn entries<'a>(&'a self, heading: &'a str) -> impl Iterator<Item = &'a Entry> {
        flatten(&self.sections).filter(move |section| section.heading == heading).flat_map(|section| &section.entries)
    }

    pub fn source(&self, entry: &Entry) -> &Source {
        static UNNAMED: LazyLock<Source> =
            LazyLock::new(|| Source { name: "Unnamed source".into(), ..Source::default() });
        let place = self.sources.binary_search_by_key(&entry.reference_number, |source| source.number);
        place.map_or(&UNNAMED, |place| &self.sources[place])
    }
}

impl PubChem {
    /// What `extract` takes from one heading of a compound's record.
    pub async fn view<T: Send + 'static>(
        &self,
        session: &Session,
        cid: Cid,
        heading: &str,
        extract: fn(Record) -> T,
    ) -> Result<Said<T>, ToolError> {
        let query = Query::get("pug_view/data/compound", cid, "JSON").option("heading", heading);
        let empty = ToolError::new("NO_VALUES", format!("PubChem sent {heading} without any values"))
            .context("This says nothing about the data, which its page may show");
        let parse = move |reply: &Reply| match Record::parse(reply)? {
            record if flatten(&record.sections).all(|section| section.entries.is_empty()) => Err(empty.clone().into()),
            record => Ok(extract(record)),
        };
        self.read(session, query, parse).await
    }
}
