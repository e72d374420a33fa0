//! Hands each crate its settings and collects its tools, resources and prompts.

mod code;
mod crypto;
mod entrez;
mod files;
mod research;
mod web;

use toolkit::{Interface, Registry, Tool, ToolError};

use crate::app::App;

pub fn register(app: &App, registry: &mut Registry) -> Result<(), ToolError> {
    let all = [
        pubchem::tools(&app.upstream),
        entrez::tools(app),
        web::tools(app)?,
        crypto::tools(app),
        research::tools(app),
        datasets::tools(&app.datasets),
    ];
    let has_files = app.interface != Interface::Http || !registry.options().project_roots.is_empty();
    let is_offered = |tool: &Tool| app.settings.offers(tool.toolset()) && (has_files || !tool.needs_project());
    let mut offered = all.into_iter().flatten().filter(is_offered);
    offered.try_for_each(|tool| registry.add(tool))?;
    files::add(app, registry)?;
    code::add(app, registry)?;
    research::add_resources_and_prompts(app, registry)
}
