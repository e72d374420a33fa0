//! One tool: its name, types, annotations and function. Every interface is made from this definition.

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::arguments::Spellings;
use crate::handler::Bound;
use crate::schema::{Derived, Shallow};
use crate::{Handler, Object, Session, ToolError, schema};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ProjectArgument {
    None,
    Optional,
    Required,
}

/// A tool. Its description is the doc comment of its input type.
pub struct Tool {
    name: String,
    toolset: &'static str,
    note: String,
    pub(crate) scopes: Vec<String>,
    read_only: bool,
    destructive: bool,
    open_world: bool,
    refreshable: bool,
    pub(crate) savable: bool,
    publishes_output: bool,
    pub(crate) gives_image: bool,
    pub(crate) json_text: bool,
    pub(crate) project: ProjectArgument,
    pub(crate) spellings: Spellings,
    pub(crate) cli_formats: &'static [crate::cli::Format],
    pub(crate) run: Box<dyn Bound<Object, Value>>,
    own_input: Derived,
    own_output: Derived,
    own_outline: Derived,
    // Made on first use, so that a command line pays only for the tool that it runs.
    input: OnceLock<(String, Box<RawValue>)>,
    parsed_input: OnceLock<Arc<Object>>,
}

struct Typed<B, I, O>(B, PhantomData<fn(I) -> O>);

impl<B: Bound<I, O>, I: DeserializeOwned + Send, O: Serialize> Bound<Object, Value> for Typed<B, I, O> {
    fn run<'a>(&'a self, session: &'a Session, arguments: Object) -> BoxFuture<'a, Result<Value, ToolError>> {
        Box::pin(async move {
            let input = serde_json::from_value(arguments.into()).map_err(|e| ToolError::invalid(e.to_string()))?;
            serde_json::to_value(self.0.run(session, input).await?).map_err(ToolError::internal)
        })
    }
}

impl Tool {
    /// A tool that calls `run` with `state`, the call's session and the checked input.
    pub fn new<S, I, O>(name: impl Into<String>, state: S, run: impl for<'a> Handler<'a, S, I, O>) -> Self
    where
        S: Send + Sync + 'static,
        I: DeserializeOwned + JsonSchema + Send + 'static,
        O: Serialize + JsonSchema + 'static,
    {
        Self {
            name: name.into(),
            toolset: "",
            note: String::new(),
            scopes: Vec::new(),
            read_only: false,
            destructive: false,
            open_world: false,
            refreshable: false,
            savable: false,
            publishes_output: true,
            gives_image: false,
            json_text: false,
            project: ProjectArgument::None,
            spellings: Spellings::default(),
            cli_formats: &[],
            run: Box::new(Typed((state, run), PhantomData)),
            own_input: Derived::by(schema::input::<I>),
            own_output: Derived::by(schema::output::<O>),
            own_outline: Derived::by(schema::outline::<O>),
            input: OnceLock::new(),
            parsed_input: OnceLock::new(),
        }
    }

    /// Puts the tool in a toolset. Unless it names scopes, it then needs `{toolset}:read` or `{toolset}:write`.
    #[must_use]
    pub fn in_toolset(mut self, toolset: &'static str) -> Self {
        self.toolset = toolset;
        self
    }

    /// Adds to the description what only the running program knows.
    #[must_use]
    pub fn note(mut self, note: &str) -> Self {
        self.note.extend([" ", note]);
        self
    }

    /// Adds a scope that callers must hold.
    #[must_use]
    pub fn scope(mut self, scope: &str) -> Self {
        self.scopes.push(scope.to_owned());
        self
    }

    /// Marks the tool as changing nothing that the user owns.
    #[must_use]
    pub fn read_only(mut self) -> Self {
        self.read_only = true;
        self
    }

    /// Marks the tool as able to overwrite or remove what the user owns.
    #[must_use]
    pub fn destructive(mut self) -> Self {
        self.destructive = true;
        self
    }

    /// Marks the tool as reaching outside services.
    #[must_use]
    pub fn open_world(mut self) -> Self {
        self.open_world = true;
        self
    }

    /// Adds a `refresh` argument, which [`Session::refresh`] reports.
    #[must_use]
    pub fn refreshable(mut self) -> Self {
        self.refreshable = true;
        self
    }

    /// Adds a `saveAs` argument, with which the result's lists go to [`crate::Hooks::save`], however short they are.
    #[must_use]
    pub fn savable(mut self) -> Self {
        self.savable = true;
        self
    }

    /// Marks the tool as one that may [`Session::attach`] an image, which gives its subcommand `--image-file`.
    #[must_use]
    pub fn gives_image(mut self) -> Self {
        self.gives_image = true;
        self
    }

    /// Adds a required `project` argument: see [`Session::project`].
    #[must_use]
    pub fn in_project(mut self) -> Self {
        self.project = ProjectArgument::Required;
        self
    }

    /// Adds an optional `project` argument.
    #[must_use]
    pub fn optionally_in_project(mut self) -> Self {
        self.project = ProjectArgument::Optional;
        self
    }

