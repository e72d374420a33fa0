//! Hazards.

use serde_json::json;
use testbed::upstreams::pubchem::{busy, fault, generated_cid};
use testbed::{Fault, recorded};

use super::{ask, column, fields};

const SAFETY: &str = "pubchem_get_safety";

#[test]
fn benzene_keeps_every_statement_and_can_be_quoted() {
    let (answer, product) = ask(SAFETY, json!({"cids": [241]}));
    let row = &answer.data()["compounds"][0];
    let expected = json!(["Danger", ["H225", "H319", "H340", "H350", "H372"], ["P264", "P305+P351+P338", "P501"]]);
    assert_eq!(fields(row, ["signal", "hCodes", "pCodes"]), expected);
    assert_eq!(row["pictograms"], json!(["Flammable", "Health Hazard", "Irritant"]));
    assert!(answer.data()["classifications"][1]["hazardClasses"].as_str().unwrap().contains("Carcinogenicity"));
    assert!(product.client().read(row["resource"].as_str().unwrap()).unwrap().contains("H350: May cause cancer"));
    assert_eq!(product.run(&[SAFETY, "--cids", "241"]).stdout.trim_end(), answer.text());
}

#[test]
fn sources_stay_apart_and_their_disagreement_is_shown() {
    let (answer, _) = ask(SAFETY, json!({"identifiers": "25322-68-3"}));
    let by_source = &answer.data()["classifications"];
    assert_eq!(column(by_source, "hCodes"), json!([["H302 (> 99.9%)"], ["H370"], null]));
    assert_eq!(fields(&by_source[2], ["sourceName", "status"]), json!(["Simulated Handbook", "notClassified"]));
    let disagreement = "Not classified by 1 of 3 sources. Warning by 1, Danger by 1. H302, H370 by 1 of 3";
    assert_eq!(fields(&answer.data()["compounds"][0], ["signal", "disagreement"]), json!(["Danger", disagreement]));
    assert!(answer.warning("CAS_NOT_MAIN").is_some());
}

#[test]
fn an_inventory_loses_no_chemical_and_no_data_never_reads_as_safe() {
    let product = crate::product();
    product.simulator.inject("compound/702/", std::iter::repeat(Fault::Reply(busy())));
    product.simulator.stub("compound/180/", fault(404, "PUGVIEW.NotFound", "No record found"));
    let inputs =
        ["71-43-2", "glucose", "H-89", "CID 406870990", "xylene", "71-43-3", "", "ethanol", "acetone", "benzene"];
    let answer = product.client().call(SAFETY, json!({"identifiers": inputs}));
    let rows = &answer.data()["compounds"];
    assert_eq!(column(rows, "input"), json!(inputs));
    let statuses = "classified notClassified noData notFound ambiguous invalid invalid failed noData classified";
    assert_eq!(column(rows, "status"), json!(Vec::from_iter(statuses.split(' '))));
    assert!(rows[2]["note"].as_str().unwrap().contains("does not mean safe"));
    assert_eq!(column(&answer.data()["classifications"], "cid"), json!([241, 241, 5793]));
    assert_eq!(product.simulator.count("compound/241/JSON?heading=Hazards"), 1);
}

#[test]
fn a_long_inventory_becomes_a_dataset_that_joins_by_input() {
    let product = crate::product().with("SOURCEBOOK_RESULT_CHARS", "4000");
    let mut client = product.client();
    let answer =
        client.call(SAFETY, json!({"cids": Vec::from_iter((0..200).map(|number| generated_cid(number % 10)))}));
    let query = format!(
        "SELECT DISTINCT input FROM {}.compounds WHERE status = 'noData'",
        answer.data()["dataset"]["name"].as_str().unwrap()
    );
    assert!(client.call("sql", json!({"query": query})).text().contains(&generated_cid(9).to_string()));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn the_real_benzene_record_fits_one_answer() {
    let product = crate::product();
    product.simulator.stub("pug_view/data/compound/241/", recorded::reply("pubchem", "view-full-241"));
    let answer = product.client().call(SAFETY, json!({"identifiers": ["71-43-2"]}));
    assert!(
        answer.text().contains("H350: May cause cancer") && answer.data()["warnings"].is_null(),
        "{}",
        answer.text()
    );
    assert_eq!(answer.data()["classifications"].as_array().unwrap().len(), 8);
}

#[test]
fn hazards_outside_the_ghs_show_in_a_row_that_is_not_classified() {
    let product = crate::product();
    let leaf = |heading: &str, source: u32, text: &str| {
        let entry = json!({"ReferenceNumber": source, "Value": {"StringWithMarkup": [{"String": text}]}});
        json!({"TOCHeading": heading, "Information": [entry]})
    };
    let sections =
        [leaf("GHS Classification", 1, "Not Classified"), leaf("Hazard Classes and Categories", 2, "Carcinogen")];
    product
        .simulator
        .stub("pug_view/data/compound/241/", testbed::Reply::json(&json!({"Record": {"Section": sections}})));
    let answer = product.client().call(SAFETY, json!({"cids": [241]}));
    let notes = ["Hazard classes listed without a GHS classification: Carcinogen"];
    assert_eq!(column(&answer.data()["compounds"], "note"), json!(notes));
}

#[test]
fn each_usual_slip_is_told_what_to_do() {
    let product = crate::product();
    let mut client = product.client();
    for (arguments, advice) in [
        (json!({"name": "caffiene"}), "did you mean Caffeine?"),
        (json!({"identifiers": "benzene, ethanol"}), "give each as an item"),
        (json!({"identifiers": "71-43-2,64-17-5"}), "give each as an item"),
        (json!({"identifiers": "C9H8O4"}), "searchType formula"),
        (json!({"cids": "benzene"}), "pubchem_search_compound_by_identifier"),
    ] {
        let answer = client.call(SAFETY, arguments);
        assert!(answer.is_error() && answer.text().contains(advice), "{}", answer.text());
    }
    let list = client.call(SAFETY, json!({"identifiers": ["caffiene", "benzene"]}));
    assert_eq!(column(&list.data()["compounds"], "didYouMean"), json!([["Caffeine"], null]));
}

#[test]
fn a_salt_without_data_points_to_its_parent() {
    let product = crate::product();
    product.simulator.stub("pug_view/data/compound/441308/", fault(404, "PUGVIEW.NotFound", "No data found"));
    let answer = product.client().call(SAFETY, json!({"identifiers": ["metoprolol tartrate", "H-89"]}));
    let points = |place: usize| answer.data()["compounds"][place]["note"].as_str().unwrap().contains("include parent");
    assert_eq!([points(0), points(1)], [true, false]);
}

#[test]
fn a_damaged_cas_number_never_gets_another_compounds_hazards() {
    let (answer, product) = ask(SAFETY, json!({"identifiers": ["71-43-2", "50782", "27522"]}));
    let rows = &answer.data()["compounds"];
    assert_eq!(column(rows, "status"), json!(["classified", "invalid", "invalid"]));
    assert!(rows[2]["note"].as_str().unwrap().contains("CAS 75-05-8"));
    assert_eq!(product.client().call(SAFETY, json!({"identifier": 50782})).code(), "INVALID_IDENTIFIER");
    assert_eq!(product.simulator.count("50782") + product.simulator.count("27522"), 0);
}
