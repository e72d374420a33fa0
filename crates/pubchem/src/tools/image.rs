//! `pubchem_get_image`.

use model::{Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Content, Keep, Object, Session, ToolError};

use crate::client::{PubChem, Query, accepted, compound_page};
use crate::tags::Selection;
use crate::{Cid, files};

/// A compound's structure as a PNG image.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Compound id
    cid: i64,
    /// Pixels; default 300
    #[schemars(range(min = 100, max = 1000))]
    size: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    cid: Cid,
    #[serde(flatten)]
    identity: Object,
    resource: Keep<Origin>,
    source: Source,
}

pub async fn run(pubchem: &PubChem, session: &Session, input: Input) -> Result<Output, ToolError> {
    let (cid, size) = (Cid::from_argument(input.cid)?, input.size.unwrap_or(300));
    let query = Query::get("pug/compound/cid", cid, "PNG").option("image_size", format!("{size}x{size}"));
    // A picture cannot show that its CID exists.
    let (compound, image) = tokio::join!(pubchem.compound(session, cid), pubchem.read(session, query, files::png));
    let (compound, image) = (compound?, image?);
    let png =
        accepted(image.value)?.ok_or_else(|| ToolError::new("NO_DATA", format!("PubChem cannot draw CID {cid}")))?;
    session.attach(Content::new("image/png", png).named(format!("cid-{cid}.png")));
    Ok(Output {
        cid,
        identity: compound.fields(&Selection::identity()),
        resource: compound.keep(),
        source: compound_page(cid, "", image.retrieved_at),
    })
}
