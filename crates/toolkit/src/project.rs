//! Project folders, and file names that cannot leave them.

use std::path::{Component, Path, PathBuf};

use crate::ToolError;

/// An existing folder inside the allowed roots.
#[derive(Clone, Debug)]
pub struct Project {
    folder: PathBuf,
    roots: Vec<PathBuf>,
}

impl Project {
    /// Checks that `path` is absolute, exists, is a folder and lies inside one of `roots`.
    pub fn open(path: &Path, roots: &[PathBuf]) -> Result<Self, ToolError> {
        let refuse = |why: &str| {
            ToolError::new("INVALID_PROJECT_PATH", format!("{} {why}", path.display())).context(list_roots(roots))
        };
        if !path.is_absolute() {
            return Err(refuse("is not an absolute path"));
        }
        let real_roots: Vec<_> = roots.iter().filter_map(|root| dunce::canonicalize(root).ok()).collect();
        // One answer for every folder that may not be used, so that it tells nothing of what exists outside the roots.
        dunce::canonicalize(path)
            .ok()
            .filter(|folder| folder.is_dir() && real_roots.iter().any(|root| folder.starts_with(root)))
            .map(|folder| Self { folder, roots: real_roots })
            .ok_or_else(|| refuse("is not an existing folder inside the allowed roots"))
    }

    /// The folder, with symbolic links resolved.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The real path of `filename`, which need not exist yet. Refuses `..`, absolute names, and links that lead out.
    pub fn resolve(&self, filename: &str) -> Result<PathBuf, ToolError> {
        let refuse = || {
            ToolError::new("PATH_OUTSIDE_PROJECT", format!("{filename} does not stay inside the project"))
                .context("Give a name relative to the project, without ..")
        };
        let mut path = self.folder.clone();
        for component in Path::new(filename).components() {
            match component {
                Component::CurDir => {}
                Component::Normal(name) => path.push(name),
                _ => return Err(refuse()),
            }
            if path.is_symlink() {
                path = dunce::canonicalize(&path).ok().filter(|to| to.starts_with(&self.folder)).ok_or_else(refuse)?;
            }
        }
        Ok(path)
    }

    /// Like [`Self::resolve`], and also takes an absolute name inside the project. Hidden files and folders hold keys
    /// and settings, so they are refused, whether the name, the project or a link leads into one.
    pub fn resolve_visible(&self, filename: &str) -> Result<PathBuf, ToolError> {
        let relative = Path::new(filename).strip_prefix(&self.folder).ok().and_then(Path::to_str).unwrap_or(filename);
        let path = self.resolve(relative)?;
        let is_visible =
            |below: &Path| !below.iter().any(|name| name != "." && name.as_encoded_bytes().starts_with(b"."));
        if is_visible(Path::new(relative))
            && self.roots.iter().any(|root| path.strip_prefix(root).is_ok_and(is_visible))
        {
            return Ok(path);
        }
        Err(ToolError::new("FILE_HIDDEN", format!("{filename} is a hidden file, or in a hidden folder")))
    }
}

pub(crate) fn list_roots(roots: &[PathBuf]) -> String {
    if roots.is_empty() {
        return "No folder is allowed until the server's project roots are set".to_owned();
    }
    let roots: Vec<_> = roots.iter().map(|root| root.display().to_string()).collect();
    format!("Allowed roots: {}", roots.join(", "))
}
