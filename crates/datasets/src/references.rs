//! References into a dataset: a column that feeds a list argument, and a row that is cited.

use model::Origin;
use serde_json::Value;
use toolkit::{Object, Session, Tool, ToolError, render};

use crate::{About, Datasets, Kind, Table, provenance, quoted};

/// More than any tool takes, so that each tool's own limit is the one reported.
const LONGEST_COLUMN: usize = 1_000_001;

impl Datasets {
    /// Reads `dataset.table.rest`, or `dataset.rest` if the dataset has one table, or one with a column `rest`.
    async fn locate<'a>(&self, session: &Session, reference: &'a str) -> Result<(About, Table, &'a str), ToolError> {
        // Any tool can be given a reference, which must not be a way round the scope that reading a dataset needs.
        session.caller().authorise(session.registry().tool(crate::SQL).map(Tool::scopes).unwrap_or_default())?;
        let (dataset, rest) = reference.split_once('.').unwrap_or((reference, ""));
        let about = self.about(session, dataset).await?;
        let named = rest.split_once('.').and_then(|(table, rest)| {
            Some((about.tables.iter().find(|known| known.name.eq_ignore_ascii_case(table))?, rest))
        });
        let mut possible = about.tables.iter().filter(|table| about.tables.len() == 1 || table.column(rest).is_some());
        let only = possible.next().filter(|_| possible.next().is_none()).map(|table| (table, rest));
        let (table, rest) = named.or(only).ok_or_else(|| {
            ToolError::invalid(format!("{reference} names no table"))
                .context(crate::describe::table_names(std::slice::from_ref(&about)))
        })?;
        let table = table.clone();
        Ok((about, table, rest))
    }

    /// The cells of `dataset.table.column` in row order, empty ones included.
    pub async fn column(&self, session: &Session, reference: &str) -> Result<Vec<Value>, ToolError> {
        let (about, table, name) = self.locate(session, reference).await?;
        let column = table.column(name).ok_or_else(|| {
            ToolError::invalid(format!("{reference} names no column")).context(format!(
                "{}.{} has {}",
                about.name,
                table.name,
                table.column_list()
            ))
        })?;
        let from = format!("{}.{}", quoted(&about.name), quoted(&table.name));
        let query = format!("SELECT {} FROM {from} ORDER BY _rowid_ LIMIT {LONGEST_COLUMN}", quoted(&column.name));
        Ok(self.select(session, &query, |_, rows| rows.map(|row| Ok(row?.swap_remove(0))).collect()).await?.value)
    }

    /// The origin and text of the row `dataset.table.rowid`, for keeping it as a source.
    pub async fn row(&self, session: &Session, reference: &str) -> Result<(Origin, String), ToolError> {
        let (about, table, rowid) = self.locate(session, reference).await?;
        if about.unsourced {
            let message = format!("{} holds values that a script or a query made up, not ones read", about.name);
            return Err(ToolError::new("NOT_A_SOURCE", message).context("Cite the resource that they came from"));
        }
        let rowid = rowid.parse::<u64>().ok().filter(|rowid| (1..=table.rows).contains(rowid)).ok_or_else(|| {
            ToolError::invalid(format!("{reference} names no row"))
                .context(format!("rowid runs from 1 to {}", table.rows))
        })?;
        let (dataset, table_text) = (quoted(&about.name), table.name.replace('\'', "''"));
        let origin =
            format!("SELECT origin FROM {dataset}._origins WHERE table_name = '{table_text}' AND row = {rowid}");
        let query = format!("SELECT *, ({origin}) FROM {dataset}.{} WHERE _rowid_ = {rowid}", quoted(&table.name));
        let first = |columns, rows: crate::Rows| Ok((columns, rows.next().transpose()?.unwrap_or_default()));
        let (columns, mut cells) = self.select(session, &query, first).await?.value;
        let own: Option<Origin> = cells.pop().and_then(|origin| serde_json::from_str(origin.as_str()?).ok());
        // `input` is what the caller typed, and no part of the upstream's record.
        let mut fields: Object =
            columns.into_iter().zip(cells).filter(|(name, _)| own.is_none() || name != "input").collect();
        for list in table.columns.iter().filter(|column| column.kind == Kind::Json) {
            fields.get_mut(&list.name).into_iter().for_each(|cell| list.kind.restore(cell));
        }
        let text = render::markdown(&fields);
        Ok((own.unwrap_or_else(|| provenance::of_row(&about, &table.name, rowid)), text))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(testbed::seeded!(40))]

        #[test]
        fn a_column_of_any_name_is_found_by_its_reference(name in "x[a.\"' ;é()-]{0,8}", other in "[a-z0-9.\"]{0,9}") {
            let folder = tempfile::tempdir().unwrap();
            let datasets = Datasets::new(store::Store::in_folder(folder.path()));
            let session = Session::detached(Default::default());
            let mut writer = datasets.writer().unwrap();
            writer.append("a", &[json!({&name: 1, "y": 2})]).unwrap();
            writer.append("b", &[json!({"y": 3})]).unwrap();
            tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
                datasets.save(&session, writer, Some("t")).await.unwrap();
                for reference in [format!("t.a.{name}"), format!("T.{name}"), format!("t.a.{}", quoted(&name))] {
                    assert_eq!(datasets.column(&session, &reference).await.unwrap(), [1], "{reference}");
                }
                assert!(datasets.column(&session, "t.y").await.is_err());
                let row = datasets.row(&session, &format!("t.b.{other}")).await;
                assert_eq!(row.is_ok(), other.parse() == Ok(1));
            });
        }
    }
}
