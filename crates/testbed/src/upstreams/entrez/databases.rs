//! The databases other than PubMed, and the smaller utilities.

use serde_json::{Value, json};

use super::articles::{self, Named};
use super::eutils::error;
use super::pmc;
use crate::{Reply, Request};

pub(super) const NAMES: [&str; 13] = [
    "pubmed",
    "pmc",
    "books",
    "mesh",
    "gene",
    "nuccore",
    "protein",
    "structure",
    "taxonomy",
    "clinvar",
    "snp",
    "gds",
    "medgen",
];
const LETTERS: &str = "ACGTACGTTTGACCAGGATTACAG";

fn is_transcript(id: &str) -> bool {
    matches!(id, "700001" | "NM_000546" | "NM_000546.6")
}

fn json_summary(database: &str, uid: &str) -> Option<Value> {
    let number: u64 = uid.parse().ok()?;
    let article = |record: Named| {
        let author = |it: Named| json!({"name": format!("{} {}", it.first("LastName"), it.first("Initials")), "authtype": "Author"});
        json!({
            "title": record.first("ArticleTitle"), "source": record.first("ISOAbbreviation"),
            "pubdate": format!("{} Nov", record.year()), "authors": record.each("Author").map(Named).map(author).collect::<Vec<_>>(),
            "pubtype": record.each("PublicationType").filter(|_| database == "pubmed").collect::<Vec<_>>(),
            "articleids": [{"idtype": "pmid", "value": record.pmid().to_string()}, {"idtype": "doi", "value": record.doi()}],
        })
    };
    Some(match (database, number) {
        ("pubmed", _) => article(articles::find(number)?),
        ("pmc", _) => article(articles::all().find(|it| it.pmc() == Some(number))?),
        ("gene", 7157) => json!({
            "name": "TP53", "description": "tumor protein p53", "otheraliases": "P53, LFS1",
            "organism": {"scientificname": "Homo sapiens", "taxid": 9606},
            "genomicinfo": [{"chraccver": "NC_900017.1", "chrstart": 1999, "chrstop": 1000, "exoncount": 3}],
        }),
        ("gene", 50_000_001..) => json!({"name": format!("SIM{number}"), "description": "generated gene"}),
        ("mesh", 68_001_241) => json!({
            "ds_meshui": "D001241", "ds_meshterms": ["Aspirin", "Acetylsalicylic Acid"],
            "ds_idxlinks": [{"parent": 68_000_001, "treenum": "D02.001", "children": []}, {"parent": 1, "treenum": "@12"}],
        }),
        ("clinvar", 900_001) => json!({
            "title": "NM_900001.2(SIM1):c.1A>G", "accession_version": "VCV000900001.1",
            "germline_classification": {"description": "Benign", "review_status": "no assertion criteria provided", "last_evaluated": "1/01/01 00:00"},
            "clinical_impact_classification": {"description": "", "review_status": "", "last_evaluated": "1/01/01 00:00"},
            "oncogenicity_classification": {"description": "Oncogenic", "review_status": "reviewed by expert panel", "last_evaluated": "2024/02/03 00:00"},
        }),
        _ => return None,
    })
}

