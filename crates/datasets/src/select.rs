//! One read-only query over the datasets that it names, within limits of time and memory.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indexmap::IndexSet;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use serde_json::Value;
use toolkit::{Session, ToolError};

use crate::describe::table_names;
use crate::writer::distinct;
use crate::{About, Datasets, pitfalls, quoted};

const LONGEST_QUERY_TIME: Duration = Duration::from_secs(30);
const LARGEST_VALUE: i32 = 16 << 20;
/// SQLite has only a limit for the whole process.
const MOST_SQLITE_MEMORY: u64 = 512 << 20;
/// SQLite's own limit on attached files.
const MOST_DATASETS: usize = 10;
const READ_ONLY_PRAGMAS: [&str; 5] = ["table_info", "table_xinfo", "table_list", "index_list", "index_info"];

/// The rows of a query, each with one cell for each column.
pub type Rows<'a> = &'a mut dyn Iterator<Item = Result<Vec<Value>, ToolError>>;

/// What a query gave, and the datasets that it named.
pub struct Selection<T> {
    pub value: T,
    pub datasets: Vec<About>,
}

/// Whether this call has read an incomplete dataset, which makes whatever it saves incomplete too.
#[derive(Default)]
pub(crate) struct PartialInput(AtomicBool);

impl PartialInput {
    pub fn was_read(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Datasets {
    /// The datasets that `query` names.
    pub async fn named_in(&self, session: &Session, query: &str) -> Result<Vec<About>, ToolError> {
        self.catalogue(session).find(words_of(query)).await?.iter().map(About::of).collect()
    }

    /// Runs `query` and hands its column names and rows to `consume`, on a blocking thread. An incomplete dataset
    /// gets a `DATASET_INCOMPLETE` warning.
    pub async fn select<T: Send + 'static>(
        &self,
        session: &Session,
        query: &str,
        consume: impl FnOnce(Vec<String>, Rows) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<Selection<T>, ToolError> {
        let catalogue = self.catalogue(session);
        let mut files = Vec::new();
        for listing in catalogue.find(words_of(query)).await? {
            files.push((About::of(&listing)?, catalogue.local_file(&listing).await?));
        }
        if files.len() > MOST_DATASETS {
            let message = format!("One query may name {MOST_DATASETS} datasets");
            return Err(ToolError::new("SQL_LIMIT", message).context("Combine some first, with saveAs"));
        }
        let datasets: Vec<_> = files.iter().map(|(about, _)| about.clone()).collect();
        for about in datasets.iter().filter(|about| !about.complete) {
            session.state::<PartialInput>().0.store(true, Relaxed);
            let warning = ToolError::new("DATASET_INCOMPLETE", "Rows are missing, so counts and absences mean little");
            session.warn(warning.context(format!("{}: {}", about.name, about.warnings.join(" "))));
        }

        for column in pitfalls::text_used_as_numbers(query, &datasets) {
            let message =
                "These columns are text, in which 10 comes before 9 and \"<5\" adds up as 0; filter and CAST them";
            session.warn(ToolError::new("TEXT_AS_NUMBER", message).context(column));
        }

        let (text, own_session) = (query.to_owned(), session.clone());
        match session.blocking(move || run(&own_session, &files, &text, consume)).await? {
            Ok(value) => Ok(Selection { value, datasets }),
            Err(error) if error.message.starts_with("no such table") && datasets.is_empty() => {
                Err(error.context(self.known_tables(session).await?))
            }
            Err(error) => Err(with_advice(error, &datasets, query)),
        }
    }
}

/// The words of a query that could be names of datasets.
fn words_of(query: &str) -> Vec<String> {
    let words = query.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words = words.filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic())).map(str::to_lowercase);
    Vec::from_iter(words.collect::<IndexSet<_>>())
}

/// Adds the real names to an error that is about a name.
fn with_advice(error: ToolError, datasets: &[About], query: &str) -> ToolError {
    let tables = datasets.iter().flat_map(|about| &about.tables);
    let mut names = tables.flat_map(|table| table.columns.iter().map(|column| &column.name).chain([&table.name]));
    let advice = match error.message.as_str() {
        message if message.starts_with("no such table") => table_names(datasets),
        message if message.starts_with("no such column") => columns_of(datasets, query),
        message => {
            let is_the_fault = |name: &&String| message.eq_ignore_ascii_case(&format!("near \"{name}\": syntax error"));
            let Some(name) = names.find(is_the_fault) else { return error };
            format!("A name that is also a word of SQL goes in double quotes: {}", quoted(name))
        }
    };
    error.context(advice)
}

fn columns_of(datasets: &[About], query: &str) -> String {
    let query = query.to_lowercase();
    let tables = datasets.iter().flat_map(|about| about.tables.iter().map(move |table| (about, table)));
    let named = tables.filter(|(about, table)| about.tables.len() == 1 || query.contains(&table.name.to_lowercase()));
    let lists = named.map(|(about, table)| format!("{}.{} has {}", about.name, table.name, table.column_list()));
    lists.chain(["Text goes in single quotes".to_owned()]).collect::<Vec<_>>().join(". ")
}

