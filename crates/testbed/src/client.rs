//! A small blocking MCP client for any server on stdio.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(180);

/// A server process and the connection to it. The process is killed when this is dropped.
pub struct Client {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<(String, Instant)>,
    log: tempfile::NamedTempFile,
    last_id: u64,
    /// Messages that arrived while another was awaited: notifications, and answers to other requests.
    pub unclaimed: Vec<Value>,
    /// When the last byte of the latest message came.
    pub last_arrival: Instant,
}

/// The result of a tool call.
#[derive(Clone, Debug)]
pub struct Answer(pub Value);

impl Answer {
    pub fn is_error(&self) -> bool {
        self.0["isError"] == true
    }

    pub fn text(&self) -> &str {
        self.0["content"][0]["text"].as_str().unwrap_or_default()
    }

    /// The structured content. Panics if the call failed.
    #[track_caller]
    pub fn data(&self) -> &Value {
        assert!(!self.is_error(), "the call failed: {}", self.text());
        &self.0["structuredContent"]
    }

    /// The most frequent error. Panics if the call succeeded.
    #[track_caller]
    pub fn error(&self) -> Value {
        assert!(self.is_error(), "the call succeeded: {}", self.text());
        serde_json::from_str::<Value>(self.text()).expect("a failure is JSON")["errors"][0].take()
    }

    /// The code of [`Self::error`].
    #[track_caller]
    pub fn code(&self) -> String {
        self.error()["code"].as_str().unwrap_or_default().to_owned()
    }

    /// The warning that starts with `code`.
    #[track_caller]
    pub fn warning(&self, code: &str) -> Option<&str> {
        self.data()["warnings"].as_array()?.iter().filter_map(Value::as_str).find(|warning| warning.starts_with(code))
    }
}

impl Client {
    /// Starts a server and completes the handshake.
    pub fn connect(command: Command) -> Self {
        let mut client = Self::spawn(command);
        client.initialize("2025-11-25");
        client
    }

    /// Starts a server and sends nothing.
    pub fn spawn(mut command: Command) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.reopen().unwrap());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let output = BufReader::with_capacity(1 << 16, child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send((line, Instant::now())))
        });
        Self {
            input: child.stdin.take(),
            child,
            lines,
            log,
            last_id: 0,
            unclaimed: Vec::new(),
            last_arrival: Instant::now(),
        }
    }

    pub fn initialize(&mut self, version: &str) -> Value {
        let hello =
            json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "testbed", "version": "1"}});
        let result = self.request("initialize", hello).expect("the handshake succeeds");
        self.notify("notifications/initialized", json!({}));
        result
    }

    pub fn send_line(&mut self, line: &str) {
        self.input.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).expect("the server is running");
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_line(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request without waiting, and gives its id.
    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send_line(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).to_string());
        self.last_id
    }

    /// The first message, earlier or still to come, that `wanted` accepts.
    pub fn receive(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unclaimed.iter().position(&wanted) {
            return self.unclaimed.remove(index);
        }
        loop {
            let (line, arrived) = match self.lines.recv_timeout(PATIENCE) {
                Ok(received) => received,
                Err(RecvTimeoutError::Timeout) => panic!("The server is silent. Its log:\n{}", self.log()),
                Err(RecvTimeoutError::Disconnected) => {
                    panic!("The server ended with {}. Its log:\n{}", self.child.wait().unwrap(), self.log())
                }
            };
            self.last_arrival = arrived;
            let message = serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON on stdout: {line}"));
            if wanted(&message) {
                return message;
            }
            self.unclaimed.push(message);
        }
    }

    /// The result or the JSON-RPC error of the request with this id.
    pub fn wait(&mut self, id: u64) -> Result<Value, Value> {
        let mut message = self.receive(|message| message["id"] == id && message.get("method").is_none());
        message.get_mut("result").map(Value::take).ok_or_else(|| message["error"].take())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.begin(method, params);
        self.wait(id)
    }

    pub fn begin_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.begin("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    pub fn wait_call(&mut self, id: u64) -> Answer {
        Answer(self.wait(id).expect("a tool call has a result"))
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Answer {
        let id = self.begin_call(tool, arguments);
        self.wait_call(id)
    }

    pub fn tools(&mut self) -> Vec<Value> {
        serde_json::from_value(self.request("tools/list", json!({})).unwrap()["tools"].take()).unwrap()
    }

    /// The text of a resource, or the JSON-RPC error.
    pub fn read(&mut self, uri: &str) -> Result<String, Value> {
        let result = self.request("resources/read", json!({"uri": uri}))?;
        Ok(result["contents"][0]["text"].as_str().unwrap_or_default().to_owned())
    }

    /// What the server has written to standard error.
    pub fn log(&self) -> String {
        let (mut file, mut log) = (self.log.as_file(), String::new());
        file.rewind().and_then(|()| file.read_to_string(&mut log)).unwrap();
        log
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Closes the server's input, as a client that quits does, and waits for it to exit.
    pub fn close(mut self) -> std::process::ExitStatus {
        self.input = None;
        self.child.wait().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// What a model must read of a tool list: names, descriptions and input schemas, as compact JSON.
pub fn model_bytes(tools: &[Value]) -> usize {
    let shown = |tool: &Value| json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]});
    tools.iter().map(shown).collect::<Value>().to_string().len()
}
