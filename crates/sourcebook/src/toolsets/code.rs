//! Wiring of the code tools.

use toolkit::Tool;

use crate::app::App;

pub fn tools(_app: &App) -> Vec<Tool> {
    Vec::new()
}
