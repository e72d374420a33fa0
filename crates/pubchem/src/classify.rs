//! What a reply means before its data is read: a fault, a definite miss, a wait, or a call to slow down.

use std::time::Duration;

use serde::Deserialize;
use toolkit::ToolError;
use upstream::{Fault, Reply};

const BLOCK: Duration = Duration::from_secs(60);
/// Faults and notices are short, so a longer body is data.
const LONGEST_NOTICE: u64 = 16 << 10;

/// A definite answer that holds no data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Miss {
    NotFound,
    /// PUG View has the record, but nothing under the heading.
    NoData,
    /// The input cannot be used, with PubChem's reason.
    Rejected(String),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Data,
    Miss(Miss),
    /// The work goes on under this ListKey.
    Waiting(String),
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct Notice {
    code: String,
    message: String,
    list_key: String,
}

/// JSON for JSON output, and `Name: value` lines for PNG, SDF and TXT.
fn notice(reply: &Reply) -> Option<Notice> {
    #[derive(Deserialize)]
    enum Envelope {
        Fault(Notice),
        Waiting(Notice),
    }
    if reply.body.len() > LONGEST_NOTICE {
        return None;
    }
    let body = reply.head(LONGEST_NOTICE);
    if body.starts_with("Status:") {
        let line = |name| body.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim().to_owned();
        return Some(Notice { code: line("Code:"), message: line("Message:"), ..Notice::default() });
    }
    serde_json::from_str(&body).ok().map(|(Envelope::Fault(notice) | Envelope::Waiting(notice))| notice)
}

fn meters(reply: &Reply) -> String {
    reply.header("x-throttling-control").unwrap_or_default().to_ascii_lowercase()
}

/// A block can come with every meter green.
fn is_block(reply: &Reply, meters: &str) -> bool {
    reply.status >= 400 && (meters.contains("black") || meters.contains("blocking time"))
}

/// How long every process holds off after this reply, by the worst of its three meters.
pub fn cool_down(reply: &Reply) -> Option<Duration> {
    let meters = meters(reply);
    let worst =
        [(": black", 30), (": red", 5), (": yellow", 2)].into_iter().find(|(colour, _)| meters.contains(colour));
    worst.filter(|_| !is_block(reply, &meters)).map(|(_, seconds)| Duration::from_secs(seconds))
}

pub fn classify(reply: &Reply) -> Result<Verdict, Fault> {
    if is_block(reply, &meters(reply)) {
        let reason = "it has blocked this network address, which others may share; asking again can prolong that";
        return Err(Fault::Blocked { reason: reason.into(), rest: BLOCK });
    }
    let Some(Notice { code, message, list_key }) = notice(reply).filter(|_| reply.status != 429) else {
        return reply.check_status().map(|()| Verdict::Data);
    };
    match code.split_once('.').map_or("", |(_, kind)| kind) {
        "" if !list_key.is_empty() => Ok(Verdict::Waiting(list_key)),
        "NotFound" if message.starts_with("No data found") => Ok(Verdict::Miss(Miss::NoData)),
        "NotFound" => Ok(Verdict::Miss(Miss::NotFound)),
        "BadRequest" => Ok(Verdict::Miss(Miss::Rejected(message))),
        // Despite its status of 500, this means that the query is bad.
        "ServerError" if message.contains("Search status indicates failure") => {
            Ok(Verdict::Miss(Miss::Rejected(message)))
        }
        "Timeout" => {
            let late = ToolError::new("UPSTREAM_TIMEOUT", "PubChem: it gave up after 30 s");
            Err(late.context("This says nothing about the data. Ask for less, or try again later").into())
        }
        "NotAllowed" | "Unimplemented" => Err(ToolError::new("UPSTREAM_REFUSED", message).into()),
        _ => Err(Fault::Unavailable(format!("HTTP {} {code} ({message})", reply.status))),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn fault(status: u16, code: &str) -> Reply {
        Reply::new(status, json!({"Fault": {"Code": code, "Message": "Why"}}).to_string())
    }

    fn metered(status: u16, [count, time, service]: [&str; 3]) -> Reply {
        let meters = format!(
            "Request Count status: {count} (1%), Request Time status: {time} (1%), Service status: {service} (1%)"
        );
        Reply { headers: vec![("x-throttling-control".into(), meters)], ..Reply::new(status, "{}") }
    }

    #[test]
    fn only_pubchems_own_word_is_a_miss() {
        assert_eq!(classify(&fault(404, "PUGREST.NotFound")), Ok(Verdict::Miss(Miss::NotFound)));
        let plain = Reply::new(404, "Status: 404\nCode: PUGREST.NotFound\nMessage: No records found\n");
        assert_eq!(classify(&plain), Ok(Verdict::Miss(Miss::NotFound)));
        assert!(matches!(classify(&Reply::new(404, "<html>Not Found</html>")), Err(Fault::Final(_))));
        for status in [200, 400, 404, 503] {
            assert!(matches!(classify(&fault(status, "PUGREST.ServerBusy")), Err(Fault::Unavailable(_))));
        }
        assert_eq!(classify(&fault(429, "PUGREST.ServerBusy")), Err(Fault::RateLimited));
        assert!(matches!(classify(&fault(504, "PUGREST.Timeout")), Err(Fault::Final(_))));
    }

    #[test]
    fn the_worst_meter_sets_the_pause() {
        let pause = |meters| cool_down(&metered(200, meters)).unwrap_or_default().as_secs();
        assert_eq!(pause(["Green"; 3]), 0);
        assert_eq!(pause(["Green", "Green", "Yellow"]), 2);
        assert_eq!(pause(["Yellow", "Red", "Green"]), 5);
        assert_eq!(pause(["Black", "Red", "Green"]), 30);
        let blocked = metered(503, ["Black", "Green", "Green"]);
        assert!(cool_down(&blocked).is_none() && matches!(classify(&blocked), Err(Fault::Blocked { .. })));
    }
}