fn run<T>(
    session: &Session,
    files: &[(About, PathBuf)],
    query: &str,
    consume: impl FnOnce(Vec<String>, Rows) -> Result<T, ToolError>,
) -> Result<T, ToolError> {
    let wants_rowid = words_of(query).iter().any(|word| word == "rowid");
    let mut connection = attach(files, wants_rowid)
        .map_err(|error| store::Error::damaged(format!("a dataset cannot be opened ({error})")))?;
    let allowed = session.time_left().min(LONGEST_QUERY_TIME);
    let refused = Arc::new(AtomicBool::new(false));
    let explain = |error| explain(error, allowed, refused.load(Relaxed));
    confine(&mut connection, session, allowed, refused.clone()).map_err(explain)?;

    let mut statement = connection.prepare(query).map_err(explain)?;
    // VACUUM is the one write that the authoriser is not asked about before it starts.
    if !statement.readonly() {
        return Err(read_only());
    }
    if statement.column_count() == 0 {
        return Err(ToolError::new("SQL_ERROR", "The query holds no SELECT"));
    }
    let mut columns: Vec<String> = Vec::new();
    for name in statement.column_names() {
        columns.push(distinct(name, columns.iter().map(String::as_str)));
    }
    let width = columns.len();
    let rows = statement.query_map([], |row| (0..width).map(|index| row.get_ref(index).map(cell)).collect());
    consume(columns, &mut rows.map_err(explain)?.map(|row| row.map_err(explain)))
}

/// A connection that holds these datasets and nothing else.
fn attach(files: &[(About, PathBuf)], wants_rowid: bool) -> rusqlite::Result<Connection> {
    // Attached files are opened with the same flags.
    let connection = Connection::open_in_memory_with_flags(OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.execute_batch(&format!("PRAGMA hard_heap_limit = {MOST_SQLITE_MEMORY}; PRAGMA temp_store = FILE"))?;
    for (about, path) in files {
        let name = quoted(&about.name);
        connection.execute(&format!("ATTACH ? AS {name}"), [path.to_string_lossy()])?;
        // A dataset of one table can be named without it. A view has no rowid unless it is one of its columns.
        if let [only] = about.tables.as_slice() {
            let (rowid, table) = (if wants_rowid { "_rowid_ AS rowid," } else { "" }, quoted(&only.name));
            connection.execute_batch(&format!("CREATE TEMP VIEW {name} AS SELECT {rowid} * FROM {name}.{table}"))?;
        }
    }
    Ok(connection)
}

fn confine(
    connection: &mut Connection,
    session: &Session,
    allowed: Duration,
    refused: Arc<AtomicBool>,
) -> rusqlite::Result<()> {
    // Otherwise a misspelt "column" would silently be that string.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, LARGEST_VALUE)?;
    let (cancel, started) = (session.cancellation().clone(), Instant::now());
    connection.progress_handler(1000, Some(move || cancel.is_cancelled() || started.elapsed() > allowed))?;
    connection.authorizer(Some(move |context: AuthContext| {
        let reads = match context.action {
            AuthAction::Select | AuthAction::Read { .. } | AuthAction::Recursive => true,
            AuthAction::Function { function_name } => !matches!(function_name, "load_extension" | "fts3_tokenizer"),
            AuthAction::Pragma { pragma_name, .. } => {
                READ_ONLY_PRAGMAS.iter().any(|it| it.eq_ignore_ascii_case(pragma_name))
            }
            _ => false,
        };
        refused.fetch_or(!reads, Relaxed);
        if reads { Authorization::Allow } else { Authorization::Deny }
    }))
}

fn cell(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) if number.is_finite() => number.into(),
        ValueRef::Real(number) => number.to_string().into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) => format!("[{} bytes; hex() shows them]", bytes.len()).into(),
    }
}

fn read_only() -> ToolError {
    ToolError::new("SQL_NOT_ALLOWED", "Datasets can only be read").context("To keep the result of a SELECT, use saveAs")
}

fn explain(error: rusqlite::Error, allowed: Duration, refused: bool) -> ToolError {
    let limit = |what: String| ToolError::new("SQL_LIMIT", what);
    match (error.sqlite_error_code(), error) {
        _ if refused => read_only(),
        (Some(ErrorCode::OperationInterrupted), _) => {
            limit(format!("The query was stopped after {:.0} s", allowed.as_secs_f64()))
        }
        (Some(ErrorCode::TooBig), _) => limit(format!("A value may take at most {} MiB", LARGEST_VALUE >> 20)),
        (Some(ErrorCode::OutOfMemory), _) => limit(format!("Queries may use at most {} MiB", MOST_SQLITE_MEMORY >> 20)),
        (_, rusqlite::Error::MultipleStatement) => ToolError::new("SQL_ERROR", "Send one statement at a time"),
        (_, rusqlite::Error::SqlInputError { msg, .. }) => ToolError::new("SQL_ERROR", msg),
        (_, error) => ToolError::new("SQL_ERROR", error.to_string()),
    }
}
