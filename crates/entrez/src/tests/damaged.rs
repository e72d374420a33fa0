//! Every element and attribute of every kind of XML reply, missing, empty or of another type.

use std::sync::LazyLock;

use serde::Serialize;
use serde_json::{Value, json};
use testbed::damage::{Damage, parts};
use upstream::{Fault, Reply};

use super::{code, whole};
use crate::blast::{self, State};
use crate::eutils::{link, small, text};
use crate::ids::Database;
use crate::pmc::{jats, open_data};
use crate::pubmed::parse;
use crate::records::{Entry, Loader};

/// A parser, with each of its records as an object.
pub type Read = fn(&Reply) -> Result<Vec<Value>, Fault>;

/// One kind of reply.
pub struct Kind {
    pub xml: String,
    pub read: Read,
    /// The elements that a sound reply leaves out when there is nothing to give, and the lists that hold them.
    records: &'static [&'static str],
}

fn values(records: impl IntoIterator<Item = impl Serialize>) -> Result<Vec<Value>, Fault> {
    Ok(records.into_iter().map(|record| json!(record)).collect())
}

fn entries(loader: fn(&Database) -> Loader<Entry>, name: &'static str, reply: &Reply) -> Result<Vec<Value>, Fault> {
    values(whole((loader(&Database::known(name)).read)(reply))?.into_iter().map(|entry| entry.fields))
}

fn links(reply: &Reply) -> Result<Vec<Value>, Fault> {
    let links = link::read(reply)?.into_iter().flat_map(|set| set.links);
    let rows = |link: link::Link| {
        link.ids
            .iter()
            .map(|id| json!(id.parse::<u64>().ok()))
            .chain(link.query_key.map(Value::from))
            .collect::<Vec<_>>()
    };
    values(links.flat_map(rows).map(|number| json!({"isNumber": number.is_number()})))
}

pub static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(kinds);

fn kinds() -> Vec<Kind> {
    let kind = |url: &str, records, read: Read| {
        let url = if url.contains("//") {
            url.into()
        } else {
            format!("https://eutils.ncbi.nlm.nih.gov/entrez/eutils/{url}")
        };
        Kind { xml: String::from_utf8(testbed::upstreams::reply_to(&url).body.into()).unwrap(), read, records }
    };
    let articles = "efetch.fcgi?id=90000001,90000002,90000005";
    let report = "https://blast.ncbi.nlm.nih.gov/Blast.cgi?CMD=Get&RID=READY000001&FORMAT_TYPE=XML2_S";
    let listing = "https://pmc-oa-opendata.s3.amazonaws.com/?list-type=2&prefix=PMC9000007.";
    let mut all = vec![
        kind(articles, &["PubmedArticleSet", "PubmedArticle", "PubmedBookArticle"], |reply| {
            values(whole(parse::articles_with_references(reply))?)
        }),
        kind("efetch.fcgi?db=pmc&id=9000001", &["pmc-articleset", "article"], |reply| {
            values(jats::read(reply)?.map(|document| document.article))
        }),
        kind("efetch.fcgi?db=nuccore&id=700001", &["GBSet", "GBSeq"], |reply| entries(Loader::full, "nuccore", reply)),
        kind("efetch.fcgi?db=taxonomy&id=900002", &["TaxaSet", "Taxon"], |it| entries(Loader::full, "taxonomy", it)),
        kind("esummary.fcgi?db=nuccore&id=700001", &[], |reply| entries(Loader::summaries, "nuccore", reply)),
        kind("esummary.fcgi?db=medgen&id=900001", &[], |reply| entries(Loader::summaries, "medgen", reply)),
        kind("elink.fcgi?dbfrom=gene&db=protein&id=93100", &["LinkSetDb", "Link"], links),
        kind("elink.fcgi?dbfrom=gene&db=protein&id=93100&cmd=neighbor_history", &["LinkSetDbHistory"], links),
        kind("epost.fcgi?id=1", &[], |reply| values([json!({"key": small::posted(reply)?.query_key})])),
        kind("espell.fcgi?term=asprin", &["CorrectedQuery"], |reply| values(small::spelling(reply)?)),
        kind(listing, &["ListBucketResult", "CommonPrefixes"], |reply| values(open_data::latest_version(reply)?)),
        kind(report, &["hits", "Hit"], |reply| match blast::state(reply)? {
            State::Ready(report) => values(report.hits),
            other => panic!("{other:?}"),
        }),
    ];
    // A hundred like paragraphs show no more than one.
    for kind in &mut all {
        let mut pieces: Vec<_> = kind.xml.split_inclusive("</p>").collect();
        pieces.dedup();
        kind.xml = pieces.concat();
    }
    all
}

#[test]
fn damage_gives_a_fault_or_leaves_every_record_with_its_numbers_and_flags() {
    let mut wrong = Vec::new();
    for Kind { xml, read, records } in &*KINDS {
        let sound = read(&Reply::new(200, xml.clone())).unwrap();
        assert!(!sound.is_empty(), "{xml}");
        for (part, damage) in parts(xml).iter().flat_map(|part| Damage::ALL.map(|damage| (part, damage))) {
            let Ok(spoilt) = read(&Reply::new(200, part.spoil(xml, damage))) else { continue };
            let may_be_fewer = records.contains(&part.name()) && damage != Damage::OfAnotherType;
            let is_changed = |(sound, spoilt): (&Value, &Value)| {
                let mut fields = spoilt.as_object().into_iter().flatten();
                fields.any(|(name, value)| (value.is_number() || value.is_boolean()) && sound[name] != *value)
            };
            let is_wrong = match spoilt.len() == sound.len() {
                true => sound.iter().zip(&spoilt).any(is_changed),
                false => !may_be_fewer,
            };
            wrong.extend(is_wrong.then(|| format!("{} {damage:?}", part.path)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_article_without_its_types_is_not_said_to_stand() {
    let journal = "<Journal><Title>Brine</Title></Journal>";
    let types = "<PublicationTypeList><PublicationType>Letter</PublicationType></PublicationTypeList>";
    let retracted = |inside: &str| super::pubmed::article(inside, "", "").retracted;
    assert_eq!([retracted(journal), retracted(&format!("{journal}{types}"))], [None, Some(false)]);
}

#[test]
fn text_that_is_not_a_whole_record_of_its_format_is_a_fault() {
    let read = |format, body: &'static str| text::read(&Reply::new(200, body), format);
    for (format, sound, spoilt) in [
        ("fasta", ">A1.1 One\nACGT\n", "ACGT\n"),
        ("gb", "LOCUS       A1\n//\nLOCUS       A2\n//\n", "LOCUS       A1\n//\nLOCUS       A2\n"),
        ("medline", "\nPMID- 1\nTI  - One\n", "The service is being upgraded.\n"),
        ("medline", "\nPMC - PMC1\nTI  - One\n", "\nPMID- none\n"),
    ] {
        assert!(read(format, sound).is_ok(), "{sound}");
        assert_eq!(code(read(format, spoilt)), "BadReply", "{spoilt}");
    }
}

#[test]
fn a_kind_of_link_without_links_is_empty() {
    let kind = "<LinkSetDb><DbTo>pubmed</DbTo><LinkName>pubmed_pubmed_citedin</LinkName></LinkSetDb>";
    let xml = format!(
        "<eLinkResult><LinkSet><DbFrom>pubmed</DbFrom><IdList><Id>1</Id></IdList>{kind}</LinkSet></eLinkResult>"
    );
    assert_eq!(link::read(&Reply::new(200, xml)).unwrap()[0].links[0].count, Some(0));
}
