//! PUG REST's other domains: assays, their targets, and summaries. The results are made up.

use serde_json::{Value, json};

use super::compounds::generated_cid;
use super::rest::{numbers, value};
use super::{Refusal, bad};
use crate::{Reply, Request};

const COLUMNS: [&str; 9] = [
    "AID",
    "CID",
    "Activity Outcome",
    "Target Accession",
    "Target GeneID",
    "Activity Value [uM]",
    "Activity Name",
    "Assay Name",
    "PubMed ID",
];

const RESULTS: &str = "
1001|2244|Active|P23219|5742|1.7|IC50|Inhibition of human COX-1|10027656
1002|2244|Active|P23219|5742|0.3|IC50|Inhibition of COX-1 in platelets at 10 &#956;M arachidonate|
1003|2244|Active|P35354|5743|2.4|IC50|Inhibition of human COX-2|
1003|3672|Active|P35354|5743|1.1|IC50|Inhibition of human COX-2|
1004|2244|Active|P35354|5743|0.1|Ki|Binding to COX-2|
1005|2244|Unspecified|P35354||||Inhibition of COX-2 at one dose|
1006|2244|Inactive|P00533|1956|100|IC50|Kinase and cyclooxygenase panel|
1006|2244|Inactive|Q05769|19225|||Kinase and cyclooxygenase panel|
1007|2244|Inactive|||||Growth of a tumour cell line|";

/// Gene id, symbol, name, taxonomy id, accession, alias.
const GENES: [(u32, &str, &str, u32, &str, &str); 4] = [
    (5742, "PTGS1", "Prostaglandin G/H synthase 1", 9606, "P23219", "COX1"),
    (5743, "PTGS2", "Prostaglandin G/H synthase 2", 9606, "P35354", "COX2"),
    (19225, "Ptgs2", "Prostaglandin G/H synthase 2", 10090, "Q05769", "COX2"),
    (1956, "EGFR", "Epidermal growth factor receptor", 9606, "P00533", "ERBB1"),
];

/// An AID above this has as many made-up results as it is higher.
const LARGE_ASSAYS: u32 = 1_000_000;

fn rows() -> impl Iterator<Item = Vec<String>> {
    RESULTS.trim().lines().map(|line| line.split('|').map(String::from).collect())
}

fn matching(column: usize, wanted: &str) -> Vec<Vec<String>> {
    rows().filter(|row| row[column] == wanted).collect()
}

/// A compound's table has a column that the others lack, so no column keeps its place.
fn table(rows: Vec<Vec<String>>, extra: &[&str]) -> Result<Reply, Refusal> {
    if rows.is_empty() {
        return Err(Refusal::NotFound);
    }
    let row =
        |cells: Vec<String>| json!({"Cell": extra.iter().map(|_| String::new()).chain(cells).collect::<Vec<_>>()});
    let rows: Vec<_> = rows.into_iter().map(row).collect();
    Ok(Reply::json(&json!({"Table": {"Columns": {"Column": ([extra, &COLUMNS].concat())}, "Row": rows}})))
}

pub(super) fn of_compound(cid: u32) -> Result<Reply, Refusal> {
    table(matching(1, &cid.to_string()), &["Panel Member ID"])
}

fn large_assay(aid: u32) -> Vec<Vec<String>> {
    let row = |number: u32| {
        let (cid, outcome) = (generated_cid(number), if number.is_multiple_of(5) { "Active" } else { "Inactive" });
        let line = format!(
            "{aid}|{cid}|{outcome}|P00533|1956|{}|IC50|A large screen|",
            f64::from(number * 37 % 997 + 1) / 10.0
        );
        line.split('|').map(String::from).collect()
    };
    (0..(aid - LARGE_ASSAYS).min(500_000)).map(row).collect()
}

fn organism(taxid: u32) -> &'static str {
    if taxid == 9606 { "Homo sapiens (human)" } else { "Mus musculus (house mouse)" }
}

