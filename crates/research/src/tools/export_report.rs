//! `export_report`.

use std::io::Write;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::research::Status;
use toolkit::{Draft, Interface, Project, Session, ToolError};

use crate::{Format, Workspace, resources};

/// Write the cited report.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Default markdown
    format: Option<Format>,
    /// Name in project
    filename: Option<String>,
    /// Replace it
    #[serde(default)]
    overwrite: bool,
    /// Research id
    research: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    research: String,
    path: Option<String>,
    /// The report as an MCP resource, always up to date.
    uri: String,
    bytes: usize,
    findings: usize,
    references: usize,
}

pub async fn run(workspace: &Workspace, session: &Session, input: Input) -> Result<Output, ToolError> {
    // Exporting follows the last section, and changes no research, so the only one may be a finished one.
    let only = <[_; 1]>::try_from(workspace.named(session)).ok().map(|[only]| only);
    let research = workspace.open(session, input.research.or(only).as_deref()).await?;
    let format = input.format.or_else(|| Format::of_file(input.filename.as_deref()?)).unwrap_or(Format::Markdown);
    let folder = folder(workspace, session, input.filename.is_some())?;
    let chosen = input.filename.or_else(|| input.overwrite.then(|| research.id.clone()));

    let report = workspace.report(session, &research.id).await?;
    let (findings, references) = (report.finding_count, report.references_in(format).count());
    let stem = research.id.clone();
    let write = move || {
        let text = report.render(format)?;
        let saved = |folder: Project| match chosen {
            Some(name) => save(chosen_path(&folder, name.trim(), format)?, &text, input.overwrite),
            None => save_under_free_name(&folder, &stem, format, &text),
        };
        Ok::<_, ToolError>((folder.map(saved).transpose()?, text.len()))
    };
    let (file, bytes) = session.blocking(write).await??;

    let unfinished = research.sections.iter().filter(|section| section.status != Status::Completed);
    let unfinished: Vec<_> = unfinished.map(|section| section.name.as_str()).collect();
    if !unfinished.is_empty() {
        session.warn(ToolError::new("UNFINISHED_SECTIONS", unfinished.join(", ")));
    }
    let (path, uri) = (file.map(|path| path.display().to_string()), resources::report_uri(&research.id, format));
    Ok(Output { research: research.id, path, uri, bytes, findings, references })
}

/// The project, or else `reports` in the data folder. A remote caller could not get at a file there.
fn folder(workspace: &Workspace, session: &Session, wants_a_file: bool) -> Result<Option<Project>, ToolError> {
    match session.project() {
        Ok(project) => Ok(Some(project.clone())),
        Err(no_project) if session.caller().interface == Interface::Http => {
            if wants_a_file {
                Err(no_project)
            } else {
                Ok(None)
            }
        }
        Err(_) => {
            let reports = workspace.store.folder().join("reports");
            store::create_private_folder(&reports)?;
            Project::open(&reports, std::slice::from_ref(&reports)).map(Some)
        }
    }
}

/// A report quotes outside text, so it may not become a script or a hidden settings file.
fn chosen_path(folder: &Project, name: &str, format: Format) -> Result<PathBuf, ToolError> {
    let name = if Format::of_file(name).is_some() { name.to_owned() } else { format!("{name}.{}", format.extension()) };
    let path = folder.resolve_visible(&name)?;
    if Format::of_file(&path.to_string_lossy()) != Some(format) {
        return Err(ToolError::invalid(format!("{name} is no name for a report as {}", format.name())));
    }
    Ok(path)
}

fn save_under_free_name(folder: &Project, stem: &str, format: Format, text: &str) -> Result<PathBuf, ToolError> {
    let mut name = stem.to_owned();
    let mut copy = 1;
    loop {
        match save(chosen_path(folder, &name, format)?, text, false) {
            Err(error) if error.code == Draft::EXISTS => copy += 1,
            outcome => return outcome,
        }
        name = format!("{stem}-{copy}");
    }
}

fn save(path: PathBuf, text: &str, overwrite: bool) -> Result<PathBuf, ToolError> {
    let (draft, mut file) = Draft::open(&path, overwrite)?;
    file.write_all(text.as_bytes()).map_err(Draft::failed)?;
    drop(file);
    draft.finish().map(|_| path)
}
