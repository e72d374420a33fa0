//! `export_dataset`, and the resource that stands in for its file.

use std::path::Path;

use datasets::{Column, Datasets, Kind, Rows, quoted};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolkit::{Content, Draft, Session, ToolError, Variables};

use crate::write::{Allowance, Format, Outlet, Sink, failed};
use crate::{INCOMPLETE_COLUMN, extension};

pub const TEMPLATE: &str = "export://{format}/{kind}/{what}";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'.');
/// A resource is one message, held whole in memory.
const LARGEST_DOWNLOAD: u64 = 32 << 20;
/// Cells of this size seldom compress to less than the largest download.
const LARGEST_DOWNLOAD_CELLS: u64 = 256 << 20;

/// Write a dataset or query to a file.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// .csv .tsv .xlsx .jsonl; .ris for articles
    filename: String,
    /// name or name.table
    dataset: Option<String>,
    /// Or a SELECT
    query: Option<String>,
    /// Replace the file
    #[serde(default)]
    overwrite: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    complete: Option<bool>,
    path: Option<String>,
    /// The file as an MCP resource, where the server may write to no folder
    download: Option<String>,
    row_count: u64,
    bytes: u64,
}

pub enum What {
    Dataset(String),
    Query(String),
}

pub struct Written {
    pub rows: u64,
    pub is_complete: bool,
}

/// One table of the file.
struct Part {
    name: String,
    query: String,
    /// Columns whose type is known, by name.
    known: Vec<Column>,
    is_partial: bool,
}

pub async fn run(datasets: &Datasets, session: &Session, input: Input) -> Result<Output, ToolError> {
    let what = match (input.dataset, input.query) {
        (Some(name), None) => What::Dataset(name.trim().to_owned()),
        (None, Some(query)) => What::Query(query),
        _ => return Err(ToolError::invalid("Give either dataset or query")),
    };
    let ending = extension(Path::new(&input.filename));
    let format = Format::of(&ending)?;
    let output = |Written { rows, is_complete }, bytes| Output {
        complete: (!is_complete).then_some(false),
        path: None,
        download: None,
        row_count: rows,
        bytes,
    };
    if session.registry().options().project_roots.is_empty() {
        let (written, bytes) = in_memory(datasets, session, &what, format).await?;
        let (kind, text) = match &what {
            What::Dataset(name) => ("dataset", name),
            What::Query(query) => ("query", query),
        };
        let download = format!("export://{ending}/{kind}/{}", utf8_percent_encode(text, ESCAPED));
        return Ok(Output { download: Some(download), ..output(written, bytes.len() as u64) });
    }

    let path = session.project()?.resolve_visible(&input.filename)?;
    if Format::of(&extension(&path))? != format {
        return Err(ToolError::new(Draft::EXISTS, format!("{} is a link to a file of another type", input.filename)));
    }
    let (draft, file) = Draft::open(&path, input.overwrite)?;
    let written = write(datasets, session, &what, format, Outlet::unlimited(file)).await?;
    let bytes = session.blocking(|| draft.finish()).await??;
    Ok(Output { path: Some(path.display().to_string()), ..output(written, bytes) })
}

pub async fn download(datasets: &Datasets, session: &Session, variables: Variables) -> Result<Content, ToolError> {
    let variable = |name: &str| variables.get(name).cloned().unwrap_or_default();
    let what =
        if variable("kind") == "query" { What::Query(variable("what")) } else { What::Dataset(variable("what")) };
    let format = Format::of(&variable("format"))?;
    Ok(Content::new(format.media_type(), in_memory(datasets, session, &what, format).await?.1))
}

