//! What a source makes of a reply: an answer, or a fault.

use std::time::Duration;

use toolkit::ToolError;

/// A reply that was understood. The variant decides how long it is cached.
#[derive(Debug, PartialEq, Eq)]
pub enum Answer<T> {
    /// Cached for the request's lifetime.
    Found(T),
    /// A definite "there is no such thing": cached briefly.
    Absent(T),
    /// True only for the moment, such as "still running": not cached.
    Passing(T),
}

impl<T> Answer<T> {
    const ABSENT_LIFETIME: Duration = Duration::from_secs(15 * 60);

    pub fn into_value(self) -> T {
        let (Self::Found(value) | Self::Absent(value) | Self::Passing(value)) = self;
        value
    }

    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Answer<U> {
        match self {
            Self::Found(value) => Answer::Found(change(value)),
            Self::Absent(value) => Answer::Absent(change(value)),
            Self::Passing(value) => Answer::Passing(change(value)),
        }
    }

    pub(crate) fn lifetime(&self, asked: Duration) -> Duration {
        match self {
            Self::Found(_) => asked,
            Self::Absent(_) => asked.min(Self::ABSENT_LIFETIME),
            Self::Passing(_) => Duration::ZERO,
        }
    }
}

/// A reply that is no answer. It is never cached. Each text is a clause about the service, without its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The service had a passing problem. Tried again; then `UPSTREAM_UNAVAILABLE`.
    Unavailable(String),
    /// The body is not what was due: HTML for JSON, empty, cut short. Tried again; then `UPSTREAM_BAD_REPLY`.
    BadReply(String),
    /// Too many requests. Every process pauses, for `Retry-After` if given; then `UPSTREAM_RATE_LIMITED`.
    RateLimited,
    /// The service refuses us. Never tried again: every process gets `UPSTREAM_BLOCKED` for `Retry-After`, or else
    /// for `rest`.
    Blocked { reason: String, rest: Duration },
    /// Trying again would not help.
    Final(ToolError),
}

impl Fault {
    /// A [`Self::BadReply`] for a body that could not be parsed.
    pub fn unreadable(cause: impl std::fmt::Display) -> Self {
        Self::BadReply(format!("the reply could not be read ({cause})"))
    }
}

impl From<ToolError> for Fault {
    fn from(error: ToolError) -> Self {
        Self::Final(error)
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::unreadable(error)
    }
}
