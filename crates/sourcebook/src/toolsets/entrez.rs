//! Wiring of the NCBI tools.

use entrez::Ncbi;
use toolkit::Tool;

use crate::app::App;

pub fn ncbi(app: &App) -> Ncbi {
    Ncbi::new(&app.upstream, app.settings.entrez.ncbi_api_key.clone(), app.settings.contact_email.clone())
}

pub fn tools(app: &App) -> Vec<Tool> {
    entrez::tools(&ncbi(app), &app.datasets)
}
