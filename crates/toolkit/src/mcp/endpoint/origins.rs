//! `Host` and `Origin` checks, which keep web pages from calling a server on the user's network, and CORS.

use http::header::{self, HeaderMap, HeaderValue};
use http::uri::Authority;
use http::{StatusCode, Uri};

use super::{HttpOptions, Rejection, Response, reply};

pub(super) struct Origins {
    /// Without ports, which a proxy or a container may change.
    hosts: Vec<String>,
    pages: Vec<String>,
}

impl Origins {
    pub fn new(options: &HttpOptions) -> Self {
        let without_port = |host: &str| host.parse::<Authority>().map_or(host.to_owned(), |it| it.host().to_owned());
        let bound = options.address.to_string();
        let hosts = ["localhost", "127.0.0.1", "[::1]"]
            .into_iter()
            .chain((!options.address.ip().is_unspecified()).then_some(bound.as_str()))
            .chain(options.public_url.as_ref().and_then(|url| url.host_str()))
            .chain(options.allowed_hosts.iter().map(|host| host.trim()));
        let pages = options.allowed_origins.iter().map(|url| url.origin()).filter(|origin| origin.is_tuple());
        Self { hosts: hosts.map(without_port).collect(), pages: pages.map(|it| it.ascii_serialization()).collect() }
    }

    /// The request's `Host`, if it is one of ours.
    pub fn known_host(&self, headers: &HeaderMap) -> Option<Authority> {
        let host = Authority::try_from(headers.get(header::HOST)?.as_bytes()).ok()?;
        self.hosts.iter().any(|known| known.eq_ignore_ascii_case(host.host())).then_some(host)
    }

    /// The request's `Origin`, if it is a listed one.
    pub fn listed(&self, headers: &HeaderMap) -> Option<HeaderValue> {
        headers.get(header::ORIGIN).filter(|origin| self.pages.iter().any(|page| page == *origin)).cloned()
    }

    pub fn check(&self, headers: &HeaderMap) -> Result<(), Rejection> {
        let forbidden = |reason| Rejection::new(StatusCode::FORBIDDEN, reason);
        let host = self.known_host(headers);
        let host = host.ok_or_else(|| forbidden("The Host is neither the server's public URL nor an allowed host"))?;
        let is_own = |origin: &HeaderValue| {
            Uri::try_from(origin.as_bytes()).is_ok_and(|it| it.scheme().is_some() && it.authority() == Some(&host))
        };
        if headers.get(header::ORIGIN).is_none_or(is_own) || self.listed(headers).is_some() {
            return Ok(());
        }
        Err(forbidden("The Origin is not among the server's allowed origins"))
    }
}

/// The answer to `OPTIONS`. Any header may be sent, since `Mcp-Param-*` names are open-ended.
pub(super) fn preflight(request: &HeaderMap) -> Response {
    let mut response = reply("text/plain", "");
    *response.status_mut() = StatusCode::NO_CONTENT;
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("GET, POST"));
    headers.insert(header::ACCESS_CONTROL_MAX_AGE, HeaderValue::from_static("7200"));
    let asked = request.get(header::ACCESS_CONTROL_REQUEST_HEADERS);
    headers.extend(asked.map(|names| (header::ACCESS_CONTROL_ALLOW_HEADERS, names.clone())));
    response
}

/// Lets a listed page read the response, its challenge included.
pub(super) fn share_with(page: Option<HeaderValue>, response: &mut HeaderMap) {
    response.insert(header::VARY, HeaderValue::from_static("Origin"));
    if let Some(page) = page {
        response.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, page);
        let exposed = HeaderValue::from_static("WWW-Authenticate, Retry-After");
        response.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
    }
}
