//! Runs the probes through the real tools and parsers.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use serde_json::{Value, json};
use toolkit::{Call, Caller, Interface, Object, Registry, Session, ToolError, cli};
use web::Provider;

use super::probes::{self, Action, OPEN_ARTICLE, Service};
use super::{Check, Outcome};
use crate::app::App;
use crate::settings::Settings;
use crate::toolsets;

/// The B chain of human insulin, which a small database answers within a minute or two.
const BLAST_QUERY: &str = "FVNQHLCGSHLVEALYLVCGERGFFYTPKT";
const BLAST_POLLS: usize = 3;
const LONGEST_BLAST_WAIT: Duration = Duration::from_secs(60);

/// Runs the probes, services side by side, and prints each service's rows when it is done.
pub async fn run(app: &App, may_pay: bool) -> Result<Vec<Check>, ToolError> {
    if app.settings.offline {
        return Err(crate::settings::invalid("SOURCEBOOK_OFFLINE", "must not be set for --live"));
    }
    // A subject of its own starts with an empty cache, and leaves nothing among the user's sources.
    let subject = format!("doctor {}", jiff::Timestamp::now());
    let call = Call { caller: Caller { subject, interface: Interface::Cli, ..Caller::default() }, ..Call::default() };
    // All are set up before any sends, as that would hold up a request that has already taken its rate slot.
    let mut services = Vec::new();
    for service in probes::all() {
        let prober = match reason_to_skip(&app.settings, &service, may_pay) {
            None => Ok(Prober::new(&app.settings, service.provider, call.clone())?),
            Some(reason) => Err(reason),
        };
        services.push((service, prober));
    }
    let check = async |(service, prober): (Service, Result<Prober, String>)| {
        let mut checks = Vec::new();
        for probe in service.probes {
            let outcome = match &prober {
                Ok(prober) => prober.run(probe.action).await,
                Err(reason) => Outcome::Skip(reason.clone()),
            };
            let row = |endpoint| Check { name: format!("{}{endpoint}", service.base), outcome: outcome.clone() };
            checks.extend(probe.endpoints.split(' ').map(row));
        }
        cli::print(&Check::table(&checks));
        checks
    };
    Ok(join_all(services.into_iter().map(check)).await.into_iter().flatten().collect())
}

/// Nothing goes to a service that the settings keep the tools from, and nothing is paid for unasked.
fn reason_to_skip(settings: &Settings, service: &Service, may_pay: bool) -> Option<String> {
    let web = &settings.web;
    let (needed, is_paid) = match (service.toolset, service.provider) {
        ("you", _) => (web.ydc_api_key.is_none().then_some("YDC_API_KEY"), true),
        (_, Some(Provider::Brave)) => (web.brave_api_key.is_none().then_some("BRAVE_API_KEY"), true),
        (_, Some(Provider::SearXng)) => (web.searxng_url.is_none().then_some("SEARXNG_URL"), false),
        _ => (None, false),
    };
    let is_asked = |provider| match web.search_providers.as_slice() {
        [] => web.searxng_url.is_none() || provider == Provider::SearXng,
        listed => listed.contains(&provider),
    };
    Some(match needed {
        _ if !settings.offers(service.toolset) => format!("the toolset {} is off", service.toolset),
        Some(setting) => format!("{setting} is not set"),
        None if !service.provider.is_none_or(is_asked) => "not among your search providers".into(),
        None if is_paid && !may_pay => "costs money; add --paid".into(),
        None => return None,
    })
}

struct Prober {
    app: App,
    registry: Arc<Registry>,
    call: Call,
}

impl Prober {
    fn new(settings: &Settings, provider: Option<Provider>, call: Call) -> Result<Self, ToolError> {
        let mut settings = settings.clone();
        settings.team.shared_cache = false;
        settings.web.search_providers = Vec::from_iter(provider);
        let app = App::new(settings, Interface::Cli)?;
        Ok(Self { registry: app.registry()?, app, call })
    }

    async fn run(&self, action: Action) -> Outcome {
        Outcome::from(match action {
            Action::Skip(reason) => return Outcome::Skip(reason.into()),
            Action::Call { tool, arguments, field } => {
                self.call(tool, arguments).await.and_then(|it| judge(&it, field))
            }
            Action::Misspelling => self.misspelling().await,
            Action::Blast => self.blast().await,
            Action::OpenData => {
                let (ncbi, session) = (toolsets::entrez::ncbi(&self.app), Session::detached(self.call.clone()));
                let outcome = ncbi.probe_open_data(&session, OPEN_ARTICLE).await;
                outcome.map(|()| String::new()).map_err(|error| error.to_string())
            }
        })
    }

    async fn call(&self, tool: &str, arguments: Value) -> Result<Object, String> {
        let outcome = self.registry.call(tool, arguments, self.call.clone()).await;
        outcome.map(|success| success.data).map_err(|failure| failure.to_string())
    }

    /// Spellings come only with the failure of a name that PubChem lacks.
    async fn misspelling(&self) -> Result<String, String> {
        match self.call("pubchem_search_compound_by_identifier", json!({"identifier": "aspirinn"})).await {
            Err(failure) if failure.contains("did you mean") => Ok(String::new()),
            other => Err(format!("No spelling was offered. {}", other.err().unwrap_or_default())),
        }
    }

    /// One small job, followed as NCBI's rules allow.
    async fn blast(&self) -> Result<String, String> {
        let search = json!({"program": "blastp", "database": "swissprot", "query": BLAST_QUERY, "maxHits": 1});
        let mut answer = self.call("blast", search).await?;
        for _ in 0..BLAST_POLLS {
            let Some(seconds) = answer.get("retryAfterSeconds").and_then(Value::as_u64) else { break };
            tokio::time::sleep(Duration::from_secs(seconds).min(LONGEST_BLAST_WAIT)).await;
            answer = self.call("blast", json!({"rid": answer.get("rid")})).await?;
        }
        if !answer.contains_key("retryAfterSeconds") {
            return judge(&answer, "hits");
        }
        Ok("the job still waits, so no report was read".into())
    }
}

fn judge(answer: &Object, field: &str) -> Result<String, String> {
    if let Some(errors) = answer.get("errors") {
        return Err(errors.to_string());
    }
    if answer.get(field).is_none_or(|value| value.as_array().is_some_and(Vec::is_empty)) {
        return Err(format!("The answer has no {field}"));
    }
    let warnings = answer.get("warnings").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    // A tool may do without a part that failed, and only warn of it.
    if let Some(failure) = warnings.clone().find(|it| it.starts_with("UPSTREAM_") || it.starts_with("NETWORK_")) {
        return Err(failure.into());
    }
    let codes: Vec<_> = warnings.filter_map(|warning| warning.split([':', ' ']).next()).collect();
    Ok(if codes.is_empty() { String::new() } else { format!("warnings: {}", codes.join(", ")) })
}
