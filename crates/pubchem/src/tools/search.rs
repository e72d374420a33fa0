//! `pubchem_search_compounds`.

use std::collections::HashMap;

use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, LongList, Object, Session, ToolError};
use upstream::Fetched;

use crate::bulk::{MOST_INPUTS, Tally};
use crate::classify::Miss;
use crate::client::{BATCH, PubChem, Query, Said, page};
use crate::properties::ByCid;
use crate::searches::{SearchType, Structure, bad_query};
use crate::similarity::Fingerprint;
use crate::tags::{Selection, Units};
use crate::{Cid, lists};

/// How many hits of a similarity search are scored at least. With the one that shows a cap, they fill two batches.
const POOL: usize = 2 * BATCH - 1;

/// Search PubChem by structure, formula, mass range or a word of a name.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// What to match
    search_type: SearchType,
    /// SMILES, InChI or CID; or SMARTS, formula, range (180.0-180.1), word
    #[schemars(length(max = 20_000))]
    query: String,
    /// Least Tanimoto %; default 90
    #[schemars(range(min = 1, max = 100))]
    threshold: Option<u32>,
    /// For formula
    #[serde(default)]
    allow_other_elements: bool,
    /// Default 20
    #[schemars(range(min = 1, max = MOST_INPUTS))]
    limit: Option<usize>,
    /// As in pubchem_get_compound
    #[serde(default)]
    properties: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    /// The number of hits, if known
    total: Option<usize>,
    /// Otherwise there are at least this many
    at_least: Option<usize>,
    compounds: LongList<Row>,
    units: Option<Units>,
    source: Source,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    cid: Cid,
    tanimoto: Option<f64>,
    #[serde(flatten)]
    properties: Object,
    resource: Option<Keep<Origin>>,
}

struct Hits {
    cids: Fetched<Vec<Cid>>,
    /// How many there are, or at least are if `is_capped`.
    count: usize,
    is_capped: bool,
    scores: HashMap<Cid, f64>,
    /// The rows that the search already had to fetch.
    rows: ByCid,
}

fn understood<T>(said: Said<T>) -> Result<Fetched<Option<T>>, ToolError> {
    said.try_map(|answer| match answer {
        Err(Miss::Rejected(reason)) => Err(bad_query(format!("PubChem cannot search for this: {reason}"))),
        answer => Ok(answer.ok()),
    })
}

/// No total comes back, so one hit more than `most` is asked for: it shows that there are more.
async fn hits(pubchem: &PubChem, session: &Session, query: Query, most: usize) -> Result<Hits, ToolError> {
    let query = query.option("MaxRecords", most + 1).slow();
    let found = understood(pubchem.read(session, query, |reply| lists::ids(reply, "CID")).await?)?;
    let mut cids: indexmap::IndexSet<_> = found.value.into_iter().flatten().filter_map(Cid::from_reply).collect();
    let count = cids.len();
    cids.truncate(most + 1);
    let cids = Fetched { value: Vec::from_iter(cids), retrieved_at: found.retrieved_at };
    Ok(Hits { cids, count, is_capped: count > most, scores: HashMap::new(), rows: ByCid::new() })
}

