//! Why the store could not do something.

use std::io;
use std::path::Path;

use toolkit::ToolError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Cannot use {place}: {cause}")]
    Unavailable { place: String, cause: String },
    #[error("Cannot use {place}: {cause}")]
    Remote { place: String, cause: String },
    #[error("There is no room left for {place}")]
    Full { place: String },
    #[error("You may store {} MiB, and have {:.1}; this needs {:.1} more", quota >> 20, mib(*stored), mib(*wanted))]
    OverQuota { stored: u64, wanted: u64, quota: u64 },
    #[error("{place} has format {found}, and this version of Sourcebook knows formats up to {known}")]
    TooNew { place: String, found: usize, known: usize },
    #[error("The store holds something unexpected: {0}")]
    Damaged(String),
}

/// Rounded up to a tenth, so that nothing shows as 0.0.
fn mib(bytes: u64) -> f64 {
    (bytes * 10).div_ceil(1 << 20) as f64 / 10.0
}

impl Error {
    pub fn io(path: &Path, error: &io::Error) -> Self {
        let place = path.display().to_string();
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::Full { place },
            _ => Self::Unavailable { place, cause: error.to_string() },
        }
    }

    pub fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }
}

impl From<Error> for ToolError {
    fn from(error: Error) -> Self {
        let (code, advice) = match error {
            Error::Unavailable { .. } => ("STORE_UNAVAILABLE", "SOURCEBOOK_HOME must be a folder that can be written"),
            Error::Remote { .. } => {
                ("STORE_UNAVAILABLE", "Try again; if it lasts, check SOURCEBOOK_STORE and its server")
            }
            Error::Full { .. } => ("STORE_FULL", "Free some disk space; what was saved before is intact"),
            Error::OverQuota { .. } => {
                ("QUOTA_EXCEEDED", "The server's operator can delete datasets or raise SOURCEBOOK_QUOTA_MIB")
            }
            Error::TooNew { .. } => {
                ("STORE_TOO_NEW", "Upgrade Sourcebook, or set SOURCEBOOK_HOME or SOURCEBOOK_STORE to another place")
            }
            Error::Damaged(_) => ("STORE_DAMAGED", ""),
        };
        Self::new(code, error.to_string()).context(advice)
    }
}
