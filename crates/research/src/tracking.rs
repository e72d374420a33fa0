//! The workspace's steps in every call: what is shown is kept, and what a call read, drew, made or failed at goes to
//! the research that it was made for.

use serde_json::Value;
use store::research::{Activity, Image};
use store::{NewSource, Sources};
use toolkit::{Content, Failure, Group, Record, Session, Success, ToolError};

use crate::current::tidy_id;
use crate::text::{head, one_line};
use crate::{Workspace, resources, tools};

const LONGEST_LOGGED_ARGUMENTS: usize = 300;
const LONGEST_LOGGED_ERRORS: usize = 600;
const IMAGE_TYPES: [&str; 5] = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"];

impl Workspace {
    /// Keeps what a call showed as sources, and gives their URIs.
    pub async fn keep(&self, session: &Session, records: Vec<Record>) -> Result<Vec<String>, ToolError> {
        let source = |Record { origin, text }| {
            Ok(self.new_source(serde_json::from_value(origin).map_err(ToolError::internal)?, text))
        };
        let sources = records.into_iter().map(source).collect::<Result<_, ToolError>>()?;
        let owner = self.owner(session).await?;
        let (ids, wrote) = self.store.sources().keep_in(&session.caller().subject, owner.as_deref(), sources).await?;
        if wrote && owner.is_some() {
            resources::changed(session, &[resources::SOURCES]);
        }
        Ok(ids.iter().map(|id| Sources::uri(id)).collect())
    }

    pub(crate) fn new_source(&self, origin: model::Origin, text: String) -> NewSource {
        NewSource { origin, upstream_base: self.upstream_base.clone(), text, for_good: false }
    }

    /// Adds a call that has ended to its research, if it has one. Fails if a dataset or an image could not be added,
    /// since the caller would count on the research to hold it.
    pub async fn call_ended(&self, session: &Session, outcome: Result<&Success, &Failure>) -> Result<(), ToolError> {
        let datasets = outcome.map(datasets_of).unwrap_or_default();
        let made_datasets = !datasets.is_empty();
        let has_images = outcome.is_ok_and(|success| !success.attachments.is_empty());
        let is_logged = is_logged(session, outcome.is_ok());
        if !(made_datasets || has_images || is_logged) {
            return Ok(());
        }
        let activity = || {
            let (done, failed) = if is_logged { log_lines(session, outcome) } else { (None, None) };
            let images = outcome.map(images_of).unwrap_or_default();
            // A saved source that was read again is not kept again, so this is where it joins.
            let sources = outcome.ok().and_then(source_of).into_iter().collect();
            Activity { done, failed, sources, datasets, images }
        };
        let recorded = self.record(session, activity).await;
        if made_datasets {
            self.store.sweep_if_due().await;
        }
        recorded.or_else(|error| {
            let message = format!("The research does not hold what this call made ({})", error.message);
            let warning = ToolError::new("NOT_ADDED_TO_RESEARCH", message).context("The same call again adds it");
            if made_datasets || has_images { Err(warning) } else { Ok(()) }
        })
    }

    /// Adds to the call's research, if it has one. A failure is also logged.
    pub(crate) async fn record(&self, session: &Session, activity: impl FnOnce() -> Activity) -> Result<(), ToolError> {
        let recorded = async {
            let Some(id) = self.owner(session).await? else { return Ok(()) };
            let activity = activity();
            let changed = [
                (resources::LOGS, activity.done.is_some() || activity.failed.is_some()),
                (resources::DATA, !activity.datasets.is_empty()),
                (resources::SOURCES, !activity.sources.is_empty()),
            ];
            if self.researches(session).record(&id, activity).await? {
                changed.iter().filter(|(_, changed)| *changed).for_each(|(uri, _)| session.resource_changed(uri));
            }
            Ok(())
        };
        recorded.await.inspect_err(|error| {
            session.log(tracing::Level::WARN, &format!("the call was not added to its research: {error}"));
        })
    }

    /// The research that this call, or one that made it, was given; or else the current one.
    async fn owner(&self, session: &Session) -> Result<Option<String>, ToolError> {
        let mut calls = std::iter::successors(Some(session), |call| call.parent());
        match calls.find_map(|call| call.arguments()?.get("research")?.as_str()) {
            Some(given) => Ok(Some(tidy_id(given))),
            None => self.current(session).await,
        }
    }
}

/// The log has the client's own calls. Changes to a research write their own lines, in the same transaction, and a
/// call whose arguments were refused may have meant another research.
fn is_logged(session: &Session, succeeded: bool) -> bool {
    session.parent().is_none()
        && session.arguments().is_some()
        && match session.tool() {
            tools::CREATE_PLAN | tools::LIST_RESOURCES => false,
            tools::UPDATE_STATUS | tools::ADD_FINDING => !succeeded,
            _ => true,
        }
}

/// What was done, and what failed.
fn log_lines(session: &Session, outcome: Result<&Success, &Failure>) -> (Option<String>, Option<String>) {
    let arguments = session.registry().redact(&serde_json::to_string(&session.arguments()).unwrap_or_default());
    let call = format!("{} {}", session.tool(), head(&one_line(&arguments), LONGEST_LOGGED_ARGUMENTS));
    let errors = |groups: &[Group]| {
        let lines: Vec<_> = groups.iter().map(Group::to_string).collect();
        head(&one_line(&lines.join("; ")), LONGEST_LOGGED_ERRORS)
    };
    match outcome.map(|success| success.data.get("errors").cloned().map(serde_json::from_value::<Vec<Group>>)) {
        Ok(Some(Ok(groups))) => (Some(format!("Partly failed: {call}: {}", errors(&groups))), None),
        Ok(_) => (Some(format!("Called {call}")), None),
        Err(failure) => (None, Some(format!("Failed: {call}: {}", errors(&failure.errors)))),
    }
}

fn datasets_of(success: &Success) -> Vec<String> {
    let name = |field| Some(success.data.get(field)?.get("name")?.as_str()?.to_owned());
    ["dataset", "overflow"].into_iter().filter_map(name).collect()
}

fn source_of(success: &Success) -> Option<String> {
    success.data.get("resource")?.as_str().map(|uri| Sources::id_in(uri).to_owned())
}

fn images_of(success: &Success) -> Vec<Image> {
    let text = |field| success.data.get(field).and_then(Value::as_str);
    let image = |file: &Content| {
        let stem = file.name.rsplit_once('.').map_or(file.name.as_str(), |(stem, _)| stem);
        Image {
            caption: text("title").map_or_else(|| stem.replace(['-', '_'], " "), one_line),
            source: source_of(success),
            credit: success.data.get("source").and_then(|source| serde_json::from_value(source.clone()).ok()),
            media_type: file.media_type.clone(),
            data: file.bytes.clone(),
        }
    };
    success.attachments.iter().filter(|file| IMAGE_TYPES.contains(&file.media_type.as_str())).map(image).collect()
}
