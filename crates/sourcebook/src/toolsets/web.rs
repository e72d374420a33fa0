//! Wiring of the web tools.

use toolkit::Tool;

use crate::app::App;

pub fn tools(_app: &App) -> Vec<Tool> {
    Vec::new()
}
