//! Which files of a project may be read and written.

use std::io;
use std::path::{Path, PathBuf};

use toolkit::{Session, ToolError};

/// The real path of `filename` in the call's project. Hidden files and folders hold keys and settings, so they are
/// refused, whether the name, the project or a link leads into one.
pub fn visible(session: &Session, filename: &str) -> Result<PathBuf, ToolError> {
    let project = session.project()?;
    let given = Path::new(filename);
    let relative = given.strip_prefix(project.folder()).ok().and_then(Path::to_str).unwrap_or(filename);
    let path = project.resolve(relative)?;
    let is_visible = |below: &Path| !below.iter().any(|name| name != "." && name.as_encoded_bytes().starts_with(b"."));
    let mut roots = session.registry().options().project_roots.iter().filter_map(|root| dunce::canonicalize(root).ok());
    if is_visible(Path::new(relative)) && roots.any(|root| path.strip_prefix(root).is_ok_and(is_visible)) {
        return Ok(path);
    }
    Err(ToolError::new("FILE_HIDDEN", format!("{filename} is a hidden file, or in a hidden folder")))
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn unreadable(filename: &str, error: &io::Error) -> ToolError {
    match error.kind() {
        io::ErrorKind::NotFound => ToolError::new("FILE_NOT_FOUND", format!("The project has no {filename}")),
        _ => ToolError::new("FILE_UNREADABLE", format!("{filename}: {error}")),
    }
}
