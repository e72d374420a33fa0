//! An OAuth server on loopback, as far as a resource server sees one: metadata, keys, and tokens signed with them.

use std::time::SystemTime;

use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::rsa::{self, KeySize};
use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, KeyPair, RSA_PKCS1_SHA256};
use aws_lc_rs::{hmac, io};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use crate::{Reply, Simulator};

fn encode(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

/// Something to sign tokens with. It shares no JWT code with the product.
pub struct SigningKey {
    id: String,
    kind: Kind,
}

enum Kind {
    Rsa(rsa::KeyPair),
    Curve(EcdsaKeyPair),
    Secret(String),
    None,
}

impl SigningKey {
    /// A new RS256 key.
    pub fn rsa(id: &str) -> Self {
        Self { id: id.to_owned(), kind: Kind::Rsa(rsa::KeyPair::generate(KeySize::Rsa2048).unwrap()) }
    }

    /// A new ES256 key.
    pub fn curve(id: &str) -> Self {
        Self { id: id.to_owned(), kind: Kind::Curve(EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).unwrap()) }
    }

    /// An HS256 secret.
    pub fn secret(id: &str, secret: &str) -> Self {
        Self { id: id.to_owned(), kind: Kind::Secret(secret.to_owned()) }
    }

    /// Makes tokens with `alg: none`.
    pub fn none(id: &str) -> Self {
        Self { id: id.to_owned(), kind: Kind::None }
    }

    fn algorithm(&self) -> &'static str {
        match self.kind {
            Kind::Rsa(_) => "RS256",
            Kind::Curve(_) => "ES256",
            Kind::Secret(_) => "HS256",
            Kind::None => "none",
        }
    }

    /// Claims that are null are left out.
    pub fn sign(&self, claims: &Value) -> String {
        let mut claims = claims.as_object().unwrap().clone();
        claims.retain(|_, value| !value.is_null());
        let header = json!({"alg": self.algorithm(), "typ": "at+jwt", "kid": self.id});
        let message = format!("{}.{}", encode(header.to_string()), encode(json!(claims).to_string()));
        let (bytes, random) = (message.as_bytes(), SystemRandom::new());
        let signature = match &self.kind {
            Kind::Rsa(pair) => {
                let mut signature = vec![0; pair.public_modulus_len()];
                pair.sign(&RSA_PKCS1_SHA256, &random, bytes, &mut signature).unwrap();
                encode(signature)
            }
            Kind::Curve(pair) => encode(pair.sign(&random, bytes).unwrap()),
            Kind::Secret(secret) => encode(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), bytes)),
            Kind::None => String::new(),
        };
        format!("{message}.{signature}")
    }

    fn jwk(&self) -> Value {
        let number = |number: io::Positive| encode(number.big_endian_without_leading_zero());
        let mut jwk = match &self.kind {
            Kind::Rsa(pair) => {
                json!({"kty": "RSA", "n": number(pair.public_key().modulus()), "e": number(pair.public_key().exponent())})
            }
            Kind::Curve(pair) => {
                let (x, y) = pair.public_key().as_ref()[1..].split_at(32);
                json!({"kty": "EC", "crv": "P-256", "x": encode(x), "y": encode(y)})
            }
            Kind::Secret(secret) => json!({"kty": "oct", "k": encode(secret)}),
            Kind::None => json!({"kty": "none"}),
        };
        (jwk["kid"], jwk["alg"], jwk["use"]) = (self.id.as_str().into(), self.algorithm().into(), "sig".into());
        jwk
    }
}

/// The issuer. Its server is a [`Simulator`], so requests can be counted and faults injected.
pub struct Issuer {
    pub server: Simulator,
    pub key: SigningKey,
}

impl Issuer {
    pub const AUDIENCE: &'static str = "https://sourcebook.example/mcp";

    pub fn start() -> Self {
        let issuer = Self { server: Simulator::start(), key: SigningKey::rsa("first") };
        let metadata = json!({"issuer": issuer.url(), "jwks_uri": format!("{}/keys", issuer.url())});
        issuer.server.stub("realm/.well-known/openid-configuration", Reply::json(&metadata));
        issuer.publish(&[&issuer.key]);
        issuer
    }

    pub fn url(&self) -> String {
        format!("{}/realm", self.server.base())
    }

    /// Replaces the published keys.
    pub fn publish(&self, keys: &[&SigningKey]) {
        let keys: Vec<_> = keys.iter().map(|key| key.jwk()).collect();
        self.server.stub("realm/keys", Reply::json(&json!({"keys": keys})));
    }

    /// Unix time in seconds.
    pub fn now() -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()
    }

    /// The claims of a good token.
    pub fn claims(&self, subject: &str, scope: &str) -> Value {
        json!({"iss": self.url(), "aud": Self::AUDIENCE, "sub": subject, "scope": scope, "exp": Self::now() + 3600})
    }

    /// The issuer's settings, a token with `scope`, one without, and one for each way of being invalid.
    pub fn sample_tokens(&self, scope: &str) -> Value {
        let good = self.claims("ada", scope);
        let with = |name: &str, value: Value| {
            let mut claims = good.clone();
            claims[name] = value;
            self.key.sign(&claims)
        };
        json!({
            "url": self.url(),
            "audience": Self::AUDIENCE,
            "good": self.key.sign(&good),
            "underScoped": with("scope", "openid".into()),
            "invalid": {
                "expired": with("exp", (Self::now() - 1).into()),
                "wrong audience": with("aud", "https://other.example/mcp".into()),
                "wrong issuer": with("iss", "https://other.example".into()),
                "wrong key": SigningKey::rsa(&self.key.id).sign(&good),
                "alg none": SigningKey::none(&self.key.id).sign(&good),
            },
        })
    }

    pub fn token(&self, subject: &str, scope: &str) -> String {
        self.key.sign(&self.claims(subject, scope))
    }
}
