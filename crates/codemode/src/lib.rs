//! Code Mode: JavaScript that calls the tools of a registry, so that only its answer reaches the model.
//!
//! [`tools`] gives `execute`, which runs a script in QuickJS within [`Limits`], and `describe_tools`, which gives the
//! other tools' TypeScript declarations.
//!
//! ```
//! use sourcebook_codemode::Limits;
//! use toolkit::{Call, Options, Registry};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut registry = Registry::new(Options::new("scripts", "1.0.0"));
//! for tool in sourcebook_codemode::tools(registry.tools(), &[], Limits::default()) {
//!     registry.add(tool)?;
//! }
//! let script = serde_json::json!({"code": "[1, 2, 3].map((n) => n * 2)"});
//! let answer = std::sync::Arc::new(registry).call("execute", script, Call::default()).await?;
//! assert_eq!(answer.text(), "result: 2, 4, 6");
//! # Ok(())
//! # }
//! ```

mod brake;
mod declarations;
mod describe;
mod engine;
mod execute;
mod host;
mod limits;
mod search;
mod source;
#[cfg(test)]
mod tests;
mod thrown;
mod turns;

pub use limits::Limits;
pub use search::Keywords;
use toolkit::{Session, Tool};

const TOOLSET: &str = "code";
const EXECUTE: &str = "execute";

/// `execute` and `describe_tools`. A script can do whatever `others` can, so `execute` takes on their annotations.
pub fn tools(others: &[Tool], keywords: Keywords, limits: Limits) -> [Tool; 2] {
    // Each inner call is authorised by itself, so running a script needs no right to write.
    let mut execute = Tool::new(EXECUTE, execute::Sandbox::new(limits), execute::run)
        .in_toolset(TOOLSET)
        .scope("code:read")
        .alias("script", "code");
    if others.iter().all(Tool::is_read_only) {
        execute = execute.read_only();
    }
    if others.iter().any(Tool::is_destructive) {
        execute = execute.destructive();
    }
    if others.iter().any(Tool::is_open_world) {
        execute = execute.open_world();
    }
    [execute, Tool::new("describe_tools", keywords, describe::run).in_toolset(TOOLSET).read_only()]
}

/// The tools that the caller's scripts are told of.
fn catalogue(session: &Session) -> impl Iterator<Item = &Tool> {
    let all = session.registry().tools().iter();
    all.filter(|tool| tool.toolset() != TOOLSET && session.caller().holds_all(tool.scopes()))
}
