//! Streamable HTTP with no session state. rmcp speaks the protocol; this module decides who gets to speak it.

mod admission;
mod bearer;
mod listen;
mod metrics;
mod origins;
#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use admission::Admission;
use futures::future::BoxFuture;
use http::header::{CONTENT_TYPE, RETRY_AFTER};
use http::request::Parts;
use http::{HeaderName, HeaderValue, Method, Request, StatusCode};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
pub use listen::shutdown_signal;
use metrics::Metrics;
use origins::Origins;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::server::{Server, Sessionless};
use crate::auth::Authority;
use crate::{Registry, ToolError};

type Response = http::Response<BoxBody<Bytes, Infallible>>;

const LONGEST_DISCARD: Duration = Duration::from_secs(1);
const LONGEST_READINESS_CHECK: Duration = Duration::from_secs(3);

/// Says whether the application can answer calls, as by trying its database.
pub type Readiness = Arc<dyn Fn() -> BoxFuture<'static, Result<(), ToolError>> + Send + Sync>;

/// How a registry is served over HTTP.
pub struct HttpOptions {
    /// Where to listen. Anything but loopback needs an `authority`, and so do `public_url` and `allowed_hosts`.
    pub address: SocketAddr,
    /// The address of `/mcp` as clients know it, when a proxy or a DNS name stands in front.
    pub public_url: Option<Url>,
    /// Names that `Host` may hold, besides loopback's, the bound address and that of `public_url`.
    pub allowed_hosts: Vec<String>,
    /// The origins of web pages that may call the server.
    pub allowed_origins: Vec<Url>,
    /// Who issues the tokens. With `None`, every caller is the local user.
    pub authority: Option<Authority>,
    /// The largest request body, in bytes.
    pub largest_body: usize,
    /// How long a request's body may take to arrive.
    pub longest_upload: Duration,
    /// How long a connection may go without a request. Load balancers should be the ones to close it.
    pub longest_idle: Duration,
    /// The most requests in progress. One subject may have a quarter of them.
    pub most_requests: usize,
    /// Whether `subscriptions/listen` reports changed resources. It sees only this process's, so replicas say no.
    pub announces_changes: bool,
    /// What `/readyz` checks.
    pub readiness: Option<Readiness>,
}

impl Default for HttpOptions {
    /// `127.0.0.1:3010` with no tokens, bodies of 4 MiB and 30 s, 75 s idle, and 1,024 requests at a time.
    fn default() -> Self {
        Self {
            address: ([127, 0, 0, 1], 3010).into(),
            public_url: None,
            allowed_hosts: Vec::new(),
            allowed_origins: Vec::new(),
            authority: None,
            largest_body: 4 << 20,
            longest_upload: Duration::from_secs(30),
            longest_idle: Duration::from_secs(75),
            most_requests: 1024,
            announces_changes: true,
            readiness: None,
        }
    }
}

impl HttpOptions {
    /// How other machines would reach the server, directly or through a proxy.
    fn outside_name(&self) -> Option<String> {
        let bound = (!self.address.ip().is_loopback()).then(|| self.address.to_string());
        bound.or(self.public_url.as_ref().map(Url::to_string)).or(self.allowed_hosts.first().cloned())
    }
}

/// A bound socket that serves `/mcp`, `/healthz`, `/readyz`, `/metrics` and the protected-resource metadata.
///
/// ```
/// use sourcebook_toolkit::mcp::{Endpoint, HttpOptions};
/// use sourcebook_toolkit::{Options, Registry};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let registry = Registry::new(Options::new("empty", "1.0.0"));
/// let options = HttpOptions { address: "127.0.0.1:0".parse()?, ..HttpOptions::default() };
/// let endpoint = Endpoint::bind(registry, options).await?;
/// assert_ne!(endpoint.address().port(), 0);
/// // A real server passes `shutdown_signal()?`.
/// endpoint.serve_until(async {}).await;
/// # Ok(())
/// # }
/// ```
pub struct Endpoint {
    listener: TcpListener,
    site: Arc<Site>,
}

/// What every request shares.
struct Site {
    options: HttpOptions,
    registry: Arc<Registry>,
    origins: Origins,
    admission: Arc<Admission>,
    metrics: Arc<Metrics>,
    closing: CancellationToken,
    protocol: StreamableHttpService<Server, NeverSessionManager>,
}

impl Endpoint {
    /// The scope that `/metrics` needs when there is an authority.
    pub const METRICS_SCOPE: &'static str = "metrics:read";
    /// The code of the error for options that would let other machines call without a token.
    pub const AUTHORISATION_REQUIRED: &'static str = "AUTHORISATION_REQUIRED";

