//! An MCP server on stdio with one tool, which reads files from a project inside the working directory.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sourcebook_toolkit::mcp::Server;
use sourcebook_toolkit::{Options, Page, Registry, Session, Tool, ToolError, logging};

/// Read a text file from a project.
#[derive(Deserialize, JsonSchema)]
struct Input {
    /// Path relative to the project
    filename: String,
    /// Character to start at
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
struct Output {
    #[serde(flatten)]
    page: Page,
}

async fn read_file(_: &(), session: &Session, input: Input) -> Result<Output, ToolError> {
    let path = session.project()?.resolve(&input.filename)?;
    let unreadable = |error: std::io::Error| ToolError::new("FILE_UNREADABLE", error.to_string());
    let text = tokio::fs::read_to_string(path).await.map_err(unreadable)?;
    Ok(Output { page: Page::of(session, &text, input.offset)? })
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    logging::to_stderr(tracing::Level::INFO.into(), false);
    let options = Options { project_roots: vec![std::env::current_dir()?], ..Options::new("files", "1.0.0") };
    let mut registry = Registry::new(options);
    registry.add(Tool::new("read_file", (), read_file).read_only().in_project())?;
    Ok(Server::new(registry).serve_stdio().await?)
}
