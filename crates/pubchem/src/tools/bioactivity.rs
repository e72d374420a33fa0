//! `pubchem_get_bioactivity`.

use std::sync::Arc;

use futures::future::try_join_all;
use indexmap::{IndexMap, IndexSet};
use jiff::Timestamp;
use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, LongList, Object, Session, ToolError};
use upstream::Fetched;

use crate::activity::{self, Activity};
use crate::bulk::{self, some};
use crate::client::{PubChem, Query, accepted, page};
use crate::identifier::number;
use crate::summaries::{Domain, IDS_IN_PATH};
use crate::targets::Target;
use crate::text::joined;
use crate::{Cid, assay_table};

const MOST_ROWS: usize = 100_000;
/// More than an answer can show. The rest are cited as rows of their dataset, since an origin triples a row's cost.
const MOST_KEPT: usize = 1000;
/// How many targets, most active first, get their gene's symbol.
const MOST_NAMED: usize = 4 * IDS_IN_PATH;

/// Assay results of a compound, an assay or a target (combine to filter), ranked within each measure.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// Compound id
    cid: Option<i64>,
    /// Assay id
    aid: Option<i64>,
    /// Gene symbol or id, protein accession or name
    #[schemars(length(max = 300))]
    target: Option<String>,
    /// Of a gene symbol; default human
    taxonomy_id: Option<u32>,
    /// Filter
    outcome: Option<Outcome>,
    /// Filter, e.g. IC50
    measure: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Active,
    Inactive,
    Inconclusive,
    Unspecified,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    target: Option<Target>,
    assay: Option<Arc<str>>,
    count: usize,
    /// Counts before filters
    outcomes: Object,
    /// Counts of ranked rows
    measures: Object,
    targets: Option<Vec<Tested>>,
    activities: LongList<Row>,
    source: Source,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Tested {
    gene_id: Option<Arc<str>>,
    symbol: Option<String>,
    organism: Option<String>,
    accession: Option<Arc<str>>,
    active: usize,
    results: usize,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    #[serde(flatten)]
    activity: Activity,
    resource: Option<Keep<Origin>>,
}

/// The rows of `path`/`id`; none if PubChem has no table.
async fn table(
    pubchem: &PubChem,
    session: &Session,
    path: &str,
    id: impl ToString,
) -> Result<Fetched<Vec<Activity>>, ToolError> {
    let operation = if path == "pug/compound/cid" { "assaysummary/JSON" } else { "concise/JSON" };
    let said = pubchem.read(session, Query::get(path, id, operation).slow(), assay_table::parse).await?;
    Ok(said.try_map(accepted)?.map(Option::unwrap_or_default))
}

/// Keeps the rows of `target`. A gene's protein is known only if one of its rows names it.
fn keep_tested(session: &Session, target: Option<&Target>, rows: &mut Vec<Activity>) {
    let Some(target) = target else { return };
    let without_gene = rows.iter().filter(|row| row.gene_id.is_none() && row.accession.is_some()).count();
    rows.retain(|row| target.is_tested_in(row));
    if target.gene_id.is_some() && without_gene > 0 && rows.iter().all(|row| row.accession.is_none()) {
        let message = format!("Rows that name a protein but no gene could not be matched: {without_gene}");
        session.warn(ToolError::new("ROWS_UNMATCHED", message).context("Give the protein's accession as target"));
    }
}

/// The smallest table that holds the wanted rows, and the page that shows it.
async fn fetch(
    pubchem: &PubChem,
    session: &Session,
    (cid, aid, target): (Option<Cid>, Option<u32>, Option<&Target>),
) -> Result<(Fetched<Vec<Activity>>, String), ToolError> {
    if let Some(cid) = cid {
        let mut rows = table(pubchem, session, "pug/compound/cid", cid).await?;
        if rows.value.is_empty() {
            pubchem.compound(session, cid).await?;
        }
        rows.value.retain(|row| aid.is_none_or(|aid| row.aid == aid));
        keep_tested(session, target, &mut rows.value);
        return Ok((rows, format!("compound/{cid}#section=BioAssay-Results")));
    }
    if let Some(aid) = aid {
        let mut rows = table(pubchem, session, "pug/assay/aid", aid).await?;
        if rows.value.is_empty()
            && pubchem.summaries_by_id(session, Domain::Assay, &[&aid.to_string()]).await?.is_empty()
        {
            return Err(ToolError::new("ASSAY_NOT_FOUND", "Not in PubChem").context(format!("AID {aid}")));
        }
        keep_tested(session, target, &mut rows.value);
        return Ok((rows, format!("bioassay/{aid}")));
    }
    let target = target.ok_or_else(|| ToolError::new("MISSING_ARGUMENT", "cid, aid or target is required"))?;
    if let Some(gene) = &target.gene_id {
        return Ok((table(pubchem, session, "pug/gene/geneid", gene).await?, format!("gene/{gene}")));
    }
    let accessions = target.accessions.as_deref().unwrap_or_default();
    let tables = try_join_all(accessions.iter().map(|it| table(pubchem, session, "pug/protein/accession", it))).await?;
    let retrieved_at = tables.iter().map(|table| table.retrieved_at).min().unwrap_or_else(Timestamp::now);
    // A protein's own table need not repeat its accession.
    let labelled = |(table, accession): (Fetched<Vec<Activity>>, &String)| {
        let accession = Arc::from(accession.as_str());
        table
            .value
            .into_iter()
            .map(move |row| Activity { accession: row.accession.or(Some(Arc::clone(&accession))), ..row })
    };
    let value = tables.into_iter().zip(accessions).flat_map(labelled).collect();
    Ok((
        Fetched { value, retrieved_at },
        if let [only] = accessions { format!("protein/{only}") } else { String::new() },
    ))
}

