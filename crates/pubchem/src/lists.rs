//! Replies that are lists of ids or names.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Fault, Reply};

use crate::Cid;
use crate::client::{PubChem, Query, accepted};
use crate::text::{decode, decoded};

const SPELLINGS: usize = 5;
/// Autocomplete needs three characters, and a long name would only fill the address.
const SPELLABLE: std::ops::RangeInclusive<usize> = 3..=200;

/// One CID a line.
pub fn cid_lines(reply: &Reply) -> Result<Vec<Cid>, Fault> {
    let numbers = reply.text()?.split_whitespace().map(str::parse).collect::<Result<Vec<u32>, _>>();
    match numbers.map_err(Fault::unreadable)? {
        numbers if numbers.is_empty() => Err(Fault::unreadable("no CID")),
        numbers => Ok(numbers.into_iter().filter_map(Cid::from_reply).collect()),
    }
}

/// The ids of an `IdentifierList` under `key`, without the 0 that stands for none.
pub fn ids(reply: &Reply, key: &str) -> Result<Vec<u32>, Fault> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Body {
        identifier_list: HashMap<String, Vec<u32>>,
    }
    let ids =
        reply.json::<Body>()?.identifier_list.remove(key).ok_or_else(|| Fault::unreadable(format!("no {key}")))?;
    Ok(ids.into_iter().filter(|id| *id > 0).collect())
}

/// One entry of an `InformationList`. A compound may have several, and an entry may hold nothing but its CID.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Information {
    #[serde(rename = "CID")]
    pub cid: u32,
    #[serde(default)]
    pub synonym: Vec<String>,
    #[serde(default, deserialize_with = "decoded")]
    pub description: String,
    #[serde(default)]
    pub description_source_name: String,
    #[serde(default, rename = "PubMedID", alias = "GeneID", alias = "TaxonomyID")]
    numbers: Vec<u64>,
    #[serde(default, rename = "PatentID")]
    patents: Vec<String>,
}

impl Information {
    /// Its cross-references. PubChem sorts numbers as text; here the highest, and so the newest PMID, is first.
    pub fn references(&self) -> Vec<String> {
        let mut numbers = self.numbers.clone();
        numbers.sort_unstable_by(|a, b| b.cmp(a));
        numbers.iter().map(u64::to_string).chain(self.patents.iter().cloned()).collect()
    }
}

pub fn information(reply: &Reply) -> Result<Vec<Information>, Fault> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Body {
        information_list: List,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct List {
        information: Vec<Information>,
    }
    Ok(reply.json::<Body>()?.information_list.information)
}

/// The names that autocomplete offers.
pub fn terms(reply: &Reply) -> Result<Vec<String>, Fault> {
    #[derive(Deserialize)]
    struct Body {
        #[expect(dead_code, reason = "tells an answer without terms from other JSON")]
        total: u32,
        #[serde(default)]
        dictionary_terms: BTreeMap<String, Vec<String>>,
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
