//! From an identifier to the compound that it means, or to the candidates.

use std::collections::HashMap;

use futures::future::try_join_all;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Object, Session, ToolError};

use crate::bulk::{self, Inputs, Status, Tally};
use crate::cas::{CasNumbers, Standing};
use crate::classify::Miss;
use crate::client::{BATCH, PubChem};
use crate::identifier::{Identifier, Kind, invalid};
use crate::properties::{ByCid, Compound};
use crate::tags::Selection;
use crate::text::joined;
use crate::{CasNumber, Cid, searches};

/// Each costs a request. With more, the number is ambiguous in any case.
const MOST_VERIFIED: usize = 10;

#[derive(Debug)]
pub struct Resolution {
    pub read_as: Kind,
    /// The compound, or the candidates, or nothing.
    pub matches: Vec<Compound>,
    pub is_ambiguous: bool,
    /// The main CAS number of the compound that a CAS number led to.
    pub cas: Option<CasNumber>,
    /// The number asked for, if the record has it but not as its main one.
    pub matched_cas: Option<CasNumber>,
    /// A warning that the row also carries as its note.
    pub doubt: Option<ToolError>,
    /// Known names like one that matched nothing. A failure to get them does not spoil the answer.
    spellings: Result<Vec<String>, ToolError>,
}

/// One of the compounds that an ambiguous input may mean.
#[derive(Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Candidate {
    input: String,
    cid: Cid,
    #[serde(flatten)]
    properties: Object,
}

impl Resolution {
    fn of(read_as: Kind, mut matches: Vec<Compound>) -> Self {
        let mut seen = IndexSet::new();
        matches.retain(|compound| seen.insert(compound.cid));
        let is_ambiguous = matches.len() > 1;
        let doubt =
            is_ambiguous.then(|| ToolError::new("AMBIGUOUS", "Several compounds match; choose among the candidates"));
        Self { read_as, matches, is_ambiguous, cas: None, matched_cas: None, doubt, spellings: Ok(Vec::new()) }
    }

    pub fn compound(&self) -> Option<&Compound> {
        self.matches.first().filter(|_| !self.is_ambiguous)
    }

    pub fn candidate_cids(&self) -> Option<Vec<Cid>> {
        self.is_ambiguous.then(|| self.matches.iter().map(|compound| compound.cid).collect())
    }

    pub fn candidates(&self, input: &str, selection: &Selection) -> impl Iterator<Item = Candidate> {
        let candidate =
            |it: &Compound| Candidate { input: input.into(), cid: it.cid, properties: it.fields(selection) };
        self.matches.iter().filter(|_| self.is_ambiguous).map(candidate)
    }

    /// Counts the row of an `input` that matched nothing, and gives its status and note.
    pub fn miss(&self, session: &Session, tally: &mut Tally, input: &str) -> (Status, Option<String>) {
        let message = match self.read_as {
            Kind::Name if self.doubt.is_some() => "Not in PubChem, as a structure or as a name",
            Kind::Name => "No compound has this exact name",
            Kind::Cas => "No compound has this CAS number; mixtures and polymers often have none",
            Kind::Cid => "No compound has this CID",
            Kind::Smiles | Kind::Inchi | Kind::Inchikey => "This structure is not in PubChem",
        };
        tally.partly_answered(input, self.spellings.as_ref().err());
        let question = self.did_you_mean().map(|spellings| format!("did you mean {}?", spellings.join(" | ")));
        let advice = (self.read_as == Kind::Name).then(|| advice_for_name(input));
        advice.into_iter().for_each(|advice| session.suggest(advice));
        // A failure carries no suggestions.
        let context = question.as_deref().into_iter().chain(advice.filter(|_| tally.is_single()));
        tally.unanswered(input, &ToolError::new("COMPOUND_NOT_FOUND", message).context(joined(context, " ")))
    }

    pub fn did_you_mean(&self) -> Option<Vec<String>> {
        bulk::some(self.spellings.iter().flatten().cloned())
    }
}

