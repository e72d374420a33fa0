//! A registry as an rmcp server.
#![expect(deprecated, reason = "clients before 2026-07-28 set log levels and subscribe on their connection")]

use std::sync::Arc;
use std::time::{Duration, Instant};

use rmcp::handler::server::common::reject_cursor;
use rmcp::handler::server::router::tool::{ToolRoute, ToolRouter};
use rmcp::model::{self, CacheScope, PaginatedRequestParams, Reference};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::convert;
use super::notify::{self, Connection, Relay};
use crate::{Call, Caller, Failure, Registry, Resource, Session, dispatch, lock, schema};

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

/// The catalogue never changes while the server runs.
const LIST_TTL_MS: u64 = 3_600_000;
const MOST_COMPLETIONS: usize = 100;

/// Serves a registry to one MCP connection, in any protocol revision.
#[derive(Clone)]
pub struct Server {
    pub(super) registry: Arc<Registry>,
    /// Whether the transport adds the tools to their list, which spares parsing the schemas into rmcp's types.
    pub(super) transport_lists_tools: bool,
    connection: Arc<Connection>,
    pub(super) sessionless: Option<Arc<Sessionless>>,
}

/// Gets a tool's name, the code that its call failed with if it did, and how long the call took.
type Tally = dyn Fn(&str, Option<&str>, Duration) + Send + Sync;

/// What differs when each request stands alone, so that nothing may be asked of a connection.
#[cfg_attr(not(feature = "http"), allow(dead_code))]
pub(super) struct Sessionless {
    pub announces_changes: bool,
    /// Ends the `subscriptions/listen` streams, which would hold up a shutdown for ever.
    pub closing: CancellationToken,
    pub tally: Box<Tally>,
}

/// Makes a list result that a client may cache. What a caller with scopes sees is theirs alone.
macro_rules! cacheable {
    ($result:ty, $caller:expr, $items:expr) => {{
        let mut result = <$result>::with_all_items($items.collect());
        result.ttl_ms = Some(LIST_TTL_MS);
        result.cache_scope = Some(if $caller.scopes.is_some() { CacheScope::Private } else { CacheScope::Public });
        Ok(result)
    }};
}

impl Server {
    /// A server for `registry`.
    pub fn new(registry: impl Into<Arc<Registry>>) -> Self {
        Self { registry: registry.into(), transport_lists_tools: false, connection: Arc::default(), sessionless: None }
    }

    fn session<M: model::ConstString>(&self) -> Result<&Arc<Connection>, ErrorData> {
        self.sessionless.is_none().then_some(&self.connection).ok_or_else(ErrorData::method_not_found::<M>)
    }

