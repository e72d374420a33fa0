//! Tables of assay results.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use upstream::{Fault, Reply};

use crate::text::decode;

// One row. An assay with several targets has one for each.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub aid: u32,
    pub cid: Option<u32>,
    pub sid: Option<u32>,
    pub outcome: Arc<str>,
    pub measure: Option<Arc<str>>,
    pub micromolar: Option<f64>,
    /// Within its measure; 1 is the most potent
    pub rank: Option<usize>,
    pub gene_id: Option<Arc<str>>,
    pub accession: Option<Arc<str>>,
    pub assay: Option<Arc<str>>,
    pub pmid: Option<Arc<str>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Body<'a> {
    #[serde(borrow)]
    table: Table<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Table<'a> {
    columns: Columns,
    #[serde(borrow)]
    row: Vec<Row<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Columns {
    column: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Row<'a> {
    #[serde(borrow)]
    cell: Vec<Cell<'a>>,
}

#[derive(Deserialize)]
struct Cell<'a>(#[serde(borrow)] Cow<'a, str>);

/// Every cell is a string, and a blank one is absent. Columns differ between tables, so they are found by name.
pub fn parse(reply: &Reply) -> Result<Vec<Activity>, Fault> {
    reply.check_data()?;
    let bytes = reply.body.bytes()?;
    let Table { columns, row: rows } = serde_json::from_slice::<Body>(&bytes).map_err(Fault::unreadable)?.table;
    let place = |name: &str| columns.column.iter().position(|column| column == name);
    let [aid, cid, sid, outcome, measure, value, gene, accession, assay, pmid] = [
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
    ]
    .map(place);
    // A large table repeats a few texts many times.
    let mut texts = HashMap::<_, Arc<str>>::new();
    let mut activities = Vec::with_capacity(rows.len());
    for Row { cell: cells } in &rows {
        let cell =
            |place: Option<usize>| cells.get(place?).map(|Cell(text)| text.trim()).filter(|text| !text.is_empty());
        let id = |place| cell(place)?.parse().ok().filter(|id| *id > 0);
        let mut text =
            |place| cell(place).map(|raw| texts.entry(raw).or_insert_with(|| Arc::from(decode(raw))).clone());
        let (Some(aid), true) = (id(aid), outcome.is_some() && cells.len() == columns.column.len()) else {
            return Err(Fault::unreadable("a row that does not fit the columns"));
        };
        activities.push(Activity {
            aid,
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
        });
    }
    link_genes(&mut activities);
    Ok(activities)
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

impl Activity {
    pub fn is_active(&self) -> bool {
        matches!(&*self.outcome, "Active" | "Probe")
    }

    /// The value of an inactive result is the highest dose tried, not a potency.
    fn potency(&self) -> Option<(&Arc<str>, f64)> {
        self.measure.as_ref().zip(self.micromolar).filter(|(_, value)| *value > 0.0 && &*self.outcome != "Inactive")
    }
}

/// Orders the rows by measure, commonest first, and ranks them within each. Rows without a potency follow, active
/// ones first. Gives the number of ranked rows of each measure.
pub fn rank(activities: &mut [Activity]) -> IndexMap<Arc<str>, usize> {
    let mut measures = IndexMap::<Arc<str>, usize>::new();
    for (measure, _) in activities.iter().filter_map(Activity::potency) {
        *measures.entry(measure.clone()).or_default() += 1;
    }
    measures.sort_by(|_, a, _, b| b.cmp(a));
    // Positive numbers have the order of their bits.
    let key = |activity: &Activity| match activity.potency() {
        Some((measure, value)) => (measures.get_index_of(measure).unwrap_or_default(), value.to_bits()),
        None => (usize::MAX, u64::from(!activity.is_active())),
    };
    activities.sort_by_cached_key(key);
    let mut rest = activities.iter_mut();
    for count in measures.values() {
        let mut previous = (0, None);
        for (activity, place) in rest.by_ref().take(*count).zip(1..) {
            if activity.micromolar != previous.1 {
                previous = (place, activity.micromolar);
            }
            activity.rank = Some(previous.0);
        }
    }
    measures
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn ranks_compare_only_one_measure_whatever_the_order_of_the_columns(
            rows in prop::collection::vec(("[1-9]", "Active|Inactive", "IC50|Ki|", "([1-9](\\.5)?)?"), 1..30),
            order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
        ) {
            let shuffled = |cells: [&str; 4]| json!(order.iter().map(|at| cells[*at]).collect::<Vec<_>>());
            let columns = shuffled(["AID", "Activity Outcome", "Activity Name", "Activity Value [uM]"]);
            let cells: Vec<_> = rows.iter().map(|(a, b, c, d)| json!({"Cell": shuffled([a, b, c, d])})).collect();
            let reply = crate::testing::reply(&json!({"Table": {"Columns": {"Column": columns}, "Row": cells}}));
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
