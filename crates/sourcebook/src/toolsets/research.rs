//! Wiring of the research tools, resources and prompts.

use toolkit::{Registry, Tool, ToolError};

use crate::app::App;

pub fn tools(app: &App) -> Vec<Tool> {
    research::tools(&app.workspace)
}

pub fn add_resources_and_prompts(app: &App, registry: &mut Registry) -> Result<(), ToolError> {
    registry.add_resource(research::source_resource(&app.workspace))?;
    if !app.settings.offers("research") {
        return Ok(());
    }
    research::resources(&app.workspace).into_iter().try_for_each(|resource| registry.add_resource(resource))?;
    research::prompts().into_iter().try_for_each(|prompt| registry.add_prompt(prompt))
}
