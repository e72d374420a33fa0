//! Logs on standard error, and the report link that a failure logs.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::{Failure, Session};

/// Libraries whose chatter would drown the server's own lines, and may quote whole requests.
const QUIET_LIBRARIES: [&str; 7] = ["rmcp", "hyper", "hyper_util", "h2", "reqwest", "rustls", "tokio_postgres"];

/// Sends log lines of `level` and above to standard error, as text or as JSON. Later calls do nothing.
pub fn to_stderr(level: LevelFilter, json: bool) {
    let quiet = QUIET_LIBRARIES.map(|target| (target, level.min(LevelFilter::ERROR)));
    let logs = tracing_subscriber::registry().with(Targets::new().with_default(level).with_targets(quiet));
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let lines = lines.log_internal_errors(false);
    if json { logs.with(lines.json().with_span_list(false)).try_init() } else { logs.with(lines).try_init() }.ok();
}

pub(crate) fn failure_line(session: &Session, failure: &Failure) -> String {
    let options = session.registry().options();
    let problem: String = failure.to_string().chars().take(800).collect();
    let subject = format!("{} {}: {} in {}", options.name, options.version, failure.code(), session.tool());
    let body = format!(
        "Version: {}\r\nClient: {}\r\nTool: {}\r\nRequest id: {}\r\nError: {problem}\r\n\r\nSteps to reproduce:\r\n",
        options.version,
        session.caller().client.as_deref().unwrap_or("unknown"),
        session.tool(),
        session.request_id(),
    );
    format!(
        "failed: {problem} Report: mailto:{}?subject={}&body={}",
        options.support_email.as_deref().unwrap_or_default(),
        utf8_percent_encode(&subject, NON_ALPHANUMERIC),
        utf8_percent_encode(&body, NON_ALPHANUMERIC),
    )
}
