//! The type of a file, and why it could not be read.

use std::io;
use std::path::Path;

use toolkit::ToolError;

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn unreadable(filename: &str, error: &io::Error) -> ToolError {
    match error.kind() {
        io::ErrorKind::NotFound => ToolError::new("FILE_NOT_FOUND", format!("The project has no {filename}")),
        _ => ToolError::new("FILE_UNREADABLE", format!("{filename}: {error}")),
    }
}
