//! MCP over a pair of byte streams, one message to a line. Unlike rmcp's own transport it answers a malformed line.

use std::io;
use std::sync::Arc;

use rmcp::model::ServerResult::ListToolsResult;
use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, JsonRpcRequest, JsonRpcResponse, RequestId, ServerJsonRpcMessage,
};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{Mutex, mpsc};

use super::{Server, convert};
use crate::{Caller, Object, Registry, items};

const LONGEST_LINE: u64 = 16 << 20;

impl Server {
    /// Serves standard input and output until the client closes them.
    pub async fn serve_stdio(self) -> io::Result<()> {
        let (input, output) = rmcp::transport::io::stdio_pipes();
        self.serve_streams(input, output).await
    }

    /// Serves one client over any two streams until it closes them.
    pub async fn serve_streams(
        mut self,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> io::Result<()> {
        let output = Output(Arc::new(Mutex::new(Box::new(output))));
        let (sender, messages) = mpsc::channel(16);
        tokio::spawn(read_lines(input, sender, output.clone()));
        self.transport_lists_tools = true;
        let lines = Lines { messages, output, registry: self.registry.clone() };
        match self.serve(lines).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}

#[derive(Clone)]
struct Output(Arc<Mutex<Box<dyn AsyncWrite + Send + Unpin>>>);

impl Output {
    async fn write(self, message: impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(&message)?;
        line.push(b'\n');
        let mut output = self.0.lock().await;
        output.write_all(&line).await?;
        output.flush().await
    }
}

struct Lines {
    messages: mpsc::Receiver<ClientJsonRpcMessage>,
    output: Output,
    registry: Arc<Registry>,
}

#[derive(Serialize)]
struct ToolList<'a> {
    #[serde(flatten)]
    rest: Object,
    tools: Vec<convert::Listed<'a>>,
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let (output, registry) = (self.output.clone(), self.registry.clone());
        async move {
            let ServerJsonRpcMessage::Response(JsonRpcResponse { jsonrpc, id, result: ListToolsResult(empty) }) =
                message
            else {
                return output.write(message).await;
            };
            let (mut rest, user): (Object, _) = (serde_json::from_value(json!(empty))?, Caller::default());
            rest.shift_remove("tools");
            let result = ToolList { rest, tools: registry.listed_tools(&user).map(convert::listed).collect() };
            output.write(JsonRpcResponse { jsonrpc, id, result }).await
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.messages.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.0.lock().await.shutdown().await
    }
}

async fn read_lines(
    input: impl AsyncRead + Unpin,
    messages: mpsc::Sender<ClientJsonRpcMessage>,
    output: Output,
) -> io::Result<()> {
    let mut input = BufReader::new(input);
    let mut skipping = false;
    loop {
        let mut line = Vec::new();
        let length = (&mut input).take(LONGEST_LINE).read_until(b'\n', &mut line).await?;
        if length == 0 {
            return Ok(());
        }
        let overlong = length as u64 == LONGEST_LINE && !line.ends_with(b"\n");
        let parsed = match std::mem::replace(&mut skipping, overlong) {
            true => continue,
            false if overlong => Err(refusal(&Value::Null, -32600, "A message may take at most 16 MiB")),
            false => parse(line.trim_ascii()),
        };
        match parsed {
            Ok(Some(message)) => messages.send(message).await.map_err(io::Error::other)?,
            Ok(None) => {}
            Err(refusal) => output.clone().write(refusal).await?,
        }
    }
}

/// A message for the server, nothing (a line that needs no answer), or the error to send back.
fn parse(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, Value> {
    if line.is_empty() {
        return Ok(None);
    }
    if items::too_many_in(line) {
        #[derive(Deserialize)]
        struct Head {
            id: RequestId,
        }
        let id = serde_json::from_slice::<Head>(line).ok().map(|head| head.id);
        return Err(refusal(&json!(id), -32600, items::TOO_MANY));
    }
    // rmcp would first try to read it as thirteen other kinds of request.
    if let Ok(call) = serde_json::from_slice::<JsonRpcRequest<CallToolRequest>>(line) {
        return Ok(Some(ClientJsonRpcMessage::request(call.request.into(), call.id)));
    }
    if let Ok(request @ ClientJsonRpcMessage::Request(_)) = serde_json::from_slice(line) {
        return Ok(Some(request));
    }
    let message: Value = serde_json::from_slice(line)
        .map_err(|error| refusal(&Value::Null, -32700, &format!("The line is not JSON: {error}")))?;
    // This server sends no requests, and answering an answer could go on for ever.
    if message.get("result").or(message.get("error")).is_some() {
        return Ok(None);
    }
    if message["method"].is_string() && message.get("id").is_none() {
        return Ok(serde_json::from_value(message).ok());
    }
    let form = r#"A request is one object with "jsonrpc": "2.0", an id, a method and, if any, params as an object"#;
    Err(refusal(&message["id"], -32600, form))
}

fn refusal(id: &Value, code: i32, message: &str) -> Value {
    let id = if id.is_string() || id.is_number() { id } else { &Value::Null };
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}
