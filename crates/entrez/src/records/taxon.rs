//! Taxa, from a summary or a full record.

use serde::Serialize;

use super::{Entry, summary};
use crate::markup::Node;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Taxon {
    id: String,
    name: Option<String>,
    common_name: Option<String>,
    rank: Option<String>,
    division: Option<String>,
    merged_into: Option<String>,
    former_ids: Vec<String>,
    parent_id: Option<String>,
    synonyms: Vec<String>,
    genetic_code: Option<String>,
    lineage: Vec<Ancestor>,
}

#[derive(Serialize)]
struct Ancestor {
    id: Option<String>,
    name: Option<String>,
    rank: Option<String>,
}

pub fn read(id: String, taxon: Node) -> Entry {
    let ancestor = |it: Node| Ancestor { id: it.get("TaxId"), name: it.get("ScientificName"), rank: it.get("Rank") };
    let taxon = Taxon {
        id,
        name: taxon.get("ScientificName"),
        common_name: taxon.get_any(&["CommonName", "OtherNames/GenbankCommonName", "OtherNames/CommonName"]),
        rank: taxon.get("Rank"),
        division: taxon.get("Division"),
        merged_into: summary::id(taxon.get("AkaTaxId")),
        former_ids: taxon.texts("AkaTaxIds"),
        parent_id: summary::id(taxon.get("ParentTaxId")),
        synonyms: taxon.items("OtherNames").filter(|name| name.is("Synonym")).filter_map(Node::filled).collect(),
        genetic_code: taxon.get("GeneticCode/GCName"),
        lineage: taxon.items("LineageEx").map(ancestor).collect(),
    };
    Entry::new(&[std::slice::from_ref(&taxon.id), &taxon.former_ids].concat(), [&taxon.name, &None], &taxon)
}
