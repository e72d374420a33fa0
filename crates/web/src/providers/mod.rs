//! The search providers: what each can do, and the way to each one's requests and parser.

pub mod brave;
mod duckduckgo;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod recorded;
pub mod searxng;
mod wikipedia;
pub mod you;

use std::str::FromStr;

use toolkit::{Session, ToolError};
use upstream::Fetched;
use url::Url;

use crate::Web;
use crate::search::locale::Region;
use crate::search::{Batch, Freshness, Kind, Query, SafeSearch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    You,
    Brave,
    SearXng,
    YouKeyless,
    DuckDuckGo,
    Wikipedia,
}

/// Which page of results to ask for.
pub struct Place {
    /// From 0.
    pub page: usize,
    /// The page before's [`Batch::carry`].
    pub carry: Vec<(String, String)>,
}

impl FromStr for Provider {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.trim().to_ascii_lowercase().as_str() {
            "you" => Ok(Self::You),
            "you-keyless" => Ok(Self::YouKeyless),
            "brave" => Ok(Self::Brave),
            "duckduckgo" => Ok(Self::DuckDuckGo),
            "searxng" => Ok(Self::SearXng),
            "wikipedia" => Ok(Self::Wikipedia),
            _ => Err("the providers are you, you-keyless, brave, duckduckgo, searxng and wikipedia"),
        }
    }
}

impl Provider {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::You => "You.com",
            Self::YouKeyless => "You.com (keyless)",
            Self::Brave => "Brave",
            Self::SearXng => "SearXNG",
            Self::DuckDuckGo => "DuckDuckGo",
            Self::Wikipedia => "Wikipedia",
        }
    }

    pub(crate) fn can_answer(self, query: &Query) -> bool {
        match self {
            Self::You | Self::YouKeyless => matches!(query.kind, Kind::Web | Kind::News),
            Self::Wikipedia => wikipedia::can_answer(query),
            Self::Brave | Self::SearXng | Self::DuckDuckGo => true,
        }
    }

    /// How many results one request buys, if requests cost money.
    pub(crate) fn paid_page_size(self, query: &Query) -> Option<usize> {
        match self {
            Self::You => Some(you::page_size(query, true)),
            Self::Brave => Some(brave::page_size(query.kind)),
            _ => None,
        }
    }

    /// You.com takes a longer period that the query's words name over `freshness`.
    pub(crate) fn may_widen_freshness(self) -> bool {
        matches!(self, Self::You | Self::YouKeyless)
    }

    /// The arguments of `query` that this provider is not known to apply.
    pub(crate) fn unapplied(self, query: &Query) -> Vec<&'static str> {
        let (language, country) = (query.language.as_ref(), query.country.as_ref());
        let by_period = matches!(query.freshness, Some(Freshness::Past(_)));
        let apis = (language.and_then(|it| it.for_apis()).is_some(), country.and_then(|it| it.for_apis()).is_some());
        let (applies_freshness, (applies_language, applies_country)) = match self {
            Self::You => (true, apis),
            Self::Brave => (query.kind != Kind::Images, apis),
            Self::SearXng => (by_period, (true, language.is_some())),
            Self::DuckDuckGo => {
                let region = Region::nearest(language, country);
                (duckduckgo::period(query).is_some(), (region.has_language, region.has_country))
            }
            Self::Wikipedia => (false, (true, false)),
            // Only `query` and `count` are known to work without a key.
            Self::YouKeyless => (false, (false, false)),
        };
        let applies_safe_search = match self {
            Self::Wikipedia => query.safe_search == Some(SafeSearch::Off),
            other => other != Self::YouKeyless,
        };
        let filters = [
            ("freshness", query.freshness.is_some() && !applies_freshness),
            ("language", language.is_some() && !applies_language),
            ("country", country.is_some() && !applies_country),
            ("safeSearch", query.safe_search.is_some() && !applies_safe_search),
        ];
        filters.into_iter().filter_map(|(name, unapplied)| unapplied.then_some(name)).collect()
    }

    /// Where a person can run the same search.
    pub(crate) fn public_url(self, web: &Web, query: &Query) -> String {
        let (page, name) = match self {
            Self::You | Self::YouKeyless => ("https://you.com/search".to_owned(), "q"),
            Self::Brave => ("https://search.brave.com/search".to_owned(), "q"),
            Self::DuckDuckGo => ("https://duckduckgo.com/".to_owned(), "q"),
            Self::SearXng => (web.searxng.as_ref().map(|it| it.search_url.to_string()).unwrap_or_default(), "q"),
            Self::Wikipedia => (format!("{}/w/index.php", wikipedia::site(query)), "search"),
        };
        Url::parse_with_params(&page, [(name, query.with_operators())]).map_or(page, String::from)
    }

    pub(crate) async fn page(
        self,
        web: &Web,
        session: &Session,
        query: &Query,
        place: &Place,
    ) -> Result<Fetched<Batch>, ToolError> {
        match self {
            Self::You => you::keyed_page(web, session, query, place).await,
            Self::YouKeyless => you::keyless_page(web, session, query, place).await,
            Self::Brave => brave::page(web, session, query, place).await,
            Self::SearXng => searxng::page(web, session, query, place).await,
            Self::DuckDuckGo => duckduckgo::page(web, session, query, place).await,
            Self::Wikipedia => wikipedia::page(web, session, query, place).await,
        }
    }
}

/// An empty page is cached only briefly.
fn answer(batch: Batch) -> upstream::Answer<Batch> {
    if batch.hits.is_empty() { upstream::Answer::Absent(batch) } else { upstream::Answer::Found(batch) }
}

/// Adds the query parameters that have a value.
fn with_params<const N: usize>(request: upstream::Request, params: [(&str, Option<String>); N]) -> upstream::Request {
    let given = params.into_iter().filter_map(|(name, value)| Some((name, value?)));
    given.fold(request, |request, (name, value)| request.query(name, value))
}

/// A provider's own words for an error, wherever it put them.
pub fn complaint(reply: &upstream::Reply) -> String {
    let body: serde_json::Value = serde_json::from_str(&reply.head(16 << 10)).unwrap_or_default();
    let places =
        ["/error/detail", "/error/message", "/message", "/detail/0/msg", "/detail", "/errors/0/detail", "/error"];
    let words = places.into_iter().find_map(|place| crate::search::hit::text(body.pointer(place)?));
    words.unwrap_or_else(|| format!("HTTP {}", reply.status))
}

/// The error for a provider whose setting is missing, which start-up rules out.
pub fn unset(setting: &str) -> ToolError {
    ToolError::new("INVALID_SETTING", format!("{setting} is not set"))
}
