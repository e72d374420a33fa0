//! MeSH headings.

use serde::Serialize;

use super::{Entry, summary};
use crate::markup::Node;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Heading {
    /// The MeSH id. Entrez's own uid is another number.
    mesh_id: Option<String>,
    uid: String,
    name: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    scope_note: Option<String>,
    introduced: Option<String>,
    entry_terms: Vec<String>,
    tree_numbers: Vec<String>,
    qualifiers: Vec<String>,
    parent_uids: Vec<String>,
    child_uids: Vec<String>,
    mapped_to_uids: Vec<String>,
}

pub fn read(uid: String, heading: Node) -> Entry {
    let mut terms = heading.texts("DS_MeshTerms").into_iter();
    // A place whose number starts with @ is NCBI's own filing, not part of the tree.
    let places =
        || heading.items("DS_IdxLinks").filter(|place| !place.get("TreeNum").is_some_and(|it| it.starts_with('@')));
    let distinct = |mut uids: Vec<String>| {
        uids.sort();
        uids.dedup();
        uids
    };
    let heading = Heading {
        mesh_id: heading.get("DS_MeSHUI"),
        uid: uid.clone(),
        name: terms.next(),
        kind: heading.get("DS_RecordType"),
        scope_note: heading.get("DS_ScopeNote"),
        introduced: heading.get("DS_YearIntroduced"),
        entry_terms: terms.collect(),
        tree_numbers: places().filter_map(|place| place.get("TreeNum")).collect(),
        qualifiers: heading.texts("DS_Subheading"),
        parent_uids: distinct(places().filter_map(|place| summary::id(place.get("Parent"))).collect()),
        child_uids: distinct(places().flat_map(|place| place.texts("Children")).collect()),
        mapped_to_uids: heading.texts("DS_HeadingMappedToList"),
    };
    Entry::new(&[uid], [&heading.name, &None], &heading)
}
