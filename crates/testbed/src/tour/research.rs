//! Three researches from plan to HTML report: a literature review, a compound dossier and a token report.

use serde_json::{Value, json};

use super::Tour;
use crate::upstreams::web::sites;

pub fn run(tour: &mut Tour) {
    literature_review(tour);
    compound_dossier(tour);
    token_report(tour);
}

fn literature_review(tour: &mut Tour) {
    tour.heading("A literature review");
    tour.step(
        "create_research_plan",
        json!({"topic": "Aspirin and cancer (simulated data)", "template": "literature_review"}),
    );
    let found = tour.step("pubmed_search", json!({"query": "aspirin", "abstracts": true}));
    let article = |pmid: &str| found["articles"].as_array().unwrap().iter().find(|it| it["pmid"] == pmid).unwrap();
    let (trial, retracted, review) = (article("90000001"), article("90000002"), article("90000004"));
    cite(
        tour,
        "background",
        "Aspirin has been proposed to prevent colorectal cancer.",
        trial,
        "Aspirin may prevent colorectal cancer.",
    );

    tour.say("\nA quote that is not in its source is refused:");
    let misquote = json!({"section": "evidence", "claim": "It halves the incidence.", "resource": trial["resource"],
                          "quote": "Aspirin lowered the incidence of colorectal cancer by 50%"});
    assert_eq!(tour.show("add_finding", misquote).code(), "QUOTE_NOT_FOUND");
    let quote = "Aspirin lowered the incidence of colorectal cancer by 18%";
    cite(tour, "evidence", "In a randomised trial, low-dose aspirin lowered the incidence by 18%.", trial, quote);
    cite(
        tour,
        "conflicts",
        "It raises the risk of bleeding.",
        review,
        "Aspirin raises the risk of bleeding, most of all in older people.",
    );
    cite(
        tour,
        "conflicts",
        "The one report that it restores hearing was withdrawn.",
        retracted,
        "regained their hearing after one dose",
    );
    ask(tour, "limitations", "At what age does the bleeding outweigh the benefit?");
    tour.step("list_resources", json!({"query": "bleeding risks"}));
    finish(tour, &["background", "evidence", "conflicts", "limitations"], "literature-review.html", 0);
}

fn compound_dossier(tour: &mut Tour) {
    tour.heading("A compound dossier");
    tour.step(
        "create_research_plan",
        json!({"topic": "Aspirin, CAS 50-78-2 (simulated data)", "template": "compound"}),
    );
    let identity = tour.step("pubchem_search_compound_by_identifier", json!({"identifier": "50-78-2"}));
    tour.step("pubchem_get_image", json!({"cid": 2244}));
    cite(
        tour,
        "identity",
        "It is C9H8O4, of 180.16 g/mol.",
        &identity["compounds"][0],
        "molecularFormula: C9H8O4 molecularWeight: 180.16",
    );
    let melting = tour.step("pubchem_get_annotations", json!({"cid": 2244, "heading": "Melting Point"}));
    cite(tour, "properties", "It melts at 135 °C.", &melting, "135 °C");
    let safety = tour.step("pubchem_get_safety", json!({"cids": [2244]}));
    cite(tour, "hazards", "It is harmful if swallowed.", &safety["compounds"][0], "H302: Harmful if swallowed");
    cite(tour, "hazards", "Sources disagree on eye irritation.", &safety["compounds"][0], "H319 by 1 of 2");
    let assays = tour.step("pubchem_get_bioactivity", json!({"cid": 2244, "outcome": "active"}));
    cite(tour, "bioactivity", "Its lowest IC50 is 0.3 μM, against COX-1.", &assays["activities"][0], "|IC50|0.3|");
    ask(tour, "uses", "Where is it sold without a prescription?");
    finish(tour, &["identity", "properties", "hazards", "bioactivity", "uses"], "compound-dossier.html", 1);
}

fn token_report(tour: &mut Tour) {
    tour.heading("A token report");
    let token = json!({"tokenName": "Aave", "tokenTicker": "AAVE"});
    tour.step("create_research_plan", json!({"tokenName": "Aave", "tokenTicker": "AAVE", "topic": "simulated data"}));
    let dossier = tour.step("token_dossier", token)["tokens"][0].take();
    cite(tour, "projectInfo", "Aave is a lending protocol.", &dossier, "covers=Lending");
    cite(tour, "marketStatus", "Its market cap is 0.25 of its value locked.", &dossier, "capToTvl=0.25");
    cite(tour, "listings", "One exchange has 61.86% of the sampled volume.", &dossier, "topExchangeSharePct=61.86");
    let history = tour.step("crypto_history", json!({"kind": "price", "id": "aave"}));
    cite(tour, "marketStatus", "The price ended the period at $200.", &history, "value=200");
    let search = json!({"tokenName": "Aave", "tokenTicker": "AAVE", "keywords": ["governance"], "pages": 2});
    let pages = tour.step("research_with_keywords", search)["pages"].take();
    let quote = sites::finding("Aave AAVE governance", 1);
    cite(tour, "community", "A study of its governance found a rise of 11 percent.", &pages[0], &quote);
    ask(tour, "technicalFundamentals", "When do the remaining tokens unlock? That data is paid only.");
    finish(tour, &["projectInfo", "marketStatus", "listings", "community"], "token-report.html", 1);
}

/// Records a finding on the `resource` of `record`.
fn cite(tour: &mut Tour, section: &str, claim: &str, record: &Value, quote: &str) {
    tour.step(
        "add_finding",
        json!({"section": section, "claim": claim, "resource": record["resource"], "quote": quote}),
    );
}

fn ask(tour: &mut Tour, section: &str, question: &str) {
    tour.step("add_finding", json!({"section": section, "question": question}));
}

/// Marks `sections` as completed and writes the report, in which the others show as unfinished.
fn finish(tour: &mut Tour, sections: &[&str], filename: &str, figures: usize) {
    let mut complete =
        |section: &Value| tour.client.call("update_status", json!({"section": section, "status": "completed"}));
    let rest = sections
        .iter()
        .map(|section| complete(&json!(section)).data()["unfinished"].clone())
        .fold(Value::Null, |_, rest| rest);
    tour.say(&format!("\n> update_status completed: {}", sections.join(", ")));
    let report = tour.step("export_report", json!({"filename": filename, "overwrite": true}));
    let html = std::fs::read_to_string(report["path"].as_str().unwrap()).unwrap();
    assert!(html.contains("<mark>") && html.matches("<img ").count() == figures, "{filename} lacks something");
    // Only one research may be open if the next is to do without the `research` argument.
    for section in rest.as_array().unwrap() {
        tour.client.call("update_status", json!({"section": section, "status": "completed"})).data();
    }
}
