//! Serving a registry over MCP. This is the only module that knows the protocol.

mod convert;
#[cfg(feature = "http")]
mod endpoint;
mod notify;
mod server;
mod stdio;

#[cfg(feature = "http")]
pub use endpoint::{Endpoint, HttpOptions, Readiness, shutdown_signal};
pub use rmcp;
pub use server::Server;
