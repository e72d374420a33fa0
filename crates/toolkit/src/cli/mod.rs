//! A command line made from a registry: each tool is a subcommand, and each argument a flag.

mod flags;
mod output;

use std::process::ExitCode;
use std::sync::Arc;

pub use flags::command;
pub use output::{Format, complain, print};
use tokio::sync::mpsc;

use crate::{Call, Caller, Interface, Registry, Tool, names};

/// Runs the tool named `name` with the command-line `words` that followed it, and prints the outcome.
///
/// The exit status is 0 for an answer, 1 for a failure and 2 for words that could not be read.
pub async fn run(registry: &Arc<Registry>, name: &str, words: &[String]) -> ExitCode {
    let Some(tool) = registry.tool(name) else {
        let nearest = names::nearest(name, registry.tools().iter().map(Tool::name)).map(names::kebab);
        let advice = nearest.map(|name| format!(" The nearest tool is {name}.")).unwrap_or_default();
        complain(&format!("error: there is no command {name}.{advice} See --help."));
        return ExitCode::from(2);
    };
    let invocation = match flags::parse(&registry.options().name, tool, words) {
        Ok(invocation) => invocation,
        Err(error) => {
            error.print().ok();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    let (sender, events) = mpsc::unbounded_channel();
    let caller = Caller { interface: Interface::Cli, client: Some("command line".into()), ..Caller::default() };
    let call = Call { caller, refresh: invocation.refresh, events: Some(sender), ..Call::default() };
    let outcome = output::with_progress_bar(events, registry.call(name, invocation.arguments.into(), call)).await;
    output::show(tool, outcome, &invocation.output)
}
