//! `sourcebook tools` and `sourcebook completions`, both made from the registry.

use std::process::ExitCode;

use toolkit::{Registry, cli};

pub fn list(registry: &Registry) -> ExitCode {
    let mut lines = Vec::new();
    for toolset in registry.tools().chunk_by(|a, b| a.toolset() == b.toolset()) {
        lines.push(format!("{}:", toolset[0].toolset()));
        let line = |tool: clap::Command| format!("  {:38} {}", tool.get_name(), tool.get_about().unwrap_or_default());
        lines.extend(toolset.iter().map(cli::command).map(line));
    }
    cli::print(&lines.join("\n"))
}

pub fn completions(parser: clap::Command, registry: &Registry, shell: clap_complete::Shell) -> ExitCode {
    let mut parser = parser.mut_args(|flag| flag.global(false)).subcommands(registry.tools().iter().map(cli::command));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut parser, "sourcebook", &mut script);
    cli::print(&String::from_utf8_lossy(&script))
}
