//! `pubchem_search_compound_by_identifier`.

use std::time::Duration;

use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, Session, ToolError};
use upstream::{Answer, Fault, Reply, Request};

use crate::PubChem;

/// Find PubChem compound ids by name.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// The name
    identifier: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    cids: Vec<u32>,
    compounds: Vec<Compound>,
    source: Source,
}

#[derive(Serialize, JsonSchema)]
struct Compound {
    cid: u32,
    title: Option<String>,
    formula: Option<String>,
    resource: Keep<Origin>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Row {
    #[serde(rename = "CID")]
    cid: u32,
    title: Option<String>,
    molecular_formula: Option<String>,
}

fn read(reply: &Reply) -> Result<Answer<Vec<Row>>, Fault> {
    if reply.status == 404 && reply.head(500).contains("PUGREST.NotFound") {
        return Ok(Answer::Absent(Vec::new()));
    }
    let rows = reply.json::<serde_json::Value>()?.pointer_mut("/PropertyTable/Properties").map(serde_json::Value::take);
    serde_json::from_value(rows.unwrap_or_default()).map(Answer::Found).map_err(Fault::unreadable)
}

pub async fn run(pubchem: &PubChem, session: &Session, input: Input) -> Result<Output, ToolError> {
    let url = "https://pubchem.ncbi.nlm.nih.gov/rest/pug/compound/name/property/Title,MolecularFormula/JSON";
    let request = Request::get(&pubchem.service, url)?.form("name", &input.identifier);
    let fetched = pubchem.upstream.fetch(session, request.cache_for(Duration::from_secs(7 * 86_400)), read).await?;
    let source =
        |cid| Source::new("PubChem", format!("https://pubchem.ncbi.nlm.nih.gov/compound/{cid}"), fetched.retrieved_at);
    let compound = |row: &Row| Compound {
        cid: row.cid,
        title: row.title.clone(),
        formula: row.molecular_formula.clone(),
        resource: Keep(Origin::new(source(row.cid), row.title.clone().unwrap_or_default())),
    };
    let first =
        fetched.value.first().ok_or_else(|| ToolError::new("COMPOUND_NOT_FOUND", "").context(&input.identifier))?;
    Ok(Output {
        cids: fetched.value.iter().map(|row| row.cid).collect(),
        compounds: fetched.value.iter().map(compound).collect(),
        source: source(first.cid),
    })
}
