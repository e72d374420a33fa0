//! `you_contents`.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Reply};
use url::{Position, Url};

use super::{Opening, client};
use crate::search::hit::text;
use crate::{Web, fetch};

const LIFETIME: Duration = Duration::from_hours(1);
/// Otherwise You.com may answer from its own cache, at any age.
const OLDEST_COPY: Duration = Duration::from_hours(24);

/// Read pages through You.com's crawler, which may get pages that fetch_content cannot. Paid for each page.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Public web addresses
    #[schemars(length(max = 20))]
    urls: Vec<String>,
    /// Default markdown
    format: Option<Format>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Markdown,
    Html,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    source: Source,
    pages: Vec<Row>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    url: String,
    status: Status,
    title: Option<String>,
    #[serde(flatten)]
    opening: Option<Opening>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Read,
    Failed,
}

#[derive(Debug)]
pub struct Content {
    pub url: Url,
    pub title: Option<String>,
    pub text: String,
}

pub async fn run(web: &Arc<Web>, session: &Session, input: Input) -> Result<Output, ToolError> {
    let format = if matches!(input.format, Some(Format::Html)) { "html" } else { "markdown" };
    // A private address means nothing to You.com, and is not ours to tell it.
    let public = |given: &String| {
        fetch::address::parse(given).and_then(|url| upstream::Guard::default().check(&url).map(|()| url))
    };
    let urls: Vec<_> = input.urls.iter().map(public).collect();
    let mut asked: Vec<_> = urls.iter().flatten().map(Url::as_str).collect();
    asked.sort_unstable();
    asked.dedup();
    let (contents, retrieved_at) = match asked.is_empty() {
        true => (Vec::new(), Timestamp::now()),
        false => ask(web, session, &asked, format).await?,
    };
    let (mut pages, mut first) = (Vec::new(), None);
    for (given, url) in input.urls.into_iter().zip(&urls) {
        let content = url.clone().and_then(|url| {
            let missing = || ToolError::new("PAGE_NOT_READ", "You.com gave no text").context(url.as_str());
            find(&contents, &url, &asked).ok_or_else(missing)
        });
        pages.push(match content {
            Ok(Content { url, title, text }) => {
                let source = Source::new("You.com", url.as_str(), retrieved_at);
                first.get_or_insert_with(|| source.clone());
                let origin = Origin::new(source, title.as_deref().unwrap_or(url.as_str()));
                let opening = Opening::keep(session, &origin, text, contents.len()).await?;
                Row { url: given, status: Status::Read, title: title.clone(), opening: Some(opening) }
            }
            Err(error) => {
                session.error(error);
                Row { url: given, status: Status::Failed, title: None, opening: None }
            }
        });
    }
    Ok(Output { source: first.ok_or_else(ToolError::recorded)?, pages })
}

async fn ask(
    web: &Web,
    session: &Session,
    urls: &[&str],
    format: &'static str,
) -> Result<(Vec<Content>, Timestamp), ToolError> {
    let max_age = if session.refresh() { 0 } else { OLDEST_COPY.as_secs() };
    let body = json!({"urls": urls, "formats": [format], "crawl_timeout": 20, "max_age": max_age});
    let request = client::request(web, "https://ydc-index.io/v1/contents", &body)?.silent_for(client::CRAWL_TIME);
    let count = urls.len();
    let reader = move |reply: &Reply| {
        let contents = read(reply, format)?;
        // A page that failed is a failure, so such a reply is not kept for long.
        Ok(match contents.len() {
            0 => Answer::Passing(contents),
            read if read < count => Answer::Absent(contents),
            _ => Answer::Found(contents),
        })
    };
    let fetched = web.upstream.fetch(session, request.cache_for(LIFETIME), reader).await?;
    Ok((fetched.value, fetched.retrieved_at))
}

/// Failed pages are left out and the order is not promised, so only the URL can tell. It may come back with another
/// scheme, `www.` or final slash, which counts unless that very form was asked for too.
fn find<'a>(contents: &'a [Content], url: &Url, asked: &[&str]) -> Option<&'a Content> {
    let loose = |url: &Url| {
        let place = url[Position::BeforeHost..Position::AfterPath].trim_start_matches("www.").trim_end_matches('/');
        (place.to_owned(), url.query().map(str::to_owned))
    };
    let alike = |content: &&Content| !asked.contains(&content.url.as_str()) && loose(&content.url) == loose(url);
    contents.iter().find(|content| content.url == *url).or_else(|| contents.iter().find(alike))
}

pub fn read(reply: &Reply, format: &str) -> Result<Vec<Content>, Fault> {
    let body = client::json(reply)?;
    let content = |row: &Value| {
        let page = row[format].as_str().filter(|page| !page.trim().is_empty())?;
        Some(Content { url: Url::parse(row["url"].as_str()?).ok()?, title: text(&row["title"]), text: page.to_owned() })
    };
    Ok(body.as_array().ok_or_else(|| Fault::unreadable("it is no list of pages"))?.iter().filter_map(content).collect())
}
