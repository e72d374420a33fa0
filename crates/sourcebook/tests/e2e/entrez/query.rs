//! `entrez_query`.

use serde_json::{Value, json};
use testbed::upstreams::entrez::articles::*;
use testbed::upstreams::entrez::generated::pmids;
use testbed::{Answer, Client, Fault, Reply};

use super::{column, product};

fn query(client: &mut Client, operation: &str, mut arguments: Value) -> Answer {
    arguments["operation"] = operation.into();
    client.call("entrez_query", arguments)
}

#[test]
fn a_dropped_term_is_a_warning_although_there_are_hits() {
    let product = product();
    let mut client = product.client();
    let answer =
        query(&mut client, "search", json!({"db": "pubmed", "term": "APC p.E1317Q", "mindate": "", "maxdate": ""}));
    let data = answer.data();
    assert_eq!([&data["count"], &data["retmax"], &data["retstart"]], [1, 1, 0]);
    assert_eq!((&data["idlist"], &data["queryTranslation"]), (&json!(["90000005"]), &json!("\"APC\"[All Fields]")));
    assert!(answer.warning("TERM_DROPPED").unwrap().contains("p.E1317Q") && data["suggestions"].is_array());
    assert_eq!(product.simulator.count("date"), 0);

    let human = query(&mut client, "search", json!({"term": "APC p.E1317Q", "format": "human"}));
    assert_eq!((human.text(), human.0.get("structuredContent")), (answer.text(), None));
    assert_eq!(query(&mut client, "search", json!({"term": "aspirin", "mindate": "2019"})).data()["count"], 1);
    assert!(query(&mut client, "search", json!({})).text().contains("search takes term"));
    assert_eq!(query(&mut client, "search", json!({"term": "a", "db": "fleegle"})).code(), "DATABASE_NOT_FOUND");
}

#[test]
fn five_pmids_give_five_records_and_an_id_that_does_not_come_back_is_named() {
    let product = product();
    let mut client = product.client();
    let ids = json!([SPECIES, CHAPTER, 12, ASPIRIN, RETRACTED, "PMC9000001", RETRACTION_NOTICE]);
    let answer = query(&mut client, "fetch", json!({"ids": ids}));
    let articles = &answer.data()["articles"];
    assert_eq!(column(articles, "pmid"), ["90000006", "90000005", "90000001", "90000002", "90000003"]);
    assert_eq!(column(articles, "retracted"), ["false", "false", "false", "true", "false"]);
    assert_eq!(articles[0]["abstract"], "We grew Escherichia coli in brine under CO₂ and counted the survivors.");
    assert_eq!((&articles[1]["book"], articles[1].get("doi")), (&json!("Handbook of Examples"), None));
    assert_eq!(articles[2]["doi"], "10.5555/sim.2021.001");
    assert_eq!(articles[2]["mesh"], json!(["Aspirin/therapeutic use* (D001241 major)", "Humans (D006801)"]));
    let missing = json!([{"id": "PMC9000001", "status": "invalid"}, {"id": "12", "status": "not_found"}]);
    assert_eq!(answer.data()["missing"], missing);
    for fact in ["RetractionIn", "Simulated Trial Group", "Heart & Lung Fund", "chemoprevention", "0000-0000-0000-0001"]
    {
        assert!(answer.text().contains(fact), "the text lacks {fact}");
    }
    assert_eq!(query(&mut client, "fetch", json!({"ids": 12})).code(), "RECORD_NOT_FOUND");
    let summaries = query(&mut client, "summary", json!({"ids": "90000002, 90000006"}));
    assert_eq!(column(&summaries.data()["articles"], "retracted"), ["true", "false"]);
    assert_eq!(summaries.data()["articles"][1]["title"], "Growth of Escherichia coli in brine.");
}

#[test]
fn retraction_can_be_queried_in_an_overflow_dataset() {
    let product = product();
    let mut client = product.client();
    let answer = query(&mut client, "fetch", json!({"ids": pmids(600)}));
    assert_eq!(answer.warning("RETRACTED"), Some("RETRACTED: PMID 50000500"));
    let name = answer.data()["dataset"]["name"].as_str().unwrap();
    let sql = format!("SELECT sum(retracted) AS bad, sum(NOT retracted) AS good FROM {name}.articles");
    assert_eq!(client.call("sql", json!({"query": sql})).data()["rows"], json!([{"bad": 1, "good": 599}]));
}

