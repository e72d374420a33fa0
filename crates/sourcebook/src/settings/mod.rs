//! Every setting, as a flag and an environment variable. Nothing else reads the environment.

mod crypto;
mod entrez;
mod team;
mod web;

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Args, ValueEnum, value_parser};
use secrecy::SecretString;
pub use team::{AuthMode, Team, Transport};
use toolkit::{Interface, ToolError};
use tracing::level_filters::LevelFilter;
use url::Url;

pub const TOOLSETS: [&str; 8] = ["pubchem", "entrez", "web", "you", "crypto", "research", "data", "code"];

#[derive(Args, Clone)]
#[command(next_help_heading = "Settings")]
pub struct Settings {
    /// Data folder [default: the platform's per-user one]
    #[arg(long, env = "SOURCEBOOK_HOME", value_parser = absolute_path)]
    home: Option<PathBuf>,
    /// Toolsets to offer, comma-separated [default: all]
    #[arg(long, env = "SOURCEBOOK_TOOLSETS", value_delimiter = ',', value_parser = toolset)]
    toolsets: Vec<&'static str>,
    /// Which tools a client sees
    #[arg(long, env = "SOURCEBOOK_MODE", default_value = "tools")]
    pub mode: Mode,
    /// Size budget of an MCP result, in characters; 100000 in connector mode
    #[arg(long, env = "SOURCEBOOK_RESULT_CHARS", default_value_t = 16_000, value_parser = value_parser!(u32).range(2000..))]
    #[arg(default_value_if("mode", "connector", "100000"))]
    pub result_chars: u32,
    /// Deadline of an MCP call, in seconds
    #[arg(long, env = "SOURCEBOOK_CALL_SECONDS", default_value_t = 45, value_parser = value_parser!(u64).range(1..=86_400))]
    pub call_seconds: u64,
    /// Size cap of the HTTP cache, in MiB
    #[arg(long, env = "SOURCEBOOK_CACHE_MIB", default_value_t = 1024, value_parser = value_parser!(u64).range(1..1 << 30))]
    pub cache_mib: u64,
    /// Answer from the cache only, stale entries included
    #[arg(long, env = "SOURCEBOOK_OFFLINE")]
    pub offline: bool,
    /// Send requests for https://HOST/PATH to BASE/HOST/PATH
    #[arg(long, env = "SOURCEBOOK_UPSTREAM_BASE", value_parser = http_url)]
    pub upstream_base: Option<Url>,
    /// Folders that a project may lie in, comma-separated [default: the working directory; none over HTTP]
    #[arg(long, env = "SOURCEBOOK_PROJECT_ROOTS", value_delimiter = ',', value_parser = existing_folder)]
    project_roots: Vec<PathBuf>,
    /// Your address, sent to NCBI and Wikipedia as they ask
    #[arg(long, env = "SOURCEBOOK_CONTACT_EMAIL", value_parser = email)]
    pub contact_email: Option<String>,
    /// Recipient in the report link that a failure logs
    #[arg(long, env = "SOURCEBOOK_SUPPORT_EMAIL", value_parser = email)]
    pub support_email: Option<String>,
    /// off, error, warn, info, debug or trace [default: info; off for a subcommand]
    #[arg(long, env = "MCP_LOG_LEVEL", value_parser = log_level)]
    pub log_level: Option<LevelFilter>,
    #[command(flatten)]
    pub entrez: entrez::Entrez,
    #[command(flatten)]
    pub web: web::Web,
    #[command(flatten)]
    pub crypto: crypto::Crypto,
    #[command(flatten)]
    pub team: Team,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// Every tool
    Tools,
    /// Only execute and describe_tools
    Code,
    /// Only search and fetch, for ChatGPT
    Connector,
}

impl Mode {
    pub fn listed_tools(self) -> Option<Vec<String>> {
        match self {
            Self::Tools => None,
            Self::Code => Some(vec!["execute".into(), "describe_tools".into()]),
            Self::Connector => Some(vec!["search".into(), "fetch".into()]),
        }
    }
}

impl Settings {
    pub fn home(&self) -> Result<PathBuf, ToolError> {
        let default = || directories::ProjectDirs::from("", "", "sourcebook").map(|it| it.data_local_dir().to_owned());
        self.home
            .clone()
            .or_else(default)
            .ok_or_else(|| invalid("SOURCEBOOK_HOME", "must be set, as there is no home folder"))
    }

