//! `blast`.

use std::time::Duration;

use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, Session, ToolError};
use upstream::{Answer, Fetched, Pace, Reply, Request, Service};

use crate::blast::{self, Hit, Query, Report, State};
use crate::eutils::{DAY, HOUR, Ncbi, Params};

const URL: &str = "https://blast.ncbi.nlm.nih.gov/Blast.cgi";
/// NCBI's rules: one contact in 10 s, one poll of a job in a minute, and 100 searches in a day.
const BETWEEN_CONTACTS: Duration = Duration::from_secs(10);
const BETWEEN_POLLS: Duration = Duration::from_secs(60);
const SEARCHES_A_DAY: u32 = 100;
const TOO_SOON: &str = "POLLED_TOO_SOON";

/// NCBI BLAST. program and query submit a job and give its rid; rid gives status or hits, once a minute.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// Kind of search
    program: Option<Program>,
    /// Sequence, FASTA or accession
    #[schemars(length(max = 1_000_000))]
    query: Option<String>,
    /// Default core_nt or nr
    database: Option<String>,
    /// Filter, as txid9606[ORGN]
    entrez_query: Option<String>,
    /// Largest E-value
    #[schemars(range(min = 0))]
    expect: Option<f64>,
    /// Default 20
    #[schemars(range(min = 1, max = 5000))]
    max_hits: Option<u32>,
    /// A submitted job
    rid: Option<String>,
    /// With sequences
    #[serde(default)]
    alignments: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Program {
    Blastn,
    Megablast,
    Blastp,
    Blastx,
    Tblastn,
    Tblastx,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    rid: String,
    /// submitted, waiting or ready
    status: &'static str,
    retry_after_seconds: Option<u64>,
    program: Option<String>,
    database: Option<String>,
    queries: Option<Vec<Query>>,
    hit_count: Option<usize>,
    hits: Option<Vec<Hit>>,
    resource: Option<Keep<Origin>>,
    source: Source,
}

impl Output {
    fn new(rid: String, status: &'static str, wait: Option<u64>, at: jiff::Timestamp) -> Self {
        let source = Source::new("NCBI BLAST", format!("{URL}?CMD=Get&RID={rid}"), at);
        let (program, database, queries, hit_count, hits, resource) = Default::default();
        Self { rid, status, retry_after_seconds: wait, program, database, queries, hit_count, hits, resource, source }
    }
}

fn request(ncbi: &Ncbi, params: &Params) -> Result<Request, ToolError> {
    let service = Service::new("NCBI BLAST", Pace::new("blast", 1, BETWEEN_CONTACTS));
    Ok(ncbi.signed(Request::get(&service, URL)?, params).silent_for(Duration::from_secs(30)))
}

pub async fn run(ncbi: &Ncbi, session: &Session, input: Input) -> Result<Output, ToolError> {
    match (&input.rid, input.program, &input.query) {
        (Some(rid), ..) => poll(ncbi, session, rid.trim().to_ascii_uppercase(), input.alignments).await,
        (None, Some(program), Some(query)) => submit(ncbi, session, program, query.trim(), &input).await,
        _ => Err(ToolError::new("MISSING_ARGUMENT", "Give program and query, or the rid of an earlier search")),
    }
}

async fn submit(
    ncbi: &Ncbi,
    session: &Session,
    program: Program,
    query: &str,
    input: &Input,
) -> Result<Output, ToolError> {
    let (name, usual_database) = match program {
        Program::Blastn | Program::Megablast => ("blastn", "core_nt"),
        Program::Blastp => ("blastp", "nr"),
        Program::Blastx => ("blastx", "nr"),
        Program::Tblastn => ("tblastn", "core_nt"),
        Program::Tblastx => ("tblastx", "core_nt"),
    };
    let mut params = vec![
        ("CMD", "Put".into()),
        ("PROGRAM", name.into()),
        ("DATABASE", input.database.as_deref().unwrap_or(usual_database).trim().into()),
        ("QUERY", query.into()),
        ("HITLIST_SIZE", input.max_hits.unwrap_or(20).to_string()),
    ];
    params.extend((program == Program::Megablast).then(|| ("MEGABLAST", "on".into())));
    params.extend(input.expect.map(|expect| ("EXPECT", format!("{expect:e}"))));
    params.extend(input.entrez_query.clone().map(|filter| ("ENTREZ_QUERY", filter)));
    // Cached, so that the same search again gets the same job and is never resubmitted while it waits.
    let request = request(ncbi, &params)?.also_paced(Pace::new("blast-searches", SEARCHES_A_DAY, DAY));
    let request = request.at_most_once().cache_for(12 * HOUR);
    let job = ncbi.upstream.fetch(session, request, |reply| blast::submitted(reply).map(Answer::Found)).await?;
    let wait = job.value.estimated_seconds.unwrap_or(0).max(BETWEEN_CONTACTS.as_secs());
    Ok(Output::new(job.value.rid, "submitted", Some(wait), job.retrieved_at))
}

