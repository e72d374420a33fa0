//! `pubmed_fulltext`.

use serde_json::json;
use testbed::Reply;
use testbed::upstreams::entrez::articles::*;

use super::{column, product};

#[test]
fn any_id_or_link_gives_the_same_text_a_page_at_a_time() {
    let product = product();
    let mut client = product.client();
    let whole = product.run(&["pubmed-fulltext", "--id", "PMC9000001", "--json"]).json()["text"].take();
    for id in ["90000001", "doi:10.5555/SIM.2021.001", "https://pmc.ncbi.nlm.nih.gov/articles/PMC9000001/"] {
        let (mut text, mut offset) = (String::new(), json!(0));
        while !offset.is_null() {
            let page = client.call("pubmed_fulltext", json!({"id": id, "offset": offset}));
            assert_eq!((&page.data()["fullText"], page.data().get("warnings")), (&json!(true), None));
            text += page.data()["text"].as_str().unwrap();
            offset = page.data()["nextOffset"].clone();
        }
        assert_eq!(text, whole);
    }
    let whole = whole.as_str().unwrap();
    assert!(whole.contains("## Abstract\n\nThe abstract in PMC.\n\n## Abstract (highlights)"), "{whole:.400}");
    for part in [
        "for long[1].",
        "The hazard is $h = e^{x}$.",
        "Figure 1: Survival. Ten years.",
        "- 1 Fixture D. Aspirin and bleeding. J Simul Med 2018;9:1-20 pmid:90000004",
    ] {
        assert!(
            whole.contains(part),
            "{part} is not in {}",
            whole.replace("Participants were seen again every year, and were asked about bleeding.\n\n", "")
        );
    }
    assert!(!whole.contains("reviewer"));
}

#[test]
fn the_outline_names_sections_that_can_be_read_alone() {
    let product = product();
    let mut client = product.client();
    let first = client.call("pubmed_fulltext", json!({"id": ASPIRIN}));
    let sections = column(&first.data()["outline"], "section");
    assert_eq!(
        sections[2..],
        [
            "Introduction",
            "Methods",
            "Follow-up",
            "Results",
            "Figures and tables",
            "References",
            "Attachment 1: Reviewer report"
        ]
    );
    assert!(client.read(first.data()["resource"].as_str().unwrap()).unwrap().contains("Introduction"));
    let mut text = |arguments| client.call("pubmed_fulltext", arguments).data()["text"].as_str().unwrap().to_owned();
    assert_eq!(
        text(json!({"id": ASPIRIN, "section": "results"})),
        "## Results\n\nFewer cancers occurred with aspirin.\n\nTable 1: Cancers by group.\n\n|Group|Cancers / n|Cancers / %|\n|-|-|-|\n\
         |Aspirin|41|4.1^(2)|\n|Aspirin|12|←|\n\n- 2: Adjusted for age.\n\nBleeding was more common."
    );
    assert!(text(json!({"id": ASPIRIN, "offset": first.data()["outline"][5]["offset"]})).starts_with("## Results"));
    assert!(text(json!({"id": ASPIRIN, "section": "Attachment 1"})).ends_with("The reviewer doubts the result."));
    assert_eq!(client.call("pubmed_fulltext", json!({"id": ASPIRIN, "section": "zzz"})).code(), "SECTION_NOT_FOUND");
}

#[test]
fn a_citing_paper_or_front_matter_is_not_the_full_text() {
    let product = product();
    let mut client = product.client();
    let citing = json!({"linksets": [{"dbfrom": "pubmed", "ids": ["90000004"], "linksetdbs": [
        {"dbto": "pmc", "linkname": "pubmed_pmc_refs", "links": ["9000001"]}
    ]}]});
    product.simulator.stub("elink", Reply::json(&citing));
    for (id, from_abstract) in
        [(REVIEW, "raises the risk"), (SPECIES, "Escherichia coli in brine"), (RETRACTED, "All twelve")]
    {
        let answer = client.call("pubmed_fulltext", json!({"id": id}));
        assert_eq!(answer.data()["fullText"], false);
        assert!(answer.warning("NO_FULL_TEXT").is_some() && answer.text().contains(from_abstract), "{}", answer.text());
        assert_eq!(answer.warning("RETRACTED").is_some(), id == RETRACTED);
    }
    let scanned = client.call("pubmed_fulltext", json!({"id": SCANNED}));
    assert!(scanned.warning("SCANNED_TEXT").is_some() && scanned.text().ends_with("eases a fever."));
    // Bare digits are a PMID, even when PMC has that number.
    for id in ["9000001", "PMC5", "10.5555/none"] {
        assert_eq!(client.call("pubmed_fulltext", json!({"id": id})).code(), "ARTICLE_NOT_FOUND");
    }
}

#[test]
fn an_article_that_only_pmc_has_shows_its_own_notices() {
    let product = product();
    let mut client = product.client();
    let link = |kind| format!(r#"<related-article related-article-type="{kind}" ext-link-type="pmc" href="PMC5"/>"#);
    for (number, kind, relation, notice, warning) in [
        (7001, "research-article", "retraction-forward", json!(["RetractionIn PMC5"]), "RETRACTED"),
        (
            7002,
            "research-article",
            "expression-of-concern",
            json!(["ExpressionOfConcernIn PMC5"]),
            "EXPRESSION_OF_CONCERN",
        ),
        (7003, "research-article", "correction-forward", json!(["ErratumIn PMC5"]), ""),
        (7004, "retraction", "retracted-article", json!(["RetractionOf PMC5"]), ""),
        (7005, "retraction", "retraction-forward", json!(null), ""),
        (7006, "research-article", "companion", json!(null), ""),
    ] {
        let xml = format!(
            r#"<pmc-articleset><article article-type="{kind}"><front><article-meta><title-group><article-title>Brine</article-title></title-group>{}</article-meta></front><body><p>Text.</p></body><back><ref-list><ref>{}</ref></ref-list></back></article></pmc-articleset>"#,
            link(relation),
            link("retraction-forward")
        );
        product.simulator.stub("efetch", Reply::new("text/xml", xml));
        let answer = client.call("pubmed_fulltext", json!({"id": format!("PMC{number}")}));
        assert_eq!(answer.data()["notices"], notice, "{number}");
        assert_eq!(answer.data()["retracted"], json!((warning == "RETRACTED").then_some(true)), "{number}");
        for code in ["RETRACTED", "EXPRESSION_OF_CONCERN"] {
            assert_eq!(answer.warning(code).is_some(), code == warning, "{number}");
        }
    }
}
