//! Naming a finished dataset and listing it.

use jiff::Timestamp;
use serde_json::Value;
use store::Listing;
use toolkit::{List, Object, Session, ToolError};

use crate::select::PartialInput;
use crate::{About, Dataset, Datasets, Writer, declared};

const LONGEST_NAME: usize = 60;
/// How much of a long list argument a dataset's record of its call shows.
const MOST_RECORDED_ITEMS: usize = 200;

impl Datasets {
    /// Checks a `saveAs` name before the work is done: it is well formed, and no other call's dataset has it.
    pub async fn check_name(&self, session: &Session, name: &str) -> Result<String, ToolError> {
        let name = name.trim().to_lowercase();
        let well_formed = name.len() <= LONGEST_NAME
            && name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !well_formed || !is_usable_in_sql(&name) {
            let rule =
                format!("Use a letter, then up to {LONGEST_NAME} letters, digits and _, and no word of SQL itself");
            return Err(ToolError::invalid(format!("{name} cannot name a dataset")).context(rule));
        }
        for listing in self.catalogue(session).find(vec![name.clone()]).await? {
            let earlier = About::of(&listing)?;
            if earlier.tool != session.tool() || earlier.arguments != recorded_arguments(session) {
                let message = format!("{name} was made by {} on {}", earlier.tool, earlier.created_at.strftime("%F"));
                return Err(
                    ToolError::new("DATASET_EXISTS", message).context("Choose another name; a dataset never changes")
                );
            }
        }
        Ok(name)
    }

    /// Lists what `writer` built as a dataset of this call, with the call's warnings. It is incomplete if the session
    /// is [`Session::unfinished`], read an incomplete dataset, or the writer was marked so.
    /// One named with `save_as` is never evicted.
    pub async fn save(&self, session: &Session, writer: Writer, save_as: Option<&str>) -> Result<Dataset, ToolError> {
        let chosen = match save_as {
            Some(name) => Some(self.check_name(session, name).await?),
            None => None,
        };
        let mut about = About {
            name: String::new(),
            tool: session.tool().to_owned(),
            arguments: recorded_arguments(session),
            created_at: model::whole_seconds(Timestamp::now()),
            complete: !(session.is_unfinished() || writer.is_partial || session.state::<PartialInput>().was_read()),
            unsourced: session.is_unsourced(),
            imported_files: self.imported_files(session).await?,
            warnings: session.problems(),
            tables: writer.tables(),
        };
        let identity = format!("{:?}", (&session.caller().subject, &about.tool, &about.arguments, about.complete));
        let for_file = about.clone();
        let (draft, file) = session.blocking(move || writer.finish(&identity, &for_file)).await??;

        let stem = chosen.clone().or(about.tables.first().map(|table| table.name.to_lowercase())).unwrap_or_default();
        let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let names = chosen.iter().cloned().chain([6, 12, 32].map(|digits| format!("{stem}_{}", &file[..digits])));
        let json = serde_json::to_string(&about).map_err(ToolError::internal)?;
        let listing = Listing {
            name: String::new(),
            file: file.clone(),
            kept: chosen.is_some(),
            complete: about.complete,
            about: json,
        };
        let name = self.catalogue(session).add(names.collect(), listing, draft).await?;
        about.name = name.ok_or_else(|| ToolError::internal("No name is free for the dataset"))?;
        if let Some(chosen) = chosen.filter(|chosen| *chosen != about.name) {
            let message = format!("{chosen} still holds the earlier, different result; this one is {}", about.name);
            session.warn(ToolError::new("DATASET_RENAMED", message));
        }
        Ok(Dataset::from(&about))
    }

    /// Saves each list as a table of one dataset.
    pub async fn save_lists(
        &self,
        session: &Session,
        lists: Vec<List>,
        save_as: Option<&str>,
    ) -> Result<Dataset, ToolError> {
        let datasets = self.clone();
        let output =
            session.registry().tool(session.tool()).map(|tool| tool.output_schema().clone()).unwrap_or_default();
        let own_session = session.clone();
        let write = move || {
            let mut writer = datasets.writer()?;
            for list in lists {
                let name = &list.name.clone();
                let columns = declared::columns(&output, name);
                writer.declare(name, &Vec::from_iter(columns.iter().map(|(name, kind)| (name.as_str(), *kind))))?;
                // A list without rows still gets its table.
                for rows in list.into_batches().chain([Ok(Vec::new())]) {
                    let rows = rows?;
                    writer.is_partial |= crate::provenance::has_failed_rows(&own_session, &rows);
                    writer.append(name, &rows)?;
                }
            }
            Ok::<_, ToolError>(writer)
        };
        self.save(session, session.blocking(write).await??, save_as).await
    }
}

/// Whether `name.table` can be written without quotes. SQLite itself knows its reserved words best.
fn is_usable_in_sql(name: &str) -> bool {
    let attach = |db: rusqlite::Connection| {
        db.execute_batch(&format!("ATTACH '' AS \"{name}\"; SELECT * FROM {name}.sqlite_schema"))
    };
    rusqlite::Connection::open_in_memory().and_then(attach).is_ok()
}

fn recorded_arguments(session: &Session) -> Object {
    let mut arguments = session.arguments().cloned().unwrap_or_default();
    for value in arguments.values_mut() {
        let Some(length) = value.as_array().map(Vec::len).filter(|length| *length > MOST_RECORDED_ITEMS) else {
            continue;
        };
        let digest = blake3::hash(value.to_string().as_bytes()).to_hex();
        if let Value::Array(items) = value {
            items.truncate(MOST_RECORDED_ITEMS);
            items.push(format!("and {} more (list {})", length - MOST_RECORDED_ITEMS, &digest[..16]).into());
        }
    }
    arguments
}
