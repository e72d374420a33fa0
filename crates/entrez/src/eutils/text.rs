//! EFetch's text formats: FASTA, GenBank, MEDLINE and the like.

use upstream::{Answer, Fault, Reply};

use super::reply;
use crate::ids::{Database, Id, uid};

/// The text of a reply in `format`, which is empty if NCBI has none of the records.
pub fn read(reply: &Reply, format: &str) -> Result<Answer<String>, Fault> {
    reply::check(reply)?;
    let text = reply.text()?;
    if text.trim_start().starts_with(['<', '{']) {
        reply::document(reply)?;
    }
    if text.trim().is_empty() {
        return Ok(Answer::Absent(String::new()));
    }
    let is_whole = match records(&text, format) {
        Some(0) => false,
        Some(started) if is_flat_file(format) => text.lines().filter(|line| line.trim_end() == "//").count() == started,
        _ => true,
    };
    let found = is_whole.then(|| Answer::Found(text.trim_matches(['\n', '\r']).to_owned()));
    found.ok_or_else(|| reply::missing(&format!("whole {format} record")))
}

fn is_flat_file(format: &str) -> bool {
    matches!(format, "gb" | "gbwithparts" | "gp")
}

/// How many records a text holds, if its format marks the start of each.
pub fn records(text: &str, format: &str) -> Option<usize> {
    let starts: fn(&str) -> bool = match format {
        "fasta" | "ft" => |line| line.starts_with('>'),
        // An article in PMC starts with its PMC id, and may have no PMID.
        "medline" if text.trim_start().starts_with("PMC - ") => |line| line.starts_with("PMC - "),
        "medline" => |line| line.strip_prefix("PMID- ").is_some_and(|pmid| uid(pmid.trim()).is_some()),
        _ if is_flat_file(format) => |line| line.starts_with("LOCUS "),
        _ => return None,
    };
    Some(text.lines().filter(|line| starts(line)).count())
}

/// Only where the format is sure to name the id: a GI, for one, does not show in FASTA.
pub fn lacks(text: &str, format: &str, database: &Database, id: &Id) -> bool {
    let is_named = match id {
        Id::Accession(_) => {
            database.holds_sequences() && (is_flat_file(format) || matches!(format, "fasta" | "acc" | "ft"))
        }
        Id::Uid(_) => *database == Database::pubmed(),
    };
    let id = id.to_string();
    let digit = |c: char| c.is_ascii_digit();
    let stands_alone =
        |(at, _): (usize, &str)| !text[..at].ends_with(digit) && !text[at + id.len()..].starts_with(digit);
    is_named && !text.match_indices(&id).any(stands_alone)
}
