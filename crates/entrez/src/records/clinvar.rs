//! ClinVar variants.

use serde::Serialize;

use super::{Entry, summary};
use crate::markup::Node;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Variant {
    variation_id: String,
    accession: Option<String>,
    name: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    status: Option<String>,
    genes: Vec<String>,
    protein_change: Option<String>,
    consequences: Vec<String>,
    germline: Option<Classification>,
    clinical_impact: Option<Classification>,
    oncogenicity: Option<Classification>,
    spdi: Vec<String>,
    xrefs: Vec<String>,
    locations: Vec<Location>,
    submissions: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Classification {
    classification: String,
    review_status: Option<String>,
    last_evaluated: Option<String>,
    conditions: Vec<String>,
}

#[derive(Serialize)]
struct Location {
    assembly: Option<String>,
    chromosome: Option<String>,
    start: Option<u64>,
    end: Option<u64>,
}

pub fn read(uid: String, record: Node) -> Entry {
    let classification = |kind: &str| {
        let class = record.at(kind)?;
        Some(Classification {
            classification: class.get("description")?,
            review_status: class.get("review_status"),
            last_evaluated: summary::date(class.get("last_evaluated")),
            conditions: class.items("trait_set").filter_map(|it| it.get("trait_name")).collect(),
        })
    };
    let location = |place: Node| Location {
        assembly: place.get("assembly_name"),
        chromosome: place.get("chr"),
        start: place.number("start"),
        end: place.number("stop"),
    };
    let xref = |it: Node| Some(format!("{}:{}", it.get("db_source")?, it.get("db_id")?));
    let alleles = || record.items("variation_set");
    let variant = Variant {
        variation_id: uid.clone(),
        accession: record.get_any(&["accession_version", "accession"]),
        name: record.get("title"),
        kind: record.get("obj_type"),
        status: record.get("record_status"),
        genes: record.items("genes").filter_map(|gene| gene.get("symbol")).collect(),
        protein_change: record.get("protein_change"),
        consequences: record.texts("molecular_consequence_list"),
        germline: classification("germline_classification"),
        clinical_impact: classification("clinical_impact_classification"),
        oncogenicity: classification("oncogenicity_classification"),
        spdi: alleles().filter_map(|allele| allele.get("canonical_spdi")).collect(),
        xrefs: alleles().flat_map(|allele| allele.items("variation_xrefs")).filter_map(xref).collect(),
        locations: alleles().flat_map(|allele| allele.items("variation_loc")).map(location).collect(),
        submissions: record.at("supporting_submissions/scv").map(|all| all.children().count()),
    };
    Entry::new(&[uid], [&variant.name, &None], &variant)
}