/// A capped search gives any of its hits, not the best. Those set a floor for the best, so the search is repeated with
/// its threshold at that floor until it is complete.
async fn most_similar(
    pubchem: &PubChem,
    session: &Session,
    input: &Input,
    limit: usize,
    selection: &Selection,
) -> Result<Hits, ToolError> {
    let structure = Structure::parse(&input.query)?;
    let selection = selection.clone().with(&["Fingerprint2D"])?;
    let own = understood(pubchem.compounds(session, structure.namespace, &structure.value, &selection).await?)?;
    let search = |threshold| {
        hits(
            pubchem,
            session,
            structure.search("fastsimilarity_2d").option("Threshold", threshold),
            POOL.max(2 * limit),
        )
    };
    let mut threshold = input.threshold.unwrap_or(90);
    let mut all = search(threshold).await?;
    let Some(own) = own.value.iter().flatten().find_map(Fingerprint::of) else {
        let message =
            format!("PubChem has no fingerprint of the query. Each hit scores {threshold}% or more, in no order");
        session.warn(ToolError::new("NOT_RANKED", message).context("Raise threshold to get the closest"));
        return Ok(all);
    };
    let (mut unscored, mut is_capped) = (std::mem::take(&mut all.cids.value), all.is_capped);
    loop {
        for (cid, row) in pubchem.by_cid(session, &unscored, &selection).await {
            let row = row?;
            if let Some(other) = row.as_ref().and_then(Fingerprint::of) {
                all.scores.insert(cid, own.tanimoto(&other));
            } else {
                session.warn(
                    ToolError::new("NOT_SCORED", "No fingerprint came, so it is ranked last").context(cid.to_string()),
                );
            }
            all.rows.insert(cid, Ok(row));
        }
        let score = |cid: &Cid| all.scores.get(cid).copied().unwrap_or_default();
        all.cids.value.extend(unscored);
        all.cids.value.sort_by(|a, b| score(b).total_cmp(&score(a)).then(a.cmp(b)));
        let floor = all.cids.value.get(limit - 1).map_or(0, |last| (score(last) * 100.0) as u32);
        if !is_capped || floor <= threshold {
            break;
        }
        threshold = floor;
        let narrower = search(threshold).await?;
        is_capped = narrower.is_capped;
        unscored = narrower.cids.value.into_iter().filter(|cid| !all.rows.contains_key(cid)).collect();
    }
    if is_capped && threshold < 100 {
        let message =
            format!("Too many compounds score {threshold}% or more to rank them all; these are the best of a sample");
        session.warn(ToolError::new("RANK_PARTIAL", message));
    }
    all.count = all.count.max(all.cids.value.len());
    Ok(all)
}

pub async fn run(pubchem: &PubChem, session: &Session, input: Input) -> Result<Output, ToolError> {
    let limit = input.limit.unwrap_or(20);
    let selection = Selection::of(&input.properties, &[input.search_type.mass_property(), "smiles"])?;
    let is_similarity = input.search_type == SearchType::Similarity;
    if (input.threshold.is_some() && !is_similarity)
        || (input.allow_other_elements && input.search_type != SearchType::Formula)
    {
        return Err(ToolError::invalid("threshold is only for similarity, and allowOtherElements only for formula"));
    }
    let mut found = match is_similarity {
        true => most_similar(pubchem, session, &input, limit, &selection).await?,
        false => {
            hits(pubchem, session, input.search_type.query(&input.query, input.allow_other_elements)?, limit).await?
        }
    };
    found.cids.value.truncate(limit);
    let cids = &found.cids.value;
    // A search with an unknown CID also has no hits.
    if let Some(cid) = input.query.parse().ok().filter(|_| cids.is_empty() && input.search_type != SearchType::Name) {
        pubchem.compound(session, cid).await?;
    }
    if found.rows.is_empty() {
        found.rows = pubchem.by_cid(session, cids, &selection).await;
    }
    if found.count > limit {
        let (which, least) =
            (if found.scores.is_empty() { "first" } else { "best" }, if found.is_capped { "at least " } else { "" });
        session.warn(ToolError::new("MORE_HITS", format!("These are the {which} {limit} of {least}{}", found.count)));
    }
    let mut tally = Tally::new(session, cids.len());
    let row = |cid: &Cid| {
        let fetched = found.rows.get(cid);
        tally.partly_answered(&cid.to_string(), fetched.and_then(|row| row.as_ref().err()));
        let compound = fetched.and_then(|row| row.as_ref().ok()?.as_ref());
        Row {
            cid: *cid,
            tanimoto: found.scores.get(cid).map(|score| (score * 1000.0).round() / 1000.0),
            properties: compound.map(|compound| compound.fields(&selection)).unwrap_or_default(),
            resource: compound.map(|compound| compound.keep()),
        }
    };
    let compounds = cids.iter().map(row).collect();
    tally.finish(pubchem, 1.0 / BATCH as f64)?;
    Ok(Output {
        total: (!found.is_capped).then_some(found.count),
        at_least: found.is_capped.then_some(found.count),
        compounds,
        units: selection.units().filter(|_| !cids.is_empty()),
        source: page("", found.cids.retrieved_at),
    })
}
