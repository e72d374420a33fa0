//! Wiring of import and export.

use files::Files;
use toolkit::{Registry, ToolError};

use crate::app::App;

pub fn add(app: &App, registry: &mut Registry) -> Result<(), ToolError> {
    if !app.settings.offers("data") {
        return Ok(());
    }
    let files = Files { datasets: app.datasets.clone(), store: app.store.clone() };
    super::offer(app, registry, files.tools())?;
    registry.add_resource(files.download())
}
