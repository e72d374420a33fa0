//! Hands each crate its settings and collects its tools, resources and prompts.

mod code;
mod connector;
mod crypto;
pub mod entrez;
mod files;
mod research;
mod web;

use toolkit::{Interface, Registry, Tool, ToolError};

use crate::app::App;

pub fn register(app: &App, registry: &mut Registry) -> Result<(), ToolError> {
    if app.is_connector() {
        return connector::add(app, registry);
    }
    let all = [
        pubchem::tools(&app.upstream),
        entrez::tools(app),
        web::tools(app)?,
        crypto::tools(app),
        research::tools(app),
        datasets::tools(&app.datasets),
    ];
    offer(app, registry, all.into_iter().flatten())?;
    files::add(app, registry)?;
    code::add(app, registry)?;
    research::add_resources_and_prompts(app, registry)
}

/// Adds those of `tools` whose toolset is on. Over HTTP, one that only works on files also needs project roots.
fn offer(app: &App, registry: &mut Registry, tools: impl IntoIterator<Item = Tool>) -> Result<(), ToolError> {
    let has_files = app.interface != Interface::Http || !registry.options().project_roots.is_empty();
    let is_offered = |tool: &Tool| app.settings.offers(tool.toolset()) && (has_files || !tool.needs_project());
    tools.into_iter().filter(is_offered).try_for_each(|tool| registry.add(tool))
}
