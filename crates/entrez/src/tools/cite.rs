//! `pubmed_cite`.

use cite::Style;
use model::Origin;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, Session, ToolError};

use crate::eutils::Ncbi;
use crate::ids::{ArticleId, Database};
use crate::pubmed::{Brief, Standing};
use crate::records::Record;
use crate::references::{self, Claim, Mismatch, Verdict};

const MOST_REFERENCES: usize = 10_000;
const LONGEST_REFERENCE: usize = 20_000;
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
    let typed: Vec<_> = input.references.iter().flat_map(|text| split(text)).collect();
    if typed.len() > MOST_REFERENCES || typed.iter().any(|text| text.len() > LONGEST_REFERENCE) {
        return Err(ToolError::invalid(format!(
            "Give at most {MOST_REFERENCES} references of {LONGEST_REFERENCE} bytes each"
        )));
    }
    let claims: Vec<_> = typed.iter().map(|text| Claim::parse(text)).collect();
    let style = input.style.unwrap_or_default();
    let mut rows = Vec::new();
    while rows.len() < claims.len() {
        let batch = next_batch(&claims[rows.len()..]);
        match references::check(ncbi, session, batch).await {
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
            let message = "Give an id, a title, or an author with year, volume and page";
            session.error(ToolError::new("REFERENCE_UNREADABLE", message).context(&row.input));
        }
    }
    if rows.iter().all(|row| row.status == "invalid") {
        Err(ToolError::recorded())
    } else {
        Ok(Output { references: rows })
    }
}

/// A pasted list is one text. It is split only if every part can stand alone, since one reference may wrap.
fn split(text: &str) -> Vec<&str> {
    let parts = |marks: &[char]| text.split(marks).map(str::trim).filter(|part| !part.is_empty()).collect::<Vec<_>>();
    let stands_alone = |line: &&str| {
        let claim = (line.len() <= LONGEST_REFERENCE).then(|| Claim::parse(line));
        claim.is_none_or(|claim| claim.year.is_some() || !claim.ids.is_empty())
    };
    let (ids, lines) = (parts(&[',', ';', ' ', '\n', '\r', '\t']), parts(&['\n', '\r']));
    let is_bare_id = |line: &&str| ArticleId::parse(line).is_some();
    // In "PMID: 1; PMCID: PMC2" both ids are one article's.
    let labelled = parts(&[',', ';', '\n', '\r']);
    let kind = |part: &&str| ArticleId::parse(part).map(|id| std::mem::discriminant(&id));
    let first_kind = labelled.first().and_then(kind);
    let are_of_one_kind = first_kind.is_some() && labelled.iter().all(|part| kind(part) == first_kind);
    match () {
        () if labelled.len() > 1 && are_of_one_kind => labelled,
        () if ids.len() > 1
            && !lines.iter().any(|line| Claim::is_list_item(line))
            && ids.iter().all(is_bare_id)
            && (text.contains(char::is_whitespace) || !is_bare_id(&text)) =>
        {
            ids
        }
        // An id on the second of two lines belongs to the first.
        () if lines.len() == 2 && !is_bare_id(&lines[0]) && is_bare_id(&lines[1]) => vec![text.trim()],
        () if lines.len() > 1 && lines.iter().filter(|line| stands_alone(line)).count() * 4 > lines.len() * 3 => lines,
        () => vec![text.trim()],
    }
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

fn row(session: &Session, verdict: Verdict, style: Style) -> Row {
    let status = |status| Row { status, ..Row::default() };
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
