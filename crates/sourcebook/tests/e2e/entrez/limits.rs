//! The limits that docs/ncbi.md states, each at its edge and beyond, under caps on memory and time.

use std::time::Duration;

use serde_json::json;
use testbed::upstreams::entrez::articles::ASPIRIN;
use testbed::upstreams::entrez::generated::pmids;
use testbed::{Fault, Reply};

use super::{column, product};

#[test]
fn xml_may_nest_200_deep() {
    let product = product().capped(64, 10);
    let mut client = product.client();
    let mut read = |pmcid: &str, tags: &[&str], depth: usize| {
        // The article and its body are the first two levels, and the paragraph is the third.
        let tags: Vec<_> = tags.iter().cycle().take(depth - 3).collect();
        let open: String = tags.iter().map(|tag| format!("<{tag}>")).collect();
        let close: String = tags.iter().rev().map(|tag| format!("</{tag}>")).collect();
        let xml = format!("<article><front><article-meta/></front><body><p>{open}Deep{close}</p></body></article>");
        product.simulator.stub("efetch", Reply::xml(xml));
        client.call("pubmed_fulltext", json!({"id": pmcid}))
    };
    for (pmcid, tags) in
        [("PMC1", &["sec"][..]), ("PMC2", &["list", "list-item"]), ("PMC3", &["math", "msqrt"]), ("PMC4", &["sup"])]
    {
        assert!(read(pmcid, tags, 200).data()["text"].as_str().unwrap().contains("Deep"), "{tags:?}");
    }
    for depth in [201, 200_000] {
        let refused = read("PMC5", &["sec"], depth);
        assert!(refused.code() == "UPSTREAM_BAD_REPLY" && refused.text().contains("nested too deeply"));
    }
}

#[test]
fn a_reply_without_end_is_refused_at_its_limit_and_never_held_whole() {
    let product = product().capped(64, 30);
    product.simulator.stub("efetch", Reply::text("A".repeat(1 << 20)));
    product.simulator.inject("efetch", std::iter::repeat_n(Fault::Endless(Duration::ZERO), 2));
    let mut client = product.client();
    for (rettype, limit) in [("medline", "64 MiB"), ("xml", "256 MiB")] {
        let refused = client.call("entrez_query", json!({"operation": "fetch", "ids": ASPIRIN, "rettype": rettype}));
        assert!(refused.code() == "REPLY_TOO_LARGE" && refused.text().contains(limit), "{}", refused.text());
    }
}

#[test]
fn a_dataset_takes_500000_records_and_a_larger_search_is_refused_after_one_request() {
    let product = product().with("SOURCEBOOK_CALL_SECONDS", "170").capped(320, 40);
    let mut client = product.client();
    let hits = json!({"esearchresult": {"count": "500001", "idlist": ["1"]}});
    product.simulator.stub("esearch", Reply::json(&hits));
    assert_eq!(client.call("entrez_data", json!({"term": "cancer"})).code(), "TOO_MANY_RECORDS");
    assert_eq!(product.simulator.requests().len(), 1);

    // NCBI stops answering after one page, which ends the job there.
    product.simulator.inject(
        "efetch",
        [Fault::None].into_iter().chain(std::iter::repeat(Fault::Reply(Reply::text("No").status(403)))),
    );
    let begun = client.call("entrez_data", json!({"ids": pmids(500_000)}));
    assert_eq!([&begun.data()["count"], &begun.data()["records"]], [500_000, 750]);
}

#[test]
fn a_query_takes_10000_ids_and_a_text_format_1000() {
    let product = product().with("SOURCEBOOK_CALL_SECONDS", "170").capped(128, 40);
    let mut client = product.client();
    let genes = client.call("entrez_query", json!({"operation": "summary", "db": "gene", "ids": pmids(10_000)}));
    assert_eq!(genes.data()["dataset"]["tables"][0]["rows"], 10_000, "{}", genes.text());

    let text: String =
        pmids(1000).iter().map(|pmid| format!("\nPMID- {pmid}\nAB  - {}\n", "Brine. ".repeat(400))).collect();
    product.simulator.stub("efetch", Reply::text(text));
    let mut medline =
        |count| client.call("entrez_query", json!({"operation": "fetch", "ids": pmids(count), "rettype": "medline"}));
    assert_eq!(medline(1000).data().get("missing"), None);
    assert!(medline(1001).text().contains("at most 1000 ids"));
}

#[test]
fn a_global_query_takes_50_databases() {
    let product = product().capped(64, 10);
    let mut client = product.client();
    let mut count_in = |count| {
        client.call(
            "entrez_query",
            json!({"operation": "global_query", "term": "TP53", "db": vec!["gene"; count].join(",")}),
        )
    };
    assert_eq!(column(&count_in(50).data()["counts"], "count"), ["1"; 50]);
    assert_eq!(count_in(51).code(), "INVALID_ARGUMENT");
}

#[test]
fn there_may_be_10000_references_of_20000_bytes() {
    let product = product().with("SOURCEBOOK_CALL_SECONDS", "170").capped(128, 30);
    let mut client = product.client();
    let mut cite = |text: String| client.call("pubmed_cite", json!({"references": text}));
    assert_eq!(cite(vec!["12"; 10_000].join("\n")).data()["references"][0]["status"], "notInPubmed");
    let long = |bytes: usize| format!("PMID: {ASPIRIN} {}", "Sample AB, Nobody N, ".repeat(1000))[..bytes].to_owned();
    assert_eq!(cite(long(20_000)).data()["references"][0]["status"], "mismatched");

    let labelled: String = pmids(100_000).iter().map(|pmid| format!("see PMID:{pmid} ")).collect();
    for too_much in [vec!["12"; 10_001].join("\n"), long(20_001), labelled + "\n1\n2"] {
        assert!(cite(too_much).text().contains("at most 10000 references of 20000 bytes"));
    }
}

#[test]
fn blast_takes_a_query_of_a_million_letters_and_gives_5000_hits() {
    let submitter = product().capped(64, 10);
    let submitted = submitter.client().call("blast", json!({"program": "blastn", "query": "ACGT".repeat(250_000)}));
    assert_eq!(submitted.data()["status"], "submitted");

    let product = product().capped(96, 20);
    let report = testbed::upstreams::reply_to(
        "https://blast.ncbi.nlm.nih.gov/Blast.cgi?CMD=Get&RID=READY000001&FORMAT_TYPE=XML2_S",
    );
    let report = str::from_utf8(&report.body).unwrap();
    let hit = &report[report.find("<Hit>").unwrap()..report.find("</hits>").unwrap()];
    product.simulator.stub("CMD=Get", Reply::xml(report.replace(hit, &hit.repeat(5000))));
    assert_eq!(product.client().call("blast", json!({"rid": "READY000001"})).data()["hitCount"], 5000);
}
