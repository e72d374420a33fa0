//! PUG REST's compound domain: an input picks CIDs, and an operation describes them.

use serde_json::{Map, Value, json};

use super::compounds::{self, Compound, by_cid, generated_cid, known};
use super::{Refusal, assays, bad};
use crate::{Reply, Request};

const MOST_IDS: usize = 1000;
/// How many made-up compounds a search looks through, besides the real ones.
const SEARCHED: u32 = 10_000;
const OPTIONS: [&str; 9] = [
    "MaxRecords",
    "MaxSeconds",
    "Threshold",
    "AllowOtherElements",
    "identity_type",
    "name_type",
    "cids_type",
    "record_type",
    "image_size",
];
/// One white pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0\x3a\x7e\x9b\x55\
    \0\0\0\nIDATx\x9cc\xf8\x0f\0\x01\x01\x01\0\xb1\x38\xf6\x14\0\0\0\0IEND\xaeB`\x82";

/// The value for `namespace`, from the body or else the path, and the rest of the path.
pub(super) fn value<'a>(
    request: &'a Request,
    namespace: &str,
    path: &'a [&'a str],
) -> Result<(&'a str, &'a [&'a str]), Refusal> {
    match (request.form.as_slice(), path) {
        ([(name, value)], _) if name == namespace && !value.is_empty() => Ok((value, path)),
        ([], [value, rest @ ..]) if namespace != "inchi" => Ok((value, rest)),
        _ => bad(format!("Expected one value for {namespace}")),
    }
}

/// Like the real server, it lets a number that is too large wrap round.
pub(super) fn numbers(list: &str) -> Result<Vec<u32>, Refusal> {
    match list.split(',').map(|id| id.parse::<u64>().ok().filter(|id| *id > 0)).collect::<Option<Vec<_>>>() {
        Some(ids) if ids.len() <= MOST_IDS => Ok(ids.into_iter().map(|id| id as u32).collect()),
        _ => bad("Invalid ID, must be positive integer"),
    }
}

pub(super) fn answer(request: &Request, path: &[&str]) -> Result<Reply, Refusal> {
    if let Some((name, _)) = request.query.iter().find(|(name, _)| !OPTIONS.contains(&name.as_str())) {
        return bad(format!("Unknown option {name}"));
    }
    let (mut cids, operation) = input(request, path)?;
    cids.truncate(request.param("MaxRecords").and_then(|most| most.parse().ok()).unwrap_or(usize::MAX));
    if cids.is_empty() {
        return Err(Refusal::NotFound);
    }
    describe(request, &cids, operation)
}

fn searched(wanted: impl Fn(&Compound) -> bool) -> Vec<u32> {
    let generated = (0..SEARCHED).map(generated_cid).filter_map(by_cid);
    known().iter().cloned().chain(generated).filter(wanted).map(|compound| compound.cid).collect()
}

fn input<'a>(request: &'a Request, path: &'a [&'a str]) -> Result<(Vec<u32>, &'a [&'a str]), Refusal> {
    match path {
        ["xref", "RN", number, operation @ ..] => Ok(([vec![7237], compounds::by_name(number)].concat(), operation)),
        ["listkey", _, operation @ ..] => Ok((vec![2244, 338], operation)),
        ["fastformula", formula, operation @ ..] => {
            let others = request.param("AllowOtherElements") == Some("true");
            Ok((searched(|it| it.formula == *formula || (others && it.formula.starts_with(formula))), operation))
        }
        ["molecular_weight" | "exact_mass" | "monoisotopic_mass", "range", low, high, operation @ ..] => {
            let [Ok(low), Ok(high)] = [low, high].map(|mass| mass.parse::<f64>()) else { return bad("Invalid mass") };
            Ok((searched(|it| (low..=high).contains(&it.weight.parse().unwrap())), operation))
        }
        [search, namespace, rest @ ..] if search.starts_with("fast") => {
            let (query, operation) = value(request, namespace, rest)?;
            Ok((structure_search(request, search, namespace, query)?, operation))
        }
        [namespace, rest @ ..] => {
            let (value, operation) = value(request, namespace, rest)?;
            Ok((identified(request, namespace, value)?, operation))
        }
        [] => bad("No input"),
    }
}

fn identified(request: &Request, namespace: &str, value: &str) -> Result<Vec<u32>, Refusal> {
    let or_zero =
        |wanted: &dyn Fn(&Compound) -> bool| vec![known().iter().find(|it| wanted(it)).map_or(0, |it| it.cid)];
    match namespace {
        "cid" => numbers(value),
        "name" if request.param("name_type") == Some("word") => {
            let has_word = |name: &String| name.split([' ', '-']).any(|word| word.eq_ignore_ascii_case(value));
            Ok(searched(|compound| compound.names.iter().any(has_word)))
        }
        "name" => Ok(compounds::by_name(value)),
        "inchikey" => Ok(value.split(',').flat_map(compounds::by_key).collect()),
        // Five bonds to one carbon stand for all that is well formed and yet impossible.
        "smiles" if value.contains("C(C)(C)(C)(C)C") => bad("Unable to standardize the given structure"),
        "smiles" => Ok(or_zero(&|compound| compound.smiles == value)),
        "inchi" => Ok(or_zero(&|compound| compound.inchi() == value)),
        _ => bad("Unrecognized namespace"),
    }
}

/// Substructures are matched as text, and hits come in no order of score.
fn structure_search(request: &Request, search: &str, namespace: &str, query: &str) -> Result<Vec<u32>, Refusal> {
    let own = match namespace {
        "smarts" if query.matches('[').count() == query.matches(']').count() => None,
        _ => identified(request, namespace, query).map_err(|_| Refusal::BadSearch)?.first().copied().and_then(by_cid),
    };
    let smiles = own.as_ref().map_or(query.replace("[#6]", "C").replace("[#7]", "N"), |own| own.smiles.clone());
    let bits = own.map_or(UNLISTED_BITS, |own| own.bits());
    let threshold: usize = request.param("Threshold").map_or(90, |threshold| threshold.parse().unwrap());
    match search {
        "fastsubstructure" => Ok(searched(|it| it.smiles.contains(&smiles))),
        "fastsuperstructure" => Ok(searched(|it| smiles.contains(&it.smiles))),
        "fastidentity" => Ok(searched(|it| it.smiles == smiles)),
        "fastsimilarity_2d" => Ok(searched(|it| 100 * it.bits().min(bits) >= threshold * it.bits().max(bits))),
        _ => bad("Unrecognized search"),
    }
}

/// The fingerprint of any structure that is not listed.
const UNLISTED_BITS: usize = 150;

fn describe(request: &Request, cids: &[u32], operation: &[&str]) -> Result<Reply, Refusal> {
    let first = by_cid(cids[0]).ok_or(Refusal::NotFound);
    let information = |entries: &dyn Fn(&Compound) -> Vec<Value>| {
        let entries: Vec<_> = cids.iter().filter_map(|cid| by_cid(*cid)).flat_map(|it| entries(&it)).collect();
        match entries.iter().any(|entry| entry.as_object().unwrap().len() > 1) {
            true => Ok(Reply::json(&json!({"InformationList": {"Information": entries}}))),
            false => Err(Refusal::NotFound),
        }
    };
    match operation {
        ["property", tags, "JSON"] => {
            let rows = cids.iter().map(|cid| properties(*cid, tags)).collect::<Result<Vec<_>, _>>()?;
            Ok(Reply::json(&json!({"PropertyTable": {"Properties": rows}})))
        }
        ["cids", "JSON"] => Ok(Reply::json(&json!({"IdentifierList": {"CID": cids}}))),
        ["cids", "TXT"] if request.param("cids_type") == Some("parent") => {
            Ok(Reply::text(format!("{}\n", first?.parent())))
        }
        ["synonyms", "JSON"] => information(&|it| match it.names.is_empty() {
            true => vec![json!({"CID": it.cid})],
            false => vec![json!({"CID": it.cid, "Synonym": it.names})],
        }),
        ["description", "JSON"] => information(&|it| {
            let text = format!("{} is a simulated compound, active at 5 &#956;M.", it.title);
            let described = json!({"CID": it.cid, "Description": text, "DescriptionSourceName": "Simulated ontology"});
            vec![json!({"CID": it.cid, "Title": it.title}), described]
        }),
        ["xrefs", kind, "JSON"] => {
            // Numbers are sorted as text.
            let ids = match *kind {
                "PubMedID" => json!([10027656, 22385, 38840409, 5454357]),
                "GeneID" => json!([5742, 5743]),
                "TaxonomyID" => json!([10090, 9606]),
                "PatentID" => json!(["US-1000000-B2", "EP-2000000-A1"]),
                _ => return bad("Unrecognized xrefs type"),
            };
            information(&|it| {
                vec![if it.cid == 2244 { json!({"CID": 2244, *kind: ids}) } else { json!({"CID": it.cid}) }]
            })
        }
        ["assaysummary", "JSON"] => assays::of_compound(first?.cid),
        ["PNG"] => first.map(|_| Reply::new("image/png", PNG)),
        ["SDF"] => sdf(&first?, request.param("record_type") == Some("3d")),
        _ => bad("Unrecognized operation"),
    }
}

fn properties(cid: u32, tags: &str) -> Result<Map<String, Value>, Refusal> {
    let mut row = Map::from_iter([("CID".to_owned(), json!(cid))]);
    let Some(compound) = by_cid(cid) else { return Ok(row) };
    for tag in tags.split(',') {
        let key = tag.replace("IsomericSMILES", "SMILES").replace("CanonicalSMILES", "ConnectivitySMILES");
        let Some(value) = compound.property(&key) else { return bad(format!("Invalid property {tag}")) };
        row.extend(value.map(|value| (key, value)));
    }
    Ok(row)
}

fn sdf(compound: &Compound, in_3d: bool) -> Result<Reply, Refusal> {
    if in_3d && compound.smiles.contains('.') {
        return Err(Refusal::NotFound);
    }
    let (cid, dimensions) = (compound.cid, if in_3d { 3 } else { 2 });
    let atom = "    0.0000    0.0000    0.0000 C   0  0  0  0  0  0  0  0  0  0  0  0";
    let counts = "  1  0  0     0  0  0  0  0  0999 V2000";
    let data = format!("> <PUBCHEM_COMPOUND_CID>\n{cid}\n");
    let text = format!("{cid}\n  Simulatd0101270000{dimensions}D\n\n{counts}\n{atom}\nM  END\n{data}\n$$$$\n");
    Ok(Reply::new("chemical/x-mdl-sdfile", text))
}
