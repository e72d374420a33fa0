//! The built binary with its own data folder, project folder and simulator.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Client, Simulator};

/// Every process started from one `Product` shares its folders and its simulator.
pub struct Product {
    pub simulator: Simulator,
    binary: PathBuf,
    folder: TempDir,
    settings: Vec<(String, String)>,
    /// The shell commands that cap a process.
    caps: Option<String>,
}

/// A finished subcommand.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// The output of `--json`. Panics if the command failed.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, Some(0), "{self:?}");
        serde_json::from_str(&self.stdout).expect("the output is JSON")
    }
}

impl Product {
    pub fn new(binary: impl AsRef<Path>) -> Self {
        let binary = std::path::absolute(binary).unwrap();
        let folder = TempDir::new().unwrap();
        let product = Self { simulator: Simulator::start(), binary, folder, settings: Vec::new(), caps: None };
        std::fs::create_dir(product.project()).unwrap();
        product
    }

    /// Sets an environment variable for every process started from now on.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        self.settings.push((name.to_owned(), value.into()));
        self
    }

    /// Has the kernel end any process started from now on that takes more memory or time than this, so that the call
    /// or the command fails. Memory is heap and thread stacks, whether touched or not. Time is CPU time, which a busy
    /// machine does not stretch. Only Linux enforces such caps; elsewhere the process runs free.
    #[must_use]
    pub fn capped(self, memory_mib: u32, cpu_seconds: u32) -> Self {
        let caps = format!("ulimit -c 0 && ulimit -d {} && ulimit -S -t {cpu_seconds}", memory_mib * 1024);
        Self { caps: cfg!(target_os = "linux").then_some(caps), ..self }
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    /// The working directory, and so the default project root.
    pub fn project(&self) -> PathBuf {
        self.folder.path().join("project")
    }

    /// The binary with none of the user's own settings, keys or proxies.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        if let Some(caps) = &self.caps {
            command = Command::new("/bin/sh");
            command.args(["-c", &format!(r#"{caps} && exec "$0" "$@""#)]).arg(&self.binary);
        }
        let needed = ["SYSTEMROOT", "SSL_CERT_FILE", "SSL_CERT_DIR"].map(|name| Some((name, std::env::var_os(name)?)));
        command.env_clear().envs(needed.into_iter().flatten()).current_dir(self.project());
        command.env("SOURCEBOOK_HOME", self.home()).env("SOURCEBOOK_UPSTREAM_BASE", self.simulator.base());
        command.envs(self.settings.iter().cloned());
        command
    }

    /// Starts an MCP server.
    pub fn client(&self) -> Client {
        Client::connect(self.command())
    }

    /// Runs a subcommand to its end.
    pub fn run(&self, words: &[&str]) -> Run {
        let output = self.command().args(words).output().expect("the binary starts");
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).expect("the output is UTF-8");
        Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}
