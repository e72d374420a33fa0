//! An HTTP server with the tools, resources and prompts that the official MCP conformance suite asks for by name.
//! It takes its port on loopback as an argument.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sourcebook_toolkit::mcp::{Endpoint, HttpOptions, shutdown_signal};
use sourcebook_toolkit::{Content, Options, Prompt, Registry, Resource, Session, Tool, ToolError, Variables, logging};
use tracing::Level;

const ONE_PIXEL: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";
const SILENCE: &[u8] = b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0";

/// Show one feature of the protocol.
#[derive(Deserialize, JsonSchema)]
struct Nothing {}

#[derive(Serialize, JsonSchema)]
struct Said {
    text: &'static str,
}

/// Repeat two arguments.
#[derive(Deserialize, JsonSchema)]
struct Pair {
    /// The first
    arg1: String,
    /// The second
    arg2: String,
}

/// Embed a resource.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Embedding {
    /// The URI to give it
    resource_uri: String,
}

async fn attach(contents: &impl AsRef<[Content]>, session: &Session, _: Nothing) -> Result<Said, ToolError> {
    contents.as_ref().iter().for_each(|content| session.attach(content.clone()));
    Ok(Said { text: "Here it is" })
}

async fn fail(_: &(), _: &Session, _: Nothing) -> Result<Said, ToolError> {
    Err(ToolError::new("ALWAYS_FAILS", "This tool has no other purpose"))
}

async fn work_aloud(pause: &Duration, session: &Session, _: Nothing) -> Result<Said, ToolError> {
    for done in [0, 50, 100] {
        session.progress(done, Some(100), "percent");
        session.log(Level::INFO, &format!("{done}% done"));
        tokio::time::sleep(*pause).await;
    }
    Ok(Said { text: "Done" })
}

async fn fixed(content: &Content, _: &Session, _: Variables) -> Result<Content, ToolError> {
    Ok(content.clone())
}

async fn by_id(_: &(), _: &Session, variables: Variables) -> Result<Content, ToolError> {
    Ok(Content::new("application/json", json!(variables).to_string()))
}

fn text(text: &str) -> Content {
    Content::new("text/plain", text)
}

fn registry(image: Content) -> Result<Registry, ToolError> {
    let mut registry = Registry::new(Options::new("conformance", "1.0.0"));
    let embedded = text("An embedded text").named("test://embedded-resource");
    let tools = [
        Tool::new("test_simple_text", Vec::new(), attach),
        Tool::new("test_image_content", vec![image.clone()], attach),
        Tool::new("test_audio_content", vec![Content::new("audio/wav", SILENCE)], attach),
        Tool::new("test_embedded_resource", vec![embedded.clone()], attach),
        Tool::new("test_multiple_content_types", vec![image.clone(), embedded], attach),
        Tool::new("test_error_handling", (), fail),
        Tool::new("test_tool_with_progress", Duration::from_millis(100), work_aloud),
        Tool::new("test_logging_tool", Duration::ZERO, work_aloud),
    ];
    tools.into_iter().try_for_each(|tool| registry.add(tool.read_only()))?;

    let resources = [
        Resource::new("test://static-text", "text", "A text", text("A fixed text"), fixed),
        Resource::new("test://static-binary", "image", "An image", image.clone(), fixed),
        Resource::new("test://template/{id}/data", "data", "The id as JSON", (), by_id),
    ];
    resources.into_iter().try_for_each(|resource| registry.add_resource(resource))?;

    let embed = |input: Embedding| vec![text("An embedded text").named(input.resource_uri), text("Read it")];
    let prompts = [
        Prompt::new("test_simple_prompt", |_: Nothing| "Say hello".to_owned()),
        Prompt::new("test_prompt_with_arguments", |input: Pair| format!("Compare {} and {}", input.arg1, input.arg2)),
        Prompt::with_messages("test_prompt_with_embedded_resource", embed),
        Prompt::with_messages("test_prompt_with_image", move |_: Nothing| vec![image.clone(), text("Describe it")]),
    ];
    prompts.into_iter().try_for_each(|prompt| registry.add_prompt(prompt))?;
    Ok(registry)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    logging::to_stderr(Level::INFO.into(), false);
    let mut options = HttpOptions::default();
    if let Some(port) = std::env::args().nth(1) {
        options.address.set_port(port.parse()?);
    }
    let registry = registry(Content::new("image/png", STANDARD.decode(ONE_PIXEL)?))?;
    Endpoint::bind(registry, options).await?.serve_until(shutdown_signal()?).await;
    Ok(())
}