#[test]
fn history_goes_out_and_comes_back_in_and_is_never_cached() {
    let product = product();
    let mut client = product.client();
    let search = json!({"term": "aspirin", "usehistory": "y", "retmax": 0});
    let first = query(&mut client, "search", search.clone());
    let web_env = &first.data()["webEnv"];
    assert_eq!([&first.data()["queryKey"], &query(&mut client, "search", search).data()["queryKey"]], [1, 2]);
    let page = query(&mut client, "fetch", json!({"webEnv": web_env, "queryKey": 1, "retstart": 1, "retmax": 1}));
    assert_eq!(column(&page.data()["articles"], "pmid"), ["90000002"]);
    assert_eq!(query(&mut client, "search", json!({"webEnv": web_env, "term": "#1 AND bleeding"})).data()["count"], 1);

    let posted = query(&mut client, "post", json!({"db": "gene", "ids": [93100, 223646]}));
    let link = json!({"linkname": "gene_protein", "webEnv": web_env, "queryKey": posted.data()["queryKey"], "usehistory": true});
    assert_eq!(query(&mut client, "link", link).data()["links"], json!([{"linkname": "gene_protein", "queryKey": 5}]));
    assert_eq!(query(&mut client, "summary", json!({"webEnv": "gone", "queryKey": 1})).code(), "HISTORY_LOST");
}

