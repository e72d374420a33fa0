//! The connector's `fetch`.

use std::hash::{DefaultHasher, Hasher};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolkit::{Page, Session, ToolError, render};

use super::{Document, left_out};

/// Read a search result: an article with its open full text, a compound with its hazards, or a web page.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// An id from search: pmid:NUMBER, cid:NUMBER or a web address
    #[schemars(length(max = 8000))]
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    id: String,
    title: String,
    text: String,
    url: String,
    metadata: Metadata,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    date: Option<String>,
    doi: Option<String>,
    /// The id of the rest, if the text goes on.
    next_id: Option<String>,
}

/// The contract has no offset, so a later part has an id of its own: `ID from OFFSET of VERSION`. No address holds a
/// space.
struct Part<'a> {
    document: Document,
    offset: usize,
    /// The [`version_of`] the text that the offset was counted in.
    version: Option<&'a str>,
}

impl<'a> Part<'a> {
    fn parse(id: &'a str) -> Option<Self> {
        let (whole, place) = id.split_once(" from ").unwrap_or((id, "0"));
        let (offset, version) = place.split_once(" of ").map_or((place, None), |(offset, it)| (offset, Some(it)));
        Some(Self { document: Document::parse(whole)?, offset: offset.parse().ok()?, version })
    }

    fn id(document: &Document, offset: usize, version: &str) -> String {
        format!("{document} from {offset} of {version}")
    }
}

fn version_of(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    format!("{:08x}", hasher.finish() as u32)
}

pub async fn run(_: &(), session: &Session, input: Input) -> Result<Output, ToolError> {
    let Part { document, offset, version } = Part::parse(input.id.trim()).ok_or_else(|| {
        ToolError::invalid(format!("{} is no id", input.id)).context("Give pmid:NUMBER, cid:NUMBER or a web address")
    })?;
    let (record, text) = match &document {
        Document::Article(pmid) => article(session, *pmid).await?,
        Document::Compound(cid) => compound(session, *cid).await?,
        Document::Page(url) => {
            let page = session.call("fetch_content", json!({"url": url})).await?.into_json();
            let text = page["text"].as_str().unwrap_or_default().to_owned();
            (page, text)
        }
    };
    let present = version_of(&text);
    if offset > 0 && version != Some(&present) {
        let message = "The text was read anew and differs, so this part may not join the earlier one";
        session.warn(ToolError::new("OFFSET_MAY_NOT_FIT", message).context(format!("Start again with {document}")));
    }
    let page = Page::of(session, &text, offset)?;
    let next_id = page.next_offset.map(|offset| Part::id(&document, offset, &present));
    let sequel = next_id.as_ref().map(|_| "\n\n[The text goes on: its id is metadata.nextId]");
    let field = |name: &str| record[name].as_str().map(str::to_owned);
    Ok(Output {
        id: input.id,
        title: document.title(&record),
        text: page.text + sequel.unwrap_or_default(),
        url: field("url").unwrap_or_else(|| document.url()),
        metadata: Metadata { date: field("date"), doi: field("doi"), next_id },
    })
}

/// An answer as text, without the URIs of saved sources, which this client cannot read, and without the time, which
/// would make every reading another version.
fn text_of(mut answer: Value) -> String {
    fn drop_uris(value: &mut Value) {
        match value {
            Value::Object(object) => {
                object.shift_remove("resource");
                object.shift_remove("retrievedAt");
                object.values_mut().for_each(drop_uris);
            }
            Value::Array(items) => items.iter_mut().for_each(drop_uris),
            _ => {}
        }
    }
    drop_uris(&mut answer);
    answer.as_object().map(render::markdown).unwrap_or_default()
}

/// A further section of the text. If it cannot be had, the text itself says so, since that is what the model reads.
async fn section(session: &Session, name: &str, tool: &str, arguments: Value) -> String {
    let body = match session.call(tool, arguments).await {
        Ok(answer) => text_of(answer.into_json()),
        Err(failure) => left_out("This", failure).to_string(),
    };
    format!("\n\n# {name}\n{body}")
}

async fn article(session: &Session, pmid: u64) -> Result<(Value, String), ToolError> {
    let answer = session.call("entrez_query", json!({"operation": "fetch", "ids": [pmid.to_string()]})).await?;
    let answer = answer.into_json();
    let (record, mut text) = (answer["articles"][0].clone(), text_of(answer));
    if let Some(pmcid) = record["pmcid"].as_str() {
        text += &section(session, "Full text", "pubmed_fulltext", json!({"id": pmcid})).await;
    }
    Ok((record, text))
}

async fn compound(session: &Session, cid: u64) -> Result<(Value, String), ToolError> {
    let cids = [cid.to_string()];
    let details = json!({"cids": cids, "properties": ["all"], "include": ["description", "cas", "synonyms"]});
    let (answer, hazards) = tokio::join!(
        session.call("pubchem_get_compound", details),
        section(session, "Hazards", "pubchem_get_safety", json!({"cids": cids})),
    );
    let answer = answer?.into_json();
    Ok((answer["compounds"][0].clone(), text_of(answer) + &hazards))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_id_of_a_part_is_read_back(id in "(pmid|cid):[1-9][0-9]{0,8}|https?://[!-~é]{1,30}", offset: usize) {
            let next = Part::id(&Document::parse(&id).unwrap(), offset, "0a1b2c3d");
            let part = Part::parse(&next).unwrap();
            prop_assert_eq!((part.document.to_string(), part.offset, part.version), (id, offset, Some("0a1b2c3d")));
        }
    }
}
