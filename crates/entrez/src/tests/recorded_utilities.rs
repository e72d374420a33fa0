//! Real replies of the other utilities and databases, and of BLAST.

use serde_json::{Value, json};
use upstream::Fault;

use super::{code, recording};
use crate::blast::{self, State};
use crate::eutils::small::{self, CitationMatch};
use crate::eutils::{link, search, text};
use crate::ids::{Database, Id};
use crate::records::{Entry, Loader};

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn searches() {
    let read = |name: &str| search::read(&recording(&format!("esearch-{name}")));
    let hits = |name: &str| read(name).unwrap();
    let remarks =
        |name: &str| hits(name).remarks.iter().map(|it| format!("{} {}", it.code, it.context)).collect::<Vec<_>>();
    assert_eq!((hits("pubmed-xml").count, hits("pubmed-xml").ids.len(), hits("pubmed-json").count), (63, 20, 3));
    assert!(hits("pubmed-history").web_env.is_some() && hits("pubmed-history").query_key == Some(1));
    assert_eq!((hits("pmc-xml").count, hits("pmc-xml").ids.len()), (5, 5));
    assert_eq!(
        (hits("dropped-term-json").count, remarks("dropped-term-json")),
        (40_362, vec!["TERM_DROPPED p.E1317Q".into()])
    );
    assert!(hits("dropped-term-json").translation.unwrap().contains("[Journal]"));
    assert_eq!(remarks("dropped-term-xml"), ["TERM_DROPPED fleegle[MeSH Terms]"]);
    assert_eq!(remarks("no-hits-json"), ["TERM_DROPPED zzqxv", "NCBI_MESSAGE No items found."]);
    assert_eq!(hits("protein-no-hits").count, 0);
    let failures = ["error-bad-db", "error-backend-502", "error-retstart-raw-newline"].map(|name| code(read(name)));
    assert_eq!(failures, ["DATABASE_NOT_FOUND", "Unavailable", "PAST_RESULT_CAP"]);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn links() {
    let read = |name: &str| link::read(&recording(&format!("elink-{name}"))).unwrap();
    let named = |name: &str, linkname: &str| {
        read(name).remove(0).links.into_iter().find(|it| it.linkname.as_deref() == Some(linkname)).map(|it| it.ids)
    };
    assert!(!named("pubmed-neighbor-xml", "pubmed_pubmed").unwrap().contains(&"9298984".into()));
    assert!(!named("similar-json", "pubmed_pubmed").unwrap().contains(&"29540945".into()));
    assert!(!named("citedin-json", "pubmed_pubmed_citedin").unwrap().is_empty());
    assert_eq!(named("pmc-has-fulltext-json", "pubmed_pmc").unwrap(), ["5844442"]);
    assert_eq!(named("pmc-only-citing-json", "pubmed_pmc"), None);
    assert_eq!((read("merged")[0].from.len(), read("one-to-one").len()), (2, 4));
    assert_eq!((read("scores")[0].links[0].ids[0].as_str(), read("scores")[0].links[0].scores[0]), ("15921743", 381));
    assert_eq!((read("history")[0].links[1].query_key, read("history")[0].web_env.is_some()), (Some(2), true));
    assert!(read("prlinks")[0].links[0].url.as_ref().unwrap().ends_with("brain/123.1.171"));
    assert_eq!(read("acheck")[0].links[0].linkname.as_deref(), Some("pubmed_books_refs"));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn small_utilities() {
    for form in ["xml", "json"] {
        assert!(small::info(&recording(&format!("einfo-dblist-{form}"))).unwrap().databases.unwrap().len() > 35);
        let pubmed = small::info(&recording(&format!("einfo-pubmed-{form}"))).unwrap();
        assert!(pubmed.fields.unwrap()[0].tag == "ALL" && pubmed.linknames.unwrap().contains(&"pubmed_pmc".into()));
    }
    assert_eq!(code(small::info(&recording("einfo-error-bad-db"))), "DATABASE_NOT_FOUND");
    assert_eq!(small::spelling(&recording("espell")), Ok(Some("biopython".into())));
    assert_eq!(small::posted(&recording("epost-ok")).unwrap().web_env, "MCID_692851c130aec64bed0a8c2a");
    assert!(
        format!("{:?}", small::posted(&recording("epost-error-two-messages"))).contains("Nothing to store; Some IDs")
    );
    let matches = small::citation_matches(&recording("ecitmatch-mixed")).unwrap();
    assert_eq!([&matches["Art4"], &matches["ref2"]], [&CitationMatch::One(31_978_945), &CitationMatch::None]);
}

fn read(loader: fn(&Database) -> Loader<Entry>, database: &'static str, id: &str) -> Result<Vec<Entry>, Fault> {
    super::whole((loader(&Database::known(database)).read)(&recording(id)))
}

fn first(entries: Result<Vec<Entry>, Fault>) -> Value {
    entries.unwrap().remove(0).fields.into()
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn summaries() {
    let summary = |database, name: &str| read(Loader::summaries, database, &format!("esummary-{name}"));
    let place =
        json!({"accession": "NC_000017.11", "start": 7_668_421, "end": 7_687_490, "strand": "minus", "exons": 13});
    assert_eq!(first(summary("gene", "gene-json"))["locations"][0], place);
    assert_eq!(first(summary("gene", "gene-v2"))["organism"], "Mus musculus");
    assert_eq!(first(summary("mesh", "mesh-json"))["meshId"], "D000368");
    assert_eq!(first(summary("mesh", "mesh-v2")).get("treeNumbers"), None);
    let variant = first(summary("clinvar", "clinvar-json"));
    assert_eq!((&variant["germline"]["lastEvaluated"], &variant["oncogenicity"]), (&json!("2020-08-13"), &Value::Null));
    assert_eq!(first(summary("protein", "protein-v2"))["length"], 219);
    assert!(summary("nuccore", "nuccore-by-accession").unwrap()[1].ids.contains(&Id::of("KM495596")));
    assert_eq!(first(summary("taxonomy", "taxonomy-v1"))["commonName"], "domestic cattle");
    assert_eq!(first(summary("pccompound", "pccompound-v1"))["CID"], "7488");
    assert_eq!(first(summary("medgen", "medgen"))["ConceptMeta"]["Names"]["Name"][0]["SAB"], "OMIM");
    assert_eq!(code(summary("nuccore", "error-invalid-uid")), "RECORD_NOT_FOUND");
    assert_eq!(code(summary("clinvar", "error-10mb-json")), "SUMMARY_TOO_LARGE");
    assert_eq!(code(read(Loader::summaries, "gene", "error-429-rate-limit")), "RateLimited");
    assert_eq!(code(read(Loader::summaries, "gene", "error-414-uri-too-long")), "UPSTREAM_REFUSED");
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn fetches() {
    let full = |database, name: &str| read(Loader::full, database, &format!("efetch-{name}"));
    assert_eq!(first(full("nuccore", "nuccore-gbseq"))["accession"], "NM_152783.3");
    let protein = first(full("protein", "protein-gbseq"));
    assert_eq!([&protein["gi"], &protein["taxId"], &protein["updated"]], ["8", "9913", "1993-09-12"]);
    assert_eq!(full("taxonomy", "taxonomy").unwrap().len(), 2);
    assert_eq!(full("taxonomy", "taxonomy-merged-id").unwrap()[0].ids, [Id::Uid(668_482), Id::Uid(668_400)]);
    assert_eq!(first(full("snp", "snp"))["GLOBAL_MAFS"]["MAF"][0]["STUDY"], "1000Genomes");
    assert_eq!(read(Loader::any_xml, "clinvar", "efetch-clinvar-vcv").unwrap()[0].ids, [Id::Uid(12_397)]);
    assert!(first(read(Loader::any_xml, "gene", "efetch-gene"))["Entrezgene_track-info"].is_object());
    assert_eq!(code(full("taxonomy", "error-400-timeout")), "Unavailable");

    let text = |name: &str, format| {
        text::read(&recording(&format!("efetch-{name}")), format).map(upstream::Answer::into_value)
    };
    for (name, format, start) in [
        ("pubmed-medline", "medline", "PMID- 19304878"),
        ("nuccore-genbank", "gb", "LOCUS       EU490707"),
        ("nuccore-genbank-contig", "gb", "LOCUS       NT_019265"),
        ("protein-fasta", "fasta", ">NP_056374.2"),
        ("nuccore-fasta-range", "fasta", ">NC_000001.10:2000001-2000025"),
    ] {
        assert!(text(name, format).unwrap().starts_with(start), "{name}");
    }
    assert!(format!("{:?}", text("error-400-bad-accession", "fasta")).contains("Failed to understand id: NM_9.9"));
    assert!(format!("{:?}", text("error-400-range", "fasta")).contains("outside of sequence range: from = 3191"));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn blast_pages_and_reports() {
    let job = blast::submitted(&recording("blast-put")).unwrap();
    assert_eq!((job.rid.as_str(), job.estimated_seconds), ("YA40WNN5014", Some(19)));
    assert!(format!("{:?}", blast::submitted(&recording("blast-put-error"))).contains("Message ID#29"));
    let hits = |name: &str| match blast::state(&recording(name)).unwrap() {
        State::Ready(report) => report.hits,
        other => panic!("{other:?}"),
    };
    assert!(hits("blast-status-ready-no-hits").is_empty());
    let (nucleotide, protein) = (hits("blast-result-xml2-blastn"), hits("blast-result-xml-blastp"));
    assert_eq!(
        (nucleotide.len(), nucleotide[0].accession.as_deref(), nucleotide[0].identity_percent),
        (15, Some("NC_000069.6"), Some(88.23))
    );
    assert_eq!((protein.len(), protein[0].evalue, protein[0].length), (10, Some(2.44722e-169), Some(239)));
    // JSON2 is a ZIP file, and is never asked for.
    assert_eq!(code(blast::state(&recording("blast-result-json2"))), "BadReply");
}
