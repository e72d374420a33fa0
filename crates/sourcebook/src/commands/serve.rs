//! `sourcebook serve`.

use std::io::IsTerminal;
use std::process::ExitCode;

use toolkit::mcp::Server;
use toolkit::{Interface, ToolError};
use tracing::level_filters::LevelFilter;

use crate::app::App;
use crate::settings::Settings;

pub fn run(settings: Settings) -> Result<ExitCode, ToolError> {
    toolkit::logging::to_stderr(settings.log_level.unwrap_or(LevelFilter::INFO), false);
    if std::io::stdin().is_terminal() {
        toolkit::cli::complain("Sourcebook is waiting for an MCP client on standard input. For commands, see --help.");
    }
    let server = Server::new(App::new(settings, Interface::Stdio)?.registry()?);
    super::block_on(async {
        server.serve_stdio().await.map_err(|error| ToolError::new("CONNECTION_FAILED", error.to_string()))?;
        Ok(ExitCode::SUCCESS)
    })
}
