//! `sourcebook doctor`: checks the settings and the store, and with `--live` the services.

mod live;

use std::process::ExitCode;

use toolkit::{Interface, ToolError, cli};

use crate::app::App;

#[derive(clap::Args)]
pub struct Doctor {
    /// Also make small calls to every service, and check that their replies are understood
    #[arg(long)]
    live: bool,
}

struct Check {
    name: String,
    outcome: Result<String, String>,
}

impl Check {
    fn new(name: &str, outcome: Result<String, impl ToString>) -> Self {
        Self { name: name.to_owned(), outcome: outcome.map_err(|problem| problem.to_string()) }
    }

    fn line(&self) -> String {
        let (verdict, detail) =
            self.outcome.as_ref().map_or_else(|problem| ("FAIL", problem), |detail| ("pass", detail));
        let line = format!("{verdict}  {:32} {detail}", self.name);
        line.replace(char::is_control, " ").trim_end().to_owned()
    }
}

impl Doctor {
    pub async fn run(self, app: &App) -> Result<ExitCode, ToolError> {
        let mut checks = local(app).await;
        cli::print(&checks.iter().map(Check::line).collect::<Vec<_>>().join("\n"));
        if self.live {
            cli::complain("Calling the services. Without a CoinGecko key this takes a few minutes.");
            checks.extend(live::run(app).await?);
        }
        match checks.iter().filter(|check| check.outcome.is_err()).count() {
            0 => Ok(ExitCode::SUCCESS),
            failed => Ok(cli::complain(&format!("{failed} of {} checks failed", checks.len()))),
        }
    }
}

async fn local(app: &App) -> Vec<Check> {
    let settings = &app.settings;
    let note = |name, detail: String| Check { name: String::from(name), outcome: Ok(detail) };
    let list = |items: Vec<String>| if items.is_empty() { "none".to_owned() } else { items.join(", ") };
    let keys = |set: bool| {
        list(settings.keys().iter().filter(|(_, key)| key.is_some() == set).map(|(name, _)| name.to_string()).collect())
    };
    let store = async {
        app.store.check().await?;
        let (entries, bytes) = app.store.cache().usage().await?;
        Ok::<_, ToolError>(format!("{}; {entries} cached replies, {} MiB", app.store.folder().display(), bytes >> 20))
    };
    let route = match (&settings.upstream_base, settings.offline) {
        (_, true) => "none: SOURCEBOOK_OFFLINE is set".to_owned(),
        (Some(base), _) => format!("through {}", base.origin().ascii_serialization()),
        (None, _) => "to the real services".to_owned(),
    };
    let roots = settings.project_roots(Interface::Stdio).iter().map(|root| root.display().to_string()).collect();
    let tools = app
        .registry()
        .map(|registry| format!("version {}, {} tools", registry.options().version, registry.tools().len()));
    vec![
        Check::new("Settings", tools),
        Check::new("Store", store.await),
        note("Project roots", list(roots)),
        note("Requests", route),
        note("Keys set", keys(true)),
        note("Keys not set (all optional)", keys(false)),
    ]
}
