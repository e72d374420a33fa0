//! What to send, to whom, and on what terms.

use std::time::Duration;

use http::Method;
use secrecy::{ExposeSecret, SecretString};
use toolkit::ToolError;
use url::{Url, form_urlencoded};

use crate::{Pace, Reply};

/// An outside service.
#[derive(Clone, Debug)]
pub struct Service {
    /// Its name in messages.
    pub name: String,
    /// Its rate limit. A `Retry-After` or a block pauses this pace in every process.
    pub pace: Pace,
    /// The most requests that one process has open at a time.
    pub at_once: usize,
    /// Reads from any reply how long all processes should hold off, for a service that reports its load.
    pub cool_down: fn(&Reply) -> Option<Duration>,
}

impl Service {
    pub fn new(name: impl Into<String>, pace: Pace) -> Self {
        Self { name: name.into(), pace, at_once: 16, cool_down: |_| None }
    }
}

#[derive(Clone)]
pub(crate) enum Payload {
    None,
    Form(String),
    Json(String),
}

/// One request. It is not cached unless [`Self::cache_for`] says so, and redirects are replies like any other.
#[derive(Clone)]
pub struct Request {
    pub(crate) service: Service,
    pub(crate) url: Url,
    pub(crate) payload: Payload,
    pub(crate) headers: Vec<(&'static str, String)>,
    secret_params: Vec<(&'static str, SecretString)>,
    pub(crate) secret_headers: Vec<(&'static str, SecretString)>,
    pub(crate) paces: Vec<Pace>,
    pub(crate) lifetime: Duration,
    pub(crate) hold: Duration,
    pub(crate) silence: Duration,
    pub(crate) max_bytes: u64,
    pub(crate) attempts: u32,
    pub(crate) longest_wait: Duration,
    pub(crate) at_most_once: bool,
    pub(crate) guarded: bool,
    pub(crate) slow_to_read: bool,
    pub(crate) used_up: Option<ToolError>,
}

impl Request {
    pub fn get(service: &Service, url: &str) -> Result<Self, ToolError> {
        let mut url = Url::parse(url).map_err(|error| ToolError::new("INVALID_URL", format!("{url}: {error}")))?;
        url.set_fragment(None);
        Ok(Self {
            paces: vec![service.pace.clone()],
            service: service.clone(),
            url,
            payload: Payload::None,
            headers: Vec::new(),
            secret_params: Vec::new(),
            secret_headers: Vec::new(),
            lifetime: Duration::ZERO,
            hold: Duration::from_secs(24 * 3600),
            silence: Duration::from_secs(15),
            max_bytes: 64 << 20,
            attempts: 4,
            longest_wait: Duration::from_secs(300),
            at_most_once: false,
            guarded: false,
            slow_to_read: false,
            used_up: None,
        })
    }

    /// Appends a path segment, escaped so that it stays one segment.
    #[must_use]
    pub fn segment(mut self, segment: &str) -> Self {
        if let Ok(mut path) = self.url.path_segments_mut() {
            path.pop_if_empty().push(segment);
        }
        self
    }

    #[must_use]
    pub fn query(mut self, name: &str, value: impl AsRef<str>) -> Self {
        self.url.query_pairs_mut().append_pair(name, value.as_ref());
        self
    }

    /// Adds a form field, which makes this a POST.
    #[must_use]
    pub fn form(mut self, name: &str, value: impl AsRef<str>) -> Self {
        let fields = if let Payload::Form(fields) = self.payload { fields } else { String::new() };
        let mut fields = form_urlencoded::Serializer::for_suffix(fields, 0);
        self.payload = Payload::Form(fields.append_pair(name, value.as_ref()).finish());
        self
    }

    /// Sets a JSON body, which makes this a POST.
    #[must_use]
    pub fn json(mut self, body: &serde_json::Value) -> Self {
        self.payload = Payload::Json(body.to_string());
        self
    }

    #[must_use]
    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// Adds a form field, or without a form a query parameter, that stays out of cache keys, messages and logs.
    #[must_use]
    pub fn secret_param(mut self, name: &'static str, value: &SecretString) -> Self {
        self.secret_params.push((name, value.clone()));
        self
    }

    /// Adds a header that stays out of cache keys, messages and logs.
    #[must_use]
    pub fn secret_header(mut self, name: &'static str, value: &SecretString) -> Self {
        self.secret_headers.push((name, value.clone()));
        self
    }

    /// Adds a limit to the service's own, such as a daily cap.
    #[must_use]
    pub fn also_paced(mut self, pace: Pace) -> Self {
        self.paces.push(pace);
        self
    }

    #[must_use]
    pub fn cache_for(mut self, lifetime: Duration) -> Self {
        self.lifetime = lifetime;
        self
    }

    /// How long an unfinished call may go on using this reply. The default is a day.
    #[must_use]
    pub fn hold_for(mut self, hold: Duration) -> Self {
        self.hold = hold;
        self
    }

    /// How long the service may be silent. The default is 15 s.
    #[must_use]
    pub fn silent_for(mut self, silence: Duration) -> Self {
        self.silence = silence;
        self
    }

    /// The largest body, once decompressed. The default is 64 MiB.
    #[must_use]
    pub fn max_bytes(mut self, bytes: u64) -> Self {
        self.max_bytes = bytes;
        self
    }

    /// The most times that it is sent. The default is 4.
    #[must_use]
    pub fn attempts(mut self, attempts: u32) -> Self {
        self.attempts = attempts;
        self
    }

    /// The longest wait for a slot, whatever the deadline. The default is 5 minutes.
    #[must_use]
    pub fn wait_at_most(mut self, wait: Duration) -> Self {
        self.longest_wait = wait;
        self
    }

    /// Never sends it again if it may have been carried out, as for a paid call or a job submission.
    #[must_use]
    pub fn at_most_once(mut self) -> Self {
        self.at_most_once = true;
        self
    }

    /// The error to give when no slot comes within [`Self::wait_at_most`], as under a cap that the operator can raise.
    #[must_use]
    pub fn when_used_up(mut self, error: ToolError) -> Self {
        self.used_up = Some(error);
        self
    }

    /// Holds it to the [`crate::Guard`], as every request for an address that a caller chose must be.
    #[must_use]
    pub fn guarded(mut self) -> Self {
        self.guarded = true;
        self
    }

    /// Reads even a small reply off the async threads, as one that may unpack to much more.
    #[must_use]
    pub fn slow_to_read(mut self) -> Self {
        self.slow_to_read = true;
        self
    }

    /// The address, without secrets.
    pub fn url(&self) -> &Url {
        &self.url
    }

    pub(crate) fn method(&self) -> Method {
        if matches!(self.payload, Payload::None) { Method::GET } else { Method::POST }
    }

    /// The request as it goes on the wire.
    pub(crate) fn with_secret_params(&self) -> Self {
        self.secret_params.iter().fold(self.clone(), |request, (name, value)| match request.payload {
            Payload::Form(_) => request.form(name, value.expose_secret()),
            _ => request.query(name, value.expose_secret()),
        })
    }

    /// `text` without this request's secrets, which some services echo.
    pub(crate) fn redact(&self, text: &str) -> String {
        toolkit::redact(text, self.secret_params.iter().chain(&self.secret_headers).map(|(_, value)| value))
    }

    /// Equal for requests that get the same reply within one `scope`.
    pub(crate) fn cache_key(&self, scope: [&str; 2]) -> String {
        let body = match &self.payload {
            Payload::None => "",
            Payload::Form(body) | Payload::Json(body) => body,
        };
        let headers = self.headers.iter().flat_map(|(name, value)| [*name, value.as_str()]);
        digest(scope.into_iter().chain([self.url.as_str(), body]).chain(headers))
    }
}

pub(crate) fn digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
    }
    hasher.finalize().to_hex()[..32].to_owned()
}
