//! One request on the wire: no cache, no pacing, no retry.

use std::time::{Duration, Instant};

use http::header::{CONTENT_TYPE, HeaderValue};
use jiff::Timestamp;
use secrecy::ExposeSecret;
use store::Spool;
use tokio::sync::OnceCell;
use tokio::time::timeout;
use toolkit::ToolError;
use url::{Position, Url};

use crate::request::Payload;
use crate::{Config, Reply, Request, Upstream, guard};

/// Why no whole reply came.
pub(crate) enum Mishap {
    /// No connection was made, so nothing was sent.
    Unreachable(String),
    Silent,
    Broken(String),
    Final(ToolError),
}

#[derive(Default)]
pub(crate) struct Wire {
    client: OnceCell<reqwest::Client>,
    /// Apart from the other, so that a guarded request never reuses a connection that was not checked.
    checking_client: OnceCell<reqwest::Client>,
}

impl Wire {
    /// Builds the request, and on first use the client. Done before a slot is claimed, so that the send follows at once.
    pub async fn prepare(&self, request: &Request, config: &Config) -> Result<reqwest::RequestBuilder, ToolError> {
        let (base, guard) = (config.base.as_ref(), &config.guard);
        // With a base, the connection goes to the operator's own endpoint.
        let client = match request.guarded && base.is_none() && guard.checks_on_connect(&request.url).await? {
            true => self.checking_client.get_or_try_init(|| async { new_client(guard.checking_client()) }).await?,
            false => self.client.get_or_try_init(|| async { new_client(guard.plain_client()) }).await?,
        };
        let request = request.with_secret_params();
        let mut builder = client.request(request.method(), target(&request.url, base));
        for (name, value) in &request.headers {
            builder = builder.header(*name, value);
        }
        for (name, secret) in &request.secret_headers {
            let refused =
                |_| ToolError::new("INVALID_SETTING", format!("The key for {name} has characters that no key has"));
            let mut value = HeaderValue::from_str(secret.expose_secret()).map_err(refused)?;
            value.set_sensitive(true);
            builder = builder.header(*name, value);
        }
        Ok(match request.payload {
            Payload::None => builder,
            Payload::Form(body) => builder.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(body),
            Payload::Json(body) => builder.header(CONTENT_TYPE, "application/json").body(body),
        })
    }
}

fn new_client(builder: reqwest::ClientBuilder) -> Result<reqwest::Client, ToolError> {
    let builder = builder
        .user_agent(Upstream::USER_AGENT)
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .connect_timeout(Duration::from_secs(10));
    builder
        .build()
        .map_err(|error| ToolError::new("NETWORK_UNAVAILABLE", format!("Cannot set up HTTPS: {}", cause(error))))
}

fn target(url: &Url, base: Option<&Url>) -> String {
    match base {
        Some(base) => format!("{}/{}", base.as_str().trim_end_matches('/'), &url[Position::BeforeHost..]),
        None => url.to_string(),
    }
}

/// Sends a request and waits for the reply's headers. Also gives how long that took.
pub(crate) async fn send(
    prepared: reqwest::RequestBuilder,
    request: &Request,
) -> (Result<reqwest::Response, Mishap>, Duration) {
    let started = Instant::now();
    let response = timeout(request.silence, prepared.send()).await.map_err(|_| Mishap::Silent);
    (response.and_then(|response| response.map_err(mishap)), started.elapsed())
}

/// Reads the body, counting its bytes after decompression.
pub(crate) async fn receive(
    mut response: reqwest::Response,
    request: &Request,
    mut spool: Spool,
) -> Result<Reply, Mishap> {
    let too_large = || {
        let limit = request.max_bytes as f64 / f64::from(1 << 20);
        Mishap::Final(ToolError::new("REPLY_TOO_LARGE", format!("{} sent more than {limit} MiB", request.service.name)))
    };
    if response.content_length().is_some_and(|length| length > request.max_bytes) {
        return Err(too_large());
    }
    let unstored = |error: store::Error| Mishap::Final(error.into());
    while let Some(chunk) =
        timeout(request.silence, response.chunk()).await.map_err(|_| Mishap::Silent)?.map_err(mishap)?
    {
        if spool.length() + chunk.len() as u64 > request.max_bytes {
            return Err(too_large());
        }
        spool.push(&chunk).map_err(unstored)?;
    }
    let headers = response.headers().iter().filter(|(name, _)| *name != http::header::SET_COOKIE);
    let headers =
        headers.map(|(name, value)| (name.to_string(), request.redact(&String::from_utf8_lossy(value.as_bytes()))));
    Ok(Reply {
        status: response.status().as_u16(),
        headers: headers.collect(),
        body: spool.finish().map_err(unstored)?,
        retrieved_at: Timestamp::now(),
    })
}

fn mishap(error: reqwest::Error) -> Mishap {
    if let Some(refusal) = guard::refusal_in(&error) {
        return Mishap::Final(refusal);
    }
    match error {
        error if error.is_connect() => Mishap::Unreachable(cause(error)),
        error if error.is_builder() => Mishap::Final(ToolError::invalid(format!("Cannot send this: {}", cause(error)))),
        error => Mishap::Broken(cause(error)),
    }
}

/// The innermost cause, without the URL, which may hold a key.
fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
