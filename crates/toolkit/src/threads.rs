//! Work off the async threads, and the locks that it shares with them.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::ToolError;

type Anything = Box<dyn Any + Send>;

/// Runs CPU-heavy or blocking work on another thread, under the current log span.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, ToolError> {
    let answer = spawn(Box::new(move || Box::new(work()))).await.map_err(ToolError::internal)?;
    answer.downcast().map(|answer| *answer).map_err(|_| ToolError::internal("A thread gave another type"))
}

/// Not generic, because tokio compiles a whole task for each type of closure.
fn spawn(work: Box<dyn FnOnce() -> Anything + Send>) -> tokio::task::JoinHandle<Anything> {
    let span = tracing::Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work))
}

/// Locks a mutex whose data stays valid even if a tool panicked while holding it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
