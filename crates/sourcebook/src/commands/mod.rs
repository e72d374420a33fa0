//! The command line: the server, the housekeeping commands, and one subcommand for each tool.

mod doctor;
mod housekeeping;
mod install;
#[cfg(test)]
mod reference;
mod script;
mod serve;
mod token;
mod tools;

use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use toolkit::{Interface, ToolError};
use tracing::level_filters::LevelFilter;

use crate::app::App;
use crate::settings::{self, Settings};

/// Primary sources for AI clients and people: PubChem, PubMed and NCBI, the web, and crypto markets.
///
/// With no command it is an MCP server on standard input and output. Every tool is also a command:
/// `sourcebook tools` lists them, and `sourcebook TOOL --help` explains one.
#[derive(Parser)]
#[command(name = "sourcebook", version, after_help = "Every tool is also a command: see `sourcebook tools`.")]
struct Line {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Command {
    /// Run the MCP server (the default)
    Serve(serve::Flags),
    /// Print a token for a server with MCP_AUTH_MODE=jwt
    Token(token::Flags),
    /// List the tools
    Tools,
    /// Run a JavaScript file that calls the tools
    Run(script::Script),
    /// List, show, export and delete researches
    Research(housekeeping::Of<housekeeping::Research>),
    /// List and delete datasets
    Dataset(housekeeping::Of<housekeeping::Dataset>),
    /// Show and prune the HTTP cache
    #[command(subcommand)]
    Cache(housekeeping::Cache),
    /// Add Sourcebook to an MCP client
    Install(install::Install),
    /// Check the settings, the store and, with --live, the services
    Doctor(doctor::Doctor),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    #[command(external_subcommand)]
    Tool(Vec<String>),
}

fn parser() -> clap::Command {
    Line::command().mut_args(settings::tidy)
}

pub fn run() -> Result<ExitCode, ToolError> {
    // As a client starts it. Copying every setting into every subcommand would take a tenth of the start-up.
    if std::env::args_os().len() == 1 {
        let given = Settings::augment_args(clap::Command::new("sourcebook")).mut_args(settings::tidy).get_matches();
        let settings = Settings::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
        return serve::run(settings, &serve::Flags::default());
    }
    let Line { command, settings } =
        Line::from_arg_matches(&parser().get_matches()).unwrap_or_else(|error| error.exit());
    let command = command.unwrap_or(Command::Serve(serve::Flags::default()));
    if let Command::Serve(flags) = command {
        return serve::run(settings, &flags);
    }
    toolkit::logging::to_stderr(settings.log_level.unwrap_or(LevelFilter::OFF), false);
    let app = App::new(settings, Interface::Cli)?;
    block_on(async {
        match command {
            Command::Serve(_) => Ok(ExitCode::SUCCESS),
            Command::Token(flags) => token::run(&app, flags),
            Command::Tools => Ok(tools::list(&*app.registry()?)),
            Command::Run(script) => script.run(&app.registry()?).await,
            Command::Research(command) => command.run(&app).await,
            Command::Dataset(command) => command.run(&app).await,
            Command::Cache(command) => command.run(&app).await,
            Command::Install(options) => install::run(options),
            Command::Doctor(doctor) => doctor.run(&app).await,
            Command::Completions { shell } => Ok(tools::completions(parser(), &*app.registry()?, shell)),
            Command::Tool(words) => Ok(toolkit::cli::run(&app.registry()?, &words[0], &words[1..]).await),
        }
    })
}

/// One thread is enough for one client, starts fastest and idles smallest. Heavy work goes to blocking threads.
fn block_on(work: impl Future<Output = Result<ExitCode, ToolError>>) -> Result<ExitCode, ToolError> {
    set_up_heap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(ToolError::internal)?;
    let outcome = runtime.block_on(work);
    // A pending read of standard input would otherwise hold up the exit.
    runtime.shutdown_background();
    outcome
}

/// glibc gives each thread a heap of its own, and each stays as large as the largest page that its thread ever parsed.
/// It also starts by taking and returning memory 128 KiB at a time, so that a first call touches a fifth more pages.
fn set_up_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "these take no pointer, and run before any other thread exists")]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 << 20);
        libc::mallopt(libc::M_TOP_PAD, 1 << 20);
    }
}
