//! The OAuth server whose tokens are accepted, and how its keys are fetched.

use serde_json::Value;
use toolkit::auth::{Authority, Fetch};
use toolkit::{ToolError, async_trait};
use upstream::{Pace, Request, Service, Upstream};

use crate::app::App;
use crate::settings::invalid;

const LARGEST_DOCUMENT: u64 = 1 << 20;

pub fn authority(app: &App) -> Result<Authority, ToolError> {
    let team = &app.settings.team;
    let issuer = team.oauth_issuer_url.as_deref();
    let issuer = issuer.ok_or_else(|| invalid("OAUTH_ISSUER_URL", "must be set for oauth mode"))?;
    let audience = team.oauth_audience.clone().unwrap_or_else(|| team.identity());
    // The issuer is not a source: a gateway must not get to choose our keys, and offline mode still checks tokens.
    let fetch = IssuerClient {
        upstream: Upstream::new(app.store.clone(), upstream::Config::default()),
        service: Service::new("The token issuer", Pace::per_second("oauth issuer", 30)),
    };
    Authority::oauth(issuer.trim(), audience.trim(), team.oauth_jwks_uri.as_deref(), fetch)
        .map_err(|error| invalid("OAUTH_ISSUER_URL, like OAUTH_JWKS_URI,", &error.message))
}

struct IssuerClient {
    upstream: Upstream,
    service: Service,
}

#[async_trait]
impl Fetch for IssuerClient {
    async fn json(&self, url: &str) -> Result<Value, ToolError> {
        // The authority paces itself, so that an outage of the store is not also one of every token.
        let reply = self.upstream.send_unpaced(&Request::get(&self.service, url)?.max_bytes(LARGEST_DOCUMENT)).await?;
        reply
            .json()
            .map_err(|_| ToolError::new("UPSTREAM_BAD_REPLY", format!("{url} gave no JSON (HTTP {})", reply.status)))
    }
}
