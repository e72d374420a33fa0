//! Tells data from failure. The status is no guide: errors come in HTTP 200, and passing faults in 400.

use percent_encoding::percent_decode_str;
use serde_json::Value;
use toolkit::ToolError;
use upstream::{Fault, Reply};

use crate::ids::unknown_database;
use crate::markup::{self, Node, Tree};

/// The code of a request that NCBI refused because of an id in it. The context has NCBI's words.
pub const BAD_ID: &str = "RECORD_NOT_FOUND";
/// The code of a summary request that is too large for JSON.
pub const TOO_LARGE_FOR_JSON: &str = "SUMMARY_TOO_LARGE";

/// Passes a reply that is not, as a whole, an error.
pub fn check(reply: &Reply) -> Result<(), Fault> {
    let head = reply.head(4096);
    let head = head.trim();
    if reply.status == 429 || reply.status >= 500 {
        return reply.check_status();
    }
    // Only the message is read, since the field beside it echoes the caller's address or key.
    if let Some(message) = json(head.as_bytes()).ok().as_ref().and_then(|body| body["error"].as_str()) {
        return Err(fault(message));
    }
    if matches!(reply.status, 200 | 400) && ["+Error", "Error:"].iter().any(|start| head.starts_with(start)) {
        return Err(fault(&respaced(head)));
    }
    if reply.status == 400 && !reply.is_html() && !head.is_empty() {
        let tree = parse(reply).ok();
        return Err(fault(&tree.and_then(|tree| errors(tree.root())).unwrap_or_else(|| respaced(head))));
    }
    reply.check_data()
}

/// Some errors are URL-encoded, with a space after every letter.
fn respaced(text: &str) -> String {
    let text = percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
    let message = text.rsplit("Error:").next().unwrap_or_default().trim();
    let is_spaced = message.split_whitespace().all(|word| word.chars().count() == 1);
    if is_spaced {
        message.split("  ").map(|word| word.replace(' ', "")).collect::<Vec<_>>().join(" ")
    } else {
        message.into()
    }
}

/// What one of NCBI's error messages means.
pub fn fault(message: &str) -> Fault {
    let lower = message.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let error = match () {
        () if says(&["rate limit"]) => return Fault::RateLimited,
        () if says(&["api key"]) => {
            ToolError::new("API_KEY_INVALID", "NCBI refused the key").context("Correct or unset NCBI_API_KEY")
        }
        () if says(&["unable to obtain query", "cannot retrieve history", "webenv", "query_key", "querykey"]) => {
            ToolError::new("HISTORY_LOST", format!("NCBI no longer has this set, or not this much of it ({message})"))
                .context("Search or post again for a new webEnv")
        }
        () if says(&["'retstart' cannot be larger"]) => super::search::past_cap(),
        () if says(&["invalid db name", "dbinfo for db="]) => {
            unknown_database(message.rsplit([' ', '=']).next().unwrap_or_default())
        }
        () if says(&["failed to understand id", "invalid uid"]) => ToolError::new(BAD_ID, "").context(message),
        () if says(&["cannot be transformed to json"]) => ToolError::new(TOO_LARGE_FOR_JSON, message),
        () if says(&["timeout", "timed out", "backend failed", "temporarily", "try again", "empty response"])
            || says(&["unavailable", "internal error", "couldn't resolve", "read failed"]) =>
        {
            return Fault::Unavailable(message.to_owned());
        }
        () => ToolError::new("UPSTREAM_REFUSED", message),
    };
    error.into()
}

/// NCBI leaves raw line breaks inside JSON strings.
fn json(bytes: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(bytes)
        .or_else(|_| serde_json::from_slice(&bytes.iter().map(|byte| *byte.max(&b' ')).collect::<Vec<_>>()))
}

pub fn is_json(reply: &Reply) -> bool {
    reply.head(64).trim_start().starts_with('{')
}

fn parse(reply: &Reply) -> Result<Tree, Fault> {
    if !is_json(reply) {
        return Tree::from_xml(&reply.body.bytes()?);
    }
    let body = json(&reply.body.bytes()?).map_err(Fault::unreadable)?;
    let result = body.as_object().and_then(|fields| fields.iter().find(|(name, _)| name.ends_with("result")));
    Ok(result.map_or_else(|| Tree::from_json("json", &body), |(name, result)| Tree::from_json(name, result)))
}

/// The messages of the `ERROR` children. An empty one is no error.
pub fn errors(parent: Node) -> Option<String> {
    let messages: Vec<_> = parent.named("ERROR").filter_map(Node::filled).collect();
    (!messages.is_empty()).then(|| messages.join("; "))
}

/// A whole reply in XML or JSON, which may still hold errors beside its data.
pub fn tree(reply: &Reply) -> Result<Tree, Fault> {
    check(reply)?;
    parse(reply)
}

/// A whole reply in XML or JSON that holds no error.
pub fn document(reply: &Reply) -> Result<Tree, Fault> {
    let tree = tree(reply)?;
    errors(tree.root()).map_or(Ok(tree), |message| Err(fault(&message)))
}

/// The records of one reply.
#[derive(Debug)]
pub struct Records<T> {
    pub sound: Vec<T>,
    /// How many lack their id or their content. While there is one, no id is known to have no record.
    pub damaged: usize,
}

impl<T> FromIterator<Option<T>> for Records<T> {
    fn from_iter<I: IntoIterator<Item = Option<T>>>(records: I) -> Self {
        let mut damaged = 0;
        let sound = records.into_iter().inspect(|record| damaged += usize::from(record.is_none())).flatten().collect();
        Self { sound, damaged }
    }
}

/// Streams the records under an XML root of the given name, or of any name if that is empty. `read` gives `None` for
/// a damaged one.
pub fn records<T>(reply: &Reply, root: &str, mut read: impl FnMut(Node) -> Option<T>) -> Result<Records<T>, Fault> {
    check(reply)?;
    let (mut found, mut error) = (Vec::new(), None);
    let own_root = markup::each_record(&reply.body, |node| {
        match node.name() {
            "ERROR" => error = error.take().or(node.filled()),
            // A backend that fails halfway writes its error into the set.
            "eFetchResult" => error = error.take().or(errors(node)),
            "DeleteCitation" => {}
            _ => found.push(read(node)),
        }
    })?;
    match error {
        Some(message) => Err(fault(&message)),
        None if root.is_empty() || own_root == root => Ok(found.into_iter().collect()),
        None => Err(missing(root)),
    }
}

pub fn missing(part: &str) -> Fault {
    Fault::BadReply(format!("the reply has no {part}"))
}
