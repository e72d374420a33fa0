//! Wiring of the crypto tools.

use toolkit::Tool;

use crate::app::App;

pub fn tools(app: &App) -> Vec<Tool> {
    crypto::tools(&app.upstream, &app.datasets, app.settings.crypto.coingecko_api_key.clone())
}
