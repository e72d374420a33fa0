//! `sourcebook serve`.

mod http;
mod issuer;

use std::io::IsTerminal;
use std::process::ExitCode;

use toolkit::mcp::Server;
use toolkit::{Interface, ToolError};
use tracing::level_filters::LevelFilter;

use crate::app::App;
use crate::settings::{Settings, Transport};

#[derive(clap::Args, Default)]
pub struct Flags {
    /// Serve Streamable HTTP, like MCP_TRANSPORT_TYPE=http
    #[arg(long)]
    http: bool,
}

pub fn run(settings: Settings, flags: &Flags) -> Result<ExitCode, ToolError> {
    let over_http = flags.http || settings.team.transport_type == Transport::Http;
    let json_logs = over_http && !std::io::stderr().is_terminal();
    toolkit::logging::to_stderr(settings.log_level.unwrap_or(LevelFilter::INFO), json_logs);
    if over_http {
        return http::run(&App::new(settings, Interface::Http)?);
    }
    if std::io::stdin().is_terminal() {
        toolkit::cli::complain("Sourcebook is waiting for an MCP client on standard input. For commands, see --help.");
    }
    let server = Server::new(App::new(settings, Interface::Stdio)?.registry()?);
    super::block_on(async {
        server.serve_stdio().await.map_err(|error| ToolError::new("CONNECTION_FAILED", error.to_string()))?;
        Ok(ExitCode::SUCCESS)
    })
}
