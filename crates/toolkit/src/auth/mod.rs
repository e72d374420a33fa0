//! Bearer tokens: an [`Authority`] checks a JWT and says which [`Caller`] it stands for.
//!
//! ```
//! use std::time::Duration;
//! use sourcebook_toolkit::auth::Authority;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let secret = "thirty-two or more random characters".into();
//! let authority = Authority::shared_secret(&secret, "https://tools.example.org/mcp")?;
//! let token = authority.mint("ada", &["notes:write".to_owned()], Duration::from_secs(3600))?;
//!
//! let caller = authority.verify(&token).await?;
//! assert!(caller.subject == "ada" && caller.holds("notes:read"));
//! # Ok(())
//! # }
//! ```

mod issuer;

use std::fmt;
use std::time::{Duration, SystemTime};

pub use issuer::Fetch;
use issuer::PublishedKeys;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, EncodingKey, Header, Validation};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Caller, Interface, ToolError};

const SHORTEST_SECRET: usize = 32;
/// OpenID Connect's limit.
const LONGEST_SUBJECT: usize = 255;
/// How far the issuer's clock may be ahead of ours.
const CLOCK_SKEW_SECONDS: u64 = 60;

/// Whose tokens are accepted, and for which audience.
pub struct Authority {
    issuer: String,
    audience: String,
    keys: Keys,
}

enum Keys {
    Shared(EncodingKey, DecodingKey),
    Published(PublishedKeys),
}

/// Why a token was not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The token is at fault. The reason quotes nothing from it.
    Invalid(&'static str),
    /// The issuer's keys could not be had, so the token may well be good.
    NoKeys,
}

impl Refusal {
    const WRONG_KEY: Self = Self::Invalid("The token was not signed with a key of the issuer");
    const WRONG_ALGORITHM: Self = Self::Invalid("The token's algorithm is not accepted");
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Invalid(reason) => reason,
            Self::NoKeys => "The issuer's keys cannot be fetched",
        })
    }
}

impl std::error::Error for Refusal {}

#[derive(Deserialize)]
struct Claims {
    #[serde(default)]
    sub: String,
    #[serde(default)]
    scope: Value,
    #[serde(default)]
    scp: Value,
    /// Seconds, which may have a fraction.
    #[serde(default)]
    exp: f64,
}

impl Authority {
    /// Accepts tokens signed with `secret` that name `server` as issuer and audience. A short secret is refused.
    pub fn shared_secret(secret: &SecretString, server: &str) -> Result<Self, ToolError> {
        let secret = secret.expose_secret();
        if secret.chars().count() < SHORTEST_SECRET {
            return Err(ToolError::invalid(format!("must have at least {SHORTEST_SECRET} characters")));
        }
        let signing = EncodingKey::from_secret(secret.as_bytes()).map_err(ToolError::internal)?;
        let checking = DecodingKey::from_secret(secret.as_bytes()).map_err(ToolError::internal)?;
        Ok(Self { issuer: server.to_owned(), audience: server.to_owned(), keys: Keys::Shared(signing, checking) })
    }

    /// Accepts tokens that an OAuth server made for `audience`. Its keys are fetched when first needed, from
    /// `jwks_uri` or else from where its metadata says. Both addresses must be HTTPS, or on loopback.
    pub fn oauth(
        issuer: &str,
        audience: &str,
        jwks_uri: Option<&str>,
        fetch: impl Fetch + 'static,
    ) -> Result<Self, ToolError> {
        let keys = Keys::Published(PublishedKeys::new(issuer, jwks_uri, Box::new(fetch))?);
        Ok(Self { issuer: issuer.to_owned(), audience: audience.to_owned(), keys })
    }

    /// The issuer's identifier.
    pub fn issuer(&self) -> &str {
        &self.issuer
    }

