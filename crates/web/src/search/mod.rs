//! `search`.

pub mod chain;
mod freshness;
pub mod hit;
pub mod locale;
pub mod query;

use std::sync::Arc;

use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, Session, ToolError};

pub use self::freshness::Freshness;
pub use self::hit::{Batch, Hit};
pub use self::query::{Kind, Query, SafeSearch};
use crate::Web;

/// Search the web. Gives links and snippets; read a page with fetch_content.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// What to search for
    #[schemars(length(max = 400))]
    query: String,
    /// Default web
    search_type: Option<Kind>,
    /// Results, default 10
    #[schemars(range(min = 1, max = 100))]
    count: Option<usize>,
    /// An answer's nextOffset
    #[schemars(range(max = 500))]
    offset: Option<usize>,
    /// day, week, month, year or YYYY-MM-DDtoYYYY-MM-DD
    freshness: Option<String>,
    /// Only these domains
    #[serde(default)]
    site: Vec<String>,
    /// Such as pdf
    file_type: Option<String>,
    /// Such as de or pt-BR
    language: Option<String>,
    /// Two-letter code
    country: Option<String>,
    /// Adult content filter
    safe_search: Option<SafeSearch>,
    /// Phrases that must occur
    #[serde(default)]
    exact_terms: Vec<String>,
    /// Phrases that must not
    #[serde(default)]
    exclude_terms: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output<R> {
    pub source: Source,
    pub count: usize,
    pub next_offset: Option<usize>,
    pub results: Vec<R>,
}

#[derive(Serialize, JsonSchema)]
pub struct Row {
    #[serde(flatten)]
    hit: Hit,
    resource: Keep<Origin>,
}

impl Row {
    /// What is kept is the provider's account of the page, and says so.
    pub fn new(hit: Hit, search: &Source) -> Self {
        let source = Source::new(format!("{} search result", search.provider), &hit.url, search.retrieved_at);
        Self { resource: Keep(Origin::new(source, hit.title.as_ref().unwrap_or(&hit.url))), hit }
    }
}

pub async fn run(web: &Arc<Web>, session: &Session, input: Input) -> Result<Output<Row>, ToolError> {
    let Output { source, count, next_offset, results } =
        chain::search(web, session, &web.providers, &input.try_into()?).await?;
    let results = results.into_iter().map(|hit| Row::new(hit, &source)).collect();
    Ok(Output { source, count, next_offset, results })
}