/// What to try for a name that PubChem lacks.
fn advice_for_name(name: &str) -> &'static str {
    let is_cas = |part: &str| part.parse::<CasNumber>().is_ok();
    if name.contains(", ") || name.contains(';') || name.split([',', ' ']).filter(|part| is_cas(part)).count() > 1 {
        "If these are several compounds, give each as an item of identifiers"
    } else if name.contains(|c: char| c.is_numeric()) && searches::formula(name).is_ok() {
        "For a formula, use pubchem_search_compounds with searchType formula"
    } else {
        "pubchem_search_compounds with searchType name matches single words of names"
    }
}

/// Holds the answers for the identifiers that go in batches.
pub struct Resolver<'a> {
    pubchem: &'a PubChem,
    session: &'a Session,
    selection: &'a Selection,
    by_cid: ByCid,
    by_key: HashMap<&'a str, Result<Vec<Compound>, ToolError>>,
}

impl<'a> Resolver<'a> {
    pub async fn new(
        pubchem: &'a PubChem,
        session: &'a Session,
        selection: &'a Selection,
        inputs: &'a Inputs<Identifier>,
    ) -> Self {
        let (mut cids, mut keys) = (Vec::new(), Vec::new());
        for identifier in &inputs.distinct {
            match identifier {
                Identifier::Cid(cid) => cids.push(*cid),
                Identifier::InchiKey(key) => keys.push(key.as_str()),
                _ => {}
            }
        }
        let by_cid = pubchem.by_cid(session, &cids, selection).await;
        let fetch = async |keys: String| {
            Ok(pubchem.compounds(session, "inchikey", &keys, selection).await?.value.unwrap_or_default())
        };
        let batches: Vec<_> = keys.chunks(BATCH).filter(|batch| batch.len() > 1).collect();
        let answers = bulk::each(session, "batches", batches.iter().map(|keys| fetch(keys.join(","))).collect()).await;
        let mut by_key = HashMap::with_capacity(keys.len());
        for (batch, answer) in batches.into_iter().zip(answers) {
            for key in batch {
                by_key.insert(*key, answer.as_ref().map(|rows| with_key(rows, key)).map_err(ToolError::clone));
            }
        }
        Self { pubchem, session, selection, by_cid, by_key }
    }

    pub async fn resolve(&self, identifier: &Identifier) -> Result<Resolution, ToolError> {
        let matches = match identifier {
            Identifier::Cid(cid) => self.by_cid.get(cid).cloned().transpose()?.flatten().into_iter().collect(),
            Identifier::InchiKey(key) => self.inchi_key(key).await?,
            Identifier::Name(name) => return self.name(name).await,
            Identifier::Smiles(smiles) => self.find("smiles", smiles).await?,
            Identifier::Inchi(inchi) => self.find("inchi", inchi).await?,
            Identifier::SmilesOrName(text) => return self.smiles_or_name(text).await,
            Identifier::Cas(number) => return self.cas(number).await,
        };
        Ok(Resolution::of(identifier.kind(), matches))
    }

    /// Warns of any doubt about `input`, and gives it as a note.
    pub fn note(&self, resolution: &Resolution, input: &str) -> Option<String> {
        let doubt = resolution.doubt.clone()?;
        self.session.warn(doubt.clone().context(input));
        Some(doubt.message)
    }

    async fn find(&self, namespace: &'static str, value: &str) -> Result<Vec<Compound>, ToolError> {
        match self.pubchem.compounds(self.session, namespace, value, self.selection).await?.value {
            Err(Miss::Rejected(reason)) => Err(invalid(format!("PubChem cannot read this: {reason}"))),
            answer => Ok(answer.unwrap_or_default()),
        }
    }

    async fn name(&self, name: &str) -> Result<Resolution, ToolError> {
        let mut resolution = Resolution::of(Kind::Name, self.find("name", name).await?);
        if resolution.matches.is_empty() {
            resolution.spellings = self.pubchem.spellings(self.session, name).await;
        }
        Ok(resolution)
    }

    /// One unknown key may spoil a batch, so only the answer to a key by itself says that PubChem lacks it.
    async fn inchi_key(&self, key: &str) -> Result<Vec<Compound>, ToolError> {
        if let Some(rows) = self.by_key.get(key).cloned().transpose()?.filter(|rows| !rows.is_empty()) {
            return Ok(rows);
        }
        let rows = self.find("inchikey", key).await?;
        match with_key(&rows, key) {
            own if own.is_empty() && !rows.is_empty() => {
                Err(ToolError::new("UPSTREAM_BAD_REPLY", "PubChem: its compound does not have this InChIKey"))
            }
            own => Ok(own),
        }
    }

