//! How a call ends: a success or a failure.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Group, Object, ToolError, render};

/// Text or bytes with a media type: the body of a resource, or an attachment to a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Content {
    /// A file name for an attachment, or a URI for an embedded resource. May be empty.
    pub name: String,
    /// The media type, such as `image/png`.
    pub media_type: String,
    /// The bytes.
    pub bytes: Vec<u8>,
}

impl Content {
    /// Content with no name.
    pub fn new(media_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: String::new(), media_type: media_type.to_owned(), bytes: bytes.into() }
    }

    /// Sets the name.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// The bytes as a string, if the media type is a textual one.
    pub fn as_text(&self) -> Option<&str> {
        let textual = self.media_type.starts_with("text/") || self.media_type.ends_with("json");
        textual.then(|| std::str::from_utf8(&self.bytes).ok()).flatten()
    }
}

/// A call that gave an answer.
#[derive(Clone, Debug)]
pub struct Success {
    /// The result: a flat object with no nulls.
    pub data: Object,
    /// Whether the caller asked for the text alone.
    pub text_only: bool,
    /// Images and other files that go with it.
    pub attachments: Vec<Content>,
}

impl Success {
    /// The whole result as compact Markdown.
    pub fn text(&self) -> String {
        render::markdown(&self.data)
    }

    /// The result as JSON.
    pub fn into_json(self) -> Value {
        self.data.into()
    }
}

/// A call that gave no answer. Its JSON is what an MCP client is shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    /// What went wrong, most frequent first. Never empty.
    pub errors: Vec<Group>,
    /// Warnings recorded before the end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The id on the call's log lines.
    pub request_id: String,
}

impl Failure {
    /// The code of the most frequent error.
    pub fn code(&self) -> &str {
        self.errors.first().map_or("", |group| &group.code)
    }

    /// The failure as compact JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.errors.iter().map(Group::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Failure {}

/// Lets a tool pass on the failure of an inner call with `?`.
impl From<Failure> for ToolError {
    fn from(failure: Failure) -> Self {
        let mut groups = failure.errors.into_iter();
        let Some(first) = groups.next() else { return Self::internal("A failure without errors") };
        let contexts: Vec<_> = first.contexts.into_iter().chain(groups.map(|group| group.to_string())).collect();
        Self::new(first.code, first.message.unwrap_or_default()).context(contexts.join("; "))
    }
}
