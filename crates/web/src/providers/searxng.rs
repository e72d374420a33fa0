//! The operator's own SearXNG instance.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use secrecy::SecretString;
use serde_json::Value;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Pace, Reply, Request, Service};
use url::Url;

use super::{Place, complaint, with_params};
use crate::Web;
use crate::search::hit::{date, text, web_address};
use crate::search::query::quote_commands;
use crate::search::{Batch, Freshness, Hit, Kind, Query};

pub struct Instance {
    pub search_url: Url,
    authorization: Option<SecretString>,
}

impl Instance {
    /// Takes the instance's address with or without `/search`. A password in it becomes a header, and is never shown.
    pub fn new(mut url: Url) -> Self {
        let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let login: Vec<u8> = percent_decode_str(&login).collect();
        let authorization = (login != b":").then(|| format!("Basic {}", BASE64_STANDARD.encode(login)).into());
        url.set_username("").and(url.set_password(None)).ok();
        url.set_query(None);
        url.set_fragment(None);
        url.set_path(&format!("{}/search", url.path().trim_end_matches('/').trim_end_matches("/search")));
        Self { search_url: url, authorization }
    }
}

pub async fn page(web: &Web, session: &Session, query: &Query, place: &Place) -> Result<Fetched<Batch>, ToolError> {
    let instance = web.searxng.as_ref().ok_or_else(|| super::unset("SEARXNG_URL"))?;
    let kind = query.kind;
    let period = query.freshness.filter(|freshness| matches!(freshness, Freshness::Past(_)));
    let params = [
        // These would choose an engine, a language or a time-out, or redirect to another site.
        ("q", Some(quote_commands(&query.with_operators(), |word| word.starts_with(['!', ':', '<'])))),
        ("format", Some("json".into())),
        ("categories", Some(if kind == Kind::Web { "general" } else { kind.name() }.into())),
        ("pageno", Some((place.page + 1).to_string())),
        ("time_range", period.map(Freshness::spelled)),
        ("language", query.language.as_ref().map(|language| language.for_searxng(query.country.as_ref()))),
        ("safesearch", query.safe_search.map(|level| (level as u8).to_string())),
    ];
    let service = Service::new("SearXNG", Pace::per_second(format!("searxng {}", instance.search_url.authority()), 5));
    let mut request = with_params(Request::get(&service, instance.search_url.as_str())?, params);
    if let Some(authorization) = &instance.authorization {
        request = request.secret_header("authorization", authorization);
    }
    let request = request.cache_for(query.lifetime()).attempts(2);
    let mut fetched = web.upstream.fetch(session, request, move |reply| read(reply, kind)).await?;
    // It only passes operators on, and these two cannot be checked from a result.
    let operators = [("fileType", query.file_type.is_some()), ("exactTerms", !query.exact.is_empty())];
    let operators: Vec<_> = operators.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect();
    if !operators.is_empty() {
        let message = format!("Some of SearXNG's engines may have ignored {}", operators.join(", "));
        fetched.value.warnings.push(ToolError::new("FILTER_NOT_APPLIED", message));
    }
    Ok(fetched)
}

pub fn read(reply: &Reply, kind: Kind) -> Result<Answer<Batch>, Fault> {
    let failure =
        |code, what: &str, advice: &str| Err(ToolError::new(code, format!("SearXNG: {what}")).context(advice).into());
    match reply.status {
        300..400 | 404 => {
            return failure("UPSTREAM_MISCONFIGURED", "no search is at that address", "Check SEARXNG_URL");
        }
        400 => return failure("QUERY_REFUSED", &complaint(reply), ""),
        403 => {
            return failure(
                "UPSTREAM_MISCONFIGURED",
                "it refuses JSON",
                "Add json to search.formats in its settings.yml",
            );
        }
        _ => {}
    }
    let body: Value = reply.json()?;
    let mut batch = Batch::of(&body["results"], |row| hit(row, kind))?;
    batch.has_more = !batch.hits.is_empty();
    let failed = body["unresponsive_engines"].as_array().into_iter().flatten();
    let failed: Vec<_> =
        failed.map(|pair| [&pair[0], &pair[1]].into_iter().filter_map(text).collect::<Vec<_>>().join(": ")).collect();
    match (failed.is_empty(), batch.hits.is_empty()) {
        (true, _) => Ok(super::answer(batch)),
        (false, true) => failure("SEARCH_ENGINES_FAILED", "no engine that answered had results", &failed.join("; ")),
        (false, false) => {
            let warning = ToolError::new("SEARCH_ENGINES_FAILED", "Some of SearXNG's engines gave no answer");
            batch.warnings.push(warning.context(failed.join("; ")));
            // Cached briefly, so that paging holds and the engines soon get another chance.
            Ok(Answer::Absent(batch))
        }
    }
}

fn hit(row: &Value, kind: Kind) -> Option<Hit> {
    let image = row["img_src"].as_str().filter(|_| kind == Kind::Images);
    Some(Hit {
        date: row["publishedDate"].as_str().and_then(date),
        image_url: image
            .and_then(|url| web_address(url).or_else(|| web_address(&format!("https://{}", url.strip_prefix("//")?)))),
        duration: text(&row["length"]).filter(|_| kind == Kind::Videos),
        ..Hit::new(row["url"].as_str()?, text(&row["title"]), text(&row["content"]))?
    })
}
