//! What CoinGecko's errors mean. The code in the body decides, not the HTTP status.

use std::time::Duration;

use serde_json::Value;
use toolkit::ToolError;
use upstream::{Fault, Reply};

use crate::group::PAID_ONLY;

pub const BAD_KEY: &str = "API_KEY_REFUSED";
pub const RANGE_TOO_LONG: &str = "RANGE_TOO_LONG";
const LONGEST_ERROR: u64 = 4096;

fn error_body(reply: &Reply) -> Value {
    let is_short = reply.body.len() <= LONGEST_ERROR;
    is_short.then(|| serde_json::from_str(&reply.head(LONGEST_ERROR)).ok()).flatten().unwrap_or_default()
}

/// Passes any reply that is not one of CoinGecko's own refusals.
pub fn check(reply: &Reply) -> Result<(), Fault> {
    let body = error_body(reply);
    let places = ["/error_code", "/status/error_code", "/error/status/error_code"];
    let code = places.into_iter().find_map(|place| body.pointer(place)?.as_u64());
    let refuse = |code, message: &str, advice: &str| Err(ToolError::new(code, message).context(advice).into());
    match (code, reply.status) {
        (Some(429), _) => Err(Fault::RateLimited),
        (Some(10012), _) => refuse(
            RANGE_TOO_LONG,
            "CoinGecko gives only the last 365 days without a paid plan",
            "Ask for a later start, or for usd, which DeFiLlama has for earlier years",
        ),
        (Some(10005), _) => refuse(PAID_ONLY, "CoinGecko keeps this for higher plans", ""),
        (Some(10002 | 10010 | 10011), _) | (_, 401) => {
            refuse(BAD_KEY, "CoinGecko wants a valid key", "Check COINGECKO_API_KEY; a Demo key is free")
        }
        (Some(1020), _) | (_, 403) => {
            Err(Fault::Blocked { reason: "its firewall refused us".into(), rest: Duration::from_secs(60) })
        }
        _ if body["error"].as_str().is_some_and(|error| error.contains("invalid vs_currency")) => {
            refuse("UNKNOWN_CURRENCY", "CoinGecko does not quote in it", "Give a code such as usd, eur or btc")
        }
        _ => Ok(()),
    }
}

/// Whether CoinGecko itself says that there is no such thing. A renamed id can get `{}` with status 200.
pub fn is_not_found(reply: &Reply) -> bool {
    let body = error_body(reply);
    match reply.status {
        404 => body["error"].as_str().is_some_and(|error| error.contains("not found") || error.contains("not find")),
        200 => body.as_object().is_some_and(|fields| fields.is_empty()),
        _ => false,
    }
}
