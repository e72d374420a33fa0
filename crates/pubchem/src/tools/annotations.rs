//! `pubchem_get_annotations`.

use std::convert::identity;

use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Keep, Session, ToolError, names};
use upstream::Fetched;

use crate::Cid;
use crate::annotation::{Annotation, annotations};
use crate::bulk::some;
use crate::classify::Miss;
use crate::client::{PubChem, Query, accepted, compound_page, keep_compound, no_such_compound};
use crate::text::{non_empty, tidy};
use crate::view::{Record, Section, flatten};

/// What chemists ask for by another name than PubChem's.
const FILED_UNDER: [(&str, &str); 4] = [
    ("LD50", "Non-Human Toxicity Values"),
    ("LC50", "Non-Human Toxicity Values"),
    ("pKa", "Dissociation Constants"),
    ("GHS", "GHS Classification"),
];

/// Sourced values under one heading of a compound's record; without a heading, lists them.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Compound id
    cid: i64,
    /// E.g. Melting Point, Density, Solubility, Toxicity, Mechanism of Action
    #[schemars(length(max = 200))]
    heading: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    cid: Cid,
    title: Option<String>,
    heading: Option<String>,
    values: Option<Vec<Annotation>>,
    sections: Option<Vec<Contents>>,
    resource: Option<Keep<Origin>>,
    source: Source,
}

#[derive(Serialize, JsonSchema)]
struct Contents {
    section: String,
    headings: Vec<String>,
}

async fn index(pubchem: &PubChem, session: &Session, cid: Cid) -> Result<Fetched<Record>, ToolError> {
    let said = pubchem.read(session, Query::get("pug_view/index/compound", cid, "JSON"), Record::parse).await?;
    said.try_map(|answer| accepted(answer)?.ok_or_else(|| no_such_compound().context(format!("CID {cid}"))))
}

fn pubchems_name(typed: &str) -> String {
    let typed = tidy(typed);
    FILED_UNDER.iter().find(|(word, _)| names::same(word, &typed)).map_or(typed, |(_, heading)| (*heading).to_owned())
}

fn no_data(cid: Cid, heading: &str) -> ToolError {
    ToolError::new("NO_DATA", format!("CID {cid} has nothing under {heading}"))
}

/// The record's own spelling of a heading that gave nothing, or else the error to give.
async fn respelled(
    pubchem: &PubChem,
    session: &Session,
    cid: Cid,
    heading: &str,
    miss: Miss,
) -> Result<String, ToolError> {
    let error = match miss {
        Miss::NotFound => return Err(no_such_compound().context(format!("CID {cid}"))),
        Miss::NoData => no_data(cid, heading),
        Miss::Rejected(_) => ToolError::new("UNKNOWN_HEADING", format!("PubChem has no heading {heading}")),
    };
    let record = index(pubchem, session, cid).await?.value;
    let headings = || flatten(&record.sections).map(|section| section.heading.as_str());
    let is_same = |known: &&str| *known != heading && names::same(&known.replace(' ', ""), &heading.replace(' ', ""));
    headings().find(is_same).map(str::to_owned).ok_or_else(|| {
        let nearest = names::nearest(heading, headings()).unwrap_or_default();
        error.context(format!("The nearest that it has is {nearest}. Leave heading out to list them all"))
    })
}

pub async fn run(pubchem: &PubChem, session: &Session, input: Input) -> Result<Output, ToolError> {
    let cid = Cid::from_argument(input.cid)?;
    let Some(mut heading) = input.heading.as_deref().map(pubchems_name) else {
        let Fetched { value: record, retrieved_at } = index(pubchem, session, cid).await?;
        let contents = |top: &Section| Contents {
            section: top.heading.clone(),
            headings: flatten(&top.sections).map(|section| section.heading.clone()).collect(),
        };
        let (title, sections) = (non_empty(&record.title), some(record.sections.iter().map(contents)));
        let source = compound_page(cid, "", retrieved_at);
        return Ok(Output { cid, title, heading: None, values: None, sections, resource: None, source });
    };
    let mut said = pubchem.view(session, cid, &heading, identity).await?;
    if let Err(miss) = said.value {
        heading = respelled(pubchem, session, cid, &heading, miss).await?;
        said = pubchem.view(session, cid, &heading, identity).await?;
    }
    let record = accepted(said.value)?.ok_or_else(|| no_data(cid, &heading))?;
    let values = annotations(&record);
    for table in values.iter().filter(|value| value.raw.is_none()) {
        let message = "These hold a table whose rows are only on PubChem's page";
        session.warn(ToolError::new("TABLE_NOT_INCLUDED", message).context(table.heading.clone().unwrap_or_default()));
    }
    let title = non_empty(&record.title);
    let in_place = |value: Annotation| Annotation { heading: value.heading.filter(|own| *own != heading), ..value };
    Ok(Output {
        cid,
        values: Some(values.into_iter().map(in_place).collect()),
        sections: None,
        resource: Some(keep_compound(cid, title.as_deref(), &heading, said.retrieved_at)),
        source: compound_page(cid, &heading, said.retrieved_at),
        title,
        heading: Some(heading),
    })
}
