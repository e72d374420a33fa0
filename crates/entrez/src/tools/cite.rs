//! `pubmed_cite`.

use cite::Style;
use model::Origin;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, Session, ToolError};

use crate::eutils::Ncbi;
use crate::ids::Database;
use crate::pubmed::{Brief, Standing};
use crate::records::{Record, is_of_one_record};
use crate::references::pasted::{self, LONGEST_REFERENCE};
use crate::references::{self, Claim, Mismatch, Verdict};

const MOST_REFERENCES: usize = 10_000;
const LONGEST_ECHO: usize = 70;
const CANDIDATES_SHOWN: usize = 5;
/// A batch is answered whole or not at all, so it must take only seconds. A reference without an id costs a search.
const BATCH_SIZE: usize = 200;
const COST_WITHOUT_ID: usize = 10;

/// Verify references against PubMed (naming wrong fields and retractions), convert ids, format citations.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// PMIDs, PMCIDs, DOIs, citations as typed, or journal|year|volume|page|author|key
    #[schemars(length(max = MOST_REFERENCES))]
    references: Vec<String>,
    /// Default apa
    style: Option<Style>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    references: Vec<Row>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Row {
    input: String,
    key: Option<String>,
    /// verified, mismatched, ambiguous, notInPubmed, invalid, failed or pending
    status: &'static str,
    mismatches: Option<Vec<Mismatch>>,
    pmid: Option<String>,
    pmcid: Option<String>,
    doi: Option<String>,
    #[serde(flatten)]
    standing: Standing,
    citation: Option<String>,
    candidates: Option<Vec<Brief>>,
    resource: Option<Keep<Origin>>,
}

pub async fn run(ncbi: &Ncbi, session: &Session, input: Input) -> Result<Output, ToolError> {
    let typed = match input.references.as_slice() {
        [text] => pasted::split(text),
        items => items.iter().map(|item| item.trim()).collect(),
    };
    if typed.len() > MOST_REFERENCES || typed.iter().any(|text| text.len() > LONGEST_REFERENCE) {
        return Err(ToolError::invalid(format!(
            "Give at most {MOST_REFERENCES} references of {LONGEST_REFERENCE} bytes each"
        )));
    }
    // An item of a list gets one row, which cannot speak for several references.
    let holds_several = |text: &str| input.references.len() > 1 && pasted::split(text).len() > 1;
    let claims: Vec<_> = typed.iter().map(|text| Claim::parse(if holds_several(text) { "" } else { text })).collect();
    let style = input.style.unwrap_or_default();
    let mut rows = Vec::new();
    while rows.len() < claims.len() {
        let batch = next_batch(&claims[rows.len()..]);
        match check_apart(ncbi, session, batch).await {
            Ok(verdicts) => {
                let own = session.clone();
                rows.extend(
                    session
                        .blocking(move || Vec::from_iter(verdicts.into_iter().map(|it| row(&own, it, style))))
                        .await?,
                );
                session.progress(rows.len(), Some(claims.len()), "references");
            }
            Err(error) if rows.is_empty() => return Err(error),
            Err(error) => {
                let (rest, status) = (&claims[rows.len()..], if error.is_deadline() { "pending" } else { "failed" });
                match error.is_deadline() {
                    true => session.unfinished(
                        rows.len(),
                        claims.len(),
                        ncbi.time_for(rest.iter().map(cost).sum::<usize>() / COST_WITHOUT_ID),
                    ),
                    false => session.error(error),
                }
                rows.resize_with(claims.len(), || Row { status, ..Row::default() });
            }
        }
    }
    for ((row, claim), text) in rows.iter_mut().zip(claims).zip(typed) {
        row.key = claim.key;
        row.input =
            text.char_indices().nth(LONGEST_ECHO).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]));
        if row.status == "invalid" {
            let message = match holds_several(text) {
                true => "This item holds several references; give each as an item of its own",
                false => "Give an id, a title, or an author with year, volume and page",
            };
            session.error(ToolError::new("REFERENCE_UNREADABLE", message).context(&row.input));
        }
    }
    if rows.iter().all(|row| matches!(row.status, "invalid" | "failed")) {
        Err(ToolError::recorded())
    } else {
        Ok(Output { references: rows })
    }
}

/// A record that cannot be used fails a whole check, so the batch is halved until only its own reference fails.
async fn check_apart(ncbi: &Ncbi, session: &Session, batch: &[Claim]) -> Result<Vec<Option<Verdict>>, ToolError> {
    let (mut verdicts, mut parts) = (Vec::new(), vec![batch]);
    while let Some(part) = parts.pop() {
        match references::check(ncbi, session, part).await {
            Ok(found) => verdicts.extend(found.into_iter().map(Some)),
            Err(error) if !is_of_one_record(&error) => return Err(error),
            Err(_) if part.len() > 1 => parts.extend(part.chunks(part.len().div_ceil(2)).rev()),
            Err(error) => {
                session.error(error);
                verdicts.push(None);
            }
        }
    }
    Ok(verdicts)
}

fn cost(claim: &Claim) -> usize {
    if claim.ids.is_empty() { COST_WITHOUT_ID } else { 1 }
}

fn next_batch(claims: &[Claim]) -> &[Claim] {
    let mut spent = 0;
    let fits = |claim: &&Claim| {
        spent += cost(claim);
        spent <= BATCH_SIZE
    };
    &claims[..claims.iter().take_while(fits).count()]
}

fn row(session: &Session, verdict: Option<Verdict>, style: Style) -> Row {
    let status = |status| Row { status, ..Row::default() };
    let Some(verdict) = verdict else { return status("failed") };
    match verdict {
        Verdict::NotInPubmed => status("notInPubmed"),
        Verdict::Unreadable => status("invalid"),
        Verdict::Ambiguous(articles) => {
            let candidates = articles.iter().take(CANDIDATES_SHOWN).map(|article| article.brief(false));
            Row { candidates: Some(candidates.collect()), ..status("ambiguous") }
        }
        Verdict::Found(found, mismatches) => {
            let article = found.value;
            article.warn_if_unsound(session);
            Row {
                resource: Some(Keep(article.origin(&Database::pubmed(), found.retrieved_at))),
                citation: Some(article.reference().format(style)),
                standing: article.standing(),
                pmid: article.pmid,
                pmcid: article.pmcid,
                doi: article.doi,
                status: if mismatches.is_empty() { "verified" } else { "mismatched" },
                mismatches: Some(mismatches).filter(|mismatches| !mismatches.is_empty()),
                ..Row::default()
            }
        }
    }
}
