//! Resources: things that a client reads by URI.

use std::collections::BTreeMap;
use std::sync::Arc;

use percent_encoding::percent_decode_str;

use crate::handler::{Bound, Completer};
use crate::{Call, Content, Failure, Handler, Registry, Session, ToolError, dispatch};

/// The values of a template's `{variables}`.
pub type Variables = BTreeMap<String, String>;

/// A resource, or a template if its URI has `{variables}`.
pub struct Resource {
    pub(crate) uri: &'static str,
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) scopes: Vec<String>,
    pub(crate) completers: Vec<Completer>,
    read: Box<dyn Bound<Variables, Content>>,
}

impl Resource {
    /// The code of the error that a resource which does not exist should give.
    pub const NOT_FOUND: &'static str = "RESOURCE_NOT_FOUND";

    /// A resource whose content comes from `read`.
    pub fn new<S: Send + Sync + 'static>(
        uri: &'static str,
        name: &'static str,
        description: &'static str,
        state: S,
        read: impl for<'a> Handler<'a, S, Variables, Content>,
    ) -> Self {
        Self { uri, name, description, scopes: Vec::new(), completers: Vec::new(), read: Box::new((state, read)) }
    }

    /// Adds a scope that callers must hold.
    #[must_use]
    pub fn scope(mut self, scope: &str) -> Self {
        self.scopes.push(scope.to_owned());
        self
    }

    /// Suggests values for `variable`, given what has been typed of it.
    #[must_use]
    pub fn complete<S: Send + Sync + 'static>(
        mut self,
        variable: &'static str,
        state: S,
        suggest: impl for<'a> Handler<'a, S, String, Vec<String>>,
    ) -> Self {
        self.completers.push(Completer { argument: variable, suggest: Box::new((state, suggest)) });
        self
    }

    /// The scopes that a caller must hold.
    pub fn scopes(&self) -> &[String] {
        &self.scopes
    }

    pub(crate) fn is_template(&self) -> bool {
        self.uri.contains('{')
    }

    /// The variables of `uri`, if it is one of this resource's.
    pub fn matches(&self, uri: &str) -> Option<Variables> {
        let mut parts = self.uri.split('{');
        let mut rest = uri.strip_prefix(parts.next()?)?;
        let mut variables = Variables::new();
        for part in parts {
            let (name, literal) = part.split_once('}')?;
            let (value, after) = if literal.is_empty() { (rest, "") } else { rest.split_once(literal)? };
            let value = percent_decode_str(value).decode_utf8().ok().filter(|value| !value.is_empty())?;
            variables.insert(name.to_owned(), value.into_owned());
            rest = after;
        }
        rest.is_empty().then_some(variables)
    }
}

impl Registry {
    /// The scopes that reading `uri` needs.
    pub(crate) fn scopes_to_read(&self, uri: &str) -> &[String] {
        self.resources().iter().find(|resource| resource.matches(uri).is_some()).map_or(&[], Resource::scopes)
    }

    /// Reads a resource.
    pub async fn read(self: &Arc<Self>, uri: &str, call: Call) -> Result<Content, Failure> {
        let session = Session::open(self.clone(), uri, call);
        dispatch::guarded(&session, session.read(uri)).await.map_err(|error| dispatch::failure(&session, error))
    }
}

impl Session {
    /// Reads a resource for the same caller.
    pub async fn read(&self, uri: &str) -> Result<Content, ToolError> {
        let found = self.registry().resources().iter().find_map(|resource| Some((resource, resource.matches(uri)?)));
        let (resource, variables) =
            found.ok_or_else(|| ToolError::new(Resource::NOT_FOUND, format!("There is nothing at {uri}")))?;
        self.caller().authorise(&resource.scopes)?;
        resource.read.run(self, variables).await
    }
}
