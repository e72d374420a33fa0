//! Registration, failures, deadlines, scopes and inner calls.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::{Nothing, call, options, registry};
use crate::{Call, Caller, Diagnostics, Event, Options, Registry, Session, Tool, ToolError};

async fn quiet(_: &(), _: &Session, _: Nothing) -> Result<Nothing, ToolError> {
    Ok(Nothing {})
}

async fn endless(_: &(), _: &Session, _: Nothing) -> Result<Nothing, ToolError> {
    std::future::pending().await
}

#[test]
fn a_refused_name_does_not_spoil_later_registrations() {
    let mut registry = Registry::new(options());
    let mut add = |name: &str| registry.add(Tool::new(name, (), quiet)).map_err(|error| error.code);
    assert_eq!(add("a_b"), Ok(()));
    for bad in ["", "9a", "Ab", "a b", &"a".repeat(49)] {
        assert_eq!(add(bad), Err("INVALID_TOOL_NAME".into()));
    }
    assert_eq!(add("ab"), Err("TOOL_ALREADY_EXISTS".into()));
    assert_eq!(add("c"), Ok(()));
    assert_eq!(registry.tools().iter().map(Tool::name).collect::<Vec<_>>(), ["a_b", "c"]);
    assert_eq!(registry.tool("A-B").unwrap().name(), "a_b");
}

#[test]
fn problems_group_by_code_whatever_their_message_and_state_every_cut() {
    let mut problems = Diagnostics::default();
    (0..25).for_each(|code| problems.record(ToolError::new(format!("RARE_{code}"), "Once")));
    (0..30).for_each(|row| {
        problems.record(ToolError::new("COMMON", format!("Kind {}", row % 2)).context(format!("row {}", row % 12)))
    });
    let groups = problems.groups();
    assert_eq!((groups[0].code.as_str(), groups[0].count, groups[0].message.as_deref()), ("COMMON", 30, None));
    assert_eq!(groups[0].contexts[1], "Kind 1. row 1");
    assert_eq!(groups[0].contexts[10], "and 2 more");
    assert_eq!(groups[1].code, "RARE_0");
    assert_eq!((groups[20].code.as_str(), groups[20].count), ("MORE_PROBLEMS", 6));
}

#[tokio::test]
async fn a_panic_is_a_failure() {
    async fn crash(_: &(), _: &Session, _: Nothing) -> Result<Nothing, ToolError> {
        panic!("out of range")
    }
    let failure = call(Tool::new("crash", (), crash), json!({})).await.unwrap_err();
    assert_eq!(failure.to_string(), "INTERNAL_ERROR: The tool crashed: out of range");
}

#[tokio::test]
async fn recorded_errors_stand_beside_data_or_end_the_call() {
    async fn rows(stop: &bool, session: &Session, _: Nothing) -> Result<Nothing, ToolError> {
        ["a", "b"].into_iter().for_each(|row| session.error(ToolError::new("ROW_FAILED", "No luck").context(row)));
        session.warn(ToolError::new("ODD", "Hmm"));
        if *stop { Err(ToolError::recorded()) } else { Ok(Nothing {}) }
    }
    let errors = json!([{"code": "ROW_FAILED", "message": "No luck", "count": 2, "contexts": ["a", "b"]}]);
    let success = call(Tool::new("rows", false, rows), json!({})).await.unwrap();
    assert_eq!(success.into_json(), json!({"errors": errors, "warnings": ["ODD: Hmm"]}));
    let failure = call(Tool::new("rows", true, rows), json!({})).await.unwrap_err();
    assert_eq!(json!(failure), json!({"errors": errors, "warnings": ["ODD: Hmm"], "requestId": failure.request_id}));
}

