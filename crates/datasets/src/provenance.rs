//! What a dataset's rows rest on, which whoever reads a citation of them must be told.

use std::collections::BTreeSet;
use std::path::Path;

use jiff::Timestamp;
use model::{Flag, Origin, Source};
use serde_json::Value;
use toolkit::{Session, ToolError};

use crate::{About, Datasets, IMPORT_FILE, SQL};

const LONGEST_QUERY_IN_TITLE: usize = 400;

impl Datasets {
    /// The files behind the dataset that this call makes: the one that it imports, or those behind what it queries.
    pub(crate) async fn imported_files(&self, session: &Session) -> Result<BTreeSet<String>, ToolError> {
        let argument = |name| session.arguments().and_then(|all| all.get(name)?.as_str()).unwrap_or_default();
        Ok(match session.tool() {
            // Without its folder, which a shared report should not give away.
            IMPORT_FILE => {
                Path::new(argument("filename")).file_name().iter().map(|name| name.display().to_string()).collect()
            }
            SQL => {
                let inputs = self.named_in(session, argument("query")).await?;
                inputs.into_iter().flat_map(|about| about.imported_files).collect()
            }
            _ => BTreeSet::new(),
        })
    }
}

/// Whether a tool could not get some of its rows or details, which leaves their cells as empty as "none" would. In a query's
/// result, `failed` is only data.
pub(crate) fn has_failed_rows(session: &Session, rows: &[Value]) -> bool {
    let has_failed =
        |row: &Value| row["status"] == "failed" || row["failed"].as_array().is_some_and(|it| !it.is_empty());
    session.tool() != SQL && rows.iter().any(has_failed)
}

/// The origin of a query's result.
pub(crate) fn of_query(query: &str, inputs: &[About]) -> Option<Origin> {
    let source = Source::new("Sourcebook", format!("dataset:{}", inputs.first()?.name), Timestamp::now());
    let names: Vec<_> = inputs.iter().map(|about| about.name.as_str()).collect();
    Some(computed(source, &format!("SQL over {}", names.join(", ")), Some(query), inputs))
}

/// The origin of a row that has none of its own.
pub(crate) fn of_row(about: &About, table: &str, rowid: u64) -> Origin {
    let source = |provider| Source::new(provider, format!("dataset:{}.{table}.{rowid}", about.name), about.created_at);
    let (row, inputs) = (format!("Row {rowid} of {}.{table}", about.name), std::slice::from_ref(about));
    let query = about.arguments.get("query").and_then(Value::as_str).filter(|_| about.tool == SQL);
    if about.tool != IMPORT_FILE {
        return computed(source("Sourcebook"), &format!("{row}, made by {}", about.tool), query, inputs);
    }
    let mut origin = computed(source("Imported file"), &row, None, inputs);
    origin.flags.retain(|flag| *flag != Flag::Derived);
    origin
}

/// A query can add values of its own to what it reads, so the title, which a report prints, shows it.
fn computed(source: Source, what: &str, query: Option<&str>, inputs: &[About]) -> Origin {
    let files: BTreeSet<_> = inputs.iter().flat_map(|about| &about.imported_files).map(String::as_str).collect();
    let mut origin = Origin { flags: vec![Flag::Derived], ..Origin::new(source, what) };
    if !files.is_empty() {
        origin.flags.push(Flag::Imported);
        origin.title += &format!(" (from {})", Vec::from_iter(files).join(", "));
    }
    origin.flags.extend(inputs.iter().any(|about| !about.complete).then_some(Flag::Incomplete));
    if let Some(query) = query {
        let line = query.split_whitespace().collect::<Vec<_>>().join(" ");
        let end = line.floor_char_boundary(LONGEST_QUERY_IN_TITLE);
        origin.title += &format!(": {}{}", &line[..end], if end < line.len() { "…" } else { "" });
    }
    origin
}
