//! `sql`.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolkit::{Object, Session, ToolError, render};

use crate::writer::param;
use crate::{About, Dataset, Datasets, Kind, Rows, Writer, pitfalls, provenance};

/// The most that an answer holds in memory, and the most that `saveAs` writes.
const LARGEST_ANSWER: Size = Size { rows: 200_000, bytes: 128 << 20 };
const LARGEST_SAVED: Size = Size { rows: 10_000_000, bytes: 2 << 30 };
const SAVED_BATCH: Size = Size { rows: 2000, bytes: 8 << 20 };
const SAVED_TABLE: &str = "result";
const SAVED_PREVIEW: usize = 5;
/// A source holds this many rows of a result; later ones are cited through their dataset.
const MOST_KEPT_ROWS: usize = 500;

/// Run one read-only SQLite query over datasets; joins work. With no query, list datasets and columns.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// A table is dataset.table; json_each() reads a json column
    #[schemars(length(max = 1_000_000))]
    query: Option<String>,
    /// Keep the result as a dataset of this name
    save_as: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    row_count: Option<usize>,
    /// Columns that are null in every row given. A row leaves out its null cells.
    null_columns: Option<Vec<String>>,
    rows: Option<Vec<Object>>,
    dataset: Option<Dataset>,
    resource: Option<String>,
    dataset_count: Option<usize>,
    datasets: Option<Vec<Listed>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Listed {
    #[serde(flatten)]
    dataset: Dataset,
    made_by: String,
    #[schemars(with = "String")]
    created_at: Timestamp,
}

#[derive(Clone, Copy, Default)]
struct Size {
    rows: usize,
    bytes: usize,
}

impl Size {
    fn add(&mut self, row: &[Value]) {
        self.rows += 1;
        self.bytes += row.iter().map(|cell| 64 + cell.as_str().map_or(0, str::len)).sum::<usize>();
    }

    fn exceeds(self, limit: Self) -> bool {
        self.rows > limit.rows || self.bytes > limit.bytes
    }
}

struct Gathered {
    columns: Vec<String>,
    shown: Vec<Object>,
    count: usize,
    writer: Option<Writer>,
}

pub async fn run(datasets: &Datasets, session: &Session, input: Input) -> Result<Output, ToolError> {
    let Some(query) = input.query else { return list(datasets, session).await };
    if let Some(name) = &input.save_as {
        datasets.check_name(session, name).await?;
    }
    let target = input.save_as.is_some().then(|| datasets.clone());
    let gather = move |columns, rows: Rows| gather(columns, rows, target.map(|it| it.writer()).transpose()?);
    let selection = datasets.select(session, &query, gather).await?;
    // A query that names no dataset holds only what its author typed, which is no evidence.
    if selection.datasets.is_empty() || selection.datasets.iter().any(|about| about.unsourced) {
        session.unsourced();
    }
    let Gathered { columns, shown, count, writer } = selection.value;
    if count == 0 && pitfalls::compares_words(&query) {
        session.suggest("= and IN tell upper from lower case; LIKE does not");
    }
    let dataset = match writer {
        Some(writer) => Some(datasets.save(session, writer, input.save_as.as_deref()).await?),
        None => None,
    };
    let null_columns: Vec<_> =
        columns.into_iter().filter(|name| !shown.iter().any(|row| row.contains_key(name))).collect();
    Ok(Output {
        row_count: Some(count),
        null_columns: Some(null_columns).filter(|names| !names.is_empty() && count > 0),
        resource: keep(session, &query, &selection.datasets, &shown, count).await,
        rows: Some(shown),
        dataset,
        ..Output::default()
    })
}

fn gather(columns: Vec<String>, rows: Rows, mut writer: Option<Writer>) -> Result<Gathered, ToolError> {
    let (limit, advice) = match writer {
        Some(_) => (LARGEST_SAVED, "Add a WHERE or LIMIT"),
        None => (LARGEST_ANSWER, "Add a WHERE or LIMIT, or use saveAs"),
    };
    let (mut total, mut batch_size) = (Size::default(), Size::default());
    let (mut shown, mut batch) = (Vec::new(), Vec::new());
    for row in rows {
        let row = row?;
        total.add(&row);
        if total.exceeds(limit) {
            let message = format!("A result may have {} rows and {} MiB", limit.rows, limit.bytes >> 20);
            return Err(ToolError::new("SQL_LIMIT", message).context(advice));
        }
        if writer.is_none() || shown.len() < SAVED_PREVIEW {
            let cells = columns.iter().zip(&row).filter(|(_, cell)| !cell.is_null());
            shown.push(cells.map(|(name, cell)| (name.clone(), cell.clone())).collect());
        }
        if let Some(writer) = &mut writer {
            batch_size.add(&row);
            batch.push(row);
            if batch_size.exceeds(SAVED_BATCH) {
                write_batch(writer, &columns, &std::mem::take(&mut batch))?;
                batch_size = Size::default();
            }
        }
    }
    if let Some(writer) = &mut writer {
        write_batch(writer, &columns, &batch)?;
    }
    Ok(Gathered { columns, shown, count: total.rows, writer })
}

/// A column with no value in the batch is declared as the narrowest type, which changes no other.
fn write_batch(writer: &mut Writer, columns: &[String], batch: &[Vec<Value>]) -> Result<(), ToolError> {
    let kind = |place: usize| {
        let values = batch.iter().map(|row| &row[place]).filter(|cell| !cell.is_null());
        values.map(Kind::of).fold(Kind::Integer, Kind::widen)
    };
    writer.declare(SAVED_TABLE, &Vec::from_iter(columns.iter().enumerate().map(|(at, name)| (&**name, kind(at)))))?;
    batch.iter().try_for_each(|row| writer.insert(SAVED_TABLE, &Vec::from_iter(row.iter().map(param))))
}

/// Keeps the result as a derived source, with its query and inputs, so that a computed figure can be cited.
async fn keep(session: &Session, query: &str, inputs: &[About], rows: &[Object], count: usize) -> Option<String> {
    let input = |about: &About| {
        let state = if about.complete { "" } else { ", incomplete" };
        format!("{} ({}, {}{state})", about.name, about.tool, about.created_at)
    };
    let origin = provenance::of_query(query, inputs)?;
    let rows = &rows[..rows.len().min(MOST_KEPT_ROWS)];
    let datasets: Vec<_> = inputs.iter().map(input).collect();
    let record = serde_json::json!({"query": query, "datasets": datasets, "rowCount": count, "rows": rows});
    session.keep(&origin, render::markdown(record.as_object()?)).await
}

async fn list(datasets: &Datasets, session: &Session) -> Result<Output, ToolError> {
    let listed = |about: About| {
        let call = format!("{} {}", about.tool, Value::Object(about.arguments.clone()));
        Listed {
            dataset: Dataset::from(&about),
            made_by: call.chars().take(160).collect(),
            created_at: about.created_at,
        }
    };
    let all: Vec<_> = datasets.list(session).await?.into_iter().map(listed).collect();
    Ok(Output { dataset_count: Some(all.len()), datasets: Some(all), ..Output::default() })
}
