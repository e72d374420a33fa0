//! Assay results, and their ranks.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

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

impl Activity {
    pub fn is_active(&self) -> bool {
        matches!(&*self.outcome, "Active" | "Probe")
    }

    /// The value of an inactive result is the highest dose tried, not a potency.
    pub fn potency(&self) -> Option<(&Arc<str>, f64)> {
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
