//! `pubchem_get_compound`.

use std::collections::HashMap;

use indexmap::IndexSet;
use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, LongList, Object, Page, Session, ToolError};

use crate::Cid;
use crate::bulk::{self, Inputs, Status, Tally, some};
use crate::client::{BATCH, PubChem, list_source, no_such_compound};
use crate::details::{Detail, Details, Piece};
use crate::properties::{ByCid, Compound};
use crate::rules::{LIPINSKI, VEBER, Verdict};
use crate::tags::{Selection, Units};

const USUAL_LIMIT: usize = 20;
const USUAL_PROPERTIES: [&str; 9] = [
    "MolecularWeight",
    "SMILES",
    "InChIKey",
    "IUPACName",
    "XLogP",
    "TPSA",
    "HBondDonorCount",
    "HBondAcceptorCount",
    "RotatableBondCount",
];

/// Computed properties and details of compounds by CID.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Compound ids
    cids: Vec<String>,
    /// E.g. molecularWeight, smiles, inchiKey, iupacName, xlogp, tpsa, exactMass; or all
    #[serde(default)]
    properties: Vec<String>,
    /// Extras; SDF comes as text
    #[serde(default)]
    include: Vec<Detail>,
    /// Per list; default 20
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    /// Into text
    offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    compounds: LongList<Row>,
    units: Option<Units>,
    source: Option<Source>,
    #[serde(flatten)]
    sdf: Option<Page>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Row {
    input: String,
    status: Status,
    cid: Option<Cid>,
    #[serde(flatten)]
    properties: Object,
    lipinski: Option<Verdict>,
    veber: Option<Verdict>,
    violations: Option<Vec<String>>,
    #[serde(flatten)]
    details: Details,
    /// Extras that could not be fetched
    failed: Option<Vec<Detail>>,
    note: Option<String>,
    resource: Option<Keep<Origin>>,
}

/// What came of each compound's extras.
type Gathered = HashMap<Cid, Vec<(Detail, Result<Piece, ToolError>)>>;

async fn gather(
    pubchem: &PubChem,
    session: &Session,
    cids: &[Cid],
    found: &ByCid,
    include: &IndexSet<Detail>,
) -> Gathered {
    let mut batches = Vec::new();
    // Within the batches of the properties, so that one of those arriving late leaves the others as they were.
    for cids in cids.chunks(BATCH) {
        let compounds: Vec<&Compound> = cids.iter().filter_map(|cid| found.get(cid)?.as_ref().ok()?.as_ref()).collect();
        for detail in include {
            let wanted: Vec<_> = compounds.iter().filter(|it| detail.is_fetched_for(it)).map(|it| it.cid).collect();
            batches.extend(wanted.chunks(detail.batch_size()).map(|batch| (*detail, batch.to_vec())));
        }
    }
    let jobs = batches.iter().map(|(detail, cids)| pubchem.details(session, *detail, cids)).collect();
    let mut gathered = Gathered::new();
    for ((detail, cids), pieces) in batches.iter().zip(bulk::each(session, "details", jobs).await) {
        let pieces = match pieces {
            Ok(pieces) => pieces.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error); cids.len()],
        };
        cids.iter().zip(pieces).for_each(|(cid, piece)| gathered.entry(*cid).or_default().push((*detail, piece)));
    }
    gathered
}

fn sdf(session: &Session, cids: &[Cid], gathered: &Gathered, offset: usize) -> Result<Option<Page>, ToolError> {
    let mut text = String::new();
    for cid in cids {
        for (detail, piece) in gathered.get(cid).into_iter().flatten() {
            match piece {
                Ok(Piece::Sdf(Some(record))) => text.push_str(record),
                Ok(Piece::Sdf(None)) => {
                    let why = if *detail == Detail::Sdf3d {
                        "no 3D form, as for most salts and large molecules"
                    } else {
                        "none"
                    };
                    session.warn(ToolError::new("NO_SDF", format!("PubChem has {why}")).context(format!("CID {cid}")));
                }
                _ => {}
            }
        }
    }
    (!text.is_empty()).then(|| Page::of(session, &text, offset)).transpose()
}

pub async fn run(pubchem: &PubChem, session: &Session, input: Input) -> Result<Output, ToolError> {
    let include: IndexSet<_> = input.include.into_iter().collect();
    let checks_rules = include.contains(&Detail::DrugLikeness);
    let mut selection = Selection::of(&input.properties, &USUAL_PROPERTIES)?;
    if checks_rules {
        selection = selection.with(&LIPINSKI.properties())?.with(&VEBER.properties())?;
    }
    let inputs = Inputs::parse(input.cids, str::parse::<Cid>)?;
    let cids: Vec<_> = inputs.distinct.iter().copied().collect();
    let mut found = pubchem.by_cid(session, &cids, &selection).await;
    let gathered = gather(pubchem, session, &cids, &found, &include).await;
    let answers: Vec<_> =
        cids.iter().map(|cid| found.remove(cid).transpose()?.flatten().ok_or_else(no_such_compound)).collect();

    let (mut tally, mut is_cut) = (Tally::new(session, inputs.given.len()), false);
    let row = |(text, answer): (&str, Result<&Compound, _>)| {
        let mut row = Row { input: text.to_owned(), status: Status::Found, ..Row::default() };
        let compound = match answer {
            Ok(compound) => compound,
            Err(error) => {
                (row.status, row.note) = tally.unanswered(text, error);
                return row;
            }
        };
        (row.cid, row.properties, row.resource) =
            (Some(compound.cid), compound.fields(&selection), Some(compound.keep()));
        if checks_rules {
            let [(lipinski, first), (veber, second)] = [LIPINSKI, VEBER].map(|rule| rule.check(compound));
            (row.lipinski, row.veber, row.violations) = (Some(lipinski), Some(veber), some([first, second].concat()));
        }
        let pieces = || gathered.get(&compound.cid).into_iter().flatten();
        for (detail, piece) in pieces().filter_map(|(detail, piece)| Some((detail, piece.as_ref().ok()?))) {
            is_cut |= row.details.add(*detail, piece, input.limit.unwrap_or(USUAL_LIMIT));
        }
        row.failed = some(pieces().filter(|(_, piece)| piece.is_err()).map(|(detail, _)| *detail));
        tally.partly_answered(text, pieces().filter_map(|(_, piece)| piece.as_ref().err()));
        row
    };
    let compounds = inputs.with(&answers).map(row).collect();
    let requests_each = include.iter().map(|detail| 1.0 / detail.batch_size() as f64).sum::<f64>() + 1.0 / BATCH as f64;
    tally.finish(pubchem, requests_each)?;
    if is_cut {
        session.warn(ToolError::new("LIST_CUT", "Some lists stop at limit; each one's count gives its whole length"));
    }
    Ok(Output {
        compounds,
        units: selection.units(),
        source: list_source(answers.iter().flatten().map(|compound| (compound.cid, compound.retrieved_at)), ""),
        sdf: sdf(session, &cids, &gathered, input.offset.unwrap_or(0))?,
    })
}