    /// Opens the socket. Refuses to be reachable from other machines without an authority.
    pub async fn bind(registry: impl Into<Arc<Registry>>, mut options: HttpOptions) -> Result<Self, ToolError> {
        let (registry, address) = (registry.into(), options.address);
        if options.authority.is_none()
            && let Some(place) = options.outside_name()
        {
            let message = format!("Anyone who can reach {place} could call every tool");
            return Err(ToolError::new(Self::AUTHORISATION_REQUIRED, message));
        }
        let unbound = |error| ToolError::new("CANNOT_LISTEN", format!("{address}: {error}"));
        let listener = listen::open(address).map_err(unbound)?;
        options.address = listener.local_addr().map_err(unbound)?;

        let (metrics, closing) = (Arc::new(Metrics::new(&registry.options().name)), CancellationToken::new());
        let (mut server, counter) = (Server::new(registry.clone()), metrics.clone());
        server.sessionless = Some(Arc::new(Sessionless {
            announces_changes: options.announces_changes,
            closing: closing.clone(),
            tally: Box::new(move |tool, code, took| counter.count_call(tool, code, took)),
        }));
        // Host and Origin are checked here, before a token is looked at. A reply is plain JSON unless a notification
        // comes first, and then an event stream.
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(options.largest_body)
            .disable_allowed_hosts();
        let protocol = StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config);
        let (origins, admission) = (Origins::new(&options), Arc::new(Admission::new(options.most_requests)));
        Ok(Self {
            listener,
            site: Arc::new(Site { options, registry, origins, admission, metrics, closing, protocol }),
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.site.options.address
    }
}

/// A request that goes no further.
struct Rejection {
    status: StatusCode,
    reason: String,
    header: Option<(HeaderName, String)>,
}

impl Rejection {
    fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into(), header: None }
    }

    fn try_later(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { header: Some((RETRY_AFTER, "1".into())), ..Self::new(status, reason) }
    }

    fn into_response(self) -> Response {
        tracing::debug!(status = self.status.as_u16(), "refused: {}", self.reason);
        let error = json!({"jsonrpc": "2.0", "error": {"code": -32600, "message": self.reason}});
        let mut response = reply("application/json", error.to_string());
        *response.status_mut() = self.status;
        response.headers_mut().extend(self.header.and_then(|(name, value)| Some((name, value.try_into().ok()?))));
        response
    }
}

fn reply(media_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()).boxed());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

impl Site {
    async fn answer(&self, request: Request<Incoming>) -> Response {
        let (head, mut body) = request.into_parts();
        let page = self.origins.listed(&head.headers);
        let mut response = self.route(head, &mut body).await.unwrap_or_else(Rejection::into_response);
        if !body.is_end_stream() {
            // Closing on a client that is still sending would reset the connection, and it might never see why.
            timeout(LONGEST_DISCARD, async { while let Some(Ok(_)) = body.frame().await {} }).await.ok();
        }
        origins::share_with(page, response.headers_mut());
        self.metrics.count_response(response.status());
        response
    }

    async fn route(&self, head: Parts, body: &mut Incoming) -> Result<Response, Rejection> {
        let path = head.uri.path().trim_end_matches('/');
        // Probes and scrapers address a replica by its IP, so their Host is not checked.
        match path {
            "/healthz" => return Ok(reply("text/plain", "ok\n")),
            "/readyz" => return self.readiness().await,
            "/metrics" if self.options.authority.is_some() => {}
            _ => self.origins.check(&head.headers)?,
        }
        match path {
            _ if head.method == Method::OPTIONS => Ok(origins::preflight(&head.headers)),
            "/mcp" => self.speak(head, body).await,
            "/metrics" => {
                let needed = [Endpoint::METRICS_SCOPE.to_owned()];
                self.require(&head, &self.authenticate(&head).await?, &needed)?;
                Ok(reply("text/plain; version=0.0.4", self.metrics.render(self.admission.in_progress())))
            }
            _ => self.metadata(&head).ok_or_else(|| Rejection::new(StatusCode::NOT_FOUND, "MCP is served at /mcp")),
        }
    }

    async fn readiness(&self) -> Result<Response, Rejection> {
        let check = async {
            let Some(check) = &self.options.readiness else { return Ok(()) };
            check().await
        };
        match timeout(LONGEST_READINESS_CHECK, check).await {
            Ok(Ok(())) => return Ok(reply("text/plain", "ready\n")),
            Ok(Err(error)) => tracing::warn!("not ready: {}", self.registry.redact(&error.to_string())),
            Err(_) => tracing::warn!("not ready: the check gave no answer in time"),
        }
        Err(Rejection::try_later(StatusCode::SERVICE_UNAVAILABLE, "Not ready; the log says why"))
    }

    async fn speak(&self, mut head: Parts, body: &mut Incoming) -> Result<Response, Rejection> {
        let caller = self.authenticate(&head).await?;
        let place = self.admission.enter(&caller)?;
        let message = self.read(body).await?;
        if crate::items::too_many_in(&message) {
            return Err(Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, crate::items::TOO_MANY));
        }
        if caller.scopes.is_some() {
            self.require(&head, &caller, &bearer::scopes_needed(&self.registry, &message))?;
        }
        // rmcp keeps the head until the handler returns, so the place is held for as long as the work goes on.
        head.extensions.insert(Arc::new(place));
        head.extensions.insert(caller);
        Ok(self.protocol.handle(Request::from_parts(head, Full::new(message))).await)
    }

    async fn read(&self, body: &mut Incoming) -> Result<Bytes, Rejection> {
        let largest = self.options.largest_body;
        let too_large =
            || Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, format!("A request may take at most {largest} bytes"));
        if body.size_hint().lower() > largest as u64 {
            return Err(too_large());
        }
        match timeout(self.options.longest_upload, Limited::new(body, largest).collect()).await {
            Ok(Ok(whole)) => Ok(whole.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
            Ok(Err(_)) => Err(Rejection::new(StatusCode::BAD_REQUEST, "The request broke off")),
            Err(_) => Err(Rejection::new(StatusCode::REQUEST_TIMEOUT, "The request took too long to arrive")),
        }
    }
}
