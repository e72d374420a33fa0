//! Wikipedia's search, the last resort that needs no key.

use std::time::Duration;

use serde_json::Value;
use toolkit::{Session, ToolError};
use upstream::{Fault, Fetched, Pace, Reply, Request, Service, Upstream};
use url::Url;

use super::Place;
use crate::Web;
use crate::search::hit::{date, marked_text, text};
use crate::search::query::quoted;
use crate::search::{Batch, Hit, Kind, Query};

const PAGE_SIZE: usize = 50;

pub fn site(query: &Query) -> String {
    format!("https://{}.wikipedia.org", query.language.as_ref().map_or("en", |language| language.primary()))
}

pub fn can_answer(query: &Query) -> bool {
    let articles = Url::parse(&format!("{}/wiki/", site(query)));
    let on_site = query.sites.is_empty() || articles.is_ok_and(|url| query.sites.iter().any(|site| site.holds(&url)));
    let names_others = query.words.split(' ').any(|word| word.starts_with("site:") || word.starts_with("filetype:"));
    query.kind == Kind::Web && query.file_type.is_none() && on_site && !names_others
}

pub async fn page(web: &Web, session: &Session, query: &Query, place: &Place) -> Result<Fetched<Batch>, ToolError> {
    // Wikimedia allows more to a client that names a contact.
    let per_minute = if web.contact_email.is_some() { 200 } else { 10 };
    let pace = Pace::new("wikipedia", per_minute, Duration::from_mins(1));
    let (service, site) = (Service { at_once: 3, ..Service::new("Wikipedia", pace) }, site(query));
    let mut request = Request::get(&service, &format!("{site}/w/api.php?action=query&format=json&list=search"))?
        .query("srsearch", query.terms(quoted))
        .query("srlimit", PAGE_SIZE.to_string())
        .query("sroffset", (place.page * PAGE_SIZE).to_string());
    if let Some(contact) = &web.contact_email {
        request = request.header("user-agent", format!("{} ({contact})", Upstream::USER_AGENT));
    }
    let request = request.cache_for(query.lifetime()).attempts(2).wait_at_most(Duration::from_mins(1));
    web.upstream.fetch(session, request, move |reply| read(reply, &site).map(super::answer)).await
}

pub fn read(reply: &Reply, site: &str) -> Result<Batch, Fault> {
    let body: Value = reply.json()?;
    // Errors come with status 200.
    match (body["error"]["code"].as_str(), text(&body["error"]["info"]).unwrap_or_default()) {
        (None, _) => {}
        (Some("ratelimited"), _) => return Err(Fault::RateLimited),
        (Some(code), info) if code.contains("busy") || code.contains("backend") => {
            return Err(Fault::Unavailable(info));
        }
        (Some(_), info) => return Err(ToolError::new("QUERY_REFUSED", format!("Wikipedia: {info}")).into()),
    }
    let batch = Batch::of(&body["query"]["search"], |row| hit(row, site))?;
    Ok(Batch { has_more: body["continue"]["sroffset"].is_number(), ..batch })
}

fn hit(row: &Value, site: &str) -> Option<Hit> {
    let title = text(&row["title"])?;
    let mut url = Url::parse(site).ok()?;
    url.path_segments_mut().ok()?.clear().push("wiki").extend(title.replace(' ', "_").split('/'));
    let hit = Hit::new(url.as_str(), Some(title), marked_text(&row["snippet"]))?;
    Some(Hit { date: row["timestamp"].as_str().and_then(date), ..hit })
}
