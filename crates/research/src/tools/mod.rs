//! The research tools, one to a file.

mod add_finding;
mod create_plan;
mod export_report;
mod keywords;
pub(crate) mod list_resources;
mod update_status;

use toolkit::{Tool, ToolError};

use crate::Workspace;

pub(crate) const CREATE_PLAN: &str = "create_research_plan";
pub(crate) const UPDATE_STATUS: &str = "update_status";
pub(crate) const LIST_RESOURCES: &str = "list_resources";
pub(crate) const ADD_FINDING: &str = "add_finding";

pub fn tools(workspace: &Workspace) -> Vec<Tool> {
    let all = [
        Tool::new(CREATE_PLAN, workspace.clone(), create_plan::run),
        Tool::new(UPDATE_STATUS, workspace.clone(), update_status::run),
        Tool::new("research_with_keywords", workspace.clone(), keywords::run)
            .open_world()
            .comma_list("sites")
            .alias("site", "sites")
            .alias("keyword", "keywords"),
        Tool::new(LIST_RESOURCES, workspace.clone(), list_resources::run).read_only(),
        Tool::new(ADD_FINDING, workspace.clone(), add_finding::run).destructive(),
        Tool::new("export_report", workspace.clone(), export_report::run).optionally_in_project().destructive(),
    ];
    all.into_iter().map(|tool| tool.in_toolset("research")).collect()
}

/// A limit that no ordinary call comes near, and so is not worth its bytes in the tool list.
fn at_most<'a>(chars: usize, name: &str, texts: impl IntoIterator<Item = &'a String>) -> Result<(), ToolError> {
    match texts.into_iter().map(|text| text.chars().count()).find(|length| *length > chars) {
        Some(length) => Err(ToolError::invalid(format!("{name} must be at most {chars} characters, not {length}"))),
        None => Ok(()),
    }
}
