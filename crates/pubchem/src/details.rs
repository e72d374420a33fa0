//! What can be told of a compound besides its properties.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use toolkit::{Session, ToolError};
use upstream::{Answer, Reply};

use crate::bulk::some;
use crate::cas::CasNumbers;
use crate::client::{BATCH, PubChem, Query, accepted};
use crate::lists::{Information, information};
use crate::properties::Compound;
use crate::text::{decode, joined};
use crate::{CasNumber, Cid, files};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Detail {
    Synonyms,
    Description,
    Cas,
    Parent,
    DrugLikeness,
    Pmids,
    GeneIds,
    TaxonomyIds,
    PatentIds,
    Sdf,
    Sdf3d,
}

/// One detail of one compound.
#[derive(Clone, Debug)]
pub enum Piece {
    List(Vec<String>),
    Cas(CasNumbers),
    Parent(Option<Cid>),
    Sdf(Option<String>),
}

impl Detail {
    pub fn batch_size(self) -> usize {
        match self {
            // A compound can have a thousand synonyms, so their batches are smaller.
            Self::Synonyms | Self::Description => BATCH / 4,
            Self::DrugLikeness => BATCH,
            _ => 1,
        }
    }

    pub fn is_fetched_for(self, compound: &Compound) -> bool {
        self != Self::DrugLikeness && (self != Self::Parent || compound.may_have_parent())
    }

    fn texts(self, entry: &Information) -> Vec<String> {
        match self {
            Self::Synonyms => entry.synonym.iter().map(|synonym| decode(synonym)).collect(),
            // The first entry holds only the title.
            Self::Description if entry.description.is_empty() => Vec::new(),
            Self::Description if entry.description_source_name.is_empty() => vec![entry.description.clone()],
            Self::Description => vec![format!("{} ({})", entry.description, entry.description_source_name)],
            _ => entry.references(),
        }
    }
}

impl PubChem {
    /// A piece for each of `cids`, of which there are at most [`Detail::batch_size`].
    pub async fn details(&self, session: &Session, detail: Detail, cids: &[Cid]) -> Result<Vec<Piece>, ToolError> {
        let operation = match (detail, cids) {
            (Detail::Synonyms, _) => "synonyms/JSON",
            (Detail::Description, _) => "description/JSON",
            (Detail::Pmids, _) => "xrefs/PubMedID/JSON",
            (Detail::GeneIds, _) => "xrefs/GeneID/JSON",
            (Detail::TaxonomyIds, _) => "xrefs/TaxonomyID/JSON",
            (Detail::PatentIds, _) => "xrefs/PatentID/JSON",
            (Detail::Cas, [cid]) => return Ok(vec![Piece::Cas(self.cas_numbers(session, *cid).await?)]),
            (Detail::Parent, [cid]) => return Ok(vec![Piece::Parent(self.parent(session, *cid).await?)]),
            (Detail::Sdf | Detail::Sdf3d, [cid]) => {
                let form = if detail == Detail::Sdf3d { "3d" } else { "2d" };
                let query = Query::compound("cid", cid, "SDF").option("record_type", form);
                return Ok(vec![Piece::Sdf(accepted(self.read(session, query, files::sdf).await?.value)?)]);
            }
            _ => return Err(ToolError::internal(format!("{detail:?} is not fetched in batches"))),
        };
        let is_bare = move |entries: &[Information]| entries.iter().all(|entry| detail.texts(entry).is_empty());
        let read = move |reply: &Reply| {
            information(reply)
                .map(|entries| if is_bare(&entries) { Answer::Absent(entries) } else { Answer::Found(entries) })
        };
        let fetch = async |cids: String| {
            let query = Query::compound("cid", cids, operation);
            let query = if operation.starts_with("xrefs") { query.slow() } else { query };
            accepted(self.ask(session, query, read).await?.value).map(Option::unwrap_or_default)
        };
        let mut entries = fetch(joined(cids, ",")).await?;
        // A batch that leaves a compound out does not say that it has none.
        for cid in cids {
            if cids.len() > 1 && !entries.iter().any(|entry| Cid::from_reply(entry.cid) == Some(*cid)) {
                entries.extend(fetch(cid.to_string()).await?);
            }
        }
        if is_bare(&entries) {
            let what = format!("{} of CID {}", json!(detail).as_str().unwrap_or_default(), joined(cids, ", "));
            session.warn(ToolError::new("NONE_LISTED", "PubChem's reply held none").context(what));
        }
        let own = |cid: &Cid| {
            let own = entries.iter().filter(|entry| Cid::from_reply(entry.cid) == Some(*cid));
            Piece::List(own.flat_map(|entry| detail.texts(entry)).collect())
        };
        Ok(cids.iter().map(own).collect())
    }
}

// The fields that details add to a row. A count of 0 says that PubChem was asked and has none.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    cas: Option<CasNumber>,
    cas_sources: Option<usize>,
    /// Most sources first
    other_cas: Option<Vec<CasNumber>>,
    deprecated_cas: Option<Vec<CasNumber>>,
    parent_cid: Option<Cid>,
    description: Option<String>,
    synonym_count: Option<usize>,
    synonyms: Option<Vec<String>>,
    pmid_count: Option<usize>,
    /// Highest first
    pmids: Option<Vec<String>>,
    gene_id_count: Option<usize>,
    gene_ids: Option<Vec<String>>,
    taxonomy_id_count: Option<usize>,
    taxonomy_ids: Option<Vec<String>>,
    patent_id_count: Option<usize>,
    patent_ids: Option<Vec<String>>,
}

impl Details {
    /// Says whether `limit` cut the piece short.
    pub fn add(&mut self, detail: Detail, piece: &Piece, limit: usize) -> bool {
        match piece {
            Piece::Cas(numbers) => {
                self.cas = numbers.main().cloned();
                self.cas_sources = Some(numbers.ranked.first().map_or(0, |main| main.sources));
                self.other_cas = some(numbers.ranked.iter().skip(1).map(|listed| listed.number.clone()));
                self.deprecated_cas = some(numbers.deprecated.iter().cloned());
            }
            Piece::Parent(parent) => self.parent_cid = *parent,
            Piece::List(texts) if detail == Detail::Description => {
                self.description = some(texts).map(|_| texts.join("\n"))
            }
            Piece::List(all) => {
                let (count, list) = match detail {
                    Detail::Pmids => (&mut self.pmid_count, &mut self.pmids),
                    Detail::GeneIds => (&mut self.gene_id_count, &mut self.gene_ids),
                    Detail::TaxonomyIds => (&mut self.taxonomy_id_count, &mut self.taxonomy_ids),
                    Detail::PatentIds => (&mut self.patent_id_count, &mut self.patent_ids),
                    _ => (&mut self.synonym_count, &mut self.synonyms),
                };
                (*count, *list) = (Some(all.len()), some(all.iter().take(limit).cloned()));
                return all.len() > limit;
            }
            Piece::Sdf(_) => {}
        }
        false
    }
}
