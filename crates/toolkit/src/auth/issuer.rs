//! An OAuth server's signing keys: found by discovery, cached, and fetched again when they rotate.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, DecodingKey, Header};
use serde::Deserialize;
use serde_json::Value;
use tokio::time::{Instant, sleep_until, timeout};
use url::{Host, Url};

use super::Refusal;
use crate::{Caller, ToolError, lock};

/// A key that the issuer withdraws is accepted for at most this long, while the issuer can be reached.
const FRESH: Duration = Duration::from_secs(300);
/// How long the last keys outlive an issuer that is down, and how often it is tried meanwhile.
const USABLE: Duration = Duration::from_secs(24 * 3600);
const RETRY: Duration = Duration::from_secs(30);
/// However many unknown keys are presented, the issuer is asked at most this often.
const FETCH_GAP: Duration = Duration::from_secs(1);
const LONGEST_FETCH: Duration = Duration::from_secs(10);

/// The application's HTTP client. The toolkit has none.
#[async_trait]
pub trait Fetch: Send + Sync {
    /// The JSON document at `url`.
    async fn json(&self, url: &str) -> Result<Value, ToolError>;
}

struct Key {
    id: Option<String>,
    /// The only algorithm that the issuer uses it with, if it says.
    algorithm: Option<Algorithm>,
    key: DecodingKey,
}

struct KeySet {
    keys: Vec<Key>,
    fetched: Instant,
}

#[derive(Clone, Copy)]
struct Attempt {
    started: Instant,
    succeeded: bool,
}

pub(super) struct PublishedKeys {
    issuer: Url,
    jwks_uri: Option<Url>,
    fetch: Box<dyn Fetch>,
    known: Mutex<Option<Arc<KeySet>>>,
    /// Held while fetching.
    last_attempt: tokio::sync::Mutex<Option<Attempt>>,
}

impl PublishedKeys {
    pub fn new(issuer: &str, jwks_uri: Option<&str>, fetch: Box<dyn Fetch>) -> Result<Self, ToolError> {
        let (issuer, jwks_uri) = (secure(issuer)?, jwks_uri.map(secure).transpose()?);
        Ok(Self { issuer, jwks_uri, fetch, known: Mutex::default(), last_attempt: Default::default() })
    }

    /// Runs `check` with the key that signed the token.
    pub async fn verify(
        &self,
        header: &Header,
        check: impl Fn(&DecodingKey) -> Result<Caller, Refusal>,
    ) -> Result<Caller, Refusal> {
        let arrived = Instant::now();
        let verdict = || {
            let known = self.no_older_than(USABLE)?;
            let mut verdicts = known.keys.iter().filter(|key| key.suits(header)).map(|key| check(&key.key));
            verdicts.find(|verdict| !matches!(verdict, Err(refusal) if *refusal == Refusal::WRONG_KEY))
        };
        // One request renews old keys, and the others carry on with them.
        if self.no_older_than(FRESH).is_none()
            && let Ok(mut last) = self.last_attempt.try_lock()
            && last.is_none_or(|last| last.started.elapsed() > RETRY)
        {
            self.refresh(&mut last).await;
        }
        if let Some(verdict) = verdict() {
            return verdict;
        }
        // The key may be new. Only a fetch that began after the token arrived can show that it is not.
        let succeeded = {
            let mut last = self.last_attempt.lock().await;
            if last.is_none_or(|last| last.started < arrived) {
                sleep_until(last.map_or(arrived, |last| last.started + FETCH_GAP)).await;
                self.refresh(&mut last).await;
            }
            last.is_some_and(|last| last.succeeded)
        };
        verdict().unwrap_or(Err(if succeeded { Refusal::WRONG_KEY } else { Refusal::NoKeys }))
    }

    fn no_older_than(&self, age: Duration) -> Option<Arc<KeySet>> {
        lock(&self.known).clone().filter(|known| known.fetched.elapsed() < age)
    }

    async fn refresh(&self, last: &mut Option<Attempt>) {
        let attempt = last.insert(Attempt { started: Instant::now(), succeeded: false });
        match timeout(LONGEST_FETCH, self.download()).await {
            Ok(Ok(keys)) => {
                *lock(&self.known) = Some(Arc::new(KeySet { keys, fetched: attempt.started }));
                attempt.succeeded = true;
            }
            Ok(Err(error)) => tracing::error!("the keys of {} were not fetched: {error}", self.issuer),
            Err(_) => tracing::error!("the keys of {} were not fetched: no answer in time", self.issuer),
        }
    }