    /// Makes a token. Only an authority with a shared secret can.
    pub fn mint(&self, subject: &str, scopes: &[String], lifetime: Duration) -> Result<String, ToolError> {
        let Keys::Shared(key, _) = &self.keys else { return Err(ToolError::invalid("Only the issuer makes tokens")) };
        if !is_subject(subject) {
            return Err(ToolError::invalid(format!("A subject is one line of 1 to {LONGEST_SUBJECT} bytes")));
        }
        let now = jsonwebtoken::get_current_timestamp();
        let claims = json!({
            "iss": self.issuer, "aud": self.audience, "sub": subject, "scope": scopes.join(" "),
            "iat": now, "exp": now.saturating_add(lifetime.as_secs()),
        });
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, key).map_err(ToolError::internal)
    }

    /// Checks the token's algorithm, signature, times, issuer, audience and subject.
    pub async fn verify(&self, token: &str) -> Result<Caller, Refusal> {
        // `alg: none` fails here: the library knows no such algorithm.
        let header = jsonwebtoken::decode_header(token).map_err(|_| Refusal::Invalid("The token is no signed JWT"))?;
        let check = |key: &DecodingKey| self.check(token, header.alg, key);
        match (&self.keys, header.alg.family() == AlgorithmFamily::Hmac) {
            (Keys::Shared(_, key), true) => check(key),
            (Keys::Published(keys), false) => keys.verify(&header, check).await,
            _ => Err(Refusal::WRONG_ALGORITHM),
        }
    }

    fn check(&self, token: &str, algorithm: Algorithm, key: &DecodingKey) -> Result<Caller, Refusal> {
        let mut rules = Validation::new(algorithm);
        // Issuers differ on whether their identifier ends in a slash, and so do the people who type it.
        let issuer = self.issuer.trim_end_matches('/');
        rules.set_issuer(&[issuer, &format!("{issuer}/")]);
        rules.set_audience(&[&self.audience]);
        rules.set_required_spec_claims(&["exp", "iss", "aud"]);
        rules.validate_nbf = true;
        // Together these allow for skew before a token's start, and for none after its end.
        (rules.leeway, rules.reject_tokens_expiring_in_less_than) = (CLOCK_SKEW_SECONDS, CLOCK_SKEW_SECONDS);
        let decoded = jsonwebtoken::decode::<Claims>(token, key, &rules).map_err(|error| refusal(error.kind()))?;
        let Claims { sub, scope, scp, exp } = decoded.claims;
        if !is_subject(&sub) {
            return Err(Refusal::Invalid("The token names no usable subject"));
        }
        let scopes = [&scope, &scp].into_iter().flat_map(words).map(str::to_owned).collect();
        let expires = SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(exp as u64));
        Ok(Caller { subject: sub, scopes: Some(scopes), expires, client: None, interface: Interface::Http })
    }
}

/// An empty subject would be the local user.
fn is_subject(subject: &str) -> bool {
    !subject.trim().is_empty() && subject.len() <= LONGEST_SUBJECT && !subject.contains(char::is_control)
}

/// Issuers give scopes as one string or as a list.
fn words(claim: &Value) -> impl Iterator<Item = &str> {
    let items = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
    items.iter().filter_map(Value::as_str).flat_map(str::split_whitespace)
}

fn refusal(kind: &ErrorKind) -> Refusal {
    Refusal::Invalid(match kind {
        ErrorKind::InvalidSignature => return Refusal::WRONG_KEY,
        ErrorKind::InvalidAlgorithm => return Refusal::WRONG_ALGORITHM,
        ErrorKind::ExpiredSignature => "The token has expired",
        ErrorKind::ImmatureSignature => "The token is not valid yet",
        ErrorKind::InvalidIssuer => "The token is from another issuer",
        ErrorKind::InvalidAudience => "The token is for another audience",
        ErrorKind::MissingRequiredClaim(_) => "The token lacks one of exp, iss and aud",
        _ => "The token is malformed",
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tests::{block_on, seeded};

    fn authority() -> Authority {
        Authority::shared_secret(&"x".repeat(SHORTEST_SECRET).into(), "https://tools.example/mcp").unwrap()
    }

    #[test]
    fn a_subject_may_take_255_bytes() {
        let mint = |length| authority().mint(&"a".repeat(length), &[], Duration::MAX);
        assert!(block_on(authority().verify(&mint(255).unwrap())).is_ok() && mint(256).is_err());
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_token_is_read_back_and_no_part_of_it_passes(
            subject in "[a-zé][ -~é]{0,30}",
            scopes in prop::collection::vec("[a-z]{1,5}:read", 0..4),
            cut: prop::sample::Index,
        ) {
            let (authority, hour) = (authority(), Duration::from_secs(3600));
            let mut token = authority.mint(&subject, &scopes, hour).unwrap();
            let caller = block_on(authority.verify(&token)).unwrap();
            prop_assert_eq!((caller.subject, caller.scopes), (subject, Some(scopes)));
            prop_assert!(caller.expires.unwrap() <= SystemTime::now() + hour);
            token.remove(cut.index(token.len()));
            prop_assert!(block_on(authority.verify(&token)).is_err());
        }
    }
}
