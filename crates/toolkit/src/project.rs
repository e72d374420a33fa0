//! Project folders, and file names that cannot leave them.

use std::path::{Component, Path, PathBuf};

use crate::{Draft, Session, ToolError};

const LONGEST_PLAIN_SUBJECT: usize = 64;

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

    /// The project of a call: the one given, or else the caller's only root.
    pub(crate) async fn of_call(
        session: &Session,
        given: Option<&str>,
        writes: bool,
    ) -> Result<Option<Self>, ToolError> {
        let roots = roots_of(session);
        if !session.caller().is_local() {
            let (roots, quota) = (roots.clone(), session.registry().options().subject_file_bytes.filter(|_| writes));
            session.blocking(move || prepare_own_folders(&roots, quota)).await??;
        }
        match (given, roots.as_slice()) {
            (Some(path), _) => Self::open(Path::new(path), &roots).map(Some),
            (None, [only]) => Self::open(only, &roots).map(Some),
            (None, _) => Ok(None),
        }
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
                Component::Normal(name) if cfg!(windows) && is_special_on_windows(&name.to_string_lossy()) => {
                    return Err(ToolError::invalid(format!("Windows allows no file to be named {}", name.display())));
                }
                Component::Normal(name) => path.push(name),
                _ => return Err(refuse()),
            }
            // On Windows a file may also go by a short name, such as SSH~1 for .ssh.
            if path.is_symlink() || (cfg!(windows) && path.exists()) {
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

/// The local user has the server's roots. Any other subject has one folder of its own in each.
pub(crate) fn roots_of(session: &Session) -> Vec<PathBuf> {
    let (roots, caller) = (&session.registry().options().project_roots, session.caller());
    if caller.is_local() {
        return roots.clone();
    }
    // Where one root lies inside another, a subject of that name would otherwise own everyone's folders in it.
    let holds_a_root = |folder: &PathBuf| roots.iter().any(|root| root.starts_with(folder));
    roots.iter().map(|root| root.join(folder_name(&caller.subject))).filter(|own| !holds_a_root(own)).collect()
}

/// Differs for any two subjects, also on a file system that ignores case.
pub(crate) fn folder_name(subject: &str) -> String {
    let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '.' | '_' | '-' | '@');
    if subject.len() <= LONGEST_PLAIN_SUBJECT
        && subject.chars().all(is_plain)
        && !subject.starts_with('.')
        && !is_special_on_windows(subject)
    {
        return subject.to_owned();
    }
    let stem: String = subject.chars().filter(char::is_ascii_alphanumeric).take(LONGEST_PLAIN_SUBJECT).collect();
    format!("{stem}+{}", &blake3::hash(subject.as_bytes()).to_hex()[..32])
}

/// Whether Windows would take `name` for a drive, a stream, a device or another file, or refuse it.
pub(crate) fn is_special_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    name.contains(|c: char| c < ' ' || r#"<>:"|?*"#.contains(c))
        || name.ends_with(['.', ' '])
        || ["con", "conin$", "conout$", "prn", "aux", "nul"].contains(&stem.as_str())
        || port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric))
}

fn prepare_own_folders(roots: &[PathBuf], quota: Option<u64>) -> Result<(), ToolError> {
    roots.iter().try_for_each(std::fs::create_dir_all).map_err(Draft::failed)?;
    match quota.filter(|quota| roots.iter().map(|root| bytes_in(root)).sum::<u64>() >= *quota) {
        Some(quota) => Err(ToolError::new(
            "QUOTA_EXCEEDED",
            format!("Your project folders are full: they may hold {} MiB", quota >> 20),
        )
        .context("The server's operator can delete files or raise the quota")),
        None => Ok(()),
    }
}

/// Links are not followed.
fn bytes_in(folder: &Path) -> u64 {
    let bytes = |entry: std::fs::DirEntry| match entry.metadata() {
        Ok(about) if about.is_dir() => bytes_in(&entry.path()),
        about => about.map_or(0, |about| about.len()),
    };
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(bytes).sum()
}

pub(crate) fn list_roots(roots: &[PathBuf]) -> String {
    if roots.is_empty() {
        return "No folder is allowed until the server's project roots are set".to_owned();
    }
    let roots: Vec<_> = roots.iter().map(|root| root.display().to_string()).collect();
    format!("Allowed roots: {}", roots.join(", "))
}
