//! `import_file`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use datasets::{Dataset, Datasets, Rows, quoted};
use encoding_rs::Encoding;
use extract::{Document, Reading};
use jiff::Timestamp;
use model::{Citation, Flag, Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{NewSource, Sources, Store};
use toolkit::{Object, Page, Session, ToolError, names};

use crate::read::{self, Decimal, Header, Options, TableFormat};
use crate::{Files, extension};

const LARGEST_FILE: u64 = 200 << 20;
const PREVIEW_ROWS: usize = 3;

/// Import csv, tsv, xlsx or jsonl as a dataset; pdf, html, txt or md as a source.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// In project
    filename: String,
    /// Dataset name
    save_as: Option<String>,
    /// Default: all
    sheet: Option<String>,
    /// Line of column names; -1: none
    header_row: Option<i32>,
    /// Decimal mark
    decimal: Option<Decimal>,
    /// If not UTF-8
    encoding: Option<String>,
    /// For more text
    offset: Option<usize>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    dataset: Option<Dataset>,
    first_rows: Option<Vec<Object>>,
    title: Option<String>,
    pages: Option<u32>,
    resource: Option<String>,
    #[serde(flatten)]
    page: Option<Page>,
}

pub async fn run(files: &Files, session: &Session, input: Input) -> Result<Output, ToolError> {
    let path = session.project()?.resolve_visible(&input.filename)?;
    let known = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| ToolError::invalid(format!("{label} is no encoding")).context("One is windows-1252"))
    };
    let encoding = input.encoding.as_deref().map(known).transpose()?.unwrap_or(encoding_rs::UTF_8);
    match Content::of(&path) {
        Some(Content::Table(format)) => table(files, session, input, path, format, encoding).await,
        Some(Content::Document(media_type)) => document(files, session, input, path, media_type).await,
        None => Err(ToolError::new("FILE_TYPE_UNSUPPORTED", format!("{} cannot be imported", input.filename))
            .context("Save it as csv, tsv, xlsx, jsonl, pdf, html, txt or md")),
    }
}

enum Content {
    Table(TableFormat),
    /// Its media type.
    Document(&'static str),
}

impl Content {
    fn of(path: &Path) -> Option<Self> {
        Some(match extension(path).as_str() {
            "csv" => Self::Table(TableFormat::Csv),
            "tsv" | "tab" => Self::Table(TableFormat::Tsv),
            "xlsx" | "xlsm" => Self::Table(TableFormat::Xlsx),
            "jsonl" | "ndjson" => Self::Table(TableFormat::JsonLines),
            "pdf" => Self::Document("application/pdf"),
            "html" | "htm" | "xhtml" => Self::Document("text/html"),
            "md" | "markdown" => Self::Document("text/markdown"),
            "txt" => Self::Document("text/plain"),
            _ => return None,
        })
    }
}

/// A client may have no other way to see what is in the folder.
fn not_found(path: &Path, filename: &str) -> ToolError {
    let entries = path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let names: Vec<_> = names.filter(|name| !name.starts_with('.') && Content::of(Path::new(name)).is_some()).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let nearest = names::nearest(&wanted, names.iter().map(String::as_str));
    ToolError::new("FILE_NOT_FOUND", format!("The project has no {filename}"))
        .context(nearest.map(|name| format!("The nearest in its folder is {name}")).unwrap_or_default())
}

fn open(path: &Path, filename: &str) -> Result<File, ToolError> {
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => not_found(path, filename),
        _ => ToolError::new("FILE_UNREADABLE", format!("{filename}: {error}")),
    };
    let about = path.metadata().map_err(unreadable)?;
    if !about.is_file() {
        return Err(ToolError::new("FILE_UNREADABLE", format!("{filename} is not a file")));
    }
    if about.len() > LARGEST_FILE {
        return Err(read::too_large(format!("A file may take {} MiB", LARGEST_FILE >> 20)));
    }
    File::open(path).map_err(unreadable)
}

