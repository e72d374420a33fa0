//! Builds a dataset's file, a batch of rows at a time. It blocks, so use it inside [`toolkit::Session::blocking`].

use std::borrow::Cow;

use indexmap::IndexMap;
use rusqlite::{Connection, ErrorCode, params_from_iter};
use serde_json::Value;
use tempfile::TempPath;
use toolkit::{ToolError, origin_of};

use crate::{About, Column, Datasets, Kind, Param, Table, quoted};

pub const MOST_COLUMNS: usize = 1000;
/// An object with more fields than this is a map, not a record, and stays one JSON cell.
const MOST_FLATTENED_FIELDS: usize = 40;

/// A dataset being built. Dropping it leaves nothing behind.
pub struct Writer {
    // Before the path, so that the file is closed before it is removed.
    connection: Connection,
    draft: TempPath,
    tables: IndexMap<String, Draft>,
    /// Set this if rows are known to be missing. Every query of the dataset then says so.
    pub is_partial: bool,
}

#[derive(Default)]
struct Draft {
    /// By the name that the rows use, which SQL may not be able to tell from another.
    columns: IndexMap<String, Column>,
    rows: u64,
    insert: String,
}

impl Datasets {
    pub fn writer(&self) -> Result<Writer, ToolError> {
        let draft = self.store.draft_dataset()?;
        let connection = Connection::open(&draft).map_err(failed)?;
        // The file is nobody's until it is whole, so it needs no journal.
        let set_up = "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;
                      CREATE TABLE _origins (table_name TEXT, row INTEGER, origin TEXT)";
        connection.execute_batch(set_up).map_err(failed)?;
        Ok(Writer { connection, draft, tables: IndexMap::new(), is_partial: false })
    }
}

fn failed(error: rusqlite::Error) -> ToolError {
    let place = "a new dataset".to_owned();
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => store::Error::Full { place }.into(),
        _ => store::Error::Unavailable { place, cause: error.to_string() }.into(),
    }
}

impl Writer {
    /// Makes sure that `table` has these columns, even if it gets no rows or they are always null.
    pub fn declare(&mut self, table: &str, columns: &[(&str, Kind)]) -> Result<(), ToolError> {
        let draft = self.tables.entry(table.to_owned()).or_default();
        let (name, exists) = (quoted(table), !draft.columns.is_empty());
        let mut changes = Vec::new();
        for &(field, kind) in columns {
            let is_full = draft.columns.len() == MOST_COLUMNS;
            match draft.columns.get_mut(field) {
                Some(column) => {
                    let (before, after, column_name) = (column.kind, column.kind.widen(kind), quoted(&column.name));
                    column.kind = after;
                    // SQLite converts values to a column's type, so "007" must never meet an INTEGER column.
                    if before.sql() != after.sql() {
                        changes.push(format!(
                            "ALTER TABLE {name} ADD _wider {}; UPDATE {name} SET _wider = {column_name};
                             ALTER TABLE {name} DROP {column_name}; ALTER TABLE {name} RENAME _wider TO {column_name}",
                            after.sql()
                        ));
                    }
                }
                None if is_full => {
                    return Err(ToolError::new("TABLE_TOO_WIDE", format!("A table may have {MOST_COLUMNS} columns")));
                }
                None => {
                    // A column named rowid would take the place of the row's number in a join.
                    let taken = draft.columns.values().map(|it| it.name.as_str()).chain(["rowid"]);
                    let column = Column { name: distinct(field, taken), kind };
                    changes.push(format!("ALTER TABLE {name} ADD {} {}", quoted(&column.name), kind.sql()));
                    draft.columns.insert(field.to_owned(), column);
                }
            }
        }
        if changes.is_empty() {
            return Ok(());
        }
        let list =
            |describe: fn(&Column) -> String| draft.columns.values().map(describe).collect::<Vec<_>>().join(", ");
        if !exists {
            changes =
                vec![format!("CREATE TABLE {name} ({})", list(|it| format!("{} {}", quoted(&it.name), it.kind.sql())))];
        }
        draft.insert =
            format!("INSERT INTO {name} ({}) VALUES ({})", list(|it| quoted(&it.name)), list(|_| "?".into()));
        self.connection.execute_batch(&changes.join(";")).map_err(failed)
    }

    /// Adds one row to a declared table, with its cells in the order of declaration. This is the fast way.
    pub fn insert(&mut self, table: &str, cells: &[Param]) -> Result<(), ToolError> {
        let draft =
            self.tables.get_mut(table).ok_or_else(|| ToolError::internal(format!("{table} was not declared")))?;
        let inserted =
            self.connection.prepare_cached(&draft.insert).and_then(|mut it| it.execute(params_from_iter(cells)));
        draft.rows += inserted.map_err(failed)? as u64;
        Ok(())
    }

    /// Records where the row last added to `table` came from, so that it can become a source when it is cited.
    pub fn set_origin(&mut self, table: &str, origin: &impl serde::Serialize) -> Result<(), ToolError> {
        let row = self.tables.get(table).map_or(0, |draft| draft.rows as i64);
        let origin = serde_json::to_string(origin).map_err(ToolError::internal)?;
        let statement = self.connection.prepare_cached("INSERT INTO _origins VALUES (?, ?, ?)");
        statement.and_then(|mut it| it.execute((table, row, origin))).map(drop).map_err(failed)
    }