    /// Accepts `alias` for the argument `name`, without publishing it.
    #[must_use]
    pub fn alias(mut self, alias: &'static str, name: &'static str) -> Self {
        self.spellings.aliases.push((alias, name));
        self
    }

    /// Accepts `a,b` for the list of strings `name`, and drops its blanks. Lists of numbers and of fixed words always do.
    #[must_use]
    pub fn comma_list(mut self, name: &'static str) -> Self {
        self.spellings.comma_lists.push(name);
        self
    }

    /// Marks `name` as a list whose items each get a row of the answer, so that every item keeps its place, even a
    /// blank one. One text given for it is cut at line ends and `separators`.
    #[must_use]
    pub fn row_list(mut self, name: &'static str, separators: &'static [char]) -> Self {
        self.spellings.row_lists.push((name, separators));
        self
    }

    /// Like [`Self::row_list`], for items that may span lines: one text reaches the tool whole.
    #[must_use]
    pub fn uncut_row_list(mut self, name: &'static str) -> Self {
        self.spellings.uncut_row_lists.push(name);
        self
    }

    /// Publishes no output schema, which a tool that may call [`Session::text_only`] must not.
    #[must_use]
    pub fn without_output_schema(mut self) -> Self {
        self.publishes_output = false;
        self
    }

    /// Makes the text block of an MCP result its JSON instead of Markdown, for a client that parses it.
    #[must_use]
    pub fn with_json_text(mut self) -> Self {
        self.json_text = true;
        self
    }

    /// Gives the tool another name, as when a second tool needs its own.
    #[must_use]
    pub fn renamed(mut self, name: &str) -> Self {
        name.clone_into(&mut self.name);
        self
    }

    /// The tool's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tool's toolset, or an empty string.
    pub fn toolset(&self) -> &'static str {
        self.toolset
    }

    /// The scopes that a caller must hold.
    pub fn scopes(&self) -> &[String] {
        &self.scopes
    }

    /// Whether the tool changes nothing that the user owns.
    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    /// Whether the tool can overwrite or remove what the user owns.
    pub fn is_destructive(&self) -> bool {
        self.destructive
    }

    /// Whether the tool reaches outside services.
    pub fn is_open_world(&self) -> bool {
        self.open_world
    }

    /// Whether the tool cannot be called without naming a project folder.
    pub fn needs_project(&self) -> bool {
        self.project == ProjectArgument::Required
    }

    pub(crate) fn is_refreshable(&self) -> bool {
        self.refreshable
    }

    /// What the model reads about the tool.
    pub fn description(&self) -> &str {
        &self.input().0
    }

    /// The schema of the arguments.
    pub fn input_schema(&self) -> &Arc<Object> {
        self.parsed_input.get_or_init(|| schema::parsed(self.input_json()))
    }

    pub(crate) fn input_json(&self) -> &RawValue {
        &self.input().1
    }

    /// The schema of the tool's own result fields. The registry may add `warnings`, `suggestions`, `errors`,
    /// `complete` and `dataset` to any result.
    pub fn output_schema(&self) -> &Arc<Object> {
        self.own_output.object()
    }

    /// What clients are sent of [`Self::output_schema`]. Whole schemas would double the tool list and its cost.
    pub(crate) fn output_outline(&self) -> Option<&Derived> {
        self.publishes_output.then_some(&self.own_outline)
    }

    /// One line: the name, then the input schema, the outline and the output schema, each after a tab.
    pub(crate) fn schemas(&self) -> String {
        let schemas = [&self.own_input, &self.own_outline, &self.own_output].map(|it| it.json().get());
        format!("{}\t{}\n", self.name, schemas.join("\t"))
    }

    /// Uses the tool's own line, if there is one, of what [`Self::schemas`] gave earlier.
    pub(crate) fn find_schemas_in(&mut self, lines: &[&'static str]) {
        let own = lines.iter().find_map(|line| line.strip_prefix(&self.name)?.strip_prefix('\t'));
        let stored = own.into_iter().flat_map(|line| line.splitn(3, '\t'));
        for (schema, json) in [&mut self.own_input, &mut self.own_outline, &mut self.own_output].into_iter().zip(stored)
        {
            schema.stored = Some(json);
        }
    }

    /// The description, and the input schema with the arguments that the registry adds.
    fn input(&self) -> &(String, Box<RawValue>) {
        self.input.get_or_init(|| {
            let mut input = Shallow::of(self.own_input.json());
            let [project, save_as, refresh] = [
                r#"{"type":"string","description":"Absolute path of the folder"}"#,
                r#"{"type":"string","description":"Dataset name, for sql"}"#,
                r#"{"type":"boolean","description":"Skip the cache"}"#,
            ]
            .map(schema::raw);
            if self.project != ProjectArgument::None {
                input.properties.shift_insert(0, "project".into(), project);
            }
            input.properties.extend(self.savable.then(|| ("saveAs".into(), save_as)));
            input.properties.extend(self.refreshable.then(|| ("refresh".into(), refresh)));
            if self.project == ProjectArgument::Required {
                input.required.insert(0, "project".into());
            }
            (std::mem::take(&mut input.description) + &self.note, to_raw_value(&input).unwrap_or_default())
        })
    }
}
