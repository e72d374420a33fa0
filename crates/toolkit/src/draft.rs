//! Files that appear whole or not at all.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::ToolError;

/// A file that is written beside its place and then renamed, so that a failure leaves neither half a file nor a
/// damaged old one. Dropping it leaves nothing behind.
pub struct Draft {
    temporary: TempPath,
    path: PathBuf,
    overwrite: bool,
}

impl Draft {
    /// The code of the error for a file that is there already and may not be overwritten.
    pub const EXISTS: &'static str = "FILE_EXISTS";

    /// Starts the file `path`, and makes its folder if need be.
    pub fn open(path: &Path, overwrite: bool) -> Result<(Self, File), ToolError> {
        if path.exists() && !overwrite {
            return Err(Self::exists(path));
        }
        let folder = path.parent().unwrap_or(path);
        // Made like any new file, and not with the owner-only mode of a temporary one.
        let make = |()| tempfile::Builder::new().prefix(".draft-").make_in(folder, |path| File::create_new(path));
        let (file, temporary) = std::fs::create_dir_all(folder).and_then(make).map_err(Self::failed)?.into_parts();
        Ok((Self { temporary, path: path.to_owned(), overwrite }, file))
    }

    /// Puts the file in its place, and gives its size.
    pub fn finish(self) -> Result<u64, ToolError> {
        let Self { temporary, path, overwrite } = self;
        let on_disk =
            File::options().write(true).open(&temporary).and_then(|file| file.sync_all().and(file.metadata()));
        let size = on_disk.map_err(Self::failed)?.len();
        match if overwrite { temporary.persist(&path) } else { temporary.persist_noclobber(&path) } {
            Ok(()) => Ok(size),
            Err(refused) if refused.error.kind() == io::ErrorKind::AlreadyExists => Err(Self::exists(&path)),
            Err(refused) => Err(Self::failed(refused.error)),
        }
    }

    /// The error of a file that could not be written.
    pub fn failed(cause: impl std::fmt::Display) -> ToolError {
        ToolError::new("FILE_NOT_WRITTEN", cause.to_string())
    }

    fn exists(path: &Path) -> ToolError {
        ToolError::new(Self::EXISTS, format!("{} is already there", path.display()))
            .context("Choose another name, or set overwrite")
    }
}