    async fn download(&self) -> Result<Vec<Key>, ToolError> {
        let uri = match &self.jwks_uri {
            Some(uri) => uri.clone(),
            None => self.discover().await?,
        };
        let set = self.fetch.json(uri.as_str()).await?;
        let keys = set["keys"].as_array().ok_or_else(|| ToolError::invalid(format!("{uri} is no JWK set")))?;
        Ok(keys.iter().filter_map(Key::read).collect())
    }

    /// Tries OpenID Connect's address and RFC 8414's. An issuer with neither has its keys at the customary one.
    async fn discover(&self) -> Result<Url, ToolError> {
        let (origin, path) = (self.issuer.origin().ascii_serialization(), self.issuer.path().trim_end_matches('/'));
        let issuer = format!("{origin}{path}");
        let places = [
            format!("{issuer}/.well-known/openid-configuration"),
            format!("{origin}/.well-known/oauth-authorization-server{path}"),
        ];
        for place in places {
            let Ok(metadata) = self.fetch.json(&place).await else { continue };
            let Some(uri) = metadata["jwks_uri"].as_str() else { continue };
            let named = metadata["issuer"].as_str().and_then(|named| Url::parse(named).ok());
            if named.is_none_or(|named| named.as_str().trim_end_matches('/') != issuer) {
                return Err(ToolError::invalid(format!("{place} is about the issuer {}", metadata["issuer"])));
            }
            return secure(uri);
        }
        secure(&format!("{issuer}/.well-known/jwks.json"))
    }
}

impl Key {
    /// A key for encryption, or of a kind that we do not know, is passed over.
    fn read(published: &Value) -> Option<Self> {
        let algorithm = Option::deserialize(&published["alg"]).ok()?;
        let jwk =
            Jwk::deserialize(published).ok().filter(|_| published["use"].as_str().is_none_or(|it| it == "sig"))?;
        Some(Self { key: DecodingKey::from_jwk(&jwk).ok()?, id: jwk.common.key_id, algorithm })
    }

    fn suits(&self, header: &Header) -> bool {
        self.key.family() == header.alg.family()
            && self.algorithm.is_none_or(|algorithm| algorithm == header.alg)
            && self.id.as_ref().zip(header.kid.as_ref()).is_none_or(|(ours, theirs)| ours == theirs)
    }
}

/// Whoever can change the keys in transit can make tokens.
fn secure(address: &str) -> Result<Url, ToolError> {
    let on_loopback = |url: &Url| match url.host() {
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    let url = Url::parse(address).ok();
    url.filter(|url| url.scheme() == "https" || (url.scheme() == "http" && on_loopback(url)))
        .ok_or_else(|| ToolError::invalid(format!("must be an https:// address, which {address} is not")))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The published keys, or `None` while the issuer is down.
    #[derive(Clone, Default)]
    struct Issuer(Arc<Mutex<Option<Value>>>);

    #[async_trait]
    impl Fetch for Issuer {
        async fn json(&self, _: &str) -> Result<Value, ToolError> {
            lock(&self.0).clone().map(|keys| json!({"keys": keys})).ok_or_else(|| ToolError::new("DOWN", ""))
        }
    }

    /// The verdict on a good token, `seconds` after its key was fetched and the issuer turned to `then`.
    async fn verdict_after(seconds: u64, then: Option<Value>) -> Result<(), Refusal> {
        let (issuer, address) = (Issuer::default(), "https://issuer.example");
        let keys = PublishedKeys::new(address, Some(address), Box::new(issuer.clone())).unwrap();
        let fetched = Instant::now() - Duration::from_secs(seconds);
        let key = Key { id: None, algorithm: None, key: DecodingKey::from_secret(&[7; 32]).unwrap() };
        *lock(&keys.known) = Some(Arc::new(KeySet { keys: vec![key], fetched }));
        *lock(&issuer.0) = then;
        keys.verify(&Header::default(), |_| Ok(Caller::default())).await.map(drop)
    }

    #[tokio::test]
    async fn a_withdrawn_key_serves_five_minutes_and_that_of_a_silent_issuer_a_day() {
        assert_eq!(verdict_after(290, Some(json!([]))).await, Ok(()));
        assert_eq!(verdict_after(301, Some(json!([]))).await, Err(Refusal::WRONG_KEY));
        assert_eq!(verdict_after(86_000, None).await, Ok(()));
        assert_eq!(verdict_after(86_401, None).await, Err(Refusal::NoKeys));
    }
}
