//! A whole text with what is known about it, however it was got.

use jiff::Timestamp;
use model::{Caveat, Citation, Origin, Source};
use serde::{Deserialize, Serialize};
use serde_json::json;
use store::Sources;
use toolkit::{Resource, Session, ToolError};
use url::Url;

use super::Format;
use crate::Web;

#[derive(Serialize, Deserialize)]
pub struct Document {
    pub origin: Origin,
    #[serde(skip)]
    pub text: String,
    pub pdf_pages: Option<u32>,
    /// Its URI, if it is a source already.
    #[serde(skip)]
    pub resource: Option<String>,
}

impl Document {
    /// A source of this caller's, in the form in which it was kept.
    pub async fn kept(web: &Web, session: &Session, uri: &str) -> Result<Self, ToolError> {
        // The scope of the resource itself, which this must not be a way round.
        session.caller().authorise(&["research:read".into()])?;
        let source = web.upstream.store().sources().get(&session.caller().subject, Sources::id_in(uri)).await?;
        let source = source.ok_or_else(|| {
            ToolError::new(Resource::NOT_FOUND, format!("No source is saved as {uri}"))
                .context("Give the resource field of an earlier answer")
        })?;
        let resource = Some(Sources::uri(&source.id));
        Ok(Self { origin: source.origin, text: source.text, pdf_pages: None, resource })
    }

    pub fn extracted(read: extract::Document, format: Format, url: &Url, retrieved_at: Timestamp) -> Self {
        let extract::Metadata { title, author, date, .. } = read.metadata;
        let text = match format == Format::Json && read.kind != extract::Kind::Json {
            true => json!({"title": title, "author": author, "date": date, "content": read.content}).to_string(),
            false => read.content,
        };
        let site = url.host_str().unwrap_or_default().trim_start_matches("www.");
        let authors = author.iter().flat_map(|names| names.split("; ")).map(str::to_owned).collect();
        let citation = Citation { authors, container: Some(site.to_owned()), date, ..Citation::default() };
        let origin =
            Origin::new(Source::new(site, url.as_str(), retrieved_at), title.unwrap_or_else(|| url.to_string()));
        let caveat = |notice: &extract::Notice| Caveat { code: notice.code().into(), message: notice.to_string() };
        Self {
            origin: Origin { citation: Some(citation), caveats: read.notices.iter().map(caveat).collect(), ..origin },
            text,
            pdf_pages: read.pages,
            resource: None,
        }
    }

    /// One line of JSON, then the text as it is.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        Some([&serde_json::to_vec(self).ok()?, &b"\n"[..], self.text.as_bytes()].concat())
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (head, text) = str::from_utf8(bytes).ok()?.split_once('\n')?;
        Some(Self { text: text.to_owned(), ..serde_json::from_str(head).ok()? })
    }
}
