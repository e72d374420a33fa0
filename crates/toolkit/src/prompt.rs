//! Prompts: messages that a user picks in their client, made from typed arguments.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::arguments::{self, Spellings};
use crate::handler::Completer;
use crate::{Content, Handler, Object, ToolError, schema};

type Write = dyn Fn(Object) -> Result<Vec<Content>, ToolError> + Send + Sync;

/// A prompt. Its description is the doc comment of its input type. Fetching it changes nothing.
pub struct Prompt {
    pub(crate) name: &'static str,
    pub(crate) schema: fn() -> Object,
    pub(crate) completers: Vec<Completer>,
    write: Box<Write>,
}

impl Prompt {
    /// A prompt of one text message.
    pub fn new<I: DeserializeOwned + JsonSchema + 'static>(name: &'static str, write: fn(I) -> String) -> Self {
        Self::with_messages(name, move |input| vec![Content::new("text/plain", write(input))])
    }

    /// A prompt of several messages, which may be images or, if named by a URI, embedded resources.
    pub fn with_messages<I: DeserializeOwned + JsonSchema>(
        name: &'static str,
        write: impl Fn(I) -> Vec<Content> + Send + Sync + 'static,
    ) -> Self {
        let write = move |arguments: Object| {
            serde_json::from_value(arguments.into()).map(&write).map_err(|error| ToolError::invalid(error.to_string()))
        };
        Self { name, schema: schema::input::<I>, completers: Vec::new(), write: Box::new(write) }
    }

    /// Suggests values for `argument`, given what has been typed of it. One with fixed choices needs no such function.
    #[must_use]
    pub fn complete<S: Send + Sync + 'static>(
        mut self,
        argument: &'static str,
        state: S,
        suggest: impl for<'a> Handler<'a, S, String, Vec<String>>,
    ) -> Self {
        self.completers.push(Completer { argument, suggest: Box::new((state, suggest)) });
        self
    }

    /// The messages for these arguments.
    pub fn messages(&self, arguments: Value) -> Result<Vec<Content>, ToolError> {
        let checked = arguments::check(&(self.schema)(), &Spellings::default(), arguments);
        (self.write)(checked.map_err(|mut problems| problems.swap_remove(0))?)
    }
}
