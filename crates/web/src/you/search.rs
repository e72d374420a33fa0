//! `you_search`.

use std::sync::Arc;

use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Session, ToolError};

use super::Opening;
use crate::search::query::Extraction;
use crate::search::{self, Output, Query, chain};
use crate::{Provider, Web};

/// Search the web or news with You.com alone, with passages or the full text of each page. Paid.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    #[serde(flatten)]
    search: search::Input,
    /// What to add to each result, default snippets. The others cost extra
    extraction: Option<Extraction>,
}

#[derive(Serialize, JsonSchema)]
pub struct Row {
    #[serde(flatten)]
    row: search::Row,
    excerpts: Option<Vec<String>>,
    page: Option<Opening>,
}

pub async fn run(web: &Arc<Web>, session: &Session, input: Input) -> Result<Output<Row>, ToolError> {
    let query = Query { extraction: input.extraction, ..input.search.try_into()? };
    let Output { source, count, next_offset, results: hits } =
        chain::search(web, session, &[Provider::You], &query).await?;
    let mut results = Vec::new();
    for mut hit in hits {
        let page = match hit.page_text.take() {
            Some(text) => {
                let read = Source::new("You.com", &hit.url, source.retrieved_at);
                let origin = Origin::new(read, hit.title.as_ref().unwrap_or(&hit.url));
                Some(Opening::keep(session, &origin, &text, count).await?)
            }
            None if query.extraction == Some(Extraction::FullPage) => {
                session.warn(ToolError::new("PAGE_NOT_READ", "You.com gave no text").context(&hit.url));
                None
            }
            None => None,
        };
        let excerpts = Some(std::mem::take(&mut hit.excerpts)).filter(|it| !it.is_empty() && page.is_none());
        results.push(Row { row: search::Row::new(hit, &source), excerpts, page });
    }
    Ok(Output { source, count, next_offset, results })
}