fn summaries(domain: &str, namespace: &str, id: &str, taxid: u32) -> Vec<Value> {
    let genes = GENES.iter().filter(|(gene_id, symbol, _, own_taxid, accession, alias)| match namespace {
        "geneid" => id == gene_id.to_string(),
        "genesymbol" => id.eq_ignore_ascii_case(symbol) && taxid == *own_taxid,
        "synonym" => id.eq_ignore_ascii_case(alias),
        _ => id == *accession,
    });
    match (domain, namespace, &*id.to_lowercase()) {
        ("gene", "geneid" | "genesymbol" | "synonym", _) => Vec::from_iter(genes.map(|(id, symbol, name, taxid, _, alias)| {
            json!({"GeneID": id, "Symbol": symbol, "Name": name, "TaxonomyID": taxid, "Taxonomy": organism(*taxid), "Synonym": [alias]})
        })),
        ("protein", "accession", _) => Vec::from_iter(genes.map(|(_, _, name, taxid, accession, _)| {
            json!({"ProteinAccession": accession, "Name": name, "TaxonomyID": taxid, "Taxonomy": organism(*taxid)})
        })),
        ("assay", "aid", _) => Vec::from_iter(matching(0, id).first().map(|first| {
            let tested = GENES.iter().filter(|gene| matching(0, id).iter().any(|row| row[3] == gene.4));
            let targets: Vec<_> = tested.map(|gene| json!({"Accession": gene.4, "Name": gene.2})).collect();
            json!({
                "AID": id.parse::<u32>().unwrap(), "SourceName": "Simulated Lab", "Name": first[7], "Target": targets,
                "Description": ["A simulated assay.", "", "It has two paragraphs."], "CIDCountActive": 1,
                "LastDataChange": {"Year": 2026, "Month": 3, "Day": 9},
            })
        })),
        ("taxonomy", "taxid", "9606") | ("taxonomy", "synonym", "human") => vec![json!({
            "TaxonomyID": 9606, "ScientificName": "Homo sapiens", "CommonName": "human",
            "RankedLineage": {"Species": "", "Genus": "Homo"},
        })],
        ("pathway", "pwacc", "reactome:r-hsa-70171") => {
            vec![json!({"PathwayAccession": "Reactome:R-HSA-70171", "Name": "Glycolysis", "TaxonomyID": 9606})]
        }
        ("cell", "cellacc", "cvcl_0030") | ("cell", "synonym", "hela") => {
            vec![json!({"CellAccession": "CVCL_0030", "Name": "HeLa", "Sex": "Female"})]
        }
        _ => Vec::new(),
    }
}

fn substance(sid: u32) -> Value {
    json!({
        "sid": {"id": sid, "version": 1},
        "source": {"db": {"name": "Simulated Vendor", "source_id": {"str": format!("V-{sid}")}}},
        "synonyms": ["sodium acetate"],
        "xref": [{"regid": format!("V-{sid}")}, {"rn": "127-09-3"}, {"pmid": 22385}],
        "compound": [{"id": {"type": 0}}, {"id": {"type": 1, "id": {"cid": 517045}}}, {"id": {"type": 2, "id": {"cid": 176}}}],
    })
}

pub(super) fn answer(request: &Request, domain: &str, path: &[&str]) -> Result<Reply, Refusal> {
    let (namespace, rest) = match path {
        ["target", namespace, rest @ ..] | [namespace, rest @ ..] => (*namespace, rest),
        [] => return bad("No input"),
    };
    let (ids, operation) = value(request, namespace, rest)?;
    match (domain, namespace, operation) {
        ("assay", "aid", ["concise", "JSON"]) => match numbers(ids)?[0] {
            aid if aid > LARGE_ASSAYS => table(large_assay(aid), &[]),
            _ => table(matching(0, ids), &[]),
        },
        ("gene", "geneid", ["concise", "JSON"]) => table(matching(4, ids), &[]),
        ("protein", "accession", ["concise", "JSON"]) => table(matching(3, ids), &[]),
        ("assay", "proteinname", ["aids", "JSON"]) => {
            let named = GENES.iter().filter(|gene| gene.2.eq_ignore_ascii_case(ids));
            let mut aids: Vec<u32> =
                named.flat_map(|gene| matching(3, gene.4)).map(|row| row[0].parse().unwrap()).collect();
            aids.dedup();
            if aids.is_empty() {
                Err(Refusal::NotFound)
            } else {
                Ok(Reply::json(&json!({"IdentifierList": {"AID": aids}})))
            }
        }
        ("substance", "sid", ["JSON"]) => match numbers(ids)? {
            sids if sids.iter().any(|sid| *sid >= 900_000_000) => Err(Refusal::NotFound),
            sids => Ok(Reply::json(&json!({"PC_Substances": sids.into_iter().map(substance).collect::<Vec<_>>()}))),
        },
        (_, _, [taxid @ .., "summary", "JSON"]) => {
            let taxid = taxid.first().map_or(9606, |taxid| taxid.parse().unwrap_or(0));
            let found: Vec<_> = ids.split(',').map(|id| summaries(domain, namespace, id, taxid)).collect();
            // One unknown id spoils a list.
            if found.iter().any(Vec::is_empty) {
                return if namespace == "geneid" { bad("Invalid id") } else { Err(Refusal::NotFound) };
            }
            let kind = domain[..1].to_uppercase() + &domain[1..];
            Ok(Reply::json(&json!({format!("{kind}Summaries"): {format!("{kind}Summary"): found.concat()}})))
        }
        _ => bad("Unrecognized operation"),
    }
}