async fn table(
    Files { datasets, .. }: &Files,
    session: &Session,
    input: Input,
    path: PathBuf,
    format: TableFormat,
    encoding: &'static Encoding,
) -> Result<Output, ToolError> {
    let name = match &input.save_as {
        Some(name) => datasets.check_name(session, name).await?,
        None => free_name(datasets, session, &path).await?,
    };
    let header = match input.header_row {
        // Clients send 0 for an argument that they do not use.
        None | Some(0) => Header::Find,
        Some(..0) => Header::None,
        Some(line) => Header::Line(line.unsigned_abs()),
    };
    let options = Options { header, decimal: input.decimal, sheet: input.sheet, encoding };
    let (target, own_session) = (datasets.clone(), session.clone());
    let build = move || {
        let (file, mut writer) = (open(&path, &input.filename)?, target.writer()?);
        read::tables(&own_session, file, format, &options, &mut writer).map(|()| writer)
    };
    let dataset = datasets.save(session, session.blocking(build).await??, Some(&name)).await?;

    let [only] = dataset.tables.as_slice() else { return Ok(Output { dataset: Some(dataset), ..Output::default() }) };
    let query = format!("SELECT * FROM {}.{} LIMIT {PREVIEW_ROWS}", quoted(&dataset.name), quoted(&only.name));
    let records = |columns: Vec<String>, rows: Rows| {
        rows.map(|cells| Ok(columns.iter().cloned().zip(cells?).collect())).collect()
    };
    let first_rows = datasets.select(session, &query, records).await?.value;
    Ok(Output { dataset: Some(dataset), first_rows: Some(first_rows), ..Output::default() })
}

/// The file's own name, numbered if another call's dataset has it.
async fn free_name(datasets: &Datasets, session: &Session, path: &Path) -> Result<String, ToolError> {
    let mut stem = read::plain_name(&path.file_stem().unwrap_or_default().to_string_lossy(), "file", |c| {
        c.is_ascii_alphanumeric()
    });
    let (mut name, mut copy) = (stem.clone(), 1);
    loop {
        match datasets.check_name(session, &name).await {
            Err(error) if error.code == "DATASET_EXISTS" => copy += 1,
            // It is a word of SQL, such as "order".
            Err(error) if error.code == "INVALID_ARGUMENT" && !stem.starts_with("file_") => stem.insert_str(0, "file_"),
            outcome => return outcome,
        }
        name = if copy == 1 { stem.clone() } else { format!("{stem}_{copy}") };
    }
}

async fn document(
    files: &Files,
    session: &Session,
    input: Input,
    path: PathBuf,
    media_type: &str,
) -> Result<Output, ToolError> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let content_type = input.encoding.map_or(media_type.to_owned(), |label| format!("{media_type}; charset={label}"));
    let read = move || {
        let mut bytes = Vec::new();
        open(&path, &input.filename)?.read_to_end(&mut bytes).map_err(read::unreadable)?;
        let file = extract::Input { bytes: &bytes, content_type: Some(&content_type), url: None };
        match extract::read(file, extract::Format::Markdown) {
            Ok(Reading::Document(document)) => Ok(document),
            Ok(Reading::Redirect(_)) => Err(ToolError::internal("A file has no address to forward from")),
            Err(why) => Err(ToolError::new(why.code(), format!("{}: {why}", input.filename))),
        }
    };
    let Document { metadata, content, pages, notices, .. } = session.blocking(read).await??;
    let mut caveats = Vec::new();
    for notice in notices {
        // Kept for good, garbled text would be quoted for good.
        if let extract::Notice::Undecodable(encoding) = notice {
            return Err(read::undecodable(encoding));
        }
        session.warn(ToolError::new(notice.code(), notice.to_string()));
        caveats.push(model::Caveat { code: notice.code().into(), message: notice.to_string() });
    }
    let page = Page::of(session, &content, input.offset.unwrap_or(0))?;

    let title = metadata.title.unwrap_or_else(|| name.clone());
    let authors = metadata.author.iter().flat_map(|all| all.split("; ")).map(str::to_owned).collect();
    let citation = Citation { authors, date: metadata.date, ..Citation::default() };
    // Without its folder, which a shared report should not give away.
    let source = Source::new("Imported file", format!("file:{name}"), Timestamp::now());
    let origin =
        Origin { citation: Some(citation), flags: vec![Flag::Imported], caveats, ..Origin::new(source, &title) };
    let resource = keep_for_good(&files.store, session, &origin, content).await?;
    Ok(Output { title: Some(title), pages, resource: Some(resource), page: Some(page), ..Output::default() })
}

/// Keeps it as any source is kept, so that the open research gets it, and then puts it beyond eviction.
async fn keep_for_good(store: &Store, session: &Session, origin: &Origin, text: String) -> Result<String, ToolError> {
    let unsaved = || ToolError::new("IMPORT_NOT_SAVED", "The file was read, but could not be stored");
    let uri = session.keep(origin, text).await.ok_or_else(unsaved)?;
    let subject = &session.caller().subject;
    let kept = store.sources().get(subject, Sources::id_in(&uri)).await?.ok_or_else(unsaved)?;
    let source = NewSource { origin: kept.origin, upstream_base: kept.upstream_base, text: kept.text, for_good: true };
    store.sources().keep(subject, vec![source]).await?;
    Ok(uri)
}
