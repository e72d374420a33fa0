//! Wiring of the research tools, resources and prompts.

use store::{Sources, Store};
use toolkit::{Content, Registry, Resource, Session, Tool, ToolError, Variables};

use crate::app::App;

pub fn tools(_app: &App) -> Vec<Tool> {
    Vec::new()
}

pub fn add_resources_and_prompts(app: &App, registry: &mut Registry) -> Result<(), ToolError> {
    registry.add_resource(Resource::new(Sources::TEMPLATE, "source", "A saved source", app.store.clone(), read_source))
}

async fn read_source(store: &Store, session: &Session, variables: Variables) -> Result<Content, ToolError> {
    let id = variables.get("id").map_or("", String::as_str);
    let source = store.sources().get(&session.caller().subject, id).await?;
    let source = source.ok_or_else(|| ToolError::new(Resource::NOT_FOUND, format!("No source has the id {id}")))?;
    let model::Origin { source: from, title, .. } = source.origin;
    let text =
        format!("# {title}\n{}, {}, retrieved {}\n\n{}", from.provider, from.url, from.retrieved_at, source.text);
    Ok(Content::new("text/markdown", text))
}
