//! The one resolver: from what a person typed to a coin, a protocol or a chain, or else to candidates.

mod coin;
mod contest;
mod join;
mod subject;

pub use coin::Chosen;
#[cfg(test)]
pub use contest::Contest;
pub use join::Lists;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use subject::Located;
use toolkit::{Session, ToolError};

use crate::names::same_ticker;

pub const NOT_FOUND: &str = "TOKEN_NOT_FOUND";
const LONGEST: usize = 200;
const MOST_RIVALS: usize = 3;
const MOST_CANDIDATES: usize = 10;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Token {
    /// Id, slug, contract address, name or ticker
    pub id: Option<String>,
    /// Or its name
    pub token_name: Option<String>,
    /// And/or its ticker
    pub token_ticker: Option<String>,
}

impl Token {
    pub fn of(id: &str) -> Self {
        Self { id: Some(id.to_owned()), ..Self::default() }
    }

    fn given(part: &Option<String>) -> Option<&str> {
        part.as_deref().map(str::trim).filter(|text| !text.is_empty())
    }

    fn id(&self) -> Option<&str> {
        Self::given(&self.id)
    }

    fn name(&self) -> Option<&str> {
        Self::given(&self.token_name)
    }

    fn ticker(&self) -> Option<&str> {
        Self::given(&self.token_ticker)
    }

    fn allows_ticker(&self, ticker: &str) -> bool {
        self.ticker().is_none_or(|given| same_ticker(given, ticker))
    }

    /// What was typed.
    pub fn label(&self) -> String {
        [self.id(), self.name(), self.ticker()].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub fn is_blank(&self) -> bool {
        self.label().is_empty()
    }

    pub fn check(&self) -> Result<(), ToolError> {
        if self.is_blank() {
            return Err(ToolError::new("MISSING_ARGUMENT", "Give id, or tokenName and/or tokenTicker"));
        }
        if [self.id(), self.name(), self.ticker()].into_iter().flatten().any(|text| text.chars().count() > LONGEST) {
            return Err(ToolError::invalid(format!("An id, name or ticker may have at most {LONGEST} characters")));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    #[default]
    Found,
    Ambiguous,
    Mismatch,
    NotFound,
    Invalid,
    Failed,
    Pending,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    pub id: String,
    pub name: Option<String>,
    pub ticker: Option<String>,
    pub market_cap_usd: Option<f64>,
    pub covers: Option<String>,
}

// What was chosen and why, or what there is to choose from.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub status: Status,
    pub id: Option<String>,
    pub name: Option<String>,
    pub ticker: Option<String>,
    pub matched_by: Option<String>,
    pub rivals: Option<Vec<Candidate>>,
    pub candidates: Option<Vec<Candidate>>,
    /// Rivals or candidates not shown.
    pub more: Option<usize>,
}

fn first_few(mut all: Vec<Candidate>, most: usize) -> (Option<Vec<Candidate>>, Option<usize>) {
    let more = all.len().checked_sub(most).filter(|more| *more > 0);
    all.truncate(most);
    (Some(all).filter(|all| !all.is_empty()), more)
}

impl Identity {
    fn found(chosen: Candidate, matched_by: impl Into<String>, rivals: Vec<Candidate>) -> Self {
        let Candidate { id, name, ticker, .. } = chosen;
        let (rivals, more) = first_few(rivals, MOST_RIVALS);
        Self { id: Some(id), name, ticker, matched_by: Some(matched_by.into()), rivals, more, ..Self::default() }
    }

    fn undecided(status: Status, candidates: Vec<Candidate>) -> Self {
        let (candidates, more) = first_few(candidates, MOST_CANDIDATES);
        Self { status, candidates, more, ..Self::default() }
    }

    /// Such as `Aave (AAVE)`.
    pub fn title(&self) -> String {
        let name = self.name.as_deref().or(self.id.as_deref()).unwrap_or_default();
        self.ticker.as_ref().map_or_else(|| name.to_owned(), |ticker| format!("{name} ({ticker})"))
    }

    /// Warns if nothing was chosen, since the answer then has no figures.
    pub fn explain(&self, session: &Session, token: &Token) {
        let (code, message) = match self.status {
            Status::Ambiguous => ("TOKEN_AMBIGUOUS", "No candidate clearly leads. Repeat with the id of one"),
            Status::Mismatch => ("TOKEN_MISMATCH", "These do not name the same token. Repeat with a candidate's id"),
            _ => return,
        };
        session.warn(ToolError::new(code, message).context(token.label()));
    }
}

/// `chosen` is `None` if there are only candidates.
pub struct Resolved<T> {
    pub chosen: Option<T>,
    pub identity: Identity,
}

impl<T> Resolved<T> {
    fn undecided(status: Status, candidates: Vec<Candidate>) -> Self {
        Self { chosen: None, identity: Identity::undecided(status, candidates) }
    }
}

/// A miss, with whatever came near.
fn not_found(code: &'static str, message: String, near: &[Candidate]) -> ToolError {
    let describe = |it: &Candidate| {
        let about: Vec<_> = [&it.name, &it.ticker].into_iter().flatten().map(String::as_str).collect();
        format!("{} ({})", it.id, about.join(", "))
    };
    let near: Vec<_> = near.iter().take(MOST_CANDIDATES).map(describe).collect();
    let advice = match near.is_empty() {
        true => "Give one id, name, ticker or contract address, with nothing around it".to_owned(),
        false => format!("Candidates, by id: {}", near.join(", ")),
    };
    ToolError::new(code, message).context(advice)
}
