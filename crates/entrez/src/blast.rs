//! BLAST's replies: the pages that tell a job's state, and reports in XML and XML2.

use schemars::JsonSchema;
use serde::Serialize;
use toolkit::ToolError;
use upstream::{Fault, Reply};

use crate::eutils::reply::missing;
use crate::markup::{Node, Tree};

#[derive(Debug, PartialEq, Eq)]
pub struct Submitted {
    pub rid: String,
    pub estimated_seconds: Option<u64>,
}

#[derive(Debug)]
pub enum State {
    Waiting,
    Failed(Option<String>),
    /// Lost, expired or never submitted.
    Unknown,
    Ready(Report),
}

#[derive(Debug, Default)]
pub struct Report {
    pub program: Option<String>,
    pub database: Option<String>,
    pub queries: Vec<Query>,
    pub hits: Vec<Hit>,
    /// What NCBI says of a search that it did not finish as asked.
    pub messages: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Query {
    pub title: Option<String>,
    pub length: Option<u64>,
    pub sequences: usize,
}

// One aligned stretch. A sequence may have several.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    /// Its place among several queries, from 1
    pub query: Option<usize>,
    pub accession: Option<String>,
    pub title: Option<String>,
    pub organism: Option<String>,
    pub length: Option<u64>,
    pub evalue: Option<f64>,
    pub bit_score: Option<f64>,
    pub identity_percent: Option<f64>,
    pub align_length: Option<u64>,
    pub gaps: Option<u64>,
    pub query_from: Option<u64>,
    pub query_to: Option<u64>,
    /// Above hitTo on the minus strand
    pub hit_from: Option<u64>,
    pub hit_to: Option<u64>,
    pub query_seq: Option<String>,
    pub hit_seq: Option<String>,
}

/// A value in any of a page's `QBlastInfo` blocks, which write `RID = x` but `Status=READY`.
fn info<'a>(page: &'a str, name: &str) -> Option<&'a str> {
    let blocks = page.split("QBlastInfoBegin").skip(1).filter_map(|rest| rest.split("QBlastInfoEnd").next());
    let mut fields = blocks.flat_map(str::lines).filter_map(|line| line.split_once('='));
    fields.find(|(key, value)| key.trim() == name && !value.trim().is_empty()).map(|(_, value)| value.trim())
}

fn error_message(page: &str) -> Option<String> {
    let message = page.split_once("<p class=\"error\">")?.1.split("</p>").next()?;
    let text: String = message.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn page(reply: &Reply) -> Result<String, Fault> {
    reply.check_status()?;
    Ok(String::from_utf8_lossy(&reply.body.bytes()?).into_owned())
}

pub fn submitted(reply: &Reply) -> Result<Submitted, Fault> {
    let page = page(reply)?;
    match (info(&page, "RID"), error_message(&page)) {
        (Some(rid), _) => {
            Ok(Submitted { rid: rid.into(), estimated_seconds: info(&page, "RTOE").and_then(|it| it.parse().ok()) })
        }
        (None, Some(message)) => Err(ToolError::new("BLAST_REFUSED", message).into()),
        (None, None) => Err(missing("RID")),
    }
}

/// Asked for its report, an unfinished job answers with a page.
pub fn state(reply: &Reply) -> Result<State, Fault> {
    reply.check_status()?;
    let head = reply.head(2000);
    if !reply.is_html() && (head.contains("<BlastXML2") || head.contains("<BlastOutput")) {
        return Ok(State::Ready(report(Tree::from_xml(&reply.body.bytes()?)?.root())?));
    }
    let page = page(reply)?;
    match (info(&page, "Status"), error_message(&page)) {
        (Some("WAITING"), _) => Ok(State::Waiting),
        (Some("UNKNOWN"), _) => Ok(State::Unknown),
        (Some("FAILED"), message) | (_, message @ Some(_)) => Ok(State::Failed(message)),
        (Some("READY"), _) if info(&page, "ThereAreHits") == Some("no") => Ok(State::Ready(Report::default())),
        _ => Err(missing("report or status")),
    }
}

/// XML calls `Hit_len` what XML2 calls `len`.
fn child<'a>(parent: Node<'a>, name: &str) -> Option<Node<'a>> {
    parent.children().find(|it| it.name().rsplit('_').next().is_some_and(|own| own.eq_ignore_ascii_case(name)))
}

fn text(parent: Node, name: &str) -> Option<String> {
    child(parent, name)?.filled()
}

fn number<T: std::str::FromStr>(parent: Node, name: &str) -> Option<T> {
    text(parent, name)?.parse().ok()
}

fn report(root: Node) -> Result<Report, Fault> {
    let first = |names: [&str; 2]| root.descendants().find(|it| names.contains(&it.name())).and_then(Node::filled);
    let mut report = Report {
        program: first(["version", "BlastOutput_version"]),
        database: first(["db", "BlastOutput_db"]),
        ..Report::default()
    };
    let searches: Vec<_> = root.descendants().filter(|it| matches!(it.name(), "Search" | "Iteration")).collect();
    let messages =
        root.descendants().filter(|it| matches!(it.name(), "message" | "Iteration_message")).filter_map(Node::filled);
    report.messages = messages.filter(|message| !message.eq_ignore_ascii_case("No hits found")).collect();
    for (place, search) in (1..).zip(&searches) {
        let sequences = child(*search, "hits").into_iter().flat_map(Node::children);
        if !child(*search, "hits").is_some_and(Node::is_list) && text(*search, "message").is_none() {
            return Err(missing("hits"));
        }
        report.queries.push(Query {
            title: text(*search, "query-title").or(text(*search, "query-def")),
            length: number(*search, "query-len"),
            sequences: sequences.clone().count(),
        });
        for sequence in sequences {
            let stretches = child(sequence, "hsps").into_iter().flat_map(Node::children);
            stretches.clone().next().ok_or_else(|| missing("alignment for a hit"))?;
            report.hits.extend(stretches.map(|stretch| hit((searches.len() > 1).then_some(place), sequence, stretch)));
        }
    }
    if searches.is_empty() && report.messages.is_empty() { Err(missing("search")) } else { Ok(report) }
}

fn hit(query: Option<usize>, sequence: Node, stretch: Node) -> Hit {
    let about = sequence.at("description/HitDescr").unwrap_or(sequence);
    let accession = text(about, "accession");
    // Only the id has the version.
    let id = text(about, "id").unwrap_or_default();
    let versioned =
        id.split('|').find(|part| part.split_once('.').is_some_and(|(bare, _)| Some(bare) == accession.as_deref()));
    let align_length: Option<u64> = number(stretch, "align-len");
    let identical = number::<f64>(stretch, "identity").zip(align_length.filter(|length| *length > 0));
    Hit {
        query,
        accession: versioned.map(str::to_owned).or(accession.clone()),
        // Identical sequences follow the first, each after a >.
        title: text(about, "title").or(text(about, "def")).and_then(|all| all.split(" >").next().map(str::to_owned)),
        organism: text(about, "sciname"),
        length: number(sequence, "len"),
        evalue: number(stretch, "evalue"),
        bit_score: number(stretch, "bit-score"),
        // Rounded down, so that 100 means identical.
        identity_percent: identical.map(|(same, length)| (same * 10_000.0 / length as f64).floor() / 100.0),
        align_length,
        gaps: number(stretch, "gaps"),
        query_from: number(stretch, "query-from"),
        query_to: number(stretch, "query-to"),
        hit_from: number(stretch, "hit-from"),
        hit_to: number(stretch, "hit-to"),
        query_seq: text(stretch, "qseq"),
        hit_seq: text(stretch, "hseq"),
    }
}