    async fn smiles_or_name(&self, text: &str) -> Result<Resolution, ToolError> {
        let structures = self.pubchem.compounds(self.session, "smiles", text, self.selection).await?.value;
        let (mut resolution, reading) = match structures.unwrap_or_default() {
            none if none.is_empty() => (
                Resolution::of(Kind::Name, self.find("name", &text.to_ascii_lowercase()).await?),
                "Read as a name, since PubChem has no such SMILES",
            ),
            found => {
                (Resolution::of(Kind::Smiles, found), "Read as SMILES; for a name or formula, give identifierType name")
            }
        };
        resolution.doubt.get_or_insert_with(|| ToolError::new("READ_AS", reading));
        Ok(resolution)
    }

    /// By name, since `xref/RN` gives every compound that any depositor tied to the number.
    async fn cas(&self, number: &CasNumber) -> Result<Resolution, ToolError> {
        let named = Resolution::of(Kind::Cas, self.find("name", &number.to_string()).await?);
        if named.matches.is_empty() || named.matches.len() > MOST_VERIFIED {
            return Ok(named);
        }
        let records = named.matches.iter().map(|compound| self.pubchem.cas_numbers(self.session, compound.cid));
        let records = try_join_all(records).await?;
        Ok(verified(number, named.matches.into_iter().zip(records).collect()))
    }
}

fn with_key(rows: &[Compound], key: &str) -> Vec<Compound> {
    rows.iter().filter(|row| row.text("inchiKey") == Some(key)).cloned().collect()
}

/// Keeps the compounds whose own records give `number` the best standing.
fn verified(number: &CasNumber, all: Vec<(Compound, CasNumbers)>) -> Resolution {
    let best = all.iter().filter_map(|(_, numbers)| numbers.standing(number)).min();
    let (kept, dropped): (Vec<_>, Vec<_>) = all.into_iter().partition(|(_, it)| it.standing(number) == best);
    let (matches, records): (Vec<_>, Vec<_>) = kept.into_iter().unzip();
    let mut resolution = Resolution::of(Kind::Cas, matches);
    let [numbers] = records.as_slice() else { return resolution };
    let rivals: Vec<_> = dropped.iter().filter(|(_, it)| it.standing(number).is_some()).map(|(it, _)| it.cid).collect();
    let listed_as = numbers.ranked.iter().find(|it| it.number == *number && !it.name.is_empty()).map(|it| &it.name);
    resolution.doubt = match (best, numbers.main()) {
        (Some(Standing::Main), _) if rivals.is_empty() => None,
        (Some(Standing::Main), _) => {
            Some(("CAS_SHARED", format!("Also a lesser number of CID {}", joined(rivals, ", "))))
        }
        (Some(Standing::Other), _) => {
            let name = listed_as.map(|name| format!("; its source calls it {name}")).unwrap_or_default();
            Some(("CAS_NOT_MAIN", format!("Not this compound's main CAS number{name}")))
        }
        (Some(Standing::Deprecated), _) => Some(("CAS_NOT_MAIN", "A deprecated CAS number of this compound".into())),
        (None, None) => Some(("CAS_UNVERIFIED", "Only a depositor's synonym: the record lists no CAS number".into())),
        (None, Some(main)) => {
            resolution.is_ambiguous = true;
            Some(("AMBIGUOUS", format!("Only a depositor's synonym of the candidate, whose CAS number is {main}")))
        }
    }
    .map(|(code, message)| ToolError::new(code, message));
    resolution.cas = numbers.main().filter(|_| best.is_some()).cloned();
    resolution.matched_cas = (best > Some(Standing::Main)).then(|| number.clone());
    resolution
}

/// About how many requests it takes to resolve one of `inputs`.
pub fn requests_each(inputs: &Inputs<Identifier>) -> f64 {
    let requests = |identifier: &Identifier| match identifier.kind() {
        Kind::Cas => 2.0,
        Kind::Cid | Kind::Inchikey => 1.0 / BATCH as f64,
        Kind::Name | Kind::Smiles | Kind::Inchi => 1.0,
    };
    inputs.distinct.iter().map(requests).sum::<f64>() / inputs.given.len().max(1) as f64
}
