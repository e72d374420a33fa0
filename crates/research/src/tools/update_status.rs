//! `update_status`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::research::Status;
use toolkit::{Session, ToolError};

use crate::{Workspace, plan, resources};

/// Set the status of a research's section.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Its name
    section: String,
    /// New status
    status: NewStatus,
    /// Research id
    research: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum NewStatus {
    Planned,
    InProgress,
    Completed,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    research: String,
    section: String,
    status: &'static str,
    research_status: &'static str,
    unfinished: Vec<String>,
}

pub async fn run(workspace: &Workspace, session: &Session, input: Input) -> Result<Output, ToolError> {
    let before = workspace.open(session, input.research.as_deref()).await?;
    let section = plan::section(&before, &input.section)?;
    let status = match input.status {
        NewStatus::Planned => Status::Planned,
        NewStatus::InProgress => Status::InProgress,
        NewStatus::Completed => Status::Completed,
    };
    let after = workspace.researches(session).set_status(&before.id, &section.name, status).await?;
    let after = workspace.found(session, &before.id, after).await?;
    resources::changed(session, &[resources::STATUS, resources::PLAN, resources::LOGS]);
    if status == Status::Completed && section.findings == 0 {
        session.warn(ToolError::new("SECTION_EMPTY", format!("{} has no findings", section.name)));
    }
    let research_status = after.status().as_str();
    let unfinished = after.sections.into_iter().filter(|section| section.status != Status::Completed);
    Ok(Output {
        research: after.id,
        section: section.name.clone(),
        status: status.as_str(),
        research_status,
        unfinished: unfinished.map(|section| section.name).collect(),
    })
}
