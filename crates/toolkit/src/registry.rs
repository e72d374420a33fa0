//! The catalogue of tools, resources and prompts, and the options that they are served with.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use secrecy::SecretString;
use tokio::sync::broadcast;

use crate::hooks::NoHooks;
use crate::tool::ProjectArgument;
use crate::{Caller, Diagnostics, Group, Hooks, Prompt, Resource, Tool, ToolError, names};

/// Some clients drop a tool whose name, with the server's before it, passes 60 characters.
const LONGEST_NAME: usize = 48;

/// How a registry is served.
#[derive(Clone)]
pub struct Options {
    /// The server's name.
    pub name: String,
    /// The server's version.
    pub version: String,
    /// What the model is told about the server as a whole.
    pub instructions: Option<String>,
    /// The size budget of an MCP result, in characters.
    pub result_chars: usize,
    /// The time limit of an MCP call.
    pub call_time: Duration,
    /// The folders that a `project` argument may lie in. With exactly one, `project` defaults to it. Every subject
    /// but the local user is confined to a folder of its own in each.
    pub project_roots: Vec<PathBuf>,
    /// Once a subject's own folders hold this much, a destructive tool gets no project.
    pub subject_file_bytes: Option<u64>,
    /// The scopes that a call with `saveAs` needs, besides those of its tool.
    pub save_scopes: Vec<String>,
    /// The recipient in the report link that a failure logs.
    pub support_email: Option<String>,
    /// Values to [`crate::redact`] from errors, warnings and logs.
    pub secrets: Vec<SecretString>,
    /// If set, clients see only these tools. The others can still be reached by inner calls.
    pub listed_tools: Option<Vec<String>>,
    /// Ways to print a result on a command line, besides Markdown and JSON.
    pub cli_formats: &'static [crate::cli::Format],
    /// What [`Registry::schemas`] gave for the same tools, or nothing. It spares deriving them at every start.
    pub schemas: &'static str,
    /// The application's steps in every call.
    pub hooks: Arc<dyn Hooks>,
}

impl Options {
    /// A budget of 16,000 characters, a limit of 45 seconds, no project roots and no hooks.
    pub fn new(name: &str, version: &str) -> Self {
        Self {
            name: name.to_owned(),
            version: version.to_owned(),
            instructions: None,
            result_chars: 16_000,
            call_time: Duration::from_secs(45),
            project_roots: Vec::new(),
            subject_file_bytes: None,
            save_scopes: Vec::new(),
            support_email: None,
            secrets: Vec::new(),
            listed_tools: None,
            cli_formats: &[],
            schemas: "",
            hooks: Arc::new(NoHooks),
        }
    }
}

/// A resource of one subject has changed.
#[derive(Clone)]
pub(crate) struct Change {
    pub subject: String,
    pub uri: String,
}

/// Tools, resources and prompts, in the order of their registration.
pub struct Registry {
    options: Options,
    stored_schemas: Vec<&'static str>,
    tools: Vec<Tool>,
    resources: Vec<Resource>,
    prompts: Vec<Prompt>,
    changes: broadcast::Sender<Change>,
}

impl Registry {
    /// An empty registry.
    pub fn new(options: Options) -> Self {
        let changes = broadcast::Sender::new(64);
        let stored_schemas = options.schemas.lines().collect();
        Self { options, stored_schemas, tools: Vec::new(), resources: Vec::new(), prompts: Vec::new(), changes }
    }

    /// Adds a tool. A bad or duplicate name is refused and changes nothing.
    pub fn add(&mut self, mut tool: Tool) -> Result<(), ToolError> {
        let name = tool.name();
        let well_formed = name.len() <= LONGEST_NAME
            && name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        if !well_formed {
            let rule = format!("Use a-z, 0-9 and _, a letter first, and at most {LONGEST_NAME} characters");
            return Err(ToolError::new("INVALID_TOOL_NAME", format!("{name:?} is refused")).context(rule));
        }
        if let Some(taken) = self.tool(name) {
            return Err(ToolError::new("TOOL_ALREADY_EXISTS", format!("{name} clashes with {}", taken.name())));
        }
        if tool.scopes.is_empty() && !tool.toolset().is_empty() {
            tool.scopes.push(format!("{}:{}", tool.toolset(), if tool.is_read_only() { "read" } else { "write" }));
        }
        if tool.project == ProjectArgument::Required && self.options.project_roots.len() == 1 {
            tool.project = ProjectArgument::Optional;
        }
        tool.cli_formats = self.options.cli_formats;
        tool.find_schemas_in(&self.stored_schemas);
        self.tools.push(tool);
        Ok(())
    }

    /// Adds a resource or a resource template. A duplicate URI is refused.
    pub fn add_resource(&mut self, resource: Resource) -> Result<(), ToolError> {
        if self.resources.iter().any(|known| known.uri == resource.uri) {
            return Err(ToolError::new("RESOURCE_ALREADY_EXISTS", resource.uri));
        }
        self.resources.push(resource);
        Ok(())
    }

    /// Adds a prompt. A duplicate name is refused.
    pub fn add_prompt(&mut self, prompt: Prompt) -> Result<(), ToolError> {
        if self.prompt(prompt.name).is_some() {
            return Err(ToolError::new("PROMPT_ALREADY_EXISTS", prompt.name));
        }
        self.prompts.push(prompt);
        Ok(())
    }

    /// The options given at creation.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The tool with this name, ignoring case, `-` and `_`.
    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| names::same(tool.name(), name))
    }

    /// Every tool, listed or not.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// The schemas that are derived from the tools' types, for [`Options::schemas`].
    pub fn schemas(&self) -> String {
        self.tools.iter().map(Tool::schemas).collect()
    }

    /// The tools that `caller` is shown.
    pub fn listed_tools<'a>(&'a self, caller: &'a Caller) -> impl Iterator<Item = &'a Tool> {
        self.tools.iter().filter(|tool| self.is_listed(tool) && caller.holds_all(tool.scopes()))
    }

    pub(crate) fn is_listed(&self, tool: &Tool) -> bool {
        self.options.listed_tools.as_ref().is_none_or(|listed| listed.iter().any(|name| name == tool.name()))
    }

    /// Every scope that a tool, a resource or `saveAs` needs, in order of name.
    pub fn scopes(&self) -> Vec<String> {
        let all = self.tools.iter().flat_map(Tool::scopes).chain(self.resources.iter().flat_map(Resource::scopes));
        all.chain(&self.options.save_scopes).cloned().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// Every resource and resource template.
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// Every prompt.
    pub fn prompts(&self) -> &[Prompt] {
        &self.prompts
    }

    /// The prompt with this name, ignoring case, `-` and `_`.
    pub fn prompt(&self, name: &str) -> Option<&Prompt> {
        self.prompts.iter().find(|prompt| names::same(prompt.name, name))
    }

    pub(crate) fn hooks(&self) -> &dyn Hooks {
        self.options.hooks.as_ref()
    }

    /// `text` without the secrets of [`Options::secrets`].
    pub fn redact(&self, text: &str) -> String {
        crate::redact(text, &self.options.secrets)
    }

    pub(crate) fn groups(&self, diagnostics: &Diagnostics) -> Vec<Group> {
        diagnostics.groups_with(&|text| self.redact(text))
    }

    pub(crate) fn announce(&self, subject: &str, uri: &str) {
        // An error only means that nobody is subscribed.
        self.changes.send(Change { subject: subject.to_owned(), uri: uri.to_owned() }).ok();
    }

    pub(crate) fn changes(&self) -> broadcast::Receiver<Change> {
        self.changes.subscribe()
    }
}
