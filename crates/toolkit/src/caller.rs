//! Who is calling, through what, and with which scopes.

use std::time::SystemTime;

use crate::ToolError;

/// The way a call arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interface {
    /// MCP on standard input and output: one client, on the user's machine.
    #[default]
    Stdio,
    /// MCP over HTTP: any number of clients.
    Http,
    /// A subcommand.
    Cli,
}

/// The party behind a call. The default is the local user, who may do everything.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    /// Whose data the call reads and writes. Empty for the local user.
    pub subject: String,
    /// The scopes granted, or `None` for no restriction.
    pub scopes: Option<Vec<String>>,
    /// When the caller's token ends.
    pub expires: Option<SystemTime>,
    /// The client's name and version, if it gave them.
    pub client: Option<String>,
    /// The way the call arrived.
    pub interface: Interface,
}

impl Caller {
    /// Whether this is the local user, and not one subject of a team.
    pub fn is_local(&self) -> bool {
        self.subject.is_empty()
    }

    /// Whether the caller holds `scope`. `x:write` implies `x:read`.
    pub fn holds(&self, scope: &str) -> bool {
        let implies = |granted: &str| {
            granted == scope
                || scope.strip_suffix(":read").is_some_and(|area| granted.strip_suffix(":write") == Some(area))
        };
        self.scopes.as_ref().is_none_or(|scopes| scopes.iter().any(|granted| implies(granted)))
    }

    /// Whether the caller holds every one of `scopes`.
    pub fn holds_all(&self, scopes: &[String]) -> bool {
        scopes.iter().all(|scope| self.holds(scope))
    }

    /// An `INSUFFICIENT_SCOPE` error unless the caller holds every one of `scopes`.
    pub fn authorise(&self, scopes: &[String]) -> Result<(), ToolError> {
        if self.holds_all(scopes) {
            return Ok(());
        }
        Err(ToolError::new("INSUFFICIENT_SCOPE", format!("This needs the scope {}", scopes.join(" "))))
    }
}
