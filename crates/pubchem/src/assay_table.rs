//! The tables that assay results come in.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use upstream::{Fault, Reply};

use crate::activity::Activity;
use crate::text::decode;

const COLUMNS: [&str; 10] = [
    "AID",
    "CID",
    "SID",
    "Activity Outcome",
    "Activity Name",
    "Activity Value [uM]",
    "Target GeneID",
    "Target Accession",
    "Assay Name",
    "PubMed ID",
];

/// Every cell is a string, and a blank one is absent. Columns differ between tables, so they are found by name.
pub fn parse(reply: &Reply) -> Result<Vec<Activity>, Fault> {
    let mut activities = reply.json::<Body>()?.table.0;
    link_genes(&mut activities);
    Ok(activities)
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Body {
    table: Table,
}

/// Read a row at a time, since the cells of a large table take several times the memory of its activities.
#[derive(Default)]
struct Table(Vec<Activity>);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Columns {
    column: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Row {
    cell: Vec<String>,
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Table {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        let (mut reader, mut early_rows, mut activities) = (None, None::<Vec<Row>>, None);
        while let Some(name) = fields.next_key::<String>()? {
            match (name.as_str(), &mut reader) {
                ("Columns", _) => reader = Some(RowReader::new(&fields.next_value::<Columns>()?.column)),
                ("Row", Some(reader)) => activities = Some(fields.next_value_seed(reader)?),
                ("Row", None) => early_rows = Some(fields.next_value()?),
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        if let Some((rows, mut reader)) = early_rows.zip(reader) {
            activities = Some(rows.iter().map(|row| reader.activity(row)).collect::<Result<_, _>>()?);
        }
        activities.map(Self).ok_or_else(|| Error::custom("a table without its columns or its rows"))
    }
}

struct RowReader {
    places: [Option<usize>; COLUMNS.len()],
    width: usize,
    /// Decoded texts by their raw form. A large table repeats a few of them many times.
    texts: HashMap<String, Arc<str>>,
}

impl RowReader {
    fn new(columns: &[String]) -> Self {
        let places = COLUMNS.map(|name| columns.iter().position(|column| column == name));
        Self { places, width: columns.len(), texts: HashMap::new() }
    }

    fn shared(&mut self, raw: &str) -> Arc<str> {
        let known = self.texts.get(raw).cloned();
        known.unwrap_or_else(|| self.texts.entry(raw.to_owned()).or_insert(decode(raw).into()).clone())
    }

    fn activity<E: Error>(&mut self, Row { cell: cells }: &Row) -> Result<Activity, E> {
        let [aid, cid, sid, outcome, measure, value, gene, accession, assay, pmid] = self.places;
        let cell = |place: Option<usize>| Some(cells.get(place?)?.trim()).filter(|text| !text.is_empty());
        let id = |place| cell(place)?.parse().ok().filter(|id| *id > 0);
        let aid = id(aid).filter(|_| outcome.is_some() && cells.len() == self.width);
        let mut text = |place| cell(place).map(|raw| self.shared(raw));
        Ok(Activity {
            aid: aid.ok_or_else(|| E::custom("a row that does not fit the columns"))?,
            cid: id(cid),
            sid: id(sid),
            outcome: text(outcome).unwrap_or_else(|| "Unspecified".into()),
            measure: text(measure),
            micromolar: cell(value).and_then(|value| value.parse().ok()).filter(|value: &f64| value.is_finite()),
            rank: None,
            gene_id: text(gene),
            accession: text(accession),
            assay: text(assay),
            pmid: text(pmid),
        })
    }
}

impl<'de> DeserializeSeed<'de> for &mut RowReader {
    type Value = Vec<Activity>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for &mut RowReader {
    type Value = Vec<Activity>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| rows.next_element().transpose()).map(|row| self.activity(&row?)).collect()
    }
}

/// A row may name a protein and not its gene, though other rows give both. A filter by gene must not lose it.
fn link_genes(activities: &mut [Activity]) {
    let mut genes = HashMap::new();
    for (accession, gene) in activities.iter().filter_map(|it| it.accession.as_ref().zip(it.gene_id.as_ref())) {
        let known = genes.entry(accession.clone()).or_insert_with(|| Some(gene.clone()));
        known.take_if(|known| known != gene);
    }
    for activity in activities.iter_mut().filter(|activity| activity.gene_id.is_none()) {
        activity.gene_id = activity.accession.as_ref().and_then(|accession| genes.get(accession)?.clone());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::activity::rank;

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn ranks_compare_only_one_measure_whatever_the_order_of_the_columns(
            rows in prop::collection::vec(("[1-9]", "Active|Inactive", "IC50|Ki|", "([1-9](\\.5)?)?"), 1..30),
            order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
            rows_come_first: bool,
        ) {
            let shuffled = |cells: [&str; 4]| json!(order.iter().map(|at| cells[*at]).collect::<Vec<_>>());
            let columns = shuffled(["AID", "Activity Outcome", "Activity Name", "Activity Value [uM]"]);
            let cells: Vec<_> = rows.iter().map(|(a, b, c, d)| json!({"Cell": shuffled([a, b, c, d])})).collect();
            let mut table = [("Columns", json!({"Column": columns})), ("Row", json!(cells))];
            table.rotate_left(usize::from(rows_come_first));
            let reply = crate::testing::reply(&json!({"Table": serde_json::Value::from_iter(table)}));
            let mut activities = parse(&reply).unwrap();
            prop_assert!(activities.iter().map(|it| it.micromolar).eq(rows.iter().map(|row| row.3.parse().ok())));
            rank(&mut activities);
            for activity in &activities {
                let stronger = |(measure, value)| {
                    activities.iter().filter_map(Activity::potency).filter(|it| it.0 == measure && it.1 < value).count()
                };
                prop_assert_eq!(activity.rank, activity.potency().map(|potency| stronger(potency) + 1));
            }
        }
    }
}
