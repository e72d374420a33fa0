//! The requests and replies of the simulator.

use std::time::Instant;

use serde_json::Value;

/// A request as the real host would have seen it.
#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub host: String,
    /// Starts with `/`, and is still percent-encoded.
    pub path: String,
    pub query: Vec<(String, String)>,
    pub form: Vec<(String, String)>,
    pub headers: http::HeaderMap,
    pub body: Vec<u8>,
    pub arrived: Instant,
}

impl Request {
    /// Every value of a query parameter or form field.
    pub fn params<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.query.iter().chain(&self.form).filter(move |(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn param(&self, name: &str) -> Option<&str> {
        self.params(name).next()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The body as JSON, or null.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    /// `HOST/PATH?name=value&...`, with form fields too and nothing escaped. Stubs and filters look for text in it.
    pub fn line(&self) -> String {
        let params: Vec<_> =
            self.query.iter().chain(&self.form).map(|(name, value)| format!("{name}={value}")).collect();
        format!("{}{}?{}", self.host, self.path, params.join("&"))
    }
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: axum::body::Bytes,
}

impl Reply {
    pub fn new(media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, headers: Vec::new(), body: body.into().into() }.header("content-type", media_type)
    }

    pub fn json(body: &Value) -> Self {
        Self::new("application/json", body.to_string())
    }

    pub fn xml(body: impl Into<String>) -> Self {
        Self::new("text/xml; charset=UTF-8", body.into())
    }

    pub fn html(body: impl Into<String>) -> Self {
        Self::new("text/html; charset=utf-8", body.into())
    }

    pub fn text(body: impl Into<String>) -> Self {
        Self::new("text/plain; charset=utf-8", body.into())
    }

    #[must_use]
    pub fn status(mut self, status: u16) -> Self {
        self.status = status;
        self
    }

    #[must_use]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }
}
