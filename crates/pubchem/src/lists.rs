//! Replies that are lists of ids or names.

use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Fault, Reply};

use crate::Cid;
use crate::client::{PubChem, Query, accepted};
use crate::text::decode;

const SPELLINGS: usize = 5;
/// Autocomplete needs three characters, and a long name would only fill the address.
const SPELLABLE: std::ops::RangeInclusive<usize> = 3..=200;

/// One CID a line.
pub fn cid_lines(reply: &Reply) -> Result<Vec<Cid>, Fault> {
    let numbers = reply.text()?.split_whitespace().map(str::parse).collect::<Result<Vec<u32>, _>>();
    Ok(numbers.map_err(Fault::unreadable)?.into_iter().filter_map(Cid::from_reply).collect())
}

/// The names that autocomplete offers.
pub fn terms(reply: &Reply) -> Result<Vec<String>, Fault> {
    #[derive(Deserialize)]
    struct Body {
        #[expect(dead_code, reason = "tells an answer without terms from other JSON")]
        total: u32,
        #[serde(default)]
        dictionary_terms: std::collections::BTreeMap<String, Vec<String>>,
    }
    Ok(reply.json::<Body>()?.dictionary_terms.values().flatten().map(|term| decode(term)).collect())
}

impl PubChem {
    /// The neutral main component of a salt or a mixture, if it has one.
    pub async fn parent(&self, session: &Session, cid: Cid) -> Result<Option<Cid>, ToolError> {
        let query = Query::compound("cid", cid, "cids/TXT").option("cids_type", "parent");
        let parents = accepted(self.read(session, query, cid_lines).await?.value)?;
        Ok(parents.into_iter().flatten().find(|parent| *parent != cid))
    }

    /// Known names that are like `name`.
    pub async fn spellings(&self, session: &Session, name: &str) -> Result<Vec<String>, ToolError> {
        if !SPELLABLE.contains(&name.chars().count()) {
            return Ok(Vec::new());
        }
        let query = Query::get("autocomplete/compound", name.replace(['/', '\\'], " "), "json");
        Ok(self.read(session, query.option("limit", SPELLINGS), terms).await?.value.unwrap_or_default())
    }
}
