//! From identifiers to compounds.

use serde_json::json;
use testbed::upstreams::pubchem::{busy, fault};
use testbed::{Fault, recorded};

use super::{LOOKUP, ask, column, fields};

#[test]
fn a_name_gives_its_properties_in_one_request_and_a_source_that_can_be_read() {
    let product = crate::product();
    let mut client = product.client();
    let answer =
        client.call(LOOKUP, json!({"identifierType": "name", "identifier": "aspirin", "properties": "XLogP,mw"}));
    assert_eq!(answer.data()["cids"], json!([2244]));
    let row = &answer.data()["compounds"][0];
    assert_eq!(fields(row, ["xlogp", "molecularWeight"]), json!([1.2, 180.16]));
    assert_eq!(answer.data()["units"], json!({"molecularWeight": "g/mol"}));
    assert!(client.read(row["resource"].as_str().unwrap()).unwrap().contains("C9H8O4"));

    let flags = ["--identifier", "aspirin", "--identifier-type", "name", "--properties", "XLogP,mw"];
    assert_eq!(product.run(&[&[LOOKUP][..], &flags].concat()).stdout.trim_end(), answer.text());
    assert_eq!(product.simulator.requests().len(), 1);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn a_real_reply_gives_aspirin() {
    let product = crate::product();
    product.simulator.stub("compound/name/property/", recorded::reply("pubchem", "property-2244-2026"));
    let answer = product.client().call(LOOKUP, json!({"identifierType": "name", "identifier": "aspirin"}));
    assert_eq!(answer.data()["cids"], json!([2244]));
}

#[test]
fn structures_reach_pubchem_intact_in_a_post_body() {
    let inchi = "InChI=1S/C9H8O4/c1-6(10)13-8-5-3-2-4-7(8)9(11)12/h2-5H,1H3,(H,11,12)";
    let structures = ["O=S(=O)(NCCNC/C=C/c1ccc(Br)cc1)c2cccc3cnccc23", "CC#N", "[C-]#[O+]", inchi];
    let (answer, product) = ask(LOOKUP, json!({"identifiers": structures}));
    assert_eq!(answer.data()["cids"], json!([449241, 6342, 281, 2244]));
    let bodies: Vec<_> = product.simulator.requests().into_iter().map(|it| it.form[0].1.clone()).collect();
    assert!(structures.iter().all(|structure| bodies.iter().any(|body| body == structure)));
}

#[test]
fn every_input_gets_a_row_in_order_with_its_own_text_and_status() {
    let inputs = [
        " Aspirin ",
        "50-78-3",
        "",
        "asprin",
        "aspirn",
        "COOOOOOOOOOC=C",
        "CID 406870990",
        "CID 4294969540",
        "xylene",
        "cid:11979316",
        "ASPIRIN",
        "CC(C)(C)(C)(C)C",
    ];
    let (answer, product) = ask(LOOKUP, json!({"identifiers": inputs}));
    let rows = &answer.data()["compounds"];
    assert_eq!(column(rows, "input"), json!(inputs));
    let statuses = "found invalid invalid notFound notFound notFound notFound invalid ambiguous found found invalid";
    assert_eq!(column(rows, "status"), json!(Vec::from_iter(statuses.split(' '))));
    assert!(rows[1]["note"].as_str().unwrap().contains("check digit"));
    assert_eq!(fields(&rows[4], ["didYouMean", "cid"]), json!([["Aspirin"], null]));
    assert_eq!(rows[5]["note"], "This structure is not in PubChem");
    assert_eq!(column(&answer.data()["candidates"], "title"), json!(["o-Xylene", "p-Xylene"]));
    assert_eq!(answer.data()["cids"], json!([2244, 11979316]));
    let requests = ["name=aspirin", "50-78-3", "4294969540", "compound/cid/"].map(|text| product.simulator.count(text));
    assert_eq!(requests, [1, 0, 0, 1]);
}

#[test]
fn a_single_miss_is_a_failure_that_offers_spellings() {
    let (answer, product) = ask(LOOKUP, json!({"identifier": "cafein"}));
    assert_eq!(answer.code(), "COMPOUND_NOT_FOUND");
    assert!(answer.text().contains("searchType name"), "{}", answer.text());
    let mut client = product.client();
    assert!(client.call(LOOKUP, json!({"identifier": "caffiene"})).text().contains("did you mean Caffeine?"));
    let unknown = client.call(LOOKUP, json!({"identifier": "aspirin", "properties": ["MeltingPoint"]}));
    assert!(unknown.code() == "UNKNOWN_PROPERTY" && unknown.text().contains("fingerprint2d"));
    let loosely = client.call(LOOKUP, json!({"query": "aspirin", "properties": ["CID", "logP"]}));
    assert_eq!(loosely.data()["compounds"][0]["xlogp"], 1.2);
}

#[test]
fn cas_numbers_are_verified_against_the_record() {
    let numbers = ["106-42-3", "56392-17-7", "92112-69-1", "11126-35-5", "98418-47-4", "1234567-89-5"];
    let (answer, product) = ask(LOOKUP, json!({"identifiers": numbers}));
    let rows = &answer.data()["compounds"];
    assert_eq!(column(rows, "cid"), json!([7809, 441308, 8058, 2244, null, 11979316]));
    assert_eq!(
        fields(&rows[1], ["title", "parentCid", "parentTitle"]),
        json!(["Metoprolol Tartrate", 4171, "Metoprolol"])
    );
    assert_eq!(fields(&rows[2], ["cas", "matchedCas"]), json!(["110-54-3", "92112-69-1"]));
    assert_eq!(fields(&rows[3], ["cas", "note"]), json!(["50-78-2", "A deprecated CAS number of this compound"]));
    // The number of a salt that PubChem knows only as a synonym of the free base.
    assert_eq!(fields(&rows[4], ["status", "candidateCids"]), json!(["ambiguous", [4171]]));
    assert!(answer.warning("CAS_UNVERIFIED").unwrap().contains("1234567-89-5"));
    assert_eq!(product.simulator.count("xref"), 0);
}

#[test]
fn an_inchi_key_of_two_compounds_gives_both_whatever_its_case() {
    let (answer, _) = ask(LOOKUP, json!({"identifier": "xpclsvisjwlkje-uhfffaoysa-m"}));
    assert_eq!(answer.data()["cids"], json!([168739, 23688932]));
    assert_eq!(fields(&answer.data()["compounds"][0], ["status", "cid"]), json!(["ambiguous", null]));
    assert!(answer.warning("AMBIGUOUS").is_some());
}

#[test]
fn an_input_of_two_possible_types_says_how_it_was_read() {
    let (answer, product) = ask(LOOKUP, json!({"identifiers": "CO\nNCS\nCID 50782"}));
    let rows = &answer.data()["compounds"];
    assert_eq!(column(rows, "readAs"), json!(["smiles", "name", "cid"]));
    assert_eq!(column(rows, "cid"), json!([887, 11979316, 50782]));
    assert!(answer.warning("READ_AS (2 times)").is_some());
    let named = product.client().call(LOOKUP, json!({"identifier": "CO", "identifierType": "name"}));
    assert_eq!(fields(named.data(), ["cids", "warnings"]), json!([[281], null]));
}

#[test]
fn an_outage_in_a_list_marks_its_rows_failed_and_is_not_cached() {
    let product = crate::product();
    product.simulator.inject("name=benzene", std::iter::repeat(Fault::Reply(busy())));
    let mut client = product.client();
    let names = json!({"identifiers": ["aspirin", "benzene", "ethanol"]});
    let answer = client.call(LOOKUP, names.clone());
    assert_eq!(column(&answer.data()["compounds"], "status"), json!(["found", "failed", "found"]));
    assert_eq!(answer.data()["errors"][0]["code"], "UPSTREAM_UNAVAILABLE");
    product.simulator.clear_faults();
    assert_eq!(client.call(LOOKUP, names).data()["cids"], json!([2244, 241, 702]));
}

#[test]
fn a_key_is_not_found_only_if_pubchem_says_so_of_it_alone() {
    let keys = ["BSYNRYMUTXBXSQ-UHFFFAOYSA-N", "ZZZZZZZZZZZZZZ-UHFFFAOYSA-N", "UHOVQNZJYSORNB-UHFFFAOYSA-N"];
    let row = json!({"CID": 2244, "MolecularFormula": "C9H8O4", "InChIKey": keys[0]});
    let cut_short = testbed::Reply::json(&json!({"PropertyTable": {"Properties": [row]}}));
    for spoilt in [fault(404, "PUGREST.NotFound", "No CID found"), fault(400, "PUGREST.BadRequest", "Bad"), cut_short] {
        let product = crate::product();
        product.simulator.inject("compound/inchikey/", [Fault::Reply(spoilt)]);
        let answer = product.client().call(LOOKUP, json!({"identifiers": keys}));
        assert_eq!(column(&answer.data()["compounds"], "status"), json!(["found", "notFound", "found"]));
    }
}

#[test]
fn a_pasted_column_keeps_its_blank_cells_and_a_stray_number_is_refused() {
    let (answer, _) = ask(LOOKUP, json!({"identifiers": "aspirin\r\n\r\n1080\r\nCID 241\r\n"}));
    let rows = &answer.data()["compounds"];
    assert_eq!(column(rows, "cid"), json!([2244, null, null, 241]));
    assert_eq!(column(rows, "status"), json!(["found", "invalid", "invalid", "found"]));
    assert!(rows[2]["note"].as_str().unwrap().contains("write \"CID 1080\""));
}

#[test]
fn a_blank_keeps_its_row_on_standard_input_and_between_commas() {
    let product = crate::product();
    let cells = product.project().join("column.txt");
    std::fs::write(&cells, "\naspirin\n\nbenzene\n\n").unwrap();
    let mut command = product.command();
    let piped = command.args([LOOKUP, "--json", "--identifiers", "-"]).stdin(std::fs::File::open(cells).unwrap());
    let answer: serde_json::Value = serde_json::from_slice(&piped.output().unwrap().stdout).unwrap();
    assert_eq!(column(&answer["compounds"], "cid"), json!([null, 2244, null, 241]));
    let answer = product.client().call("pubchem_get_safety", json!({"cid": "2244,,241"}));
    assert_eq!(column(&answer.data()["compounds"], "cid"), json!([2244, null, 241]));
}
