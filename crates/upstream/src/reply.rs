//! A reply, and the checks that most sources need.

use std::io::{BufReader, Read};
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use store::Entry;
use toolkit::ToolError;

use crate::{Body, Fault};

/// A whole reply, from the network or the cache. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Body,
    pub retrieved_at: Timestamp,
}

impl Reply {
    /// A reply that arrived just now, for testing a reader without a server.
    pub fn new(status: u16, body: impl Into<Bytes>) -> Self {
        Self { status, headers: Vec::new(), body: Body::Memory(body.into()), retrieved_at: Timestamp::now() }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// `Retry-After`, in either of its forms.
    pub fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?.trim();
        let until = || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
        value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).or_else(until)
    }

    /// The first `bytes` of the body as text, for telling what kind of reply it is.
    pub fn head(&self, bytes: u64) -> String {
        let mut head = Vec::new();
        self.body.reader().take(bytes).read_to_end(&mut head).ok();
        String::from_utf8_lossy(&head).into_owned()
    }

    /// Whether the body is a web page.
    pub fn is_html(&self) -> bool {
        let head = self.head(512).to_ascii_lowercase();
        head.trim_start_matches('\u{feff}').trim_start().starts_with('<')
            && (head.contains("<!doctype html")
                || ["<html>", "<html ", "<html\n", "<html\r"].iter().any(|tag| head.contains(tag)))
    }

    /// Passes a 2xx status, and gives any other its usual meaning.
    pub fn check_status(&self) -> Result<(), Fault> {
        match self.status {
            200..300 => Ok(()),
            429 => Err(Fault::RateLimited),
            408 | 500 | 502.. => Err(Fault::Unavailable(format!("HTTP {}", self.status))),
            status => {
                let detail = if self.is_html() { String::new() } else { self.head(4096) };
                Err(ToolError::new("UPSTREAM_REFUSED", format!("HTTP {status}")).context(detail.trim()).into())
            }
        }
    }

    /// Passes a 2xx reply whose body is neither empty nor a web page.
    pub fn check_data(&self) -> Result<(), Fault> {
        self.check_status()?;
        if self.body.is_empty() {
            return Err(Fault::BadReply("the reply was empty".into()));
        }
        if self.is_html() {
            return Err(Fault::BadReply("a web page came where data was due".into()));
        }
        Ok(())
    }

    /// The body of a successful reply as JSON. A large one is streamed.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        self.check_data()?;
        let parsed = match &self.body {
            Body::Memory(bytes) => serde_json::from_slice(bytes),
            large => serde_json::from_reader(BufReader::with_capacity(256 << 10, large.reader())),
        };
        parsed.map_err(|error| match error.is_eof() {
            true => Fault::BadReply("the reply was cut short".into()),
            false => Fault::unreadable(error),
        })
    }

    /// The body of a successful reply as plain text.
    pub fn text(&self) -> Result<String, Fault> {
        self.check_data()?;
        Ok(String::from_utf8_lossy(&self.body.bytes()?).into_owned())
    }
}

impl From<Entry> for Reply {
    fn from(Entry { status, headers, body, fetched_at }: Entry) -> Self {
        Self { status, headers, body, retrieved_at: fetched_at }
    }
}

impl From<Reply> for Entry {
    fn from(Reply { status, headers, body, retrieved_at }: Reply) -> Self {
        Self { status, headers, body, fetched_at: retrieved_at }
    }
}
