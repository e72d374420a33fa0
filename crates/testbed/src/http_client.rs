//! A small MCP client for any server on Streamable HTTP: one kept-alive connection, async or blocking.

use std::net::SocketAddr;
use std::time::Duration;

use http::{HeaderMap, HeaderName, Method};
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::client::conn::http1::{self, SendRequest};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::runtime::Runtime;

use crate::Answer;

const PATIENCE: Duration = Duration::from_secs(180);
const OLD_REVISION: &str = "2025-11-25";
const NEW_REVISION: &str = "2026-07-28";

pub type Broken = Box<dyn std::error::Error + Send + Sync>;

/// A whole response.
#[derive(Clone, Debug)]
pub struct HttpReply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl HttpReply {
    /// A header's value, or an empty string.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// The JSON body, or each message of an event stream.
    pub fn messages(&self) -> Vec<Value> {
        if !self.header("content-type").starts_with("text/event-stream") {
            return serde_json::from_str(&self.body).into_iter().collect();
        }
        self.body.lines().filter_map(|line| serde_json::from_str(line.strip_prefix("data:")?).ok()).collect()
    }

    /// The result, or the JSON-RPC error.
    #[track_caller]
    pub fn outcome(&self) -> Result<Value, Value> {
        let mut last = self.messages().pop().unwrap_or_else(|| panic!("no message in {self:?}"));
        last.get_mut("result").map(Value::take).ok_or_else(|| last["error"].take())
    }
}

/// The async client, for many at once on one thread. It connects when first used, and again if the server closed.
pub struct HttpConnection {
    address: SocketAddr,
    headers: HeaderMap,
    sender: Option<SendRequest<Full<Bytes>>>,
    last_id: u64,
}

impl HttpConnection {
    /// A client of the revision 2025-11-25.
    pub fn new(address: SocketAddr) -> Self {
        Self { address, headers: HeaderMap::new(), sender: None, last_id: 0 }
            .header("host", &address.to_string())
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", OLD_REVISION)
    }

    /// Sets a header of every request.
    #[must_use]
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.insert(HeaderName::from_static(name), value.parse().unwrap());
        self
    }

    #[must_use]
    pub fn token(self, token: &str) -> Self {
        self.header("authorization", &format!("Bearer {token}"))
    }

    /// Speaks the revision 2026-07-28.
    #[must_use]
    pub fn modern(self) -> Self {
        self.header("mcp-protocol-version", NEW_REVISION)
    }

    pub fn blocking(self) -> HttpClient {
        HttpClient {
            connection: self,
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap(),
        }
    }

    pub async fn send(&mut self, method: Method, path: &str, body: impl Into<Bytes>) -> Result<HttpReply, Broken> {
        let mut request = http::Request::builder().method(method).uri(path).body(Full::new(body.into()))?;
        *request.headers_mut() = self.headers.clone();
        let (head, body) = self.sender().await?.send_request(request).await?.into_parts();
        let body = String::from_utf8(body.collect().await?.to_bytes().into())?;
        Ok(HttpReply { status: head.status.as_u16(), headers: head.headers, body })
    }

    async fn sender(&mut self) -> Result<&mut SendRequest<Full<Bytes>>, Broken> {
        if let Some(mut kept) = self.sender.take()
            && kept.ready().await.is_ok()
        {
            return Ok(self.sender.insert(kept));
        }
        let stream = TcpStream::connect(self.address).await?;
        stream.set_nodelay(true)?;
        let (sender, connection) = http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        Ok(self.sender.insert(sender))
    }

    /// Sends one MCP request. If the server opens a session, later requests stay in it.
    pub async fn post(&mut self, method: &str, mut params: Value) -> Result<HttpReply, Broken> {
        if self.headers["mcp-protocol-version"] == NEW_REVISION {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = NEW_REVISION.into();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
            self.headers.insert("mcp-method", method.parse()?);
            match params["name"].as_str().or(params["uri"].as_str()) {
                Some(name) => self.headers.insert("mcp-name", name.parse()?),
                None => self.headers.remove("mcp-name"),
            };
        }
        self.last_id += 1;
        let message = json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        let reply = self.send(Method::POST, "/mcp", message.to_string()).await?;
        if let Some(session) = reply.headers.get("mcp-session-id") {
            self.headers.insert("mcp-session-id", session.clone());
        }
        Ok(reply)
    }

    /// The handshake of 2025-11-25, which only a server with sessions insists on.
    pub async fn initialize(&mut self) -> Result<HttpReply, Broken> {
        let client = json!({"name": "testbed", "version": "1"});
        let hello = json!({"protocolVersion": OLD_REVISION, "capabilities": {}, "clientInfo": client});
        let reply = self.post("initialize", hello).await?;
        self.send(Method::POST, "/mcp", r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#).await?;
        Ok(reply)
    }
}

/// The blocking client. Its `request`, `call`, `tools` and `read` are those of [`crate::Client`].
pub struct HttpClient {
    connection: HttpConnection,
    runtime: Runtime,
}

fn finish(runtime: &Runtime, exchange: impl Future<Output = Result<HttpReply, Broken>>) -> Result<HttpReply, Broken> {
    runtime.block_on(async { tokio::time::timeout(PATIENCE, exchange).await? })
}

impl HttpClient {
    #[track_caller]
    pub fn send(&mut self, method: &str, path: &str, body: impl Into<Bytes>) -> HttpReply {
        finish(&self.runtime, self.connection.send(method.parse().unwrap(), path, body)).expect("the server answers")
    }

    #[track_caller]
    pub fn get(&mut self, path: &str) -> HttpReply {
        self.send("GET", path, "")
    }

    #[track_caller]
    pub fn initialize(&mut self) -> Value {
        let reply = finish(&self.runtime, self.connection.initialize()).expect("the server answers");
        reply.outcome().expect("the handshake succeeds")
    }

    /// Sends an MCP request to a server that may be gone.
    pub fn try_post(&mut self, method: &str, params: Value) -> Result<HttpReply, Broken> {
        finish(&self.runtime, self.connection.post(method, params))
    }

    #[track_caller]
    pub fn post(&mut self, method: &str, params: Value) -> HttpReply {
        self.try_post(method, params).expect("the server answers")
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.post(method, params).outcome()
    }

    #[track_caller]
    pub fn post_call(&mut self, tool: &str, arguments: Value) -> HttpReply {
        self.post("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Answer {
        Answer(self.post_call(tool, arguments).outcome().expect("a tool call has a result"))
    }

    #[track_caller]
    pub fn tools(&mut self) -> Vec<Value> {
        serde_json::from_value(self.request("tools/list", json!({})).unwrap()["tools"].take()).unwrap()
    }

    /// The text of a resource, or the JSON-RPC error.
    #[track_caller]
    pub fn read(&mut self, uri: &str) -> Result<String, Value> {
        let result = self.request("resources/read", json!({"uri": uri}))?;
        Ok(result["contents"][0]["text"].as_str().unwrap_or_default().to_owned())
    }
}