async fn poll(ncbi: &Ncbi, session: &Session, rid: String, alignments: bool) -> Result<Output, ToolError> {
    if rid.len() > 40 || !rid.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        return Err(ToolError::new("INVALID_ID", format!("{rid} is not a BLAST rid")));
    }
    // Asking for the report tells the status too, which saves a contact and the 10 s before it.
    let params = vec![("CMD", "Get".into()), ("RID", rid.clone()), ("FORMAT_TYPE", "XML2_S".into())];
    let request = request(ncbi, &params)?.also_paced(Pace::new(format!("blast-job {rid}"), 1, BETWEEN_POLLS));
    let too_soon = ToolError::new(TOO_SOON, "NCBI was not asked, as its polling rules allow no check yet");
    let request = request.wait_at_most(BETWEEN_CONTACTS + Duration::from_secs(2)).when_used_up(too_soon);
    let read = |reply: &Reply| {
        Ok(match blast::state(reply)? {
            State::Waiting => Answer::Passing(State::Waiting),
            ready @ State::Ready(_) => Answer::Found(ready),
            ended => Answer::Absent(ended),
        })
    };
    let waiting = |at| Output::new(rid.clone(), "waiting", Some(BETWEEN_POLLS.as_secs()), at);
    match ncbi.upstream.fetch(session, request.attempts(1).cache_for(7 * DAY), read).await {
        Ok(Fetched { value: State::Ready(report), retrieved_at }) => {
            ready(session, Output::new(rid, "ready", None, retrieved_at), report, alignments)
        }
        Ok(Fetched { value: State::Waiting, retrieved_at }) => Ok(waiting(retrieved_at)),
        Ok(Fetched { value: State::Failed(reason), .. }) => Err(failed(reason)),
        Ok(Fetched { value: State::Unknown, .. }) => {
            Err(ToolError::new("RID_NOT_FOUND", "NCBI does not know this search, or no longer")
                .context("Submit it again with refresh"))
        }
        Err(error) if error.code == TOO_SOON => {
            session.warn(error);
            Ok(waiting(jiff::Timestamp::now()))
        }
        Err(error) => Err(error),
    }
}

fn failed(reason: Option<String>) -> ToolError {
    ToolError::new("BLAST_FAILED", reason.unwrap_or_else(|| "NCBI gives no reason".into()))
        .context("This does not mean no hits. Try a shorter query or a smaller database")
}

fn ready(session: &Session, output: Output, mut report: Report, alignments: bool) -> Result<Output, ToolError> {
    // A job that ran out of CPU time still gives an ordinary report.
    if report.hits.is_empty() && !report.messages.is_empty() {
        return Err(failed(Some(report.messages.join("; "))));
    }
    report.messages.iter().for_each(|message| session.warn(ToolError::new("BLAST_MESSAGE", "").context(message)));
    for hit in report.hits.iter_mut().filter(|_| !alignments) {
        (hit.query_seq, hit.hit_seq) = (None, None);
    }
    Ok(Output {
        resource: Some(Keep(Origin::new(output.source.clone(), format!("BLAST search {}", output.rid)))),
        program: report.program,
        database: report.database,
        queries: Some(report.queries),
        hit_count: Some(report.hits.len()),
        hits: Some(report.hits),
        ..output
    })
}
