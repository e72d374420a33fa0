//! Typed tools, served over MCP and as a command line.
//!
//! A [`Tool`] is a typed input, a typed output and an async function. A [`Registry`] holds tools, resources and
//! prompts, and is the one way to call them: it authorises, coerces and validates the arguments, opens a [`Session`],
//! catches every failure, and fits the result to a size budget. [`mcp::Server`] and [`cli`] put a registry in front of
//! a client or a person. The `http` feature adds `mcp::Endpoint`, for Streamable HTTP, and `auth`, for bearer tokens.
//!
//! ```
//! use schemars::JsonSchema;
//! use serde::{Deserialize, Serialize};
//! use sourcebook_toolkit::{Call, Options, Registry, Session, Tool, ToolError};
//!
//! /// Double a number.
//! #[derive(Deserialize, JsonSchema)]
//! struct Input {
//!     /// The number to double.
//!     #[schemars(range(max = 1000))]
//!     number: u32,
//! }
//!
//! #[derive(Serialize, JsonSchema)]
//! struct Output {
//!     doubled: u32,
//! }
//!
//! async fn double(_: &(), _: &Session, input: Input) -> Result<Output, ToolError> {
//!     Ok(Output { doubled: input.number * 2 })
//! }
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut registry = Registry::new(Options::new("maths", "1.0.0"));
//! registry.add(Tool::new("double", (), double).read_only())?;
//! let registry = std::sync::Arc::new(registry);
//!
//! let answer = registry.call("double", serde_json::json!({"number": "21"}), Call::default()).await?;
//! assert_eq!(answer.text(), "doubled: 42");
//! # Ok(())
//! # }
//! ```
#![deny(missing_docs)]

mod arguments;
#[cfg(feature = "http")]
pub mod auth;
mod caller;
pub mod cli;
mod diagnostics;
mod dispatch;
mod draft;
mod fit;
mod handler;
mod hooks;
mod items;
pub mod logging;
mod long_list;
pub mod mcp;
pub mod names;
mod outcome;
mod paging;
mod project;
mod prompt;
mod registry;
pub mod render;
mod resource;
mod schema;
mod secrets;
mod session;
mod size;
#[cfg(test)]
mod tests;
mod threads;
mod tool;
mod trim;

pub use async_trait::async_trait;
pub use caller::{Caller, Interface};
pub use diagnostics::{Diagnostics, Group, ToolError};
pub use dispatch::Call;
pub use draft::Draft;
pub use handler::Handler;
pub use hooks::{Hooks, Keep, List, Record, origin_of};
pub use long_list::LongList;
pub use outcome::{Content, Failure, Success};
pub use paging::Page;
pub use project::Project;
pub use prompt::Prompt;
pub use registry::{Options, Registry};
pub use resource::{Resource, Variables};
pub use secrets::redact;
pub use session::{Event, Session};
pub use threads::{lock, off_thread};
pub use tool::Tool;

/// A JSON object: the arguments of a call, a result or a schema.
pub type Object = serde_json::Map<String, serde_json::Value>;