async fn in_memory(
    datasets: &Datasets,
    session: &Session,
    what: &What,
    format: Format,
) -> Result<(Written, Vec<u8>), ToolError> {
    let (file, path) = tempfile::NamedTempFile::new().map_err(failed)?.into_parts();
    let (file_bytes, cell_bytes) = (Allowance::of(LARGEST_DOWNLOAD), Allowance::of(LARGEST_DOWNLOAD_CELLS));
    let outlet = Outlet { file, file_bytes: file_bytes.clone(), cell_bytes: cell_bytes.clone() };
    let written = write(datasets, session, what, format, outlet).await;
    if file_bytes.is_passed() || cell_bytes.is_passed() {
        let message = format!(
            "With no project folder, an export may take {} MiB, and a workbook {} MiB before compression",
            LARGEST_DOWNLOAD >> 20,
            LARGEST_DOWNLOAD_CELLS >> 20
        );
        return Err(ToolError::new("EXPORT_TOO_LARGE", message).context("Export it in parts, with LIMIT and OFFSET"));
    }
    Ok((written?, session.blocking(move || std::fs::read(&path)).await?.map_err(failed)?))
}

async fn write(
    datasets: &Datasets,
    session: &Session,
    what: &What,
    format: Format,
    file: Outlet,
) -> Result<Written, ToolError> {
    if format == Format::Ris {
        return crate::articles::write(datasets, session, what, file).await;
    }
    let (mut sink, mut is_complete) = (Sink::new(format, file), true);
    for Part { name, query, known, is_partial } in parts(datasets, session, what, format).await? {
        is_complete &= !is_partial;
        let copy = move |mut columns: Vec<String>, rows: Rows| {
            let kind = |name: &String| known.iter().find(|it| it.name == *name).map_or(Kind::Text, |it| it.kind);
            let kinds: Vec<_> = columns.iter().map(kind).collect();
            let flag = is_partial.then(|| datasets::distinct(INCOMPLETE_COLUMN, columns.iter().map(String::as_str)));
            columns.extend(flag);
            let complete = |mut cells: Vec<Value>| {
                cells.iter_mut().zip(&kinds).for_each(|(cell, kind)| kind.restore(cell));
                cells.extend(is_partial.then_some(Value::Bool(true)));
                cells
            };
            sink.table(&name, &columns, &mut rows.map(|row| row.map(complete))).map(|()| sink)
        };
        sink = datasets.select(session, &query, copy).await?.value;
    }
    let rows = session.blocking(move || sink.finish()).await??;
    Ok(Written { rows, is_complete })
}

async fn parts(datasets: &Datasets, session: &Session, what: &What, format: Format) -> Result<Vec<Part>, ToolError> {
    let reference = match what {
        What::Query(query) => {
            let inputs = datasets.named_in(session, query).await?;
            let is_partial = inputs.iter().any(|about| !about.complete);
            let columns = inputs.into_iter().flat_map(|about| about.tables).flat_map(|table| table.columns);
            // A number under a flag's name may be a sum of flags, but a list is still a list.
            let known = columns.filter(|column| column.kind == Kind::Json).collect();
            return Ok(vec![Part { name: "result".into(), query: query.clone(), known, is_partial }]);
        }
        What::Dataset(reference) => reference,
    };
    let (name, wanted) =
        reference.split_once('.').map_or((reference.as_str(), None), |(name, table)| (name, Some(table)));
    let about = datasets.about(session, name).await?;
    let tables =
        about.tables.iter().filter(|table| wanted.is_none_or(|wanted| table.name.eq_ignore_ascii_case(wanted)));
    let part = |table: &datasets::Table| Part {
        name: table.name.clone(),
        query: format!("SELECT * FROM {}.{} ORDER BY _rowid_", quoted(&about.name), quoted(&table.name)),
        known: table.columns.clone(),
        is_partial: !about.complete,
    };
    let parts: Vec<_> = tables.map(part).collect();
    if parts.is_empty() || (parts.len() > 1 && format != Format::Xlsx) {
        let all: Vec<_> = about.tables.iter().map(|table| format!("{}.{}", about.name, table.name)).collect();
        let fault =
            if parts.is_empty() { "names no table" } else { "has several tables, and only xlsx holds more than one" };
        let message = format!("{reference} {fault}");
        return Err(ToolError::invalid(message).context(format!("Tables: {}", all.join(", "))));
    }
    Ok(parts)
}
