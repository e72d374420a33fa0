//! MCP's authorisation over HTTP: the bearer token, the 401 and 403 challenges, and RFC 9728 metadata.

use std::collections::BTreeSet;

use http::StatusCode;
use http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use http::request::Parts;
use rmcp::model::SubscriptionFilter;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Rejection, Response, Site, reply};
use crate::auth::Refusal;
use crate::{Caller, Registry, Tool};

const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

impl Site {
    pub(super) async fn authenticate(&self, head: &Parts) -> Result<Caller, Rejection> {
        let Some(authority) = &self.options.authority else { return Ok(Caller::default()) };
        let unauthorised =
            |error, reason| self.challenge(head, StatusCode::UNAUTHORIZED, error, reason, &self.registry.scopes());
        let credentials = head.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let Some((_, token)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            return Err(unauthorised(None, "Send a token in the header Authorization: Bearer"));
        };
        authority.verify(token.trim()).await.map_err(|refusal| match refusal {
            Refusal::Invalid(reason) => unauthorised(Some("invalid_token"), reason),
            Refusal::NoKeys => Rejection::try_later(StatusCode::SERVICE_UNAVAILABLE, refusal.to_string()),
        })
    }

    pub(super) fn require(&self, head: &Parts, caller: &Caller, scopes: &[String]) -> Result<(), Rejection> {
        caller.authorise(scopes).map_err(|error| {
            self.challenge(head, StatusCode::FORBIDDEN, Some("insufficient_scope"), &error.message, scopes)
        })
    }

    /// RFC 6750 gives no error to a request that had no token at all.
    fn challenge(
        &self,
        head: &Parts,
        status: StatusCode,
        error: Option<&str>,
        reason: &str,
        scopes: &[String],
    ) -> Rejection {
        let (origin, path) = self.resource(head);
        let mut fields = Vec::new();
        fields.extend(error.map(|error| format!(r#"error="{error}", error_description="{reason}""#)));
        fields.push(format!(r#"resource_metadata="{origin}{METADATA_PATH}{path}""#));
        fields.extend((!scopes.is_empty()).then(|| format!(r#"scope="{}""#, scopes.join(" "))));
        let header = Some((WWW_AUTHENTICATE, format!("Bearer {}", fields.join(", "))));
        Rejection { header, ..Rejection::new(status, reason) }
    }

    /// The origin and path of this server as the client knows it. Clients refuse metadata that names another.
    fn resource(&self, head: &Parts) -> (String, &str) {
        match (&self.options.public_url, self.origins.known_host(&head.headers)) {
            (Some(url), _) => (url.origin().ascii_serialization(), url.path().trim_end_matches('/')),
            (None, Some(host)) => (format!("http://{host}"), "/mcp"),
            (None, None) => (format!("http://{}", self.options.address), "/mcp"),
        }
    }

    /// The metadata document, if the request is for it.
    pub(super) fn metadata(&self, head: &Parts) -> Option<Response> {
        let (authority, (origin, path)) = (self.options.authority.as_ref()?, self.resource(head));
        head.uri.path().strip_prefix(METADATA_PATH).filter(|rest| ["", "/mcp", path].contains(rest))?;
        let document = json!({
            "resource": format!("{origin}{path}"),
            "resource_name": self.registry.options().name,
            "authorization_servers": [authority.issuer()],
            "scopes_supported": self.registry.scopes(),
            "bearer_methods_supported": ["header"],
        });
        Some(reply("application/json", document.to_string()))
    }
}

#[derive(Deserialize)]
struct Message {
    method: String,
    params: Target,
}

#[derive(Deserialize)]
struct Target {
    #[serde(default)]
    name: String,
    #[serde(default)]
    uri: String,
    arguments: Option<Arguments>,
    notifications: Option<SubscriptionFilter>,
}

#[derive(Deserialize)]
struct Arguments {
    #[serde(rename = "saveAs", default)]
    save_as: Value,
}

/// The scopes of the tool or resources that a message is for. Older clients name them only in the body. This chooses
/// the HTTP status; the registry enforces scopes whatever is found here.
pub(super) fn scopes_needed(registry: &Registry, message: &[u8]) -> Vec<String> {
    let Ok(Message { method, params }) = serde_json::from_slice(message) else { return Vec::new() };
    let scopes: Vec<_> = match method.as_str() {
        "tools/call" => {
            let tool = registry.tool(&params.name).filter(|tool| registry.is_listed(tool));
            let saves = params.arguments.is_some_and(|it| it.save_as.as_str().is_some_and(|name| !name.is_empty()));
            let to_save = registry.options().save_scopes.iter().filter(|_| saves);
            tool.into_iter().flat_map(Tool::scopes).chain(to_save).collect()
        }
        "resources/read" => registry.scopes_to_read(&params.uri).iter().collect(),
        "subscriptions/listen" => {
            let uris = params.notifications.and_then(|wanted| wanted.resource_subscriptions).unwrap_or_default();
            uris.iter().flat_map(|uri| registry.scopes_to_read(uri)).collect()
        }
        _ => Vec::new(),
    };
    BTreeSet::from_iter(scopes).into_iter().cloned().collect()
}
