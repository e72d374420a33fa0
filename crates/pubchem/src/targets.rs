//! From what a user calls a target to its gene or its proteins.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Session, ToolError};

use crate::activity::Activity;
use crate::client::{PubChem, Query, accepted};
use crate::identifier::invalid;
use crate::summaries::{Domain, IDS_IN_PATH, Key, Summary};
use crate::text::{joined, tidy};
use crate::{bulk, lists};

/// How many of a protein name's assays are read to learn its accessions.
const MOST_ASSAYS: usize = 500;

// How a target was understood.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    pub gene_id: Option<String>,
    symbol: Option<String>,
    name: Option<String>,
    organism: Option<String>,
    pub accessions: Option<Vec<String>>,
}

/// An accession without its version, which rows may or may not carry.
fn unversioned(accession: &str) -> &str {
    accession.split('.').next().unwrap_or(accession)
}

impl Target {
    fn described_by(summary: &Summary) -> Self {
        let [symbol, name, organism] =
            ["symbol", "name", "taxonomy"].map(|field| summary.text(field).map(str::to_owned));
        Self { symbol, name, organism, ..Self::default() }
    }

    pub fn is_tested_in(&self, activity: &Activity) -> bool {
        let is_own = |tested: &str| self.accessions.iter().flatten().any(|own| unversioned(own) == unversioned(tested));
        activity.gene_id.as_deref().is_some_and(|tested| self.gene_id.as_deref() == Some(tested))
            || activity.accession.as_deref().is_some_and(is_own)
    }
}

impl PubChem {
    /// Tries `typed` as a gene, an accession and a protein name in turn. Its form cannot tell: the gene symbol P2RY12
    /// is a well-formed accession.
    pub async fn target(&self, session: &Session, typed: &str, taxonomy: Option<u32>) -> Result<Target, ToolError> {
        let text = tidy(typed);
        let word = (!text.contains([' ', '/', ','])).then(|| Domain::Gene.key(&text)).transpose()?;
        if let Some(key) = &word {
            // Not `assay/target/genesymbol`, which mixes species.
            if let [gene] = self.summaries(session, Domain::Gene, key, taxonomy).await?.value.as_slice() {
                return Ok(Target { gene_id: Some(gene.id.clone()), ..Target::described_by(gene) });
            }
            if key.namespace == "geneid" {
                return Err(ToolError::new("TARGET_NOT_FOUND", format!("PubChem has no gene {text}")));
            }
            let accession = Key { namespace: "accession", value: unversioned(&text).to_ascii_uppercase() };
            if accession.value.contains(|c: char| c.is_ascii_digit())
                && let Some(protein) = self.summaries(session, Domain::Protein, &accession, None).await?.value.first()
            {
                return Ok(Target { accessions: Some(vec![protein.id.clone()]), ..Target::described_by(protein) });
            }
        }
        if let Some(accessions) = bulk::some(self.proteins_named(session, &text).await?) {
            if taxonomy.is_some() {
                return Err(invalid("taxonomyId goes with a gene symbol, and this is a protein name"));
            }
            let mixed = "A protein name spans species; a gene symbol or an accession does not";
            session.warn(ToolError::new("ALL_SPECIES", mixed));
            return Ok(Target { name: Some(text), accessions: Some(accessions), ..Target::default() });
        }
        let aliases = match word {
            Some(key) => self.summaries(session, Domain::Gene, &Key { namespace: "synonym", ..key }, None).await?.value,
            None => Vec::new(),
        };
        let advice = match joined(aliases.iter().map(Summary::label), "; ") {
            genes if genes.is_empty() => "Give an official gene symbol, a gene id or a protein accession".to_owned(),
            genes => format!("It is an alias of these genes, so give one's id: {genes}"),
        };
        Err(ToolError::new("TARGET_NOT_FOUND", format!("No gene or protein is called {text}")).context(advice))
    }

    /// PubChem finds only assays by a protein's name, and an assay may have other targets too. Their summaries say
    /// which accessions bear the name.
    async fn proteins_named(&self, session: &Session, name: &str) -> Result<Vec<String>, ToolError> {
        let query = Query::post("pug/assay/target", "proteinname", name, "aids/JSON").slow();
        let aids =
            accepted(self.read(session, query, |reply| lists::ids(reply, "AID")).await?.value)?.unwrap_or_default();
        if aids.len() > MOST_ASSAYS {
            let message = format!(
                "The accessions come from {MOST_ASSAYS} of {} assays, so a rare one may be missing",
                aids.len()
            );
            session.warn(ToolError::new("TARGETS_SAMPLED", message));
        }
        let sample: Vec<_> = aids.iter().step_by(aids.len().div_ceil(MOST_ASSAYS).max(1)).map(u32::to_string).collect();
        let sample: Vec<_> = sample.iter().map(String::as_str).collect();
        let jobs = sample.chunks(IDS_IN_PATH).map(|aids| self.summaries_by_id(session, Domain::Assay, aids));
        let mut accessions = IndexSet::new();
        let mut other_names = IndexSet::new();
        for assays in bulk::each(session, "batches", jobs.collect()).await {
            let assays = assays?;
            for target in assays.iter().filter_map(|assay| assay.value.fields.get("targets")?.as_array()).flatten() {
                match target["name"].as_str().zip(target["accession"].as_str()) {
                    Some((own, accession)) if own.eq_ignore_ascii_case(name) => accessions.insert(accession.to_owned()),
                    other => other.is_some_and(|(own, accession)| other_names.insert(format!("{own} ({accession})"))),
                };
            }
        }
        if accessions.is_empty() && !aids.is_empty() {
            let message = format!("{} assays match {name}, but none has a target of exactly that name", aids.len());
            let advice = format!("Give an accession: {}", joined(other_names.iter().take(10), "; "));
            return Err(ToolError::new("AMBIGUOUS_TARGET", message).context(advice));
        }
        Ok(Vec::from_iter(accessions))
    }
}