    pub fn offers(&self, toolset: &str) -> bool {
        self.toolsets.is_empty() || self.toolsets.contains(&toolset) || (toolset == "code" && self.mode == Mode::Code)
    }

    /// A client may start the server anywhere, so `/` and the home folder are never roots by default.
    pub fn project_roots(&self, interface: Interface) -> Vec<PathBuf> {
        if !self.project_roots.is_empty() || interface == Interface::Http {
            return self.project_roots.clone();
        }
        let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
        let holds_home = |folder: &PathBuf| home.as_ref().is_some_and(|home| home.starts_with(folder));
        let too_wide = |folder: &PathBuf| folder.parent().is_none() || holds_home(folder);
        dunce::canonicalize(".").into_iter().filter(|folder| interface == Interface::Cli || !too_wide(folder)).collect()
    }

    /// The keys of outside services, by variable.
    pub fn keys(&self) -> [(&'static str, &Option<SecretString>); 4] {
        [
            ("NCBI_API_KEY", &self.entrez.ncbi_api_key),
            ("YDC_API_KEY", &self.web.ydc_api_key),
            ("BRAVE_API_KEY", &self.web.brave_api_key),
            ("COINGECKO_API_KEY", &self.crypto.coingecko_api_key),
        ]
    }

    /// What an upstream could echo. The token secret and the store's password never become part of any text.
    pub fn secrets(&self) -> Vec<SecretString> {
        self.keys().into_iter().filter_map(|(_, key)| key.clone()).collect()
    }
}

/// Makes a setting usable after any built-in subcommand, names it by its variable in errors, and keeps its value out
/// of help. An empty variable counts as unset, and so does the `${user_config.KEY}` that a bundle leaves unfilled.
pub fn tidy(flag: Arg) -> Arg {
    let Some(variable) = flag.get_env().map(|name| name.to_string_lossy().into_owned()) else { return flag };
    let unset = std::env::var(&variable).is_ok_and(|value| value.trim().is_empty() || value.starts_with("${"));
    let flag = flag.global(true).hide_env_values(true);
    let flag = if flag.get_action().takes_values() { flag } else { as_switch(flag) };
    let flag = flag.value_name(variable).hide_env(true);
    if unset { flag.env(None) } else { flag }
}

/// Takes `--flag`, `--flag=false`, and the usual words for yes and no in its variable.
fn as_switch(flag: Arg) -> Arg {
    let flag = flag.action(ArgAction::Set).value_parser(BoolishValueParser::new());
    flag.num_args(0..=1).require_equals(true).default_value("false").default_missing_value("true")
}

pub fn invalid(variable: &str, problem: &str) -> ToolError {
    ToolError::new("INVALID_SETTING", format!("{variable} {problem}"))
}

fn secret(text: &str) -> Result<SecretString, String> {
    Ok(text.trim().into())
}

fn toolset(name: &str) -> Result<&'static str, String> {
    let known = TOOLSETS.into_iter().find(|known| known.eq_ignore_ascii_case(name.trim()));
    known.ok_or_else(|| format!("the toolsets are {}", TOOLSETS.join(", ")))
}

/// A client's configuration file is not read by a shell, so `~` is expanded here.
fn absolute_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text.trim());
    let path = path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or(path);
    if path.is_absolute() { Ok(path) } else { Err("the path must be absolute".into()) }
}

fn existing_folder(text: &str) -> Result<PathBuf, String> {
    Some(absolute_path(text)?).filter(|path| path.is_dir()).ok_or_else(|| "there is no such folder".into())
}

fn http_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| "it must be a URL that starts with http:// or https://".into())
}

fn email(text: &str) -> Result<String, String> {
    let address = text.trim();
    let plain = address.contains('@') && address.chars().all(|c| c.is_ascii_graphic() && !"<>()?&".contains(c));
    plain.then(|| address.to_owned()).ok_or_else(|| "it must be a plain e-mail address".into())
}

/// Also takes the names of MCP's own levels.
fn log_level(text: &str) -> Result<LevelFilter, String> {
    match text.trim().to_ascii_lowercase().as_str() {
        "notice" => Ok(LevelFilter::INFO),
        "warning" => Ok(LevelFilter::WARN),
        "critical" | "alert" | "emergency" => Ok(LevelFilter::ERROR),
        name => name.parse().map_err(|_| "the levels are off, error, warn, info, debug and trace".into()),
    }
}
