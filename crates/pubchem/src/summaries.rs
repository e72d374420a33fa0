//! Summaries of the records that are not compounds.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use toolkit::{Object, Session, ToolError};
use upstream::{Fault, Fetched, Reply};

use crate::client::{PubChem, Query};
use crate::identifier::{invalid, number};
use crate::text::{decode, is_digits, joined, tidy};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Domain {
    Substance,
    Assay,
    Gene,
    Protein,
    Pathway,
    Taxonomy,
    Cell,
}

/// How a domain is named.
pub struct Names {
    /// In requests and messages.
    pub word: &'static str,
    /// In the address of a record's page.
    pub page: &'static str,
    pub id_namespace: &'static str,
    id_field: &'static str,
}

/// A checked id or name, and the namespace in which to look it up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub namespace: &'static str,
    pub value: String,
}

impl Domain {
    pub fn names(self) -> Names {
        let [word, page, id_namespace, id_field] = match self {
            Self::Substance => ["substance", "substance", "sid", "sid"],
            Self::Assay => ["assay", "bioassay", "aid", "aid"],
            Self::Gene => ["gene", "gene", "geneid", "geneId"],
            Self::Protein => ["protein", "protein", "accession", "proteinAccession"],
            Self::Pathway => ["pathway", "pathway", "pwacc", "pathwayAccession"],
            Self::Taxonomy => ["taxonomy", "taxonomy", "taxid", "taxonomyId"],
            Self::Cell => ["cell", "cell", "cellacc", "cellAccession"],
        };
        Names { word, page, id_namespace, id_field }
    }

    pub fn key(self, typed: &str) -> Result<Key, ToolError> {
        let text = tidy(typed);
        let own = self.names().id_namespace;
        let numeric = |label| number(label, &text).map(|id| Key { namespace: own, value: id.to_string() });
        let is_number = is_digits(text.strip_suffix(".0").unwrap_or(&text));
        let namespace = match self {
            Self::Substance => return numeric("SID"),
            Self::Assay => return numeric("AID"),
            Self::Gene | Self::Taxonomy if is_number => return numeric("An id"),
            _ if !text.contains(char::is_alphanumeric) => return Err(invalid("Blank")),
            _ if text.len() > 200 || text.contains(['/', '\\', ',']) => {
                return Err(invalid("PubChem takes no slash, comma or very long name here; give the record's id"));
            }
            Self::Pathway if !text.contains(':') => return Err(invalid("A pathway looks like Reactome:R-HSA-70171")),
            Self::Cell if text.to_ascii_uppercase().starts_with("CVCL_") => own,
            Self::Protein | Self::Pathway => own,
            Self::Gene => "genesymbol",
            Self::Taxonomy | Self::Cell => "synonym",
        };
        Ok(Key { namespace, value: text })
    }
}

/// One record, with PubChem's fields in camelCase and without blanks.
#[derive(Clone, Debug)]
pub struct Summary {
    pub id: String,
    pub fields: Object,
}

impl Summary {
    pub fn text(&self, field: &str) -> Option<&str> {
        self.fields.get(field)?.as_str()
    }

    pub fn name(&self) -> Option<&str> {
        self.text("name").or_else(|| self.text("scientificName"))
    }

    /// Enough to tell it from others of the same name.
    pub fn label(&self) -> String {
        let about = [self.text("symbol").or(self.name()), self.text("taxonomy").or(self.text("sourceOrganism"))];
        joined([&*self.id].into_iter().chain(about.into_iter().flatten()), " ")
    }
}

fn field_name(key: &str) -> String {
    let plural = if matches!(key, "Synonym" | "Target") { "s" } else { "" };
    let words =
        key.replace("ID", "Id").replace("URL", "Url").replace("AId", "Aid").replace("CId", "Cid").replace("SId", "Sid");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).chain(plural.chars()).collect()
}

fn date(parts: [&Value; 3]) -> Option<Value> {
    let [year, month, day] = parts.map(Value::as_u64);
    Some(format!("{}-{:02}-{:02}", year?, month?, day?).into())
}

fn cleaned(key: &str, value: &Value) -> Option<Value> {
    let clean = match value {
        Value::String(text) => decode(text).into(),
        Value::Array(lines) if matches!(key, "Description" | "Comment" | "Protocol") => {
            joined(lines.iter().filter_map(Value::as_str).map(decode).filter(|line| !line.is_empty()), "\n").into()
        }
        Value::Array(items) => items.iter().filter_map(|item| cleaned("", item)).collect(),
        Value::Object(fields) => date([&value["Year"], &value["Month"], &value["Day"]]).unwrap_or_else(|| {
            Value::Object(fields.iter().filter_map(|(key, it)| Some((field_name(key), cleaned(key, it)?))).collect())
        }),
        other => other.clone(),
    };
    (!clean.is_null() && clean != "" && clean != json!([]) && clean != json!({})).then_some(clean)
}