#[test]
fn links_keep_which_input_gave_which_output() {
    let product = product();
    let mut client = product.client();
    let answer = query(&mut client, "link", json!({"dbfrom": "gene", "db": "protein", "ids": [93100, 223646, 1]}));
    let links = &answer.data()["links"];
    assert_eq!(column(links, "from"), ["93100", "223646", "1"]);
    assert_eq!(column(links, "ids"), [r#"["800001","800002"]"#, r#"["800003"]"#, "null"]);
    let doubt = answer.warning("NO_LINKS_OR_NO_RECORD").unwrap();
    assert!(doubt.contains('1') && !doubt.contains("93100") && !doubt.contains("223646"), "{doubt}");
    let by_accession = query(&mut client, "link", json!({"dbfrom": "nuccore", "db": "gene", "ids": "NM_000546.6"}));
    assert_eq!(
        by_accession.data()["links"],
        json!([{"from": "NM_000546.6", "linkname": "nuccore_gene", "count": 1, "ids": ["7157"]}])
    );
}

#[test]
fn each_database_gives_its_own_kind_of_record() {
    let product = product();
    let mut client = product.client();
    let mut first = |database: &str, id: &str, list: &str| {
        query(&mut client, "fetch", json!({"db": database, "ids": id})).data()[list][0].clone()
    };
    let place = json!({"accession": "NC_900017.1", "start": 1001, "end": 2000, "strand": "minus", "exons": 3});
    assert_eq!(first("gene", "7157", "genes")["locations"][0], place);
    let heading = first("mesh", "D001241", "headings");
    assert_eq!((&heading["meshId"], &heading["treeNumbers"]), (&json!("D001241"), &json!(["D02.001"])));
    let variant = first("clinvar", "VCV000900001", "variants");
    assert_eq!(variant["germline"].get("lastEvaluated").or(variant.get("clinicalImpact")), None);
    assert_eq!(
        (&variant["germline"]["classification"], &variant["oncogenicity"]["reviewStatus"]),
        (&json!("Benign"), &json!("reviewed by expert panel"))
    );
    assert_eq!(first("taxonomy", "900001", "taxa")["id"], "900002");
    assert_eq!(first("nucleotide", "NM_9.9,nm_000546", "sequences")["sequence"], "ACGTACGTTTGACCAGGATTACAG");
    assert_eq!(first("pmc", "PMC9000001", "articles")["retracted"], false);
    let other = first("medgen", "900001", "records");
    assert_eq!((&other["Code"], &other["Names"]["Name"][1]), (&json!("007"), &json!({"SAB": "B", "value": "Two"})));
    let archive = query(&mut client, "fetch", json!({"db": "clinvar", "ids": 900001, "rettype": "vcv"}));
    assert_eq!(archive.data()["records"][0]["VariationID"], "900001");
    assert_eq!(query(&mut client, "summary", json!({"db": "nuccore", "ids": "NM_9.9"})).code(), "RECORD_NOT_FOUND");
}

#[test]
fn text_formats_are_kept_and_name_what_is_missing() {
    let product = product();
    let mut client = product.client();
    let region = json!({"db": "nuccore", "ids": "NM_000546.6", "rettype": "fasta", "seqStart": 2, "seqStop": 5});
    let fasta = query(&mut client, "fetch", region);
    assert_eq!(fasta.data()["text"], ">NM_000546.6 Simulated transcript\nCGTA");
    assert!(client.read(fasta.data()["resource"].as_str().unwrap()).unwrap().contains("CGTA"));
    let medline = query(&mut client, "fetch", json!({"ids": [RETRACTED, 9000], "rettype": "medline"}));
    assert_eq!(column(&medline.data()["missing"], "id"), ["9000"]);
    assert!(medline.warning("RETRACTED").is_some());
    let unknown = query(&mut client, "fetch", json!({"db": "nuccore", "ids": "NM_9.9", "rettype": "fasta"}));
    assert_eq!(unknown.error()["contexts"][0], "Failed to understand id: NM_9.9");
}

#[test]
fn info_spelling_and_counts() {
    let product = product();
    let mut client = product.client();
    assert_eq!(query(&mut client, "info", json!({})).data()["databases"][0], "pubmed");
    assert_eq!(query(&mut client, "info", json!({"db": "gene"})).data()["fields"][0]["tag"], "TITL");
    assert_eq!(query(&mut client, "spell", json!({"term": "asprin"})).data()["corrected"], "aspirin");
    assert_eq!(query(&mut client, "spell", json!({"term": "salt"})).data()["changed"], false);
    product.simulator.stub("db=mesh", Reply::text("no").status(403));
    let counts = query(&mut client, "global_query", json!({"term": "aspirin", "db": "pubmed,gene,mesh"}));
    assert_eq!(column(&counts.data()["counts"], "count"), ["3", "0", "null"]);
    assert_eq!(counts.data()["counts"][2]["status"], "failed");
}

#[test]
fn errors_are_told_by_their_body_and_never_show_the_caller() {
    let product = product();
    let timeout = Reply::xml("<eFetchResult><ERROR>Empty Response. Status: Timeout</ERROR></eFetchResult>").status(400);
    let limited = Reply::json(&json!({"error": "API rate limit exceeded", "api-key": "192.0.2.1"}));
    product.simulator.inject("efetch", [Reply::xml("<?xml version=\"1.0\"?>"), timeout, limited].map(Fault::Reply));
    assert_eq!(query(&mut product.client(), "fetch", json!({"ids": ASPIRIN})).data()["articles"][0]["year"], 2021);

    let product = crate::product().with("NCBI_API_KEY", "bad-key-1");
    let refused = query(&mut product.client(), "info", json!({}));
    assert!(refused.code() == "API_KEY_INVALID" && !refused.text().contains("bad-key-1"));
}

#[test]
fn a_record_that_comes_under_another_id_is_not_called_not_found() {
    let product = product();
    let mut client = product.client();
    let summary = r#"<DocumentSummary uid="7"><AccessionVersion>NM_2.1</AccessionVersion></DocumentSummary>"#;
    product
        .simulator
        .inject("esummary", [Fault::Reply(Reply::xml(format!("<eSummaryResult>{summary}</eSummaryResult>")))]);
    let asked = json!({"db": "nuccore", "ids": "NM_000546.6"});
    let other = query(&mut client, "summary", asked.clone()).error();
    assert_eq!([&other["code"], &other["contexts"][0]], ["OTHER_RECORD", "NM_2.1 came for NM_000546.6"]);
    assert_eq!(query(&mut client, "summary", asked).data()["sequences"][0]["gi"], "700001");

    product.simulator.stub("efetch", Reply::text(">NM_2.1 Its successor\nACGT\n"));
    let fasta = query(&mut client, "fetch", json!({"db": "nuccore", "ids": "NM_1.1", "rettype": "fasta"}));
    assert!(fasta.warning("OTHER_RECORD").is_some() && fasta.data().get("missing").is_none(), "{}", fasta.text());
    let one_of_two = query(&mut client, "fetch", json!({"db": "nuccore", "ids": "NM_1.1,NM_3.1", "rettype": "fasta"}));
    assert_eq!(column(&one_of_two.data()["missing"], "status"), ["failed"; 2]);
}

#[test]
fn one_damaged_record_fails_only_its_own_id_and_is_not_cached() {
    let product = product();
    let lose_id = |mut reply: Reply| {
        let body = String::from_utf8_lossy(&reply.body)
            .replace(">90000002<", "><")
            .replace(r#""uid":"90000002""#, r#""uid":"""#);
        reply.body = body.into();
        reply
    };
    for utility in ["efetch", "esummary"] {
        product.simulator.inject(utility, std::iter::repeat(Fault::Edit(std::sync::Arc::new(lose_id))));
    }
    let mut client = product.client();
    let ids = json!(["90000001", "90000002", "90000005"]);
    for operation in ["fetch", "summary"] {
        let answer = query(&mut client, operation, json!({"ids": ids}));
        assert_eq!(column(&answer.data()["articles"], "pmid"), ["90000001", "90000005"], "{operation}");
        assert_eq!(answer.data()["missing"], json!([{"id": "90000002", "status": "failed"}]));
    }
    let cited = client.call("pubmed_cite", json!({"references": ids}));
    assert_eq!(column(&cited.data()["references"], "status"), ["verified", "failed", "verified"]);
    let saved = client.call("entrez_data", json!({"ids": ids}));
    assert_eq!([&saved.data()["records"], &saved.data()["dataset"]["complete"]], [&json!(2), &json!(false)]);

    product.simulator.clear_faults();
    assert_eq!(json!(column(&query(&mut client, "fetch", json!({"ids": ids})).data()["articles"], "pmid")), ids);
}