    /// Adds the listed tools to the router of an existing rmcp server. To serve resources and prompts there too,
    /// forward those methods of its [`ServerHandler`] to this one.
    pub fn mount<S: Send + Sync + 'static>(&self, router: &mut ToolRouter<S>) {
        for tool in self.registry.listed_tools(&Caller::default()) {
            let server = self.clone();
            router.add_route(ToolRoute::new_dyn(convert::tool(tool), move |call| {
                let server = server.clone();
                Box::pin(async move { server.run_tool(&call.name, call.arguments, &call.request_context).await })
            }));
        }
    }

    /// The [`Caller`] that middleware put in the HTTP request's extensions, or else the local user.
    fn caller(context: &Context) -> Caller {
        let request = context.extensions.get::<http::request::Parts>();
        let caller = request.and_then(|request| request.extensions.get::<Caller>()).cloned().unwrap_or_default();
        Caller {
            client: context.client_info().map(|client| format!("{} {}", client.name, client.version)),
            interface: if request.is_some() { crate::Interface::Http } else { crate::Interface::Stdio },
            ..caller
        }
    }

    fn terms(&self, context: &Context) -> Call {
        let options = self.registry.options();
        Call {
            caller: Self::caller(context),
            budget: Some(options.result_chars),
            time_limit: Some(options.call_time),
            cancel: context.ct.clone(),
            ..Call::default()
        }
    }

    async fn run_tool(
        &self,
        name: &str,
        arguments: Option<crate::Object>,
        context: &Context,
    ) -> Result<model::CallToolResponse, ErrorData> {
        let (sender, events) = mpsc::unbounded_channel();
        let terms = Call { events: Some(sender), ..self.terms(context) };
        let call = self.registry.call(name, arguments.unwrap_or_default().into(), terms);
        let started = Instant::now();
        let outcome = Relay::new(context, &self.connection).during(events, call).await;
        let tool = self.registry.tool(name).filter(|tool| self.registry.is_listed(tool));
        if let (Some(tool), Some(sessionless)) = (tool, &self.sessionless) {
            (sessionless.tally)(tool.name(), outcome.as_ref().err().map(Failure::code), started.elapsed());
        }
        match outcome {
            Err(failure) if tool.is_none() => Err(ErrorData::invalid_params(failure.to_string(), None)),
            outcome => Ok(convert::outcome(outcome, tool.is_some_and(|tool| tool.json_text)).into()),
        }
    }

    fn resources<'a>(&'a self, caller: &'a Caller, templates: bool) -> impl Iterator<Item = &'a Resource> {
        let all = self.registry.resources().iter();
        all.filter(move |resource| resource.is_template() == templates && caller.holds_all(resource.scopes()))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> model::ServerConfig {
        let mut capabilities = model::ServerCapabilities::default();
        capabilities.tools = Some(Default::default());
        capabilities.prompts = Some(Default::default());
        capabilities.completions = Some(Default::default());
        capabilities.logging = Some(Default::default());
        let announces_changes = self.sessionless.as_ref().is_none_or(|it| it.announces_changes);
        capabilities.resources.get_or_insert_default().subscribe = announces_changes.then_some(true);
        let options = self.registry.options();
        let mut info = model::ServerConfig::new(capabilities);
        info.instructions.clone_from(&options.instructions);
        info.with_server_info(model::Implementation::new(&options.name, &options.version))
    }

    async fn initialize(
        &self,
        request: model::InitializeRequestParams,
        context: Context,
    ) -> Result<model::InitializeResult, ErrorData> {
        let mut result = self.negotiate_initialize(&request)?;
        context.peer.set_peer_info(request);
        if self.sessionless.is_some() {
            result.capabilities.logging = None;
            result.capabilities.resources = Some(Default::default());
        }
        Ok(result)
    }

    async fn list_tools(&self, page: Page, context: Context) -> Result<model::ListToolsResult, ErrorData> {
        reject_cursor(page.as_ref())?;
        let caller = Self::caller(&context);
        let tools = self.registry.listed_tools(&caller).filter(|_| !self.transport_lists_tools);
        cacheable!(model::ListToolsResult, caller, tools.map(convert::tool))
    }

    async fn call_tool(
        &self,
        request: model::CallToolRequestParams,
        context: Context,
    ) -> Result<model::CallToolResponse, ErrorData> {
        self.run_tool(&request.name, request.arguments, &context).await
    }

    async fn list_resources(&self, page: Page, context: Context) -> Result<model::ListResourcesResult, ErrorData> {
        reject_cursor(page.as_ref())?;
        let caller = Self::caller(&context);
        let listed = |it: &Resource| model::Resource::new(it.uri, it.name).with_description(it.description);
        cacheable!(model::ListResourcesResult, caller, self.resources(&caller, false).map(listed))
    }

    async fn list_resource_templates(
        &self,
        page: Page,
        context: Context,
    ) -> Result<model::ListResourceTemplatesResult, ErrorData> {
        reject_cursor(page.as_ref())?;
        let caller = Self::caller(&context);
        let listed = |it: &Resource| model::ResourceTemplate::new(it.uri, it.name).with_description(it.description);
        cacheable!(model::ListResourceTemplatesResult, caller, self.resources(&caller, true).map(listed))
    }

    async fn read_resource(
        &self,
        request: model::ReadResourceRequestParams,
        context: Context,
    ) -> Result<model::ReadResourceResponse, ErrorData> {
        let content = self.registry.read(&request.uri, self.terms(&context)).await;
        let content = content.map_err(|failure| convert::read_error(&request.uri, &failure))?;
        Ok(model::ReadResourceResult::new(vec![convert::contents(&request.uri, &content)]).into())
    }

    async fn list_prompts(&self, page: Page, context: Context) -> Result<model::ListPromptsResult, ErrorData> {
        reject_cursor(page.as_ref())?;
        cacheable!(
            model::ListPromptsResult,
            Self::caller(&context),
            self.registry.prompts().iter().map(convert::prompt)
        )
    }

    async fn get_prompt(
        &self,
        request: model::GetPromptRequestParams,
        _: Context,
    ) -> Result<model::GetPromptResponse, ErrorData> {
        let prompt = self.registry.prompt(&request.name);
        let prompt = prompt.ok_or_else(|| ErrorData::invalid_params(format!("No prompt {}", request.name), None))?;
        let contents = prompt.messages(request.arguments.unwrap_or_default().into());
        let contents = contents.map_err(|error| ErrorData::invalid_params(error.to_string(), None))?;
        let messages = contents.iter().map(|it| model::PromptMessage::new(model::Role::User, convert::block(it)));
        Ok(model::GetPromptResult::new(messages.collect()).into())
    }

    async fn complete(
        &self,
        request: model::CompleteRequestParams,
        context: Context,
    ) -> Result<model::CompleteResult, ErrorData> {
        let session = Session::open(self.registry.clone(), "complete", self.terms(&context));
        let model::ArgumentInfo { name, value: typed, .. } = request.argument;
        let mut values = Vec::new();
        let completers = match &request.r#ref {
            Reference::Prompt(reference) => self.registry.prompt(&reference.name).map(|prompt| {
                let input = (prompt.schema)();
                let argument = schema::properties(&input).filter(|(known, _)| *known == name);
                let choices = argument.flat_map(|(_, argument)| schema::choices(argument));
                values.extend(choices.filter(|choice| choice.starts_with(&typed)).map(str::to_owned));
                &prompt.completers
            }),
            reference => self
                .resources(session.caller(), true)
                .find(|resource| Some(resource.uri) == reference.as_resource_uri())
                .map(|resource| &resource.completers),
        };
        let completers = completers.ok_or_else(|| ErrorData::invalid_params("No such prompt or template", None))?;
        if let Some(completer) = completers.iter().find(|completer| completer.argument == name) {
            let suggested = dispatch::guarded(&session, completer.suggest.run(&session, typed)).await;
            values = suggested.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        }
        let more = values.len() > MOST_COMPLETIONS;
        values.truncate(MOST_COMPLETIONS);
        let completion = model::CompletionInfo::with_pagination(values, None, more);
        completion.map(model::CompleteResult::new).map_err(|error| ErrorData::internal_error(error, None))
    }

    async fn set_level(&self, request: model::SetLevelRequestParams, _: Context) -> Result<(), ErrorData> {
        *lock(&self.session::<model::SetLevelRequestMethod>()?.log_level) = Some(request.level);
        Ok(())
    }

    async fn subscribe(&self, request: model::SubscribeRequestParams, context: Context) -> Result<(), ErrorData> {
        let connection = self.session::<model::SubscribeRequestMethod>()?;
        connection.subscribe(&self.registry, Self::caller(&context).subject, request.uri, context.peer);
        Ok(())
    }

    async fn unsubscribe(&self, request: model::UnsubscribeRequestParams, _: Context) -> Result<(), ErrorData> {
        self.session::<model::UnsubscribeRequestMethod>()?.unsubscribe(&request.uri);
        Ok(())
    }

    fn accepted_subscription_filter(&self, wanted: &model::SubscriptionFilter) -> Option<model::SubscriptionFilter> {
        Some(wanted.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let caller = Self::caller(context.request_context());
        let closing = self.sessionless.as_ref().map(|it| it.closing.clone()).unwrap_or_default();
        tokio::select! {
            () = notify::listen(&self.registry, &caller, &context) => Ok(()),
            () = closing.cancelled() => Ok(()),
            () = context.cancelled() => Ok(()),
        }
    }
}
