//! ESummary's envelopes: JSON, and XML of versions 1 and 2.

use upstream::{Fault, Reply};

use crate::eutils::reply::{self, BAD_ID, Records};
use crate::ids::looks_like_id;
use crate::markup::Node;

/// Reads each summary with its uid. One that NCBI does not have is left out.
pub fn each<T>(reply: &Reply, read: fn(String, Node) -> T) -> Result<Records<T>, Fault> {
    let tree = reply::tree(reply)?;
    let root = tree.root();
    let set = root.at("DocumentSummarySet").unwrap_or(root);
    let error = reply::errors(root).or(reply::errors(set)).map(|message| reply::fault(&message));
    let summaries: Vec<_> = match root.name() {
        "eSummaryResult" => set.named("DocumentSummary").chain(set.named("DocSum")).collect(),
        "result" => set.children().filter(|child| !child.is("uids")).collect(),
        _ => return Err(error.unwrap_or_else(|| reply::missing("summaries"))),
    };
    if root.name() == "result" && root.at("uids").map(|uids| uids.children().count()) != Some(summaries.len()) {
        return Err(reply::missing("summary for every id that it lists"));
    }
    match error {
        // The ids that NCBI could not read are simply missing among the rest.
        Some(Fault::Final(error)) if error.code == BAD_ID && !summaries.is_empty() => {}
        Some(fault) => return Err(fault),
        // NCBI answers every id, if only with an error.
        None if summaries.is_empty() && root.name() != "result" => return Err(reply::missing("summaries")),
        None => {}
    }
    let one = |summary: Node| {
        let uid = summary.attribute("uid").map(String::from).or_else(|| summary.get_any(&["uid", "Id"]));
        let uid = uid.filter(|uid| looks_like_id(uid))?;
        summary.children().find(|field| !field.is("uid") && !field.is("Id"))?;
        Some(read(uid, summary))
    };
    Ok(summaries.into_iter().filter(|summary| summary.get("error").is_none()).map(one).collect())
}

/// `2020/08/13 00:00` as `2020-08-13`. NCBI writes `1/01/01` for no date.
pub fn date(written: Option<String>) -> Option<String> {
    let day = written?.split(' ').next()?.replace('/', "-");
    (!day.starts_with("1-") && !day.starts_with("0001-")).then_some(day)
}

/// The parts of a field that holds a list as one text.
pub fn split(text: Option<String>, separator: char) -> Vec<String> {
    let parts = text.iter().flat_map(|text| text.split(separator)).map(str::trim);
    parts.filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

/// NCBI writes 0 for no id.
pub fn id(text: Option<String>) -> Option<String> {
    text.filter(|id| id != "0")
}
