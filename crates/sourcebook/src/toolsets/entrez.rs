//! Wiring of the entrez tools.

use toolkit::Tool;

use crate::app::App;

pub fn tools(_app: &App) -> Vec<Tool> {
    Vec::new()
}
