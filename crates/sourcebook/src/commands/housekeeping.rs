//! `sourcebook research`, `sourcebook dataset` and `sourcebook cache`: what is stored.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde_json::{Value, json};
use toolkit::{Call, Caller, Interface, Session, ToolError, cli, render};

use crate::app::App;

#[derive(Args)]
pub struct Of<C: Subcommand> {
    /// Act for this subject of a team
    #[arg(long, global = true)]
    subject: Option<String>,
    #[command(subcommand)]
    command: C,
}

impl<C: Subcommand> Of<C> {
    fn session(&self) -> Session {
        let subject = self.subject.clone().unwrap_or_default();
        let caller = Caller { subject, interface: Interface::Cli, ..Caller::default() };
        Session::detached(Call { caller, ..Call::default() })
    }
}

#[derive(Subcommand)]
pub enum Research {
    /// List researches, the last used first
    List(Style),
    /// Print a research as Markdown
    Show {
        id: String,
        #[command(flatten)]
        style: Style,
    },
    /// Write a research's report to a file
    Export {
        id: String,
        /// The flags of export-report: --format, --filename, --project, --overwrite, --json
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        flags: Vec<String>,
    },
    /// Delete a research and its findings for good
    Delete { id: String },
}

#[derive(Subcommand)]
pub enum Dataset {
    /// List datasets, the last used first
    List(Style),
    /// Delete a dataset for good. Rows that findings cite stay as sources
    Delete { name: String },
}

#[derive(Subcommand)]
pub enum Cache {
    /// Print the size of the cache
    Show(Style),
    /// Empty the cache, and evict the sources and datasets that are due
    ///
    /// What an unfinished call needs stays, and so do researches, what they hold, imports and named datasets.
    Prune {
        /// Leave up to this much of the cache, in MiB
        #[arg(long, default_value_t = 0)]
        keep_mib: u32,
        #[command(flatten)]
        style: Style,
    },
}

#[derive(Args)]
pub struct Style {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Style {
    fn print(&self, answer: &Value) -> ExitCode {
        cli::print(&answer.as_object().filter(|_| !self.json).map_or_else(|| answer.to_string(), render::markdown))
    }
}

impl Of<Research> {
    pub async fn run(self, app: &App) -> Result<ExitCode, ToolError> {
        let (workspace, session) = (&app.workspace, &self.session());
        Ok(match self.command {
            Research::List(style) => {
                let all = workspace.overviews(session).await?;
                style.print(&json!({"count": all.len(), "researches": all}))
            }
            Research::Show { id, style } => {
                let format = if style.json { research::Format::Json } else { research::Format::Markdown };
                cli::print(workspace.render(session, &id, format).await?.trim_end())
            }
            Research::Export { .. } if self.subject.is_some() => {
                return Err(
                    ToolError::invalid("export takes no --subject").context("Use show, which prints the report")
                );
            }
            Research::Export { id, mut flags } => {
                flags.push(format!("--research={id}"));
                cli::run(&app.registry()?, "export_report", &flags).await
            }
            Research::Delete { id } => {
                workspace.delete(session, &id).await.map(|()| cli::print(&format!("Deleted {id}")))?
            }
        })
    }
}

impl Of<Dataset> {
    pub async fn run(self, app: &App) -> Result<ExitCode, ToolError> {
        let (datasets, session) = (&app.datasets, &self.session());
        match self.command {
            Dataset::List(style) => {
                let row = |about: &datasets::About| {
                    let tables: Vec<_> = about.tables.iter().map(|it| format!("{} ({})", it.name, it.rows)).collect();
                    json!({"name": about.name, "tables": tables, "complete": about.complete, "madeBy": about.tool,
                           "createdAt": about.created_at})
                };
                let all: Vec<_> = datasets.list(session).await?.iter().map(row).collect();
                Ok(style.print(&json!({"count": all.len(), "datasets": all})))
            }
            Dataset::Delete { name } => {
                let name = datasets.about(session, &name).await?.name;
                datasets.catalogue(session).remove(&name).await?;
                Ok(cli::print(&format!("Deleted {name}")))
            }
        }
    }
}

impl Cache {
    pub async fn run(self, app: &App) -> Result<ExitCode, ToolError> {
        let cache = app.store.cache();
        let (entries, bytes) = cache.usage().await?;
        match self {
            Self::Show(style) => {
                let (limit, home) = (app.settings.cache_mib << 20, app.store.folder().display().to_string());
                Ok(style.print(&json!({"entries": entries, "bytes": bytes, "limitBytes": limit, "dataFolder": home})))
            }
            Self::Prune { keep_mib, style } => {
                cache.shrink_to(u64::from(keep_mib) << 20).await?;
                let ((entries_left, bytes_left), swept) = (cache.usage().await?, app.store.sweep().await?);
                Ok(style.print(&json!({
                    "removedEntries": entries.saturating_sub(entries_left), "entries": entries_left, "bytes": bytes_left,
                    "evictedSources": swept.sources, "evictedDatasets": swept.datasets,
                })))
            }
        }
    }
}
