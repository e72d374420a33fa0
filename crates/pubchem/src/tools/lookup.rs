//! `pubchem_search_compound_by_identifier`.

use indexmap::IndexSet;
use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, LongList, Object, Session, ToolError};
use upstream::is_pending;

use crate::bare_number::parse_list;
use crate::bulk::{self, Inputs, MOST_INPUTS, Status, Tally, some};
use crate::client::{PubChem, list_source};
use crate::identifier::{Identifier, Kind};
use crate::properties::ByCid;
use crate::resolve::{Candidate, Resolution, Resolver, requests_each};
use crate::tags::{Selection, Units};
use crate::{CasNumber, Cid};

/// Resolve names, CAS numbers, SMILES, InChI(Key)s or CIDs to PubChem compounds and their properties, one row each.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// One identifier
    identifier: Option<String>,
    /// Or a list
    #[serde(default)]
    #[schemars(length(max = MOST_INPUTS))]
    identifiers: Vec<String>,
    /// Default: detected
    identifier_type: Option<Kind>,
    /// E.g. molecularWeight, smiles, inchiKey, iupacName, xlogp, tpsa, exactMass; or all
    #[serde(default)]
    properties: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// Those found; for a single ambiguous input, its candidates
    #[schemars(with = "Vec<u32>")]
    cids: IndexSet<Cid>,
    compounds: LongList<Row>,
    candidates: Option<Vec<Candidate>>,
    units: Option<Units>,
    source: Option<Source>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Row {
    input: String,
    status: Status,
    read_as: Option<Kind>,
    cid: Option<Cid>,
    #[serde(flatten)]
    properties: Object,
    cas: Option<CasNumber>,
    matched_cas: Option<CasNumber>,
    parent_cid: Option<Cid>,
    parent_title: Option<String>,
    candidate_cids: Option<Vec<Cid>>,
    did_you_mean: Option<Vec<String>>,
    note: Option<String>,
    resource: Option<Keep<Origin>>,
}

struct Identified {
    resolution: Resolution,
    /// A failure to get it does not spoil the row.
    parent: Result<Option<Cid>, ToolError>,
}

async fn identify(
    pubchem: &PubChem,
    session: &Session,
    resolver: &Resolver<'_>,
    identifier: &Identifier,
) -> Result<Identified, ToolError> {
    let resolution = resolver.resolve(identifier).await?;
    let parent = match resolution.compound().filter(|compound| compound.may_have_parent()) {
        Some(salt) => pubchem.parent(session, salt.cid).await,
        None => Ok(None),
    };
    Ok(Identified { resolution, parent })
}

/// Waits until every parent is known, since a batch made earlier would not be the one that the next run makes.
async fn parents(pubchem: &PubChem, session: &Session, answers: &[Result<Identified, ToolError>]) -> ByCid {
    let parents = || answers.iter().map(|answer| answer.as_ref().and_then(|answer| answer.parent.as_ref()));
    if parents().any(|parent| parent.is_err_and(is_pending)) {
        return ByCid::new();
    }
    let distinct: IndexSet<Cid> = parents().flatten().flatten().copied().collect();
    pubchem.by_cid(session, &Vec::from_iter(distinct), &Selection::identity()).await
}

pub async fn run(pubchem: &PubChem, session: &Session, input: Input) -> Result<Output, ToolError> {
    let pasted = input.identifier.iter().flat_map(|text| text.lines()).map(str::to_owned);
    let given: Vec<_> = pasted.chain(input.identifiers).collect();
    if given.is_empty() {
        return Err(ToolError::new("MISSING_ARGUMENT", "identifier or identifiers is required"));
    }
    let selection = Selection::of(&input.properties, &["molecularWeight", "smiles"])?;
    let inputs = Inputs::new(parse_list(given, input.identifier_type))?;
    let resolver = Resolver::new(pubchem, session, &selection, &inputs).await;
    let jobs = inputs.distinct.iter().map(|identifier| identify(pubchem, session, &resolver, identifier)).collect();
    let answers = bulk::each(session, "identifiers", jobs).await;
    let parents = parents(pubchem, session, &answers).await;

    let mut tally = Tally::new(session, inputs.given.len());
    let (mut cids, mut compounds, mut candidates) = (IndexSet::new(), LongList::default(), Vec::new());
    for (text, answer) in inputs.with(&answers) {
        let mut row = Row { input: text.to_owned(), ..Row::default() };
        match answer {
            Err(error) => (row.status, row.note) = tally.unanswered(text, error),
            Ok(Identified { resolution, parent }) => {
                row.read_as = Some(resolution.read_as).filter(|kind| Some(*kind) != input.identifier_type);
                row.parent_cid = parent.clone().unwrap_or_default();
                let parent_row = row.parent_cid.and_then(|cid| parents.get(&cid));
                let gaps = [parent.as_ref().err(), parent_row.and_then(|it| it.as_ref().err())];
                tally.partly_answered(text, gaps.into_iter().flatten());
                row.parent_title = parent_row.and_then(|it| it.as_ref().ok()?.as_ref()?.title().map(str::to_owned));
                if resolution.matches.is_empty() {
                    (row.status, row.note) = resolution.miss(session, &mut tally, text);
                    row.did_you_mean = resolution.did_you_mean();
                } else {
                    row.status = if resolution.is_ambiguous { Status::Ambiguous } else { Status::Found };
                    row.note = resolver.note(resolution, text);
                }
                if let Some(compound) = resolution.compound() {
                    (row.cid, row.resource) = (Some(compound.cid), Some(compound.keep()));
                    row.properties = compound.fields(&selection);
                    (row.cas, row.matched_cas) = (resolution.cas.clone(), resolution.matched_cas.clone());
                }
                row.candidate_cids = resolution.candidate_cids();
                candidates.extend(resolution.candidates(text, &selection));
            }
        }
        cids.extend(row.cid.iter().chain(row.candidate_cids.iter().flatten().filter(|_| inputs.given.len() == 1)));
        compounds.push(row);
    }
    tally.finish(pubchem, requests_each(&inputs))?;
    let matches = answers.iter().flatten().flat_map(|answer| &answer.resolution.matches);
    Ok(Output {
        cids,
        compounds,
        candidates: some(candidates),
        units: selection.units(),
        source: list_source(matches.map(|compound| (compound.cid, compound.retrieved_at)), ""),
    })
}
