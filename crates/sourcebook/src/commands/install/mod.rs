//! `sourcebook install`: adds this binary to a client's configuration file.

mod entry;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use entry::{Entry, Syntax};
use toolkit::{ToolError, cli};

#[derive(Args)]
pub struct Install {
    client: Client,
    /// Print the entry and change nothing
    #[arg(long)]
    print: bool,
    /// The folder that files are imported from and exported to [default: the client's working directory; for Claude
    /// Desktop, Sourcebook in your documents]
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// The configuration file to edit [default: the client's own for your user]
    #[arg(long)]
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Client {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    #[value(alias = "vs-code")]
    Vscode,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
}

impl Client {
    fn file(self) -> Option<PathBuf> {
        let folders = directories::BaseDirs::new()?;
        let (folder, path): (_, &[&str]) = match self {
            Self::ClaudeDesktop => (folders.config_dir(), &["Claude", "claude_desktop_config.json"]),
            Self::ClaudeCode => (folders.home_dir(), &[".claude.json"]),
            Self::Cursor => (folders.home_dir(), &[".cursor", "mcp.json"]),
            Self::Vscode => (folders.config_dir(), &["Code", "User", "mcp.json"]),
            Self::Codex => (folders.home_dir(), &[".codex", "config.toml"]),
            Self::Gemini => (folders.home_dir(), &[".gemini", "settings.json"]),
        };
        Some(folder.join(PathBuf::from_iter(path)))
    }

    fn syntax(self) -> Syntax {
        match self {
            Self::Codex => Syntax::Toml,
            Self::Vscode => Syntax::Json { list: "servers", typed: true },
            _ => Syntax::Json { list: "mcpServers", typed: self == Self::ClaudeCode },
        }
    }

    /// Claude Desktop starts servers in `/`, so without this it could neither import nor export.
    fn default_root(self) -> Option<PathBuf> {
        let folders = directories::UserDirs::new().filter(|_| self == Self::ClaudeDesktop)?;
        Some(folders.document_dir().unwrap_or(folders.home_dir()).join("Sourcebook"))
    }
}

fn failed(what: &str, path: &Path, error: impl std::fmt::Display) -> ToolError {
    ToolError::new("INSTALL_FAILED", format!("Cannot {what} {}: {error}", path.display()))
}

fn as_text(path: &Path) -> Result<String, ToolError> {
    let absolute = std::path::absolute(path).map_err(|error| failed("locate", path, error))?;
    absolute.into_os_string().into_string().map_err(|_| failed("use", path, "its name is not Unicode"))
}

pub fn run(Install { client, print, root, file }: Install) -> Result<ExitCode, ToolError> {
    let program = std::env::current_exe().map_err(|error| failed("locate", Path::new("sourcebook"), error))?;
    let replaces_root = root.is_some();
    let root = root.or(client.default_root()).as_deref().map(as_text).transpose()?;
    if root.as_ref().is_some_and(|root| root.contains(',')) {
        return Err(
            ToolError::invalid("The project folder's path may not hold a comma").context("Choose one with --root")
        );
    }
    let entry = Entry { syntax: client.syntax(), command: as_text(&program)?, root, replaces_root };
    let snippet = entry.added_to("").map_err(ToolError::internal)?;
    if print {
        return Ok(cli::print(snippet.trim_end()));
    }
    let file = file.or(client.file()).ok_or_else(|| ToolError::invalid("There is no home folder; give --file"))?;
    match update(&file, &entry) {
        Ok(report) => Ok(cli::print(&report)),
        Err(error) => {
            cli::print(snippet.trim_end());
            Err(error.context("The file is unchanged. Add the entry above to it yourself"))
        }
    }
}

fn update(file: &Path, entry: &Entry) -> Result<String, ToolError> {
    // Through any link, which is how people keep such files under version control.
    let file = &dunce::canonicalize(file).unwrap_or(file.to_owned());
    let before = match std::fs::read_to_string(file) {
        Ok(text) => Some(text),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(failed("read", file, error)),
    };
    let after = entry.added_to(before.as_deref().unwrap_or_default()).map_err(|why| failed("edit", file, why))?;
    let mut report = Vec::new();
    if let Some(root) =
        entry.root.as_ref().filter(|root| entry.replaces_root || after.contains(&root.replace('\\', "\\\\")))
    {
        std::fs::create_dir_all(root).map_err(|error| failed("create", Path::new(root), error))?;
        report.push(format!("Files are imported from and exported to {root}."));
    }
    if before.as_ref() == Some(&after) {
        report.push(format!("{} already has this entry.", file.display()));
        return Ok(report.join("\n"));
    }
    if before.is_some() {
        let backup = back_up(file).map_err(|error| failed("back up", file, error))?;
        report.push(format!("The earlier file is kept as {}.", backup.display()));
    }
    replace(file, &after).map_err(|error| failed("write", file, error))?;
    report.push(format!("Sourcebook is now in {}. Restart the client.", file.display()));
    Ok(report.join("\n"))
}

fn back_up(file: &Path) -> io::Result<PathBuf> {
    let mut names = (1..).map(|number| file.with_added_extension(format!("backup-{number}")));
    let backup = names.find(|name| !name.exists()).unwrap_or_default();
    std::fs::copy(file, &backup).map(|_| backup)
}

/// All at once, so that a client never reads half a file.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    let folder = std::path::absolute(file)?.parent().map(Path::to_owned).unwrap_or_default();
    std::fs::create_dir_all(&folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    if let Ok(earlier) = std::fs::metadata(file) {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(file).map(drop).map_err(Into::into)
}
