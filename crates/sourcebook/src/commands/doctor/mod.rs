//! `sourcebook doctor`: checks the settings and the store, and with `--live` the services.

mod live;
mod probes;

use std::process::ExitCode;

use toolkit::{Interface, ToolError, cli};

use crate::app::App;

#[derive(clap::Args)]
pub struct Doctor {
    /// Also send a small request to every endpoint, and check that its reply is understood
    #[arg(long)]
    live: bool,
    /// With --live, include the endpoints that bill: four requests each to You.com and Brave
    #[arg(long, requires = "live")]
    paid: bool,
}

#[derive(Clone)]
enum Outcome {
    Pass(String),
    Fail(String),
    Skip(String),
}

impl<E: ToString> From<Result<String, E>> for Outcome {
    fn from(result: Result<String, E>) -> Self {
        result.map_or_else(|problem| Self::Fail(problem.to_string()), Self::Pass)
    }
}

struct Check {
    name: String,
    outcome: Outcome,
}

impl Check {
    fn new(name: &str, outcome: impl Into<Outcome>) -> Self {
        Self { name: name.to_owned(), outcome: outcome.into() }
    }

    fn table(checks: &[Self]) -> String {
        let width = checks.iter().map(|check| check.name.len()).max().unwrap_or(0);
        let line = |check: &Self| {
            let (verdict, detail) = match &check.outcome {
                Outcome::Pass(detail) => ("pass", detail),
                Outcome::Fail(problem) => ("FAIL", problem),
                Outcome::Skip(reason) => ("skip", reason),
            };
            format!("{verdict}  {:width$}  {detail}", check.name).replace(char::is_control, " ").trim_end().to_owned()
        };
        checks.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

impl Doctor {
    pub async fn run(self, app: &App) -> Result<ExitCode, ToolError> {
        let mut checks = local(app).await;
        cli::print(&Check::table(&checks));
        if self.live {
            cli::complain("Calling the services. This takes a few minutes.");
            checks.extend(live::run(app, self.paid).await?);
        }
        match checks.iter().filter(|check| matches!(check.outcome, Outcome::Fail(_))).count() {
            0 => Ok(ExitCode::SUCCESS),
            failed => Ok(cli::complain(&format!("{failed} of {} checks failed", checks.len()))),
        }
    }
}

async fn local(app: &App) -> Vec<Check> {
    let settings = &app.settings;
    let note = |name, detail| Check::new(name, Outcome::Pass(detail));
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
