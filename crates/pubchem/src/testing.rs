//! What this crate's tests share.

use serde_json::Value;
use upstream::Reply;

pub fn reply(body: &Value) -> Reply {
    Reply::new(200, body.to_string())
}
