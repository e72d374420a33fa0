//! The `research://` resources: five views of the research last used, any source, and any report.

use serde_json::{Value, json};
use store::Sources;
use store::research::{Activity, Research};
use toolkit::{Content, Resource, Session, ToolError, Variables};

use crate::Workspace;
use crate::plan::{self, FindingRow, Overview};
use crate::report::{Format, flag_label};
use crate::text::one_line;
use crate::tools::list_resources::Row;

pub(crate) const STATUS: &str = "research://status";
pub(crate) const PLAN: &str = "research://plan";
pub(crate) const LOGS: &str = "research://logs";
pub(crate) const SOURCES: &str = "research://resources";
pub(crate) const DATA: &str = "research://data";
pub(crate) const ALL: [&str; 5] = [STATUS, PLAN, LOGS, SOURCES, DATA];
const REPORT: &str = "research://report/{research}/{format}";

const SCOPE: &str = "research:read";
const MOST_LOG_LINES: u32 = 1000;
const MOST_SOURCES: u32 = 200;
const MOST_OTHERS: u32 = 20;
/// One more than a client is given, so that it is told that there are more.
const MOST_COMPLETIONS: u32 = 101;

pub(crate) fn changed(session: &Session, uris: &[&str]) {
    uris.iter().for_each(|uri| session.resource_changed(uri));
}

pub(crate) fn report_uri(research: &str, format: Format) -> String {
    REPORT.replace("{research}", research).replace("{format}", format.name())
}

/// The template of saved sources. Every toolset's results refer to it.
pub fn source_resource(workspace: &Workspace) -> Resource {
    let source = Resource::new(Sources::TEMPLATE, "source", "A saved source", workspace.clone(), read_source);
    source.complete("id", workspace.clone(), source_ids).scope(SCOPE)
}

/// The resources of the research toolset.
pub fn resources(workspace: &Workspace) -> Vec<Resource> {
    let view = |uri, name, about| Resource::new(uri, name, about, (workspace.clone(), uri), read_view);
    let all = [
        view(STATUS, "status", "Progress of the research last used, and the others"),
        view(PLAN, "plan", "Its sections and their status"),
        view(LOGS, "logs", "What was done and what failed, with times"),
        view(SOURCES, "resources", "The sources that it read or cites"),
        view(DATA, "data", "Its findings and datasets"),
        Resource::new(REPORT, "report", "The report of a research", workspace.clone(), read_report)
            .complete("research", workspace.clone(), research_ids)
            .complete("format", (), format_names),
    ];
    all.into_iter().map(|resource| resource.scope(SCOPE)).collect()
}

/// What this process used last, since another client window may be busy with another; or else what any did.
async fn last_used(workspace: &Workspace, session: &Session) -> Result<Option<Research>, ToolError> {
    let researches = workspace.researches(session);
    if let Some(id) = workspace.named(session).last()
        && let Some(research) = researches.get(id).await?
    {
        return Ok(Some(research));
    }
    Ok(researches.list(1).await?.pop())
}

