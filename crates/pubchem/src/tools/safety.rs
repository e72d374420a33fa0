//! `pubchem_get_safety`.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, LongList, Session, ToolError};
use upstream::Fetched;

use crate::Cid;
use crate::bare_number::parse_list;
use crate::bulk::{self, Inputs, Status, Tally, some};
use crate::classify::Miss;
use crate::client::{PubChem, accepted, keep_compound, list_source, no_such_compound};
use crate::ghs::{self, Classification, Hazards, Statement};
use crate::identifier::{Identifier, Kind};
use crate::properties::Compound;
use crate::resolve::{Candidate, Resolution, Resolver, requests_each};
use crate::tags::Selection;

const SECTION: &str = "GHS Classification";
const NO_DATA: &str = "PubChem has no classification. That does not mean safe";

/// GHS hazards by source, one row per input. Status noData never means safe.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// Compound ids
    #[serde(default)]
    cids: Vec<String>,
    /// Or names, CAS numbers, structures
    #[serde(default)]
    identifiers: Vec<String>,
    /// Default: detected
    identifier_type: Option<Kind>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// Each row joins what all sources give
    compounds: LongList<Row>,
    classifications: Option<LongList<BySource>>,
    candidates: Option<Vec<Candidate>>,
    source: Option<Source>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Row {
    input: String,
    status: Status,
    cid: Option<Cid>,
    title: Option<String>,
    signal: Option<String>,
    pictograms: Option<Vec<String>>,
    h_codes: Option<Vec<String>>,
    hazards: Option<Vec<String>>,
    p_codes: Option<Vec<String>>,
    sources: Option<usize>,
    disagreement: Option<String>,
    candidate_cids: Option<Vec<Cid>>,
    did_you_mean: Option<Vec<String>>,
    note: Option<String>,
    resource: Option<Keep<Origin>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct BySource {
    cid: Cid,
    source_name: String,
    subject: String,
    status: Option<Status>,
    signal: Option<String>,
    pictograms: Option<Vec<String>>,
    /// With the share of notifiers, where known
    h_codes: Option<Vec<String>>,
    p_codes: Option<Vec<String>>,
    hazard_classes: Option<String>,
    note: Option<String>,
    url: Option<String>,
    resource: Keep<Origin>,
}

struct Assessed {
    resolution: Resolution,
    /// `None` if the input led to no single compound.
    hazards: Option<Fetched<Hazards>>,
}

async fn assess(
    pubchem: &PubChem,
    session: &Session,
    resolver: &Resolver<'_>,
    identifier: &Identifier,
) -> Result<Assessed, ToolError> {
    let resolution = resolver.resolve(identifier).await?;
    let Some(compound) = resolution.compound() else { return Ok(Assessed { resolution, hazards: None }) };
    let Fetched { value, retrieved_at } = pubchem.view(session, compound.cid, ghs::HEADING, Hazards::of).await?;
    // A compound that was just found by its name or structure exists, even if it has no page yet.
    if matches!(value, Err(Miss::NotFound)) && resolution.read_as == Kind::Cid {
        return Err(no_such_compound());
    }
    Ok(Assessed { resolution, hazards: Some(Fetched { value: accepted(value)?.unwrap_or_default(), retrieved_at }) })
}

fn keep(compound: &Compound, hazards: &Fetched<Hazards>) -> Keep<Origin> {
    keep_compound(compound.cid, compound.title(), SECTION, hazards.retrieved_at)
}

fn joined_row(compound: &Compound, fetched: &Fetched<Hazards>) -> Row {
    let hazards = &fetched.value;
    let of_all = |part: fn(&Classification) -> &IndexSet<String>| {
        some(hazards.by_source.iter().flat_map(part).collect::<BTreeSet<_>>().into_iter().cloned())
    };
    let statements = hazards.statements();
    Row {
        status: hazards.status(),
        cid: Some(compound.cid),
        title: compound.title().map(str::to_owned),
        signal: hazards.signal().map(str::to_owned),
        pictograms: of_all(|source| &source.pictograms),
        h_codes: some(statements.keys().map(|code| (*code).to_owned())),
        hazards: some(statements.iter().map(|(code, wording)| format!("{code}: {wording}"))),
        p_codes: of_all(|source| &source.precautions),
        sources: Some(hazards.verdicts()),
        disagreement: hazards.disagreement(),
        resource: Some(keep(compound, fetched)),
        ..Row::default()
    }
}

/// What the verdict alone would hide.
fn gaps(compound: &Compound, hazards: &Hazards) -> Vec<String> {
    const PARTS: &str = "Its parts may have one: pubchem_get_compound with include parent gives the main part";
    let has_no_data = hazards.status() == Status::NoData;
    let notes = [has_no_data.then_some(NO_DATA), (has_no_data && compound.may_have_parent()).then_some(PARTS)];
    notes.into_iter().flatten().map(str::to_owned).chain(hazards.outside_ghs()).collect()
}

fn by_source(compound: &Compound, fetched: &Fetched<Hazards>) -> impl Iterator<Item = BySource> {
    let qualified = |Statement { code, qualifier, .. }: &Statement| format!("{code} {qualifier}").trim_end().to_owned();
    fetched.value.by_source.iter().map(move |source| BySource {
        cid: compound.cid,
        source_name: source.source.clone(),
        subject: source.subject.clone(),
        // Some sources give hazard classes outside the GHS.
        status: Some(source.status()).filter(|status| *status != Status::NoData),
        signal: source.signal.clone(),
        pictograms: some(source.pictograms.iter().cloned()),
        h_codes: some(source.statements.iter().map(qualified)),
        p_codes: some(source.precautions.iter().cloned()),
        hazard_classes: some(&source.classes).map(|_| source.classes.join("; ")),
        note: some(&source.notes).map(|_| source.notes.join(" ")),
        url: source.url.clone(),
        resource: keep(compound, fetched),
    })
}

fn parse(input: Input) -> Result<Inputs<Identifier>, ToolError> {
    let cids = parse_list(input.cids, Some(Kind::Cid));
    let inputs = Inputs::new(cids.into_iter().chain(parse_list(input.identifiers, input.identifier_type)))?;
    match inputs.given.is_empty() {
        true => Err(ToolError::new("MISSING_ARGUMENT", "cids or identifiers is required")),
        false => Ok(inputs),
    }
}

pub async fn run(pubchem: &PubChem, session: &Session, input: Input) -> Result<Output, ToolError> {
    let (inputs, selection) = (parse(input)?, Selection::identity());
    let resolver = Resolver::new(pubchem, session, &selection, &inputs).await;
    let jobs = inputs.distinct.iter().map(|identifier| assess(pubchem, session, &resolver, identifier)).collect();
    let answers = bulk::each(session, "compounds", jobs).await;

    let mut tally = Tally::new(session, inputs.given.len());
    let (mut compounds, mut classifications, mut candidates) = (LongList::default(), LongList::default(), Vec::new());
    let mut listed = IndexSet::new();
    for (text, answer) in inputs.with(&answers) {
        let mut row = Row::default();
        match answer {
            Err(error) => (row.status, row.note) = tally.unanswered(text, error),
            Ok(Assessed { resolution, .. }) if resolution.matches.is_empty() => {
                (row.status, row.note) = resolution.miss(session, &mut tally, text);
                row.did_you_mean = resolution.did_you_mean();
            }
            Ok(Assessed { resolution, hazards }) => {
                row.status = Status::Ambiguous;
                if let Some((compound, hazards)) = resolution.compound().zip(hazards.as_ref()) {
                    row = joined_row(compound, hazards);
                    if listed.insert(compound.cid) {
                        classifications.extend(by_source(compound, hazards));
                    }
                }
                let doubt = resolver.note(resolution, text);
                let gaps = resolution.compound().zip(hazards.as_ref()).map(|(it, hazards)| gaps(it, &hazards.value));
                row.note = some(gaps.into_iter().flatten().chain(doubt)).map(|notes| notes.join(". "));
                if row.status == Status::NoData {
                    session.warn(ToolError::new("NO_GHS_DATA", NO_DATA).context(text));
                }
                row.candidate_cids = resolution.candidate_cids();
                candidates.extend(resolution.candidates(text, &selection));
            }
        }
        compounds.push(Row { input: text.to_owned(), ..row });
    }
    tally.finish(pubchem, requests_each(&inputs) + 1.0)?;
    let read = answers
        .iter()
        .flatten()
        .filter_map(|it| Some((it.resolution.compound()?.cid, it.hazards.as_ref()?.retrieved_at)));
    Ok(Output {
        compounds,
        classifications: classifications.unless_empty(),
        candidates: some(candidates),
        source: list_source(read, SECTION),
    })
}
