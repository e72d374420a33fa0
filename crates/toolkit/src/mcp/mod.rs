//! Serving a registry over MCP. This is the only module that knows the protocol.

mod convert;
mod notify;
mod server;
mod stdio;

pub use rmcp;
pub use server::Server;