/// A substance has only a full record. This gives it the form of a summary.
fn substance(record: &Value) -> Value {
    let items = |field: &str| record[field].as_array().into_iter().flatten();
    let cids = |kind: u8| -> Vec<_> {
        items("compound").filter(|it| it["id"]["type"] == kind).map(|it| &it["id"]["id"]["cid"]).collect()
    };
    let references = items("xref").filter_map(Value::as_object).flatten();
    let references =
        references.map(|(kind, id)| format!("{kind}: {}", id.as_str().map_or(id.to_string(), str::to_owned)));
    let source = &record["source"]["db"];
    let day = &source["date"]["std"];
    json!({
        "SID": record["sid"]["id"],
        "Name": record["synonyms"][0],
        "SourceName": source["name"],
        "SourceID": source["source_id"].get("str").unwrap_or(&source["source_id"]["id"]),
        "SourceDate": date([&day["year"], &day["month"], &day["day"]]),
        "CID": cids(1).first(),
        "ComponentCids": cids(2),
        "Synonym": record["synonyms"],
        "Comment": record["comment"],
        "Xrefs": references.collect::<Vec<_>>(),
    })
}

pub fn parse(domain: Domain, reply: &Reply) -> Result<Vec<Summary>, Fault> {
    let body: Value = reply.json()?;
    let records = match domain {
        Domain::Substance => &body["PC_Substances"],
        kind => &body[format!("{kind:?}Summaries")][format!("{kind:?}Summary")],
    };
    let summary = |record: &Value| {
        let clean = if domain == Domain::Substance { cleaned("", &substance(record)) } else { cleaned("", record) };
        let Value::Object(fields) = clean? else { return None };
        let id = fields.get(domain.names().id_field)?;
        Some(Summary { id: id.as_str().map(str::to_owned).or_else(|| Some(id.as_u64()?.to_string()))?, fields })
    };
    let summaries = records.as_array().and_then(|records| records.iter().map(summary).collect::<Option<Vec<_>>>());
    // An unknown id may get an empty record with id 0.
    let known = |summaries: Vec<Summary>| summaries.into_iter().filter(|summary| summary.id != "0").collect();
    summaries.map(known).ok_or_else(|| Fault::unreadable("no summaries, or one without its id"))
}

impl PubChem {
    /// The records under `value`, which may be several ids joined by commas. A gene symbol is human unless
    /// `taxonomy` says otherwise.
    pub async fn summaries(
        &self,
        session: &Session,
        domain: Domain,
        Key { namespace, value }: &Key,
        taxonomy: Option<u32>,
    ) -> Result<Fetched<Vec<Summary>>, ToolError> {
        let operation = match (domain, taxonomy) {
            (Domain::Substance, _) => "JSON".to_owned(),
            (_, Some(taxonomy)) if *namespace == "genesymbol" => format!("{taxonomy}/summary/JSON"),
            _ => "summary/JSON".to_owned(),
        };
        let query = Query::get(&format!("pug/{}/{namespace}", domain.names().word), value, &operation);
        let said = self.read(session, query, move |reply| parse(domain, reply)).await?;
        // PubChem rejects some unknown ids instead of not finding them.
        Ok(said.map(Result::unwrap_or_default))
    }

    /// The records with these ids. One unknown id spoils its request, so a request that gives nothing is halved.
    pub async fn summaries_by_id(
        &self,
        session: &Session,
        domain: Domain,
        ids: &[&str],
    ) -> Result<Vec<Fetched<Summary>>, ToolError> {
        let (mut found, mut waiting) = (Vec::new(), vec![ids]);
        while let Some(ids) = waiting.pop() {
            let key = Key { namespace: domain.names().id_namespace, value: ids.join(",") };
            let Fetched { value, retrieved_at } = self.summaries(session, domain, &key, None).await?;
            if value.is_empty() && ids.len() > 1 {
                waiting.extend(<[_; 2]>::from(ids.split_at(ids.len() / 2)));
            }
            found.extend(value.into_iter().map(|value| Fetched { value, retrieved_at }));
        }
        Ok(found)
    }
}

/// Few enough ids for the address of one request.
pub const IDS_IN_PATH: usize = 50;
