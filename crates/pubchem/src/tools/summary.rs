//! `pubchem_get_summary`.

use std::collections::HashMap;

use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, LongList, Object, Session, ToolError};
use upstream::Fetched;

use crate::bulk::{self, Inputs, Status, Tally, some};
use crate::client::{PubChem, page};
use crate::summaries::{Domain, IDS_IN_PATH, Key, Summary};

/// Summaries of PubChem records other than compounds.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Kind of record
    r#type: Domain,
    /// Ids or accessions; also human gene symbols, taxon and cell names
    ids: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    summaries: LongList<Row>,
    source: Option<Source>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Row {
    input: String,
    status: Status,
    #[serde(flatten)]
    fields: Object,
    candidates: Option<Vec<String>>,
    note: Option<String>,
    resource: Option<Keep<Origin>>,
}

type Matches = Vec<Fetched<Summary>>;

/// Ids go in batches. A name, or an id that its batch did not give back as it was written, is asked for alone.
async fn fetch(pubchem: &PubChem, session: &Session, domain: Domain, keys: &[&Key]) -> Vec<Result<Matches, ToolError>> {
    let is_id = |key: &Key| key.namespace == domain.names().id_namespace;
    let ids: Vec<_> = keys.iter().filter(|key| is_id(key)).map(|key| key.value.as_str()).collect();
    let jobs = ids.chunks(IDS_IN_PATH).map(|ids| pubchem.summaries_by_id(session, domain, ids)).collect();
    let answers = bulk::each(session, "batches", jobs).await;
    let batch_of: HashMap<_, _> = ids
        .chunks(IDS_IN_PATH)
        .zip(&answers)
        .flat_map(|(ids, answer)| ids.iter().map(move |id| (*id, answer)))
        .collect();
    let one = async |key: &Key| {
        if let Some(batch) = batch_of.get(key.value.as_str()).filter(|_| is_id(key)) {
            let mut batch = batch.as_ref().map_err(ToolError::clone)?.iter();
            if let Some(own) = batch.find(|summary| summary.value.id.eq_ignore_ascii_case(&key.value)) {
                return Ok(vec![own.clone()]);
            }
        }
        let Fetched { value, retrieved_at } = pubchem.summaries(session, domain, key, None).await?;
        let word = domain.names().word;
        some(value.into_iter().map(|value| Fetched { value, retrieved_at }))
            .ok_or_else(|| ToolError::new("RECORD_NOT_FOUND", format!("PubChem has no such {word} record")))
    };
    bulk::each(session, "records", keys.iter().map(|key| one(key)).collect()).await
}

pub async fn run(pubchem: &PubChem, session: &Session, input: Input) -> Result<Output, ToolError> {
    let (domain, names) = (input.r#type, input.r#type.names());
    let inputs = Inputs::parse(input.ids, |text| domain.key(text))?;
    let answers = fetch(pubchem, session, domain, &Vec::from_iter(&inputs.distinct)).await;
    let page_of = |it: &Fetched<Summary>| page(&format!("{}/{}", names.page, it.value.id), it.retrieved_at);

    let mut tally = Tally::new(session, inputs.given.len());
    let row = |(text, answer): (&str, Result<&Matches, _>)| {
        let mut row = Row { input: text.to_owned(), ..Row::default() };
        match answer.map(Vec::as_slice) {
            Err(error) => (row.status, row.note) = tally.unanswered(text, error),
            Ok([only]) => {
                let title = format!("{} ({} {})", only.value.name().unwrap_or("Unnamed"), names.word, only.value.id);
                (row.status, row.fields) = (Status::Found, only.value.fields.clone());
                row.resource = Some(Keep(Origin::new(page_of(only), title)));
            }
            Ok(several) => {
                session.warn(ToolError::new("AMBIGUOUS", "Several records match; ask again by id").context(text));
                (row.status, row.candidates) = (Status::Ambiguous, some(several.iter().map(|it| it.value.label())));
            }
        }
        row
    };
    let summaries = inputs.with(&answers).map(row).collect();
    tally.finish(pubchem, 1.0)?;
    let found: Vec<_> = answers.iter().flatten().flatten().collect();
    let source = match found[..] {
        [only] => Some(page_of(only)),
        _ => found.iter().map(|summary| summary.retrieved_at).min().map(|oldest| page("", oldest)),
    };
    Ok(Output { summaries, source })
}
