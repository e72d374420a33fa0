//! The shape of the async functions behind tools, resources and completions.

use futures::future::BoxFuture;

use crate::{Session, ToolError};

/// Any `async fn(&State, &Session, Input) -> Result<Output, ToolError>`.
pub trait Handler<'a, S, I, O>: Send + Sync + 'static {
    /// Starts the function.
    fn start(&self, state: &'a S, session: &'a Session, input: I) -> BoxFuture<'a, Result<O, ToolError>>;
}

impl<'a, S: 'a, I, O, F, Fut> Handler<'a, S, I, O> for F
where
    F: Fn(&'a S, &'a Session, I) -> Fut + Send + Sync + 'static,
    Fut: Future<Output = Result<O, ToolError>> + Send + 'a,
{
    fn start(&self, state: &'a S, session: &'a Session, input: I) -> BoxFuture<'a, Result<O, ToolError>> {
        Box::pin(self(state, session, input))
    }
}

/// A handler together with its state.
pub(crate) trait Bound<I, O>: Send + Sync {
    fn run<'a>(&'a self, session: &'a Session, input: I) -> BoxFuture<'a, Result<O, ToolError>>;
}

impl<S: Send + Sync, I, O, F: for<'a> Handler<'a, S, I, O>> Bound<I, O> for (S, F) {
    fn run<'a>(&'a self, session: &'a Session, input: I) -> BoxFuture<'a, Result<O, ToolError>> {
        self.1.start(&self.0, session, input)
    }
}

/// Suggests values for one argument of a prompt, or one variable of a resource template.
pub(crate) struct Completer {
    pub argument: &'static str,
    pub suggest: Box<dyn Bound<String, Vec<String>>>,
}