#[tokio::test]
async fn a_deadline_or_a_cancellation_drops_the_work() {
    let registry = registry(options(), [Tool::new("endless", (), endless)]);
    let timed = Call { time_limit: Some(Duration::from_millis(20)), ..Call::default() };
    assert_eq!(registry.call("endless", json!({}), timed).await.unwrap_err().code(), ToolError::DEADLINE);

    let call = Call::default();
    let cancel = call.cancel.clone();
    let (outcome, ()) = tokio::join!(registry.call("endless", json!({}), call), async { cancel.cancel() });
    assert_eq!(outcome.unwrap_err().code(), "CANCELLED");
}

#[tokio::test]
async fn a_failure_logs_a_report_link_without_secrets() {
    async fn leak(_: &(), _: &Session, _: Nothing) -> Result<Nothing, ToolError> {
        Err(ToolError::new("REFUSED", "Bad key hunter2").context("key=hunter2"))
    }
    let options =
        Options { secrets: vec!["hunter2".into()], support_email: Some("help@example.org".into()), ..options() };
    let (sender, mut events) = mpsc::unbounded_channel();
    let caller = Caller { client: Some("editor 4".into()), ..Caller::default() };
    let call = Call { events: Some(sender), caller, ..Call::default() };
    let failure = registry(options, [Tool::new("leak", (), leak)]).call("leak", json!({}), call).await.unwrap_err();
    let Some(Event::Log(tracing::Level::ERROR, line)) = events.recv().await else { panic!("no error was logged") };
    assert!(!format!("{line}{}", failure.to_json()).contains("hunter2"));
    let link = percent_encoding::percent_decode_str(line.split_once("mailto:").unwrap().1).decode_utf8_lossy();
    for part in ["help@example.org?", "1.2.3", "editor 4", "Tool: leak", "Bad key [secret]", &failure.request_id] {
        assert!(link.contains(part), "{part} is not in {link}");
    }
}

#[tokio::test]
async fn inner_calls_need_scopes_and_pass_on_their_warnings() {
    async fn outer(target: &&str, session: &Session, _: Nothing) -> Result<Value, ToolError> {
        session.call(target, json!({})).await?;
        Ok(json!({}))
    }
    async fn inner(_: &(), session: &Session, _: Nothing) -> Result<Nothing, ToolError> {
        session.unfinished(1, 3, Duration::from_secs(9));
        Ok(Nothing {})
    }
    let tools = [
        Tool::new("outer", "inner", outer),
        Tool::new("inner", (), inner).in_toolset("lab").read_only(),
        Tool::new("itself", "itself", outer),
    ];
    let registry = registry(Options { listed_tools: Some(vec!["outer".into(), "itself".into()]), ..options() }, tools);
    let holding = |scope: &str| Call {
        caller: Caller { scopes: Some(vec![scope.into()]), ..Caller::default() },
        ..Call::default()
    };

    let answer = registry.call("outer", json!({}), holding("lab:write")).await.unwrap();
    assert_eq!(answer.data["complete"], false);
    assert!(answer.text().contains("INCOMPLETE: 1 of 3 done, about 9 s to go"));
    assert_eq!(registry.call("outer", json!({}), holding("web:read")).await.unwrap_err().code(), "INSUFFICIENT_SCOPE");
    assert_eq!(registry.call("inner", json!({}), Call::default()).await.unwrap_err().code(), "TOOL_NOT_FOUND");
    assert_eq!(registry.call("itself", json!({}), Call::default()).await.unwrap_err().code(), "CALLS_TOO_DEEP");
}

#[test]
fn stored_schemas_are_used_for_the_tools_that_they_name() {
    let schemas = "ab\t{\"type\":\"object\",\"description\":\"Stored.\",\"properties\":{}}\t{}\n";
    let registry = registry(Options { schemas, ..options() }, ["a", "ab"].map(|name| Tool::new(name, (), quiet)));
    let descriptions: Vec<_> = registry.tools().iter().map(Tool::description).collect();
    assert_eq!(descriptions, ["Takes nothing.", "Stored."]);
}
