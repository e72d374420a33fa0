//! `sourcebook serve --http`.

use std::process::ExitCode;
use std::sync::Arc;

use toolkit::ToolError;
use toolkit::auth::Authority;
use toolkit::mcp::{Endpoint, HttpOptions, Readiness, shutdown_signal};

use super::issuer;
use crate::app::App;
use crate::settings::{AuthMode, invalid};

pub fn run(app: &App) -> Result<ExitCode, ToolError> {
    let team = &app.settings.team;
    let options = HttpOptions {
        address: team.address(),
        public_url: team.public_url.clone(),
        allowed_hosts: team.allowed_hosts.clone(),
        allowed_origins: team.allowed_origins.clone(),
        authority: authority(app)?,
        most_requests: team.http_max_requests as usize,
        announces_changes: team.postgres()?.is_none(),
        readiness: Some(readiness(app)),
        ..HttpOptions::default()
    };
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build().map_err(ToolError::internal)?;
    let outcome = runtime.block_on(async {
        let stop = shutdown_signal().map_err(ToolError::internal)?;
        let endpoint = Endpoint::bind(app.registry()?, options).await.map_err(|error| match &*error.code {
            Endpoint::AUTHORISATION_REQUIRED => error.context("Set MCP_AUTH_MODE to jwt or oauth"),
            _ => error,
        })?;
        endpoint.serve_until(stop).await;
        Ok(ExitCode::SUCCESS)
    });
    runtime.shutdown_background();
    outcome
}

fn authority(app: &App) -> Result<Option<Authority>, ToolError> {
    let team = &app.settings.team;
    let oauth_settings = [&team.oauth_issuer_url, &team.oauth_audience, &team.oauth_jwks_uri];
    match team.auth_mode {
        AuthMode::Jwt => team.jwt_authority().map(Some),
        AuthMode::Oauth => issuer::authority(app).map(Some),
        // Whoever set one of these believes that tokens are checked, and may put a proxy in front.
        AuthMode::None if team.auth_secret_key.is_some() || oauth_settings.iter().any(|it| it.is_some()) => {
            Err(invalid("MCP_AUTH_MODE", "must be jwt or oauth when MCP_AUTH_SECRET_KEY or any OAUTH_ setting is set"))
        }
        AuthMode::None => Ok(None),
    }
}

fn readiness(app: &App) -> Readiness {
    let store = app.store.clone();
    Arc::new(move || {
        let store = store.clone();
        Box::pin(async move { Ok(store.check().await?) })
    })
}
