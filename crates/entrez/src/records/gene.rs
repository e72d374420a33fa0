//! Genes, from their summaries: the full record of one gene can be a megabyte.

use serde::Serialize;

use super::{Entry, summary};
use crate::markup::Node;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Gene {
    id: String,
    symbol: Option<String>,
    name: Option<String>,
    status: Option<&'static str>,
    replaced_by: Option<String>,
    organism: Option<String>,
    tax_id: Option<String>,
    chromosome: Option<String>,
    map_location: Option<String>,
    locations: Vec<Location>,
    aliases: Vec<String>,
    other_names: Vec<String>,
    omim: Vec<String>,
    summary: Option<String>,
}

/// From 1 and inclusive, with `start` before `end`, as a sequence fetch takes them.
#[derive(Serialize)]
struct Location {
    accession: Option<String>,
    start: u64,
    end: u64,
    strand: &'static str,
    exons: Option<u32>,
}

pub fn read(uid: String, gene: Node) -> Entry {
    let gene = Gene {
        id: uid.clone(),
        symbol: gene.get("Name"),
        name: gene.get("Description"),
        status: match gene.number("Status") {
            Some(1u8) => Some("replaced"),
            Some(2) => Some("discontinued"),
            _ => None,
        },
        replaced_by: summary::id(gene.get("CurrentID")),
        organism: gene.get_any(&["Organism/ScientificName", "Orgname"]),
        tax_id: gene.get_any(&["Organism/TaxID", "TaxID"]),
        chromosome: gene.get("Chromosome"),
        map_location: gene.get("MapLocation"),
        locations: gene.items("GenomicInfo").filter_map(location).collect(),
        aliases: summary::split(gene.get("OtherAliases"), ','),
        other_names: summary::split(gene.get("OtherDesignations"), '|'),
        omim: gene.texts("Mim"),
        summary: gene.get("Summary"),
    };
    Entry::new(&[uid], [&gene.symbol, &gene.name], &gene)
}

/// A summary counts from 0, and runs backwards on the minus strand.
fn location(place: Node) -> Option<Location> {
    let (from, to): (u32, u32) = (place.number("ChrStart")?, place.number("ChrStop")?);
    Some(Location {
        accession: place.get("ChrAccVer"),
        start: u64::from(from.min(to)) + 1,
        end: u64::from(from.max(to)) + 1,
        strand: if from > to { "minus" } else { "plus" },
        exons: place.number("ExonCount"),
    })
}
