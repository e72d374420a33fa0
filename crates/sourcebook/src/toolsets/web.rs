//! Wiring of the web tools.

use toolkit::{Tool, ToolError};

use crate::app::App;

pub fn tools(app: &App) -> Result<Vec<Tool>, ToolError> {
    let settings = app.settings.web.clone();
    let config = web::Config {
        you_key: settings.ydc_api_key,
        brave_key: settings.brave_api_key,
        searxng_url: settings.searxng_url,
        providers: settings.search_providers,
        paid_calls_per_day: settings.paid_calls_per_day,
        contact_email: app.settings.contact_email.clone(),
        ignores_robots: settings.ignore_robots,
    };
    web::tools(&app.upstream, config)
}
