//! Errors and warnings, grouped by code. Usable without the rest of the toolkit.

use std::borrow::Cow;
use std::fmt;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

const MAX_GROUPS: usize = 20;
const MAX_CONTEXTS: usize = 10;
const MAX_TEXT_CHARS: usize = 1200;

/// One problem: an error when returned or recorded as one, otherwise a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolError {
    /// A specific code in capitals, such as `COMPOUND_NOT_FOUND`.
    pub code: Cow<'static, str>,
    /// What happened, without repeating the code. May be empty.
    pub message: String,
    /// Which input it concerns, or what to do next. May be empty.
    pub context: String,
}

impl ToolError {
    /// The code of a call, or of a step in it, that ran out of time.
    pub const DEADLINE: &'static str = "DEADLINE_EXCEEDED";

    /// A problem with a code and a message.
    pub fn new(code: impl Into<Cow<'static, str>>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into(), context: String::new() }
    }

    /// An `INVALID_ARGUMENT` error.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new("INVALID_ARGUMENT", message)
    }

    /// An `INTERNAL_ERROR`: a fault of the program, not of its input.
    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new("INTERNAL_ERROR", cause.to_string())
    }

    /// Ends a call with the errors that its session has already recorded, as when every row of a list failed.
    pub fn recorded() -> Self {
        Self::new("", "")
    }

    /// Sets the context.
    #[must_use]
    pub fn context(mut self, context: impl Into<String>) -> Self {
        self.context = context.into();
        self
    }

    /// Whether time ran out, so that the same call again can carry on.
    pub fn is_deadline(&self) -> bool {
        self.code == Self::DEADLINE
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code, sentences(&self.message, &self.context))
    }
}

impl std::error::Error for ToolError {}

/// Every problem that shares one code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    /// The shared code.
    pub code: String,
    /// The message, if all gave the same one. Otherwise each context starts with its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// How many times the code was recorded.
    pub count: usize,
    /// The distinct contexts in first-seen order. If some are left out, the last entry says how many.
    pub contexts: Vec<String>,
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code)?;
        if self.count > 1 {
            write!(f, " ({} times)", self.count)?;
        }
        match sentences(self.message.as_deref().unwrap_or_default(), &self.contexts.join("; ")) {
            text if text.is_empty() => Ok(()),
            text => write!(f, ": {text}"),
        }
    }
}

/// A collection of problems.
///
/// ```
/// use sourcebook_toolkit::{Diagnostics, ToolError};
///
/// let mut problems = Diagnostics::default();
/// problems.record(ToolError::new("SLOW", "Took a while"));
/// for name in ["a.txt", "b.txt"] {
///     problems.record(ToolError::new("MISSING", "No such file").context(name));
/// }
/// assert_eq!(problems.lines(), ["MISSING (2 times): No such file. a.txt; b.txt", "SLOW: Took a while"]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    by_code: IndexMap<Cow<'static, str>, Tally>,
}

#[derive(Clone, Debug, Default)]
struct Tally {
    count: usize,
    distinct: IndexSet<(String, String)>,
}

impl Diagnostics {
    /// Adds one problem.
    pub fn record(&mut self, problem: ToolError) {
        if problem.code.is_empty() {
            return;
        }
        let tally = self.by_code.entry(problem.code).or_default();
        tally.count += 1;
        tally.distinct.insert((problem.message, problem.context));
    }

    /// Adds all of `other`.
    pub fn merge(&mut self, other: &Self) {
        for (code, theirs) in &other.by_code {
            let ours = self.by_code.entry(code.clone()).or_default();
            ours.count += theirs.count;
            ours.distinct.extend(theirs.distinct.iter().cloned());
        }
    }

    /// Whether nothing was recorded.
    pub fn is_empty(&self) -> bool {
        self.by_code.is_empty()
    }

    /// The groups, most frequent first and then in first-seen order. A last `MORE_PROBLEMS` group states any cut.
    pub fn groups(&self) -> Vec<Group> {
        self.groups_with(&|text| text.to_owned())
    }

    /// Each group as one line that starts with its code.
    pub fn lines(&self) -> Vec<String> {
        self.groups().iter().map(Group::to_string).collect()
    }

    /// `clean` runs before long text is cut, so that no part of a secret survives.
    pub(crate) fn groups_with(&self, clean: &dyn Fn(&str) -> String) -> Vec<Group> {
        let mut tallies: Vec<_> = self.by_code.iter().collect();
        tallies.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.count));
        let rest = tallies.split_off(tallies.len().min(MAX_GROUPS));
        let mut groups: Vec<_> = tallies.into_iter().map(|(code, tally)| tally.group(code, clean)).collect();
        if !rest.is_empty() {
            let codes: Vec<&str> = rest.iter().map(|(code, _)| code.as_ref()).collect();
            groups.push(Group {
                code: "MORE_PROBLEMS".into(),
                message: Some(format!("Details of {} more codes are left out", rest.len())),
                count: rest.iter().map(|(_, tally)| tally.count).sum(),
                contexts: vec![shorten(codes.join(", "))],
            });
        }
        groups
    }
}

impl Tally {
    fn group(&self, code: &str, clean: &dyn Fn(&str) -> String) -> Group {
        let first = self.distinct.first().map(|(message, _)| message);
        let shared = first.filter(|first| self.distinct.iter().all(|(message, _)| message == *first));
        let mut all = self
            .distinct
            .iter()
            .map(|(message, context)| if shared.is_some() { context.clone() } else { sentences(message, context) })
            .filter(|context| !context.is_empty());
        let mut contexts: Vec<_> = all.by_ref().take(MAX_CONTEXTS).map(|text| shorten(clean(&text))).collect();
        match all.count() {
            0 => {}
            more => contexts.push(format!("and {more} more")),
        }
        let message = shared.filter(|message| !message.is_empty()).map(|message| shorten(clean(message)));
        Group { code: code.to_owned(), message, count: self.count, contexts }
    }
}

fn sentences(first: &str, second: &str) -> String {
    match (first, second) {
        ("", only) | (only, "") => only.to_owned(),
        _ if first.ends_with(['.', ':', '?']) => format!("{first} {second}"),
        _ => format!("{first}. {second}"),
    }
}

fn shorten(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(MAX_TEXT_CHARS) {
        text.replace_range(end.., " [cut]");
    }
    text
}
