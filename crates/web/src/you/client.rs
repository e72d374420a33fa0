//! Paid requests to You.com, and what its refusals mean.

use std::time::Duration;

use serde_json::Value;
use toolkit::ToolError;
use upstream::{Fault, Pace, Reply, Request, Service};

use crate::Web;
use crate::providers::{complaint, unset};

/// How long You.com may be silent while it downloads pages.
pub const CRAWL_TIME: Duration = Duration::from_secs(70);

pub fn request(web: &Web, url: &str, body: &Value) -> Result<Request, ToolError> {
    let key = web.you_key.as_ref().ok_or_else(|| unset("YDC_API_KEY"))?;
    let service = Service::new("You.com", Pace::per_second("you", 10));
    Ok(web.paid(Request::get(&service, url)?.json(body).secret_header("x-api-key", key)))
}

/// The body of a reply to a request that had a key, so 402 does mean that the credit is spent.
pub fn json(reply: &Reply) -> Result<Value, Fault> {
    let failure =
        |code, advice: &str| Err(ToolError::new(code, format!("You.com: {}", complaint(reply))).context(advice).into());
    match reply.status {
        401 | 403 if !reply.is_html() => failure("API_KEY_REFUSED", "Check YDC_API_KEY"),
        402 => failure("QUOTA_SPENT", "Check the credit of YDC_API_KEY"),
        429 if reply.head(4096).contains("spend_cap_exceeded") => {
            failure("QUOTA_SPENT", "Check the spend cap of YDC_API_KEY")
        }
        400 | 422 => failure("QUERY_REFUSED", ""),
        _ => reply.json(),
    }
}