/// One row for each gene, or each protein without one.
async fn tested(pubchem: &PubChem, session: &Session, activities: &[Activity]) -> Vec<Tested> {
    let mut targets = IndexMap::<_, Tested>::new();
    for row in activities {
        let Some(key) = row.gene_id.as_ref().or(row.accession.as_ref()) else { continue };
        let target = targets.entry(key).or_insert_with(|| Tested { gene_id: row.gene_id.clone(), ..Tested::default() });
        target.accession = target.accession.take().or_else(|| row.accession.clone());
        target.results += 1;
        target.active += usize::from(row.is_active());
    }
    targets.sort_by(|_, a, _, b| (b.active, b.results).cmp(&(a.active, a.results)));
    let genes = targets.keys().zip(targets.values()).filter(|(_, target)| target.gene_id.is_some());
    let genes: Vec<&str> =
        genes.map(|(gene, _)| &***gene).filter(|gene| number("", gene).is_ok()).take(MOST_NAMED).collect();
    let jobs = genes.chunks(IDS_IN_PATH).map(|genes| pubchem.summaries_by_id(session, Domain::Gene, genes)).collect();
    for batch in bulk::each(session, "batches", jobs).await {
        let genes = batch.unwrap_or_else(|error| {
            session.warn(ToolError::new("SYMBOLS_MISSING", error.message));
            Vec::new()
        });
        for Fetched { value: gene, .. } in genes {
            if let Some(target) = targets.get_mut(&Arc::from(gene.id.as_str())) {
                [target.symbol, target.organism] =
                    ["symbol", "taxonomy"].map(|field| gene.text(field).map(str::to_owned));
            }
        }
    }
    targets.into_values().collect()
}

fn counts<'a>(counts: impl IntoIterator<Item = (&'a Arc<str>, &'a usize)>) -> Object {
    counts.into_iter().map(|(name, count)| (name.to_string(), (*count).into())).collect()
}

fn filter(session: &Session, input: &Input, activities: &mut Vec<Activity>) {
    if activities.is_empty() {
        session.warn(ToolError::new("NO_RESULTS", "No such test was found. Untested does not mean inactive"));
    }
    if let Some(outcome) = input.outcome {
        let word = format!("{outcome:?}");
        activities.retain(|row| *row.outcome == word || (word == "Active" && row.is_active()));
    }
    if let Some(wanted) = input.measure.as_deref().map(str::trim) {
        let known: IndexSet<_> = activities.iter().filter_map(|row| row.measure.clone()).collect();
        activities.retain(|row| row.measure.as_ref().is_some_and(|measure| measure.eq_ignore_ascii_case(wanted)));
        if activities.is_empty() && !known.is_empty() {
            session.suggest(format!("No row has {wanted}. There are: {}", joined(known.iter().take(20), ", ")));
        }
    }
}

pub async fn run(pubchem: &PubChem, session: &Session, input: Input) -> Result<Output, ToolError> {
    let cid = input.cid.map(Cid::from_argument).transpose()?;
    let aid = input.aid.map(|aid| number("AID", &aid.to_string())).transpose()?;
    let target = match (&input.target, input.taxonomy_id) {
        (Some(typed), taxonomy) => Some(pubchem.target(session, typed, taxonomy).await?),
        (None, Some(_)) => return Err(ToolError::invalid("taxonomyId needs a gene symbol as target")),
        (None, None) => None,
    };
    let (Fetched { value: mut activities, retrieved_at }, path) =
        fetch(pubchem, session, (cid, aid, target.as_ref())).await?;
    let mut outcomes = IndexMap::new();
    activities.iter().for_each(|row| *outcomes.entry(row.outcome.clone()).or_default() += 1);
    filter(session, &input, &mut activities);
    let targets = if target.is_none() { some(tested(pubchem, session, &activities).await) } else { None };
    let measures = activity::rank(&mut activities);
    if activities.iter().any(|row| row.micromolar.is_some()) {
        let caveat = "PubChem drops < and >, so a value may be a bound, and assay conditions differ";
        session.warn(ToolError::new("VALUES_UNQUALIFIED", caveat));
    }
    let count = activities.len();
    if count > MOST_ROWS {
        let cut = ToolError::new("LIST_CUT", format!("Only the first {MOST_ROWS} of {count} rows are given"));
        session.warn(cut.context("Filter by outcome or measure"));
    }
    // The name of the one assay that was asked for is given once.
    let assay = aid.and_then(|_| activities.first()?.assay.clone());
    let row = |(place, activity): (usize, Activity)| {
        let origin =
            |aid| Origin::new(page(&format!("bioassay/{aid}"), retrieved_at), format!("PubChem BioAssay {aid}"));
        let resource = (place < MOST_KEPT).then(|| Keep(origin(activity.aid)));
        let own_name = activity.assay.filter(|name| Some(name) != assay.as_ref());
        Row { resource, activity: Activity { assay: own_name, ..activity } }
    };
    Ok(Output {
        target,
        count,
        outcomes: counts(&outcomes),
        measures: counts(&measures),
        targets,
        activities: activities.into_iter().take(MOST_ROWS).enumerate().map(row).collect(),
        assay,
        source: page(&path, retrieved_at),
    })
}
