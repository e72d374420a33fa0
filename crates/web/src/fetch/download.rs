//! From an address to a document: each hop is checked, allowed by robots.txt, paced and read.

use std::time::Duration;

use extract::{Reading, Unreadable};
use jiff::Timestamp;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Pace, Reply, Request, Service};
use url::Url;

use super::{Document, Format, address, ncbi, robots};
use crate::Web;

const MOST_REDIRECTS: usize = 10;
const LIFETIME: Duration = Duration::from_hours(1);
/// A later part comes from the text that the first part came from for this long, so that offsets stay true.
const PAGING_LIFETIME: Duration = Duration::from_hours(24);
/// For a call with no deadline of its own: a server can drip bytes for ever without once being silent.
const LONGEST_DOWNLOAD: Duration = Duration::from_mins(2);
const ACCEPT: &str = "text/html,application/xhtml+xml,application/pdf;q=0.9,text/*;q=0.8,*/*;q=0.5";

/// A request for an address that a caller or a site chose.
pub fn request(url: &Url) -> Result<Request, ToolError> {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    let service = Service { at_once: 4, ..Service::new(host, Pace::per_second(format!("site {host}"), 4)) };
    Ok(Request::get(&service, url.as_str())?.guarded().attempts(3).wait_at_most(Duration::from_secs(30)))
}

/// Where a reply redirects to, if it does.
pub fn redirect(reply: &Reply, from: &Url) -> Option<Url> {
    matches!(reply.status, 301..=303 | 307 | 308).then(|| from.join(reply.header("location")?).ok()).flatten()
}

/// `continues` says that the caller has read an earlier part.
pub async fn document(
    web: &Web,
    session: &Session,
    url: Url,
    format: Format,
    continues: bool,
) -> Result<Document, ToolError> {
    web.upstream.config().guard.check(&url)?;
    let name = [url.as_str(), &format!("{format:?}")];
    let recalled = web.upstream.recall(session, &name).await;
    let usable = recalled.filter(|memo| continues || memo.retrieved_at + LIFETIME > Timestamp::now());
    if let Some(document) = usable.and_then(|memo| Document::from_bytes(&memo.value)) {
        // The operator may have stopped allowing where it redirected to.
        web.upstream.config().guard.check(&address::parse(&document.origin.source.url)?)?;
        return Ok(document);
    }
    let document =
        tokio::time::timeout(LONGEST_DOWNLOAD, follow(web, session, url.clone(), format)).await.map_err(|_| {
            ToolError::new("PAGE_TOO_SLOW", format!("{url} took more than {} s", LONGEST_DOWNLOAD.as_secs()))
        })??;
    let is_known = match &document.resource {
        Some(uri) => was_shown(web, session, uri).await,
        None => false,
    };
    if continues && !is_known {
        let message = "The text was read anew, so an offset from an earlier answer may not fit it";
        let advice = "Give the earlier answer's resource as url, or start again without offset";
        session.warn(ToolError::new("OFFSET_MAY_NOT_FIT", message).context(advice));
    }
    if let Some(bytes) = document.resource.is_none().then(|| document.to_bytes()).flatten() {
        let memo = Fetched { value: bytes.into(), retrieved_at: document.origin.source.retrieved_at };
        web.upstream.remember(session, &name, memo, PAGING_LIFETIME).await;
    }
    Ok(document)
}

/// Whether this very source was given out lately, as it is now. Another tool's text is not remembered here.
async fn was_shown(web: &Web, session: &Session, uri: &str) -> bool {
    let name = ["shown", uri];
    let was_shown = web.upstream.recall(session, &name).await.is_some();
    if !was_shown {
        let memo = Fetched { value: uri.as_bytes().to_vec().into(), retrieved_at: Timestamp::now() };
        web.upstream.remember(session, &name, memo, PAGING_LIFETIME).await;
    }
    was_shown
}

async fn follow(web: &Web, session: &Session, mut url: Url, format: Format) -> Result<Document, ToolError> {
    let mut visited = Vec::new();
    while visited.len() <= MOST_REDIRECTS && !visited.contains(&url) {
        web.upstream.config().guard.check(&url)?;
        if let Some(route) = ncbi::Route::of(&url) {
            return route.read(web, session, &url).await;
        }
        robots::check(web, session, &url).await?;
        let request = request(&url)?.header("accept", ACCEPT).max_bytes(extract::MAX_BYTES as u64);
        let here = url.clone();
        let reader = move |reply: &Reply| read(reply, &here, format);
        let fetched = web.upstream.fetch(session, request.cache_for(LIFETIME).slow_to_read(), reader).await?;
        match fetched.value? {
            Reading::Document(read) => return Ok(Document::extracted(read, format, &url, fetched.retrieved_at)),
            Reading::Redirect(next) => visited.push(std::mem::replace(&mut url, address::checked(next)?)),
        }
    }
    let message = format!("The page redirects in a loop, or more than {MOST_REDIRECTS} times");
    Err(ToolError::new("TOO_MANY_REDIRECTS", message)
        .context(format!("It may need cookies. The last address was {url}")))
}

/// The inner error is a definite "no such page", which unlike a fault is cached.
fn read(reply: &Reply, url: &Url, format: Format) -> Result<Answer<Result<Reading, ToolError>>, Fault> {
    if let Some(next) = redirect(reply, url) {
        return Ok(Answer::Found(Ok(Reading::Redirect(next))));
    }
    let by_status = |code| ToolError::new(code, format!("{url} answered HTTP {}", reply.status));
    match reply.status {
        404 | 410 => return Ok(Answer::Absent(Err(by_status("PAGE_NOT_FOUND")))),
        _ if reply.header("cf-mitigated") == Some("challenge") => return Err(by_status("PAGE_BOT_CHECK").into()),
        401 | 402 | 407 => return Err(by_status("PAGE_NEEDS_LOGIN").into()),
        // Some sites refuse robots with a status of their own making, such as 999.
        403 | 451 | 600.. => return Err(by_status("PAGE_FORBIDDEN").into()),
        206 | 300..=399 => return Err(Fault::BadReply(format!("HTTP {} with no whole page", reply.status))),
        _ => reply.check_status()?,
    }
    let input =
        extract::Input { bytes: &reply.body.bytes()?, content_type: reply.header("content-type"), url: Some(url) };
    let format = match format {
        Format::Markdown | Format::Json => extract::Format::Markdown,
        Format::Text => extract::Format::Text,
        Format::Html => extract::Format::Html,
    };
    match extract::read(input, format) {
        Ok(reading) => Ok(Answer::Found(Ok(reading))),
        Err(verdict) => Err(unreadable(&verdict, url).into()),
    }
}

fn unreadable(verdict: &Unreadable, url: &Url) -> ToolError {
    let labelled =
        verdict.metadata().into_iter().flat_map(|it| [("Title", &it.title), ("Description", &it.description)]);
    let known: Vec<_> = labelled.filter_map(|(label, text)| Some(format!("{label}: {}", text.as_ref()?))).collect();
    ToolError::new(verdict.code(), format!("{url}: {verdict}")).context(known.join(". "))
}
