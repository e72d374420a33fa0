//! Wiring of the code tools. They come last, because they describe the others.

use toolkit::{Registry, Tool, ToolError};

use crate::app::App;
use crate::settings::Mode;

pub fn add(app: &App, registry: &mut Registry) -> Result<(), ToolError> {
    if !app.settings.offers("code") {
        return Ok(());
    }
    let [mut execute, describe] = codemode::tools(registry.tools(), codemode::Limits::default());
    if app.settings.mode == Mode::Code {
        let names: Vec<_> = registry.tools().iter().map(Tool::name).collect();
        execute = execute.note(&format!("Tools: {}", names.join(" ")));
    }
    registry.add(execute)?;
    registry.add(describe)
}
