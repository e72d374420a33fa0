//! Wiring of the NCBI tools.

use entrez::Ncbi;
use toolkit::Tool;

use crate::app::App;

pub fn tools(app: &App) -> Vec<Tool> {
    let settings = &app.settings;
    let ncbi = Ncbi::new(&app.upstream, settings.entrez.ncbi_api_key.clone(), settings.contact_email.clone());
    entrez::tools(&ncbi, &app.datasets)
}
