//! Nucleotide and protein records, from a summary or from GBSet XML.

use serde::Serialize;

use super::{Entry, summary};
use crate::ids::looks_like_id;
use crate::markup::Node;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Sequence {
    accession: Option<String>,
    gi: Option<String>,
    title: Option<String>,
    status: Option<String>,
    replaced_by: Option<String>,
    organism: Option<String>,
    tax_id: Option<String>,
    length: Option<u64>,
    molecule: Option<String>,
    topology: Option<String>,
    updated: Option<String>,
    comment: Option<String>,
    pmids: Vec<String>,
    features: Vec<Feature>,
    contig: Option<String>,
    sequence: Option<String>,
}

#[derive(Serialize)]
struct Feature {
    key: Option<String>,
    location: Option<String>,
    qualifiers: Vec<String>,
}

impl Sequence {
    fn entry(&self, other_ids: Vec<String>) -> Entry {
        let unversioned = self.accession.as_ref().and_then(|it| Some(it.split_once('.')?.0.to_owned()));
        let own = [self.accession.clone(), self.gi.clone(), unversioned].into_iter().flatten();
        Entry::new(&own.chain(other_ids).collect::<Vec<_>>(), [&self.accession, &self.title], self)
    }
}

pub fn from_summary(uid: String, record: Node) -> Entry {
    let sequence = Sequence {
        accession: record.get_any(&["AccessionVersion", "Caption"]),
        gi: Some(uid),
        title: record.get("Title"),
        status: record.get("Status").filter(|status| status != "live"),
        replaced_by: record.get("ReplacedBy"),
        organism: record.get("Organism"),
        tax_id: summary::id(record.get("TaxId")),
        length: record.number("Slen").or(record.number("Length")),
        molecule: record.get_any(&["Biomol", "MolType"]),
        topology: record.get("Topology").filter(|topology| topology != "not-set"),
        updated: summary::date(record.get("UpdateDate")),
        comment: record.get("Comment"),
        ..Sequence::default()
    };
    sequence.entry(Vec::new())
}

pub fn from_genbank(record: Node) -> Option<Entry> {
    let accession = record.get_any(&["GBSeq_accession-version", "GBSeq_primary-accession"]);
    let features: Vec<_> = record.items("GBSeq_feature-table").map(feature).collect();
    let taxon = features.iter().flat_map(|it| &it.qualifiers).find_map(|it| it.strip_prefix("db_xref=taxon:"));
    let sequence = Sequence {
        accession: Some(accession.filter(|accession| looks_like_id(accession))?),
        gi: record.texts("GBSeq_other-seqids").iter().find_map(|id| id.strip_prefix("gi|")).map(str::to_owned),
        title: record.get("GBSeq_definition"),
        organism: record.get("GBSeq_organism"),
        tax_id: taxon.map(str::to_owned),
        length: record.number("GBSeq_length"),
        molecule: record.get("GBSeq_moltype"),
        topology: record.get("GBSeq_topology"),
        updated: record.get("GBSeq_update-date").map(|date| match jiff::civil::Date::strptime("%d-%b-%Y", &date) {
            Ok(day) => day.to_string(),
            Err(_) => date,
        }),
        comment: record.get("GBSeq_comment"),
        pmids: record.items("GBSeq_references").filter_map(|it| it.get("GBReference_pubmed")).collect(),
        contig: record.get("GBSeq_contig"),
        sequence: record.get("GBSeq_sequence").map(|letters| letters.to_ascii_uppercase()),
        features,
        ..Sequence::default()
    };
    Some(
        sequence
            .entry([record.texts("GBSeq_secondary-accessions"), Vec::from_iter(record.get("GBSeq_locus"))].concat()),
    )
}

fn feature(feature: Node) -> Feature {
    let qualifier = |it: Node| {
        let name = it.get("GBQualifier_name")?;
        Some(it.get("GBQualifier_value").map_or(name.clone(), |value| format!("{name}={value}")))
    };
    Feature {
        key: feature.get("GBFeature_key"),
        location: feature.get("GBFeature_location"),
        qualifiers: feature.items("GBFeature_quals").filter_map(qualifier).collect(),
    }
}
