//! MCP over a pair of streams.

use rmcp::handler::server::router::Router;
use rmcp::{ServerHandler, ServiceExt};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::sync::mpsc;

use super::{Nothing, options};
use crate::mcp::Server;
use crate::{Content, Prompt, Registry, Resource, Session, Tool, ToolError, Variables};

struct Wire(BufReader<DuplexStream>);

impl Wire {
    async fn send(&mut self, message: Value) {
        self.0.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    async fn next(&mut self) -> Value {
        let mut line = String::new();
        self.0.read_line(&mut line).await.unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// The answer, and the notifications that came before it.
    async fn ask(&mut self, method: &str, params: Value) -> (Value, Vec<Value>) {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})).await;
        let mut notifications = Vec::new();
        loop {
            match self.next().await {
                answer if answer["id"] == 1 => return (answer, notifications),
                notification => notifications.push(notification),
            }
        }
    }

    async fn result(&mut self, method: &str, params: Value) -> Value {
        self.ask(method, params).await.0["result"].take()
    }

    async fn initialized(stream: DuplexStream) -> Self {
        let mut wire = Self(BufReader::new(stream));
        let hello =
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
        wire.ask("initialize", hello).await;
        wire
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Tone {
    Plain,
    Formal,
}

/// Greet someone.
#[derive(Deserialize, JsonSchema)]
struct Greeting {
    tone: Tone,
}

fn registry() -> Registry {
    async fn work(_: &(), session: &Session, _: Nothing) -> Result<Value, ToolError> {
        session.progress(1, Some(2), "steps");
        session.progress(2, Some(2), "steps");
        session.resource_changed("notes://a b");
        Ok(json!({"done": true}))
    }
    async fn note(_: &(), _: &Session, variables: Variables) -> Result<Content, ToolError> {
        Ok(Content::new("text/plain", variables["id"].clone()))
    }
    async fn ids(_: &(), _: &Session, typed: String) -> Result<Vec<String>, ToolError> {
        Ok(vec![typed + "1"])
    }
    let mut registry = Registry::new(options());
    registry.add(Tool::new("work", (), work)).unwrap();
    registry.add_resource(Resource::new("notes://{id}", "note", "A note", (), note).complete("id", (), ids)).unwrap();
    let greet = |input: Greeting| if matches!(input.tone, Tone::Formal) { "Good day" } else { "Hi" }.to_owned();
    registry.add_prompt(Prompt::new("greet", greet)).unwrap();
    registry
}

async fn connect(registry: Registry) -> Wire {
    let (ours, theirs) = tokio::io::duplex(1 << 16);
    let (input, output) = tokio::io::split(theirs);
    tokio::spawn(Server::new(registry).serve_streams(input, output));
    Wire::initialized(ours).await
}

#[tokio::test]
async fn progress_and_logs_go_only_to_a_client_that_asks() {
    let mut wire = connect(registry()).await;
    let (answer, unasked) = wire.ask("tools/call", json!({"name": "work"})).await;
    assert_eq!(answer["result"]["content"], json!([{"type": "text", "text": "done: true"}]));
    assert_eq!((&answer["result"]["structuredContent"], unasked), (&json!({"done": true}), vec![]));

    wire.ask("logging/setLevel", json!({"level": "info"})).await;
    let (_, asked) = wire.ask("tools/call", json!({"name": "work", "_meta": {"progressToken": "p"}})).await;
    assert_eq!(
        asked.iter().map(|it| it["params"]["progress"].as_f64()).collect::<Vec<_>>(),
        [Some(1.0), Some(2.0), None]
    );
    assert_eq!(asked[2]["params"]["level"], "info");

    wire.ask("logging/setLevel", json!({"level": "error"})).await;
    assert!(wire.ask("tools/call", json!({"name": "work"})).await.1.is_empty());
}

#[tokio::test]
async fn resources_prompts_and_completions_are_served() {
    let mut wire = connect(registry()).await;
    assert_eq!(
        wire.result("resources/templates/list", json!({})).await["resourceTemplates"][0]["uriTemplate"],
        "notes://{id}"
    );
    assert_eq!(wire.result("resources/read", json!({"uri": "notes://a%20b"})).await["contents"][0]["text"], "a b");
    assert_eq!(wire.ask("resources/read", json!({"uri": "other://a"})).await.0["error"]["code"], -32002);

    let prompt = wire.result("prompts/get", json!({"name": "greet", "arguments": {"tone": "Formal"}})).await;
    assert_eq!(prompt["messages"][0]["content"]["text"], "Good day");
    assert_eq!(wire.ask("prompts/get", json!({"name": "greet"})).await.0["error"]["code"], -32602);

    let tone = json!({"ref": {"type": "ref/prompt", "name": "greet"}, "argument": {"name": "tone", "value": "f"}});
    assert_eq!(wire.result("completion/complete", tone).await["completion"]["values"], json!(["formal"]));
    let id = json!({"ref": {"type": "ref/resource", "uri": "notes://{id}"}, "argument": {"name": "id", "value": "n"}});
    assert_eq!(wire.result("completion/complete", id).await["completion"]["values"], json!(["n1"]));

    wire.ask("resources/subscribe", json!({"uri": "notes://a b"})).await;
    let (_, mut early) = wire.ask("tools/call", json!({"name": "work"})).await;
    let update = match early.pop() {
        Some(update) => update,
        None => wire.next().await,
    };
    assert_eq!(
        (&update["method"], &update["params"]["uri"]),
        (&json!("notifications/resources/updated"), &json!("notes://a b"))
    );
}

#[tokio::test]
async fn a_cancelled_call_stops_running() {
    struct Tells(mpsc::UnboundedSender<&'static str>);
    impl Drop for Tells {
        fn drop(&mut self) {
            self.0.send("stopped").unwrap();
        }
    }
    async fn endless(
        news: &mpsc::UnboundedSender<&'static str>,
        _: &Session,
        _: Nothing,
    ) -> Result<Nothing, ToolError> {
        let tells = Tells(news.clone());
        tells.0.send("started").unwrap();
        std::future::pending().await
    }
    let (sender, mut news) = mpsc::unbounded_channel();
    let mut registry = Registry::new(crate::Options { call_time: std::time::Duration::from_secs(86_400), ..options() });
    registry.add(Tool::new("endless", sender, endless)).unwrap();
    let mut wire = connect(registry).await;
    wire.send(json!({"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": {"name": "endless"}})).await;
    assert_eq!(news.recv().await, Some("started"));
    wire.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 7}})).await;
    assert_eq!(tokio::time::timeout(std::time::Duration::from_secs(60), news.recv()).await, Ok(Some("stopped")));
}

#[tokio::test]
async fn tools_can_be_mounted_on_another_server() {
    struct Theirs;
    impl ServerHandler for Theirs {}

    let mut router = Router::new(Theirs);
    Server::new(registry()).mount(&mut router.tool_router);
    let (ours, theirs) = tokio::io::duplex(1 << 16);
    tokio::spawn(async { router.serve(theirs).await.unwrap().waiting().await });
    let mut wire = Wire::initialized(ours).await;
    assert_eq!(wire.result("tools/list", json!({})).await["tools"][0]["name"], "work");
    assert_eq!(wire.result("tools/call", json!({"name": "work"})).await["structuredContent"], json!({"done": true}));
}