pub(super) fn summary(request: &Request, database: &str, ids: &[String]) -> Reply {
    if request.param("retmode") == Some("json") {
        if ids.len() > 500 {
            return Reply::json(
                &json!({"error": "Too many UIDs in request. Maximum number of UIDs is 500 for JSON format output."}),
            );
        }
        let mut result = json!({"uids": ids});
        for id in ids {
            result[id] = json_summary(database, id).unwrap_or_else(|| json!({"error": "cannot get document summary"}));
            result[id]["uid"] = id.as_str().into();
        }
        return Reply::json(&json!({"header": {"type": "esummary"}, "result": result}));
    }
    let one = |id: &String| {
        match (database, id.as_str()) {
        ("nuccore", id) if is_transcript(id) => r#"<DocumentSummary uid="700001"><Title>Simulated transcript</Title><Slen>24</Slen><AccessionVersion>NM_000546.6</AccessionVersion></DocumentSummary>"#.into(),
        ("medgen", "900001") => r#"<DocumentSummary uid="900001"><Title>Simulated syndrome</Title><Code>007</Code><Names><Name SAB="A">One</Name><Name SAB="B">Two</Name></Names></DocumentSummary>"#.into(),
        (_, id) if id.parse::<u64>().is_err() => format!("<ERROR>Invalid uid {id} at position= 0</ERROR>"),
        (_, id) => format!(r#"<DocumentSummary uid="{id}"><error>cannot get document summary</error></DocumentSummary>"#),
    }
    };
    Reply::xml(format!(
        "<eSummaryResult><DocumentSummarySet>{}</DocumentSummarySet></eSummaryResult>",
        ids.iter().map(one).collect::<String>()
    ))
}

pub(super) fn fetch(request: &Request, database: &str, ids: &[String]) -> Reply {
    let set = |root: &str, records: String| Reply::xml(format!("<?xml version=\"1.0\"?>\n<{root}>{records}</{root}>"));
    match (database, request.param("rettype")) {
        ("pubmed", Some("medline")) => {
            let record = |it: Named| {
                let types: String = it.each("PublicationType").map(|kind| format!("PT  - {kind}\n")).collect();
                format!("\nPMID- {}\nTI  - {}\n{types}", it.pmid(), it.first("ArticleTitle"))
            };
            Reply::text(ids.iter().filter_map(|id| articles::find(id.parse().ok()?)).map(record).collect::<String>() + "\n")
        }
        ("pmc", _) => set("pmc-articleset", ids.iter().filter_map(|id| pmc::article(id.parse().ok()?)).collect()),
        ("nuccore", kind) => match (ids.iter().find(|id| !is_transcript(id)), kind) {
            (Some(unknown), _) => {
                let spaced: String = format!("Failed to understand id: {unknown}").chars().map(|c| format!("{c}+").replace(' ', "")).collect();
                Reply::text(format!("+Error%3A+CEFetchPApplication%3A%3Aproxy_stream()%3A+Error%3A+{}%0A%0A", spaced.replace(':', "%3A"))).status(400)
            }
            (None, Some("fasta")) => {
                let end = |name, usual| request.param(name).map_or(usual, |place| place.parse::<usize>().unwrap());
                let letters = &LETTERS[end("seq_start", 1) - 1..end("seq_stop", LETTERS.len())];
                Reply::text(format!(">NM_000546.6 Simulated transcript\n{letters}\n\n"))
            }
            (None, _) => set("GBSet", format!(
                "<GBSeq><GBSeq_length>24</GBSeq_length><GBSeq_definition>Simulated transcript</GBSeq_definition>\
                 <GBSeq_accession-version>NM_000546.6</GBSeq_accession-version><GBSeq_other-seqids><GBSeqid>gi|700001</GBSeqid>\
                 </GBSeq_other-seqids><GBSeq_sequence>{}</GBSeq_sequence></GBSeq>",
                LETTERS.to_lowercase()
            )),
        },
        ("taxonomy", _) => set("TaxaSet", ids.iter().filter(|id| ["900001", "900002"].contains(&id.as_str())).map(|_| {
            "<Taxon><TaxId>900002</TaxId><ScientificName>Exemplum novum</ScientificName><LineageEx><Taxon><TaxId>2</TaxId>\
             <ScientificName>Bacteria</ScientificName></Taxon></LineageEx><AkaTaxIds><TaxId>900001</TaxId></AkaTaxIds></Taxon>"
        }).collect()),
        // Without is_variationid, the number is taken for another kind of id.
        ("clinvar", Some("vcv")) => {
            let id = if request.param("is_variationid").is_some() { &ids[0] } else { "5" };
            set("ClinVarResult-Set", format!(r#"<VariationArchive VariationID="{id}"><Species>Homo sapiens</Species></VariationArchive>"#))
        }
        _ => error("eFetchResult", &format!("Database: {database} - is not supported")).status(400),
    }
}

pub(super) fn info(request: &Request) -> Reply {
    let result = match request.param("db") {
        None => json!({"dblist": NAMES}),
        Some(name) if NAMES.contains(&name) => json!({"dbinfo": [{
            "dbname": name, "description": "A simulated database", "count": "8",
            "fieldlist": [{"name": "TITL", "fullname": "Title", "description": "Words in the title"}],
            "linklist": [{"name": format!("{name}_pubmed"), "dbto": "pubmed"}],
        }]}),
        Some(name) => json!({"ERROR": format!("Can not retrieve DbInfo for db={name}")}),
    };
    Reply::json(&json!({"header": {"type": "einfo"}, "einforesult": result}))
}

pub(super) fn spell(request: &Request) -> Reply {
    let corrected = if request.param("term") == Some("asprin") { "aspirin" } else { "" };
    Reply::xml(format!("<eSpellResult><CorrectedQuery>{corrected}</CorrectedQuery><ERROR/></eSpellResult>"))
}

/// Answers in reverse order, so that only the keys can match lines up.
pub(super) fn match_citations(request: &Request) -> Reply {
    let answer = |line: &str| {
        let fields: Vec<_> = line.split('|').map(str::to_lowercase).collect();
        let fits = |record: &Named| {
            let author = format!("{} {}", record.first("LastName"), record.first("Initials"));
            let own = [
                &record.year().to_string(),
                record.first("Volume"),
                record.first("MedlinePgn").split('-').next().unwrap(),
            ];
            ["Title", "ISOAbbreviation"].iter().any(|tag| record.first(tag).to_lowercase() == fields[0])
                && own.iter().zip(&fields[1..]).all(|(own, given)| given.is_empty() || own == given)
                && author.to_lowercase().starts_with(&fields[4])
        };
        match articles::all().filter(fits).map(Named::pmid).collect::<Vec<_>>()[..] {
            [] => format!("{line}NOT_FOUND\n"),
            [pmid] => format!("{line}{pmid}\n"),
            ref several => format!("{line}AMBIGUOUS ({} citations)\n", several.len()),
        }
    };
    Reply::text(request.param("bdata").unwrap_or_default().rsplit('\r').map(answer).collect::<String>())
}
