//! `sourcebook run`: the `execute` tool with its code from a file.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use toolkit::{Registry, ToolError};

#[derive(clap::Args)]
pub struct Script {
    /// The script, or - for standard input
    file: PathBuf,
    /// Words that the script gets as `args`
    args: Vec<String>,
    /// Print JSON instead of Markdown
    #[arg(long)]
    json: bool,
    /// Print the result's main list as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Skip the cache
    #[arg(long)]
    refresh: bool,
}

impl Script {
    pub async fn run(self, registry: &Arc<Registry>) -> Result<ExitCode, ToolError> {
        let code = match self.file.as_os_str() == "-" {
            true => std::io::read_to_string(std::io::stdin()),
            false => std::fs::read_to_string(&self.file),
        };
        let code = code.map_err(|why| ToolError::new("FILE_UNREADABLE", format!("{}: {why}", self.file.display())))?;
        let mut words = vec![format!("--code={code}"), format!("--args={}", serde_json::json!(self.args))];
        let switches = [(self.json, "--json"), (self.csv, "--csv"), (self.refresh, "--refresh")];
        words.extend(switches.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag.to_owned()));
        Ok(toolkit::cli::run(registry, "execute", &words).await)
    }
}