    /// Adds JSON rows, and any columns that they need. A nested object gives `outer_inner` columns, a nested list a
    /// JSON cell, a row that is no object a column `value`, and a [`toolkit::Keep`] field the row's origin.
    pub fn append(&mut self, table: &str, rows: &[Value]) -> Result<(), ToolError> {
        let rows: Vec<_> = rows.iter().map(Flat::of).collect();
        let mut kinds: IndexMap<&str, Kind> = IndexMap::new();
        for (field, value) in rows.iter().flat_map(|row| &row.cells) {
            let kind = Kind::of(value);
            kinds.entry(field).and_modify(|known| *known = known.widen(kind)).or_insert(kind);
        }
        if kinds.is_empty() && self.tables.get(table).is_none_or(|draft| draft.columns.is_empty()) {
            kinds.insert("value", Kind::Text);
        }
        self.declare(table, &Vec::from_iter(kinds))?;
        for row in &rows {
            let columns = &self.tables[table].columns;
            let mut cells = vec![None; columns.len()];
            for (field, value) in &row.cells {
                if let Some((index, _, column)) = columns.get_full(field.as_ref()) {
                    let as_text = column.kind.sql() == "TEXT" && !value.is_string();
                    cells[index] = Some(if as_text {
                        Cow::Owned(serde_json::to_string(&without_origins(value)).map_err(ToolError::internal)?.into())
                    } else {
                        Cow::Borrowed(*value)
                    });
                }
            }
            self.insert(
                table,
                &cells.iter().map(|cell| cell.as_deref().map_or(Param::Null, param)).collect::<Vec<_>>(),
            )?;
            row.origin.map(|origin| self.set_origin(table, origin)).transpose()?;
        }
        Ok(())
    }

    /// Indexes a column that queries will join on. Do it after the last row.
    pub fn index(&mut self, table: &str, column: &str) -> Result<(), ToolError> {
        let name = quoted(&format!("{table} by {column}"));
        self.connection
            .execute_batch(&format!("CREATE INDEX {name} ON {} ({})", quoted(table), quoted(column)))
            .map_err(failed)
    }

    pub(crate) fn tables(&self) -> Vec<Table> {
        let table = |(name, draft): (&String, &Draft)| Table {
            name: name.clone(),
            rows: draft.rows,
            columns: draft.columns.values().cloned().collect(),
        };
        self.tables.iter().map(table).collect()
    }

    /// Closes the file. Gives it with a hash of `identity` and its rows, which its date is no part of.
    pub(crate) fn finish(self, identity: &str, about: &About) -> Result<(TempPath, String), ToolError> {
        self.connection.execute_batch("COMMIT").map_err(failed)?;
        let mut hasher = blake3::Hasher::new();
        let hashed = std::fs::File::open(&self.draft)
            .and_then(|file| hasher.update(identity.as_bytes()).update_reader(file).map(drop));
        hashed.map_err(|error| store::Error::io(&self.draft, &error))?;
        let about = serde_json::to_string(about).map_err(ToolError::internal)?;
        self.connection.execute("CREATE TABLE _about AS SELECT ? AS about", [about]).map_err(failed)?;
        self.connection.close().map_err(|(_, error)| failed(error))?;
        Ok((self.draft, hasher.finalize().to_hex()[..32].to_owned()))
    }
}

/// `name`, or `name_2` and so on if SQL would take it for one of `taken` or for the row's number.
pub fn distinct<'a>(name: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let free = |candidate: &String| {
        !taken.clone().chain(["_rowid_", "_wider", ""]).any(|it| it.eq_ignore_ascii_case(candidate))
    };
    std::iter::once(name.to_owned()).chain((2..).map(|copy| format!("{name}_{copy}"))).find(free).unwrap_or_default()
}

/// The cells that [`Writer::append`] makes of a JSON row, by column.
pub fn cells_of(row: &Value) -> Vec<(Cow<'_, str>, &Value)> {
    Flat::of(row).cells
}

#[derive(Default)]
struct Flat<'a> {
    cells: Vec<(Cow<'a, str>, &'a Value)>,
    origin: Option<&'a Value>,
}

impl<'a> Flat<'a> {
    fn of(row: &'a Value) -> Self {
        let mut flat = Self::default();
        match row {
            Value::Object(fields) => fields.iter().for_each(|(name, value)| flat.add(name.into(), value)),
            other => flat.add("value".into(), other),
        }
        flat
    }

    fn add(&mut self, name: Cow<'a, str>, value: &'a Value) {
        match value {
            Value::Null => {}
            _ if origin_of(value).is_some() => self.origin = self.origin.or(origin_of(value)),
            Value::Object(fields) if fields.len() <= MOST_FLATTENED_FIELDS => {
                fields.iter().for_each(|(inner, value)| self.add(format!("{name}_{inner}").into(), value));
            }
            _ => self.cells.push((name, value)),
        }
    }
}

pub(crate) fn param(value: &Value) -> Param<'_> {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Param::Int),
        other => other.as_str().into(),
    }
}

/// A nested value without the [`toolkit::Keep`] fields of its records.
fn without_origins(value: &Value) -> Cow<'_, Value> {
    fn has_origin(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.iter().any(has_origin),
            Value::Object(fields) => origin_of(value).is_some() || fields.values().any(has_origin),
            _ => false,
        }
    }
    let own = |value| without_origins(value).into_owned();
    match value {
        Value::Array(items) if has_origin(value) => Cow::Owned(items.iter().map(own).collect()),
        Value::Object(fields) if has_origin(value) => {
            let kept = fields.iter().filter(|(_, field)| origin_of(field).is_none());
            Cow::Owned(kept.map(|(name, field)| (name.clone(), own(field))).collect())
        }
        _ => Cow::Borrowed(value),
    }
}
