//! A record of any database but the two that hold articles, and which utility gives it.

use jiff::Timestamp;
use model::{Origin, Source};
use serde::Serialize;
use serde_json::Value;
use toolkit::Object;

use super::{Loader, Record, clinvar, gene, mesh, sequence, summary, taxon};
use crate::eutils::reply;
use crate::ids::{Database, Id};
use crate::markup::Node;
use crate::pubmed::parse::digits;

pub struct Entry {
    /// The first names its page.
    pub ids: Vec<Id>,
    title: String,
    pub fields: Object,
}

impl Entry {
    pub(super) fn new(ids: &[String], title: [&Option<String>; 2], record: &impl Serialize) -> Self {
        let mut fields = match serde_json::to_value(record) {
            Ok(Value::Object(fields)) => fields,
            other => Object::from_iter(other.ok().map(|value| ("value".to_owned(), value))),
        };
        fields.retain(|_, field| !field.as_array().is_some_and(Vec::is_empty));
        let title = title.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(": ");
        Self { ids: ids.iter().map(|id| Id::of(id)).collect(), title, fields }
    }

    /// Every field as NCBI has it.
    fn generic(uid: Option<String>, record: Node) -> Self {
        let title = record.get_any(&["Title", "Name", "Description/Title"]);
        let mut entry = Self::new(uid.as_slice(), [&title, &None], &record.to_json());
        // The answer's own field of this name must not hide the record's.
        if let Some(own) = entry.fields.shift_remove("resource") {
            entry.fields.insert("resource_".into(), own);
        }
        entry
    }
}

impl Record for Entry {
    fn ids(&self, _: &Database) -> Vec<Id> {
        self.ids.clone()
    }

    fn origin(&self, database: &Database, retrieved_at: Timestamp) -> Origin {
        let id = self.ids.first().map(Id::to_string).unwrap_or_default();
        let title = if self.title.is_empty() { format!("{} record {id}", database.name()) } else { self.title.clone() };
        Origin::new(Source::new(database.provider(), database.record_url(&id), retrieved_at), title)
    }
}

/// What a list of this database's records is called.
pub fn list_name(database: &Database) -> &'static str {
    match database.name() {
        "gene" => "genes",
        "nuccore" | "protein" => "sequences",
        "taxonomy" => "taxa",
        "mesh" => "headings",
        "clinvar" => "variants",
        _ => "records",
    }
}

impl Loader<Entry> {
    pub fn summaries(database: &Database) -> Self {
        match database.name() {
            "gene" => Self::summary(database, "json", |reply| summary::each(reply, gene::read)),
            "mesh" => Self::summary(database, "json", |reply| summary::each(reply, mesh::read)),
            "clinvar" => Self::summary(database, "json", |reply| summary::each(reply, clinvar::read)),
            "taxonomy" => Self::summary(database, "xml", |reply| summary::each(reply, taxon::read)),
            "nuccore" | "protein" => {
                Self::summary(database, "xml", |reply| summary::each(reply, sequence::from_summary))
            }
            _ => Self::summary(database, "xml", |reply| summary::each(reply, |uid, it| Entry::generic(Some(uid), it))),
        }
    }

    /// The fullest typed form. For most databases that is the summary.
    pub fn full(database: &Database) -> Self {
        match database.name() {
            "nuccore" | "protein" => {
                let loader = Self::fetch(database, 50, |reply| reply::records(reply, "GBSet", sequence::from_genbank));
                loader.with("rettype", if database.name() == "protein" { "gp" } else { "gb" })
            }
            "taxonomy" => Self::fetch(database, 200, |reply| {
                reply::records(reply, "TaxaSet", |record| Some(taxon::read(digits(record.get("TaxId"))?, record)))
            }),
            "snp" | "biosample" | "bioproject" | "sra" | "nlmcatalog" => Self::any_xml(database),
            _ => Self::summaries(database),
        }
    }

    /// Whatever XML a fetch gives, in the generic form.
    pub fn any_xml(database: &Database) -> Self {
        let loader = Self::fetch(database, 100, |reply| {
            let entries = reply::records(reply, "", |record| {
                let uid = record
                    .attribute("VariationID")
                    .or(record.attribute("uid").filter(|_| record.at("SNP_ID").is_some()));
                let is_record = record.get("error").is_none() && record.children().next().is_some();
                Some(is_record.then(|| Entry::generic(uid.map(String::from), record)))
            });
            Ok(entries?.sound.into_iter().flatten().map(Some).collect())
        });
        // Without this ClinVar takes the number for another kind of id, and sends another variant.
        if database.name() == "clinvar" { loader.with("is_variationid", "true") } else { loader }
    }
}
