//! Which research a call means. No call may write to the wrong one, so `research` can be left out only where there
//! is no doubt: on stdio, while this process has created or named exactly one unfinished research.

use store::research::Research;
use toolkit::{Interface, Session, ToolError, lock};

use crate::text::head;
use crate::{Workspace, resources};

const MOST_CHOICES: u32 = 10;

/// An id as a caller may type it.
pub fn tidy_id(given: &str) -> String {
    given.trim().to_lowercase()
}

impl Workspace {
    /// The researches that this process has created or named, the last used last.
    pub(crate) fn named(&self, session: &Session) -> Vec<String> {
        if session.caller().interface == Interface::Stdio { lock(&self.named).clone() } else { Vec::new() }
    }

    pub(crate) fn note(&self, session: &Session, id: &str) {
        let mut named = lock(&self.named);
        if session.caller().interface == Interface::Stdio && named.last().is_none_or(|last| last != id) {
            named.retain(|known| known != id);
            named.push(id.to_owned());
            resources::changed(session, &resources::ALL);
        }
    }

    /// The researches that a call without `research` could mean. The store is asked each time, since another process
    /// may finish or delete one.
    pub(crate) async fn candidates(&self, session: &Session) -> Result<Vec<String>, ToolError> {
        let named = self.named(session);
        Ok(if named.is_empty() { named } else { self.researches(session).unfinished(named).await? })
    }

    /// The research that a call without `research` means, if there is no doubt.
    pub(crate) async fn current(&self, session: &Session) -> Result<Option<String>, ToolError> {
        Ok(<[_; 1]>::try_from(self.candidates(session).await?).ok().map(|[only]| only))
    }

    /// The research that was given, or else the current one.
    pub(crate) async fn open(&self, session: &Session, given: Option<&str>) -> Result<Research, ToolError> {
        let id = match given {
            Some(given) => tidy_id(given),
            None => match self.current(session).await? {
                Some(id) => id,
                None => {
                    return Err(self.refusal(session, "RESEARCH_REQUIRED", "Say which one is meant in research").await);
                }
            },
        };
        let research = self.found(session, &id, self.researches(session).get(&id).await?).await?;
        self.note(session, &id);
        Ok(research)
    }

    /// Turns the store's `None` into an error that lists the choices.
    pub(crate) async fn found<T>(&self, session: &Session, id: &str, answer: Option<T>) -> Result<T, ToolError> {
        match answer {
            Some(answer) => Ok(answer),
            None => Err(self.refusal(session, "RESEARCH_NOT_FOUND", &format!("No research has the id {id}")).await),
        }
    }

    async fn refusal(&self, session: &Session, code: &'static str, message: &str) -> ToolError {
        let choice = |it: &Research| format!("{} ({}, {})", it.id, head(&it.topic, 50), it.status().as_str());
        let context = match self.researches(session).list(MOST_CHOICES).await {
            Ok(latest) if latest.is_empty() => "There is none yet; create_research_plan starts one".to_owned(),
            Ok(latest) => format!("Latest: {}", latest.iter().map(choice).collect::<Vec<_>>().join("; ")),
            Err(error) => return error.into(),
        };
        ToolError::new(code, message).context(context)
    }
}
