//! What a dataset holds and where it came from.

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use store::Listing;
use toolkit::{Object, Session, ToolError};

use crate::Datasets;

/// The type of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Stored as 0 or 1.
    Boolean,
    Integer,
    Real,
    Text,
    /// A list, as JSON text for `json_each`.
    Json,
}

impl Kind {
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.is_i64() => Self::Integer,
            Value::Number(_) => Self::Real,
            Value::Array(_) | Value::Object(_) => Self::Json,
            _ => Self::Text,
        }
    }

    pub(crate) fn sql(self) -> &'static str {
        match self {
            Self::Boolean | Self::Integer => "INTEGER",
            Self::Real => "REAL",
            Self::Text | Self::Json => "TEXT",
        }
    }

    /// Turns a cell back into the value that was stored: SQLite holds a flag as a number and a list as text.
    pub fn restore(self, cell: &mut Value) {
        match (self, &*cell) {
            (Self::Boolean, Value::Number(number)) => *cell = (number.as_i64() != Some(0)).into(),
            (Self::Json, Value::String(json)) if json.starts_with(['[', '{']) => {
                *cell = serde_json::from_str(json).unwrap_or_else(|_| cell.clone());
            }
            _ => {}
        }
    }

    /// The type that holds the values of both.
    pub(crate) fn widen(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Integer, Self::Real) | (Self::Real, Self::Integer) => Self::Real,
            _ => Self::Text,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub name: String,
    pub rows: u64,
    pub columns: Vec<Column>,
}

impl Table {
    /// The column of this name, or else the only one that differs from it in case, spaces and punctuation alone.
    pub(crate) fn column(&self, name: &str) -> Option<&Column> {
        let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let mut alike = self.columns.iter().filter(|column| letters(&column.name) == letters(name));
        let exact = self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name));
        exact.or_else(|| alike.next().filter(|_| alike.next().is_none()))
    }

    /// The columns as a query needs them, each with its type unless that is text.
    pub(crate) fn column_list(&self) -> String {
        let describe = |Column { name, kind }: &Column| {
            let plain = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
            let name = if plain { name.clone() } else { crate::quoted(name) };
            if *kind == Kind::Text { name } else { format!("{name} {}", format!("{kind:?}").to_lowercase()) }
        };
        self.columns.iter().map(describe).collect::<Vec<_>>().join(", ")
    }
}

/// A dataset's record of itself, which is also in its file's `_about` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct About {
    #[serde(skip)]
    pub name: String,
    pub tool: String,
    pub arguments: Object,
    pub created_at: Timestamp,
    pub complete: bool,
    /// Whether its rows may be the caller's own invention, so that neither they nor a query of them can be cited.
    #[serde(default)]
    pub unsourced: bool,
    /// The names of the files that it was imported or computed from.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub imported_files: BTreeSet<String>,
    pub warnings: Vec<String>,
    pub tables: Vec<Table>,
}

impl About {
    pub(crate) fn of(listing: &Listing) -> Result<Self, ToolError> {
        let about: Self = serde_json::from_str(&listing.about).map_err(store::Error::damaged)?;
        Ok(Self { name: listing.name.clone(), ..about })
    }
}

// The `dataset` field of a result.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Dataset {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete: Option<bool>,
    pub tables: Vec<TableSummary>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TableSummary {
    pub name: String,
    pub rows: u64,
    pub columns: String,
}

impl From<&About> for Dataset {
    fn from(about: &About) -> Self {
        let summary =
            |table: &Table| TableSummary { name: table.name.clone(), rows: table.rows, columns: table.column_list() };
        let tables = about.tables.iter().map(summary).collect();
        Self { name: about.name.clone(), complete: (!about.complete).then_some(false), tables }
    }
}

impl Datasets {
    /// The caller's datasets, the last used first.
    pub async fn list(&self, session: &Session) -> Result<Vec<About>, ToolError> {
        self.catalogue(session).list().await?.iter().map(About::of).collect()
    }

    /// One dataset, or an error that names those there are.
    pub async fn about(&self, session: &Session, name: &str) -> Result<About, ToolError> {
        match self.catalogue(session).find(vec![name.to_lowercase()]).await?.first() {
            Some(listing) => About::of(listing),
            None => {
                let missing = ToolError::new("DATASET_NOT_FOUND", format!("There is no dataset {name}"));
                Err(missing.context(self.known_tables(session).await?))
            }
        }
    }

    /// The caller's latest tables, for an error's context.
    pub(crate) async fn known_tables(&self, session: &Session) -> Result<String, ToolError> {
        Ok(table_names(&self.list(session).await?))
    }
}

pub(crate) fn table_names(datasets: &[About]) -> String {
    const MOST: usize = 30;
    let tables =
        datasets.iter().flat_map(|about| about.tables.iter().map(|table| format!("{}.{}", about.name, table.name)));
    match tables.collect::<Vec<_>>() {
        none if none.is_empty() => "You have no datasets yet".to_owned(),
        all if all.len() <= MOST => format!("Tables: {}", all.join(", ")),
        all => format!("Latest tables: {}. sql with no query lists all", all[..MOST].join(", ")),
    }
}