async fn read_view(
    (workspace, uri): &(Workspace, &'static str),
    session: &Session,
    _: Variables,
) -> Result<Content, ToolError> {
    let as_json = |view: Value| Ok(Content::new("application/json", view.to_string()));
    let Some(research) = last_used(workspace, session).await? else {
        let none = "There is no research yet; create_research_plan starts one";
        return if *uri == LOGS { Ok(Content::new("text/plain", none)) } else { as_json(json!({"message": none})) };
    };
    let (researches, id) = (workspace.researches(session), &research.id);
    match *uri {
        STATUS => {
            let latest = researches.list(MOST_OTHERS).await?;
            let mut status = json!(Overview::from(&research));
            status["others"] = json!(latest.iter().filter(|it| it.id != *id).map(Overview::from).collect::<Vec<_>>());
            as_json(status)
        }
        PLAN => as_json(json!({"research": id, "topic": research.topic, "sections": plan::rows(&research)})),
        SOURCES => {
            let list = workspace.store.sources().list(&session.caller().subject, Some(id), 0, MOST_SOURCES).await?;
            let mut view = json!({"research": id, "count": list.total});
            if list.total > u64::from(MOST_SOURCES) {
                view["message"] = format!("These are the latest {MOST_SOURCES}; list_resources gives the rest").into();
            }
            view["resources"] = json!(list.sources.into_iter().map(Row::from).collect::<Vec<_>>());
            as_json(view)
        }
        DATA => {
            let contents = workspace.found(session, id, researches.contents(id).await?).await?;
            let findings: Vec<_> = contents.findings.into_iter().map(FindingRow::from).collect();
            as_json(json!({"research": id, "findings": findings, "datasets": contents.datasets}))
        }
        _ => {
            let (entries, total) = researches.log(id, MOST_LOG_LINES).await?;
            let cut = if total > entries.len() as u64 {
                format!(", the last {} of {total}", entries.len())
            } else {
                String::new()
            };
            let lines: String = entries.iter().map(|entry| format!("\n{} {}", entry.at, entry.text)).collect();
            Ok(Content::new("text/plain", format!("Log of {id}{cut}{lines}")))
        }
    }
}

fn variable<'a>(variables: &'a Variables, name: &str) -> &'a str {
    variables.get(name).map_or("", String::as_str)
}

async fn read_source(workspace: &Workspace, session: &Session, variables: Variables) -> Result<Content, ToolError> {
    let id = variable(&variables, "id");
    let source = workspace.store.sources().get(&session.caller().subject, id).await?;
    let source = source.ok_or_else(|| ToolError::new(Resource::NOT_FOUND, format!("No source has the id {id}")))?;
    // A full disk must not stop reading, and the source still joins when it is cited.
    workspace.record(session, || Activity { sources: vec![source.id], ..Activity::default() }).await.ok();
    let model::Origin { source: from, title, flags, caveats, .. } = source.origin;
    let flags: String = flags.into_iter().map(|flag| format!(". {}", flag_label(flag))).collect();
    let heading =
        format!("# {}\n{}, {}, retrieved {}{flags}", one_line(&title), from.provider, from.url, from.retrieved_at);
    let caveats: String = caveats.iter().map(|it| format!("\n{}: {}", it.code, it.message)).collect();
    Ok(Content::new("text/markdown", format!("{heading}{caveats}\n\n{}", source.text)))
}

async fn read_report(workspace: &Workspace, session: &Session, variables: Variables) -> Result<Content, ToolError> {
    let name = variable(&variables, "format");
    let format = Format::ALL.into_iter().find(|format| format.name() == name);
    let format =
        format.ok_or_else(|| ToolError::new(Resource::NOT_FOUND, format!("No report has the format {name}")))?;
    let report = workspace.render(session, variable(&variables, "research"), format).await.map_err(|error| {
        if error.code == "RESEARCH_NOT_FOUND" { ToolError { code: Resource::NOT_FOUND.into(), ..error } } else { error }
    })?;
    Ok(Content::new(format.media_type(), report))
}

async fn source_ids(workspace: &Workspace, session: &Session, typed: String) -> Result<Vec<String>, ToolError> {
    Ok(workspace.store.sources().ids_from(&session.caller().subject, &typed, MOST_COMPLETIONS).await?)
}

async fn research_ids(workspace: &Workspace, session: &Session, typed: String) -> Result<Vec<String>, ToolError> {
    let all = workspace.overviews(session).await?;
    Ok(all.into_iter().map(|it| it.research).filter(|id| id.starts_with(&typed)).collect())
}

async fn format_names(_: &(), _: &Session, typed: String) -> Result<Vec<String>, ToolError> {
    Ok(Format::ALL.iter().map(|format| format.name().to_owned()).filter(|name| name.starts_with(&typed)).collect())
}
