//! The `articles` and `authors` tables of a dataset as RIS, with abstracts.

use std::collections::BTreeSet;
use std::io::{BufWriter, Write};

use cite::{Kind, Name, Reference, Style};
use datasets::{About, Datasets, Rows, quoted};
use model::Flag;
use serde_json::Value;
use toolkit::{Session, ToolError};

use crate::export::{What, Written};
use crate::write::{Outlet, failed};

const END: &str = "ER  - ";
const INCOMPLETE_NOTE: &str = "N1  - Exported from an incomplete dataset: some articles are missing\n";

struct Progress {
    file: BufWriter<Outlet>,
    /// The PMIDs that are still to be written, or `None` for every article.
    wanted: Option<BTreeSet<String>>,
    count: u64,
}

/// Writes every article of a dataset, or those whose PMIDs a query gives.
pub async fn write(datasets: &Datasets, session: &Session, what: &What, file: Outlet) -> Result<Written, ToolError> {
    let (wanted, mut named) = match what {
        What::Dataset(reference) => {
            let name = reference.split_once('.').map_or(reference.as_str(), |(name, _)| name);
            (None, vec![datasets.about(session, name).await?])
        }
        What::Query(query) => {
            let selection = datasets.select(session, query, pmids).await?;
            (Some(selection.value), selection.datasets)
        }
    };
    let is_complete = named.iter().all(|about| about.complete);
    named.retain(|about| ["articles", "authors"].iter().all(|name| about.tables.iter().any(|it| it.name == *name)));
    if named.is_empty() {
        return Err(no_articles());
    }
    // The latest copy of an article knows of the latest retraction.
    named.sort_by_key(|about| std::cmp::Reverse(about.created_at));

    let mut progress = Progress { file: BufWriter::new(file), wanted, count: 0 };
    let note = if is_complete { "" } else { INCOMPLETE_NOTE };
    for about in &named {
        let copy = move |columns: Vec<String>, rows: Rows| progress.copy(&columns, rows, note).map(|()| progress);
        progress = datasets.select(session, &with_authors(about), copy).await?.value;
    }
    progress.file.flush().map_err(failed)?;
    for pmid in progress.wanted.into_iter().flatten() {
        session.error(ToolError::new("ARTICLE_NOT_EXPORTED", "No dataset in the query holds this PMID").context(pmid));
    }
    Ok(Written { rows: progress.count, is_complete })
}

fn no_articles() -> ToolError {
    ToolError::new("NO_ARTICLES", "RIS needs a dataset of articles from entrez_data, or a query of one that gives pmid")
}

fn text(cell: &Value) -> Option<String> {
    (!cell.is_null()).then(|| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned))
}

fn pmids(columns: Vec<String>, rows: Rows) -> Result<BTreeSet<String>, ToolError> {
    let place = columns.iter().position(|name| name.eq_ignore_ascii_case("pmid")).ok_or_else(no_articles)?;
    rows.map(|row| Ok(text(&row?[place]).unwrap_or_else(|| "null".into()))).collect()
}

/// A join, since an incomplete dataset has no index for a subquery to use.
fn with_authors(about: &About) -> String {
    let dataset = quoted(&about.name);
    format!(
        "SELECT a.*, b.names FROM {dataset}.articles a LEFT JOIN (
           SELECT pmid, json_group_array(json_array(family, given, suffix) ORDER BY position) AS names
           FROM {dataset}.authors GROUP BY pmid
         ) b USING (pmid) ORDER BY a._rowid_"
    )
}

impl Progress {
    fn copy(&mut self, columns: &[String], rows: Rows, note: &str) -> Result<(), ToolError> {
        for row in rows {
            let row = row?;
            let cell = |name: &str| text(&row[columns.iter().position(|column| column == name)?]);
            if self.wanted.as_mut().is_none_or(|wanted| cell("pmid").is_some_and(|pmid| wanted.remove(&pmid))) {
                let entry = reference(&cell).format(Style::Ris);
                writeln!(self.file, "{}{note}{END}\n", entry.strip_suffix(END).unwrap_or(&entry)).map_err(failed)?;
                self.count += 1;
            }
        }
        Ok(())
    }
}

fn reference(cell: &dyn Fn(&str) -> Option<String>) -> Reference {
    let names: Vec<(String, Option<String>, Option<String>)> =
        cell("names").and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    let flags = [
        ("retracted", Flag::Retracted),
        ("expression_of_concern", Flag::ExpressionOfConcern),
        ("corrected", Flag::Corrected),
    ];
    // A date such as "2019 Winter" has only its year in common with a calendar.
    let is_iso =
        |date: &String| matches!(date.len(), 7 | 10) && date.bytes().all(|it| it.is_ascii_digit() || it == b'-');
    Reference {
        kind: match cell("book") {
            None => Kind::Article,
            book if book == cell("title") => Kind::Book,
            Some(_) => Kind::Chapter,
        },
        title: cell("title").unwrap_or_default(),
        authors: names.into_iter().map(|(family, given, suffix)| Name { family, given, suffix }).collect(),
        container: cell("journal").or_else(|| cell("book")),
        container_short: cell("journal_abbreviation"),
        date: cell("date").filter(is_iso).or_else(|| cell("year")),
        volume: cell("volume"),
        issue: cell("issue"),
        pages: cell("pages"),
        doi: cell("doi"),
        pmid: cell("pmid"),
        pmcid: cell("pmcid"),
        summary: cell("abstract"),
        flags: flags.into_iter().filter(|(name, _)| cell(name).is_some_and(|it| it == "1")).map(|it| it.1).collect(),
        ..Reference::default()
    }
}
