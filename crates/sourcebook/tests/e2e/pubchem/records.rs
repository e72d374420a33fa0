//! Details, annotations, summaries and images.

use serde_json::json;
use testbed::Fault;
use testbed::upstreams::pubchem::{busy, fault, generated_cid};

use super::{ask, column, fields};

const COMPOUND: &str = "pubchem_get_compound";
const ANNOTATIONS: &str = "pubchem_get_annotations";
const SUMMARY: &str = "pubchem_get_summary";

#[test]
fn details_come_on_request_in_the_form_that_other_tools_take() {
    let include = ["synonyms", "description", "cas", "parent", "drugLikeness", "pmids", "geneIds"];
    let (answer, _) = ask(COMPOUND, json!({"cids": "2244, 8058, 441308", "include": include, "limit": 3}));
    let rows = &answer.data()["compounds"];
    let references = json!([["38840409", "10027656", "5454357"], 4, ["5743", "5742"]]);
    assert_eq!(fields(&rows[0], ["pmids", "pmidCount", "geneIds"]), references);
    assert!(answer.warning("LIST_CUT").is_some() && rows[0]["description"].as_str().unwrap().contains("5 μM"));
    assert_eq!(fields(&rows[0], ["lipinski", "veber", "tpsa"]), json!(["pass", "pass", 63.6]));
    assert_eq!(fields(&rows[1], ["cas", "otherCas", "pmidCount"]), json!(["110-54-3", ["92112-69-1"], 0]));
    assert_eq!(fields(&rows[2], ["parentCid", "xlogp", "lipinski"]), json!([4171, null, "fail"]));
    assert_eq!(answer.data()["units"], json!({"molecularWeight": "g/mol", "tpsa": "Å²"}));
}

#[test]
fn an_unknown_cid_is_told_from_an_untitled_one_and_a_failed_detail_is_named() {
    let product = crate::product();
    product.simulator.inject("synonyms", std::iter::repeat(Fault::Reply(busy())));
    let mut client = product.client();
    let answer = client
        .call(COMPOUND, json!({"cids": [11979316, 406870990, 0, "x"], "include": "synonyms", "properties": "all"}));
    let rows = &answer.data()["compounds"];
    assert_eq!(column(rows, "status"), json!(["found", "notFound", "invalid", "invalid"]));
    assert_eq!(fields(&rows[0], ["title", "synonymCount", "failed"]), json!([null, null, ["synonyms"]]));
    assert_eq!(client.call(COMPOUND, json!({"cid": 406870990})).code(), "COMPOUND_NOT_FOUND");
    product.simulator.stub("cid=2244,241", fault(404, "PUGREST.NotFound", "No records found"));
    assert_eq!(client.call(COMPOUND, json!({"cids": [2244, 241]})).code(), "UPSTREAM_BAD_REPLY");
}

#[test]
fn an_sdf_keeps_its_columns_and_blank_lines_in_both_forms_of_the_answer() {
    let (answer, _) = ask(COMPOUND, json!({"cids": [2244, 517045], "include": ["sdf3d"]}));
    let sdf = answer.data()["text"].as_str().unwrap();
    assert!(sdf.starts_with("2244\n  Simulatd01012700003D\n\n  1  0") && sdf.ends_with("$$$$\n"));
    assert!(answer.text().contains(sdf) && answer.warning("NO_SDF").unwrap().contains("517045"));
}

#[test]
fn the_pages_of_an_sdf_join_up_beside_rows_that_take_its_room() {
    let product = crate::product().with("SOURCEBOOK_RESULT_CHARS", "2000");
    let (mut client, cids) = (product.client(), Vec::from_iter((0..12).map(generated_cid)));
    let (mut sdf, mut next) = (String::new(), Some(json!(0)));
    while let Some(offset) = next {
        let answer = client.call(COMPOUND, json!({"cids": cids, "include": "sdf", "offset": offset}));
        sdf += answer.data()["text"].as_str().unwrap();
        next = answer.data().get("nextOffset").cloned();
    }
    assert_eq!((sdf.matches("$$$$").count(), sdf.contains('…')), (12, false), "{sdf}");
}

#[test]
fn every_melting_point_is_given_with_its_own_unit_and_source() {
    let (answer, product) = ask(ANNOTATIONS, json!({"cid": 2244, "heading": "melting point"}));
    let values = &answer.data()["values"];
    assert_eq!(column(values, "raw"), json!(["275 °F (SIM, 1992)", "135 °C", "134-136", "Decomposes above 140 °C"]));
    assert_eq!(column(values, "value"), json!([275.0, 135.0, 134.0, null]));
    assert_eq!(column(values, "unit"), json!(["°F", "°C", null, null]));
    assert_eq!(fields(&values[1], ["sourceName", "citation"]), json!(["Simulated Inventory", "Tables, 2020"]));
    assert!(answer.data()["source"]["url"].as_str().unwrap().ends_with("/compound/2244#section=Melting-Point"));
    let toxicity = product.run(&[ANNOTATIONS, "--cid", "2244", "--heading", "Toxicity", "--json"]).json();
    assert_eq!(
        fields(&toxicity["values"][0], ["heading", "value", "unit"]),
        json!(["Non-Human Toxicity Values", 1.5, "g/kg"])
    );
    assert!(toxicity["warnings"][0].as_str().unwrap().starts_with("TABLE_NOT_INCLUDED"));
}

#[test]
fn headings_are_listed_and_each_kind_of_miss_has_its_code() {
    let (answer, product) = ask(ANNOTATIONS, json!({"cid": 2244}));
    assert_eq!(answer.data()["sections"][2]["headings"][1], "Melting Point");
    let mut client = product.client();
    let mut miss = |cid: u32, heading| client.call(ANNOTATIONS, json!({"cid": cid, "heading": heading}));
    assert_eq!(miss(2244, "Flash Point").code(), "NO_DATA");
    assert_eq!(miss(406870990, "Density").code(), "COMPOUND_NOT_FOUND");
    assert_eq!(miss(2244, "ld50").data()["values"][0]["raw"], "LD50 Rat oral 1.5 g/kg");
    let misspelt = miss(2244, "Densty");
    assert!(misspelt.code() == "UNKNOWN_HEADING" && misspelt.text().contains("is Density"));
}

#[test]
fn every_kind_of_record_has_a_summary() {
    let product = crate::product();
    let cases = [
        ("substance", "SID 7", "cid", json!(517045)),
        ("assay", "1002", "name", json!("Inhibition of COX-1 in platelets at 10 μM arachidonate")),
        ("gene", "egfr", "geneId", json!(1956)),
        ("protein", "P35354", "taxonomyId", json!(9606)),
        ("pathway", "Reactome:R-HSA-70171", "name", json!("Glycolysis")),
        ("taxonomy", "human", "rankedLineage", json!({"genus": "Homo"})),
        ("cell", "CVCL_0030", "name", json!("HeLa")),
    ];
    for (kind, id, field, expected) in cases {
        assert_eq!(
            product.run(&[SUMMARY, "--type", kind, "--ids", id, "--json"]).json()["summaries"][0][field],
            expected
        );
    }
    assert_eq!(product.simulator.requests().len(), 7);
}

#[test]
fn one_unknown_id_does_not_spoil_a_list_of_summaries() {
    let (answer, _) = ask(SUMMARY, json!({"type": "gene", "ids": [5742, 1, 5743, 9999999999_u64, "PTGS2"]}));
    let rows = &answer.data()["summaries"];
    assert_eq!(column(rows, "status"), json!(["found", "notFound", "found", "invalid", "found"]));
    assert_eq!(column(rows, "symbol"), json!(["PTGS1", null, "PTGS2", null, "PTGS2"]));
}

#[test]
fn an_image_is_mcp_content_or_a_file() {
    let (answer, product) = ask("pubchem_get_image", json!({"cid": 2244}));
    assert_eq!(fields(&answer.0["content"][1], ["type", "mimeType"]), json!(["image", "image/png"]));
    assert!(product.client().read(answer.data()["resource"].as_str().unwrap()).unwrap().contains("C9H8O4"));
    assert_eq!(product.run(&["pubchem-get-image", "--cid", "2244", "--json"]).json()["files"], json!(["cid-2244.png"]));
    assert!(std::fs::read(product.project().join("cid-2244.png")).unwrap().starts_with(b"\x89PNG"));
    let mut client = product.client();
    assert_eq!(client.call("pubchem_get_image", json!({"cid": 406870990})).code(), "COMPOUND_NOT_FOUND");
    assert_eq!(client.call("pubchem_get_image", json!({"cid": 4294969540_u64})).code(), "INVALID_IDENTIFIER");
}

#[test]
fn a_batch_of_synonyms_that_gives_nothing_does_not_say_that_each_has_none() {
    let product = crate::product();
    product.simulator.inject("synonyms", [Fault::Reply(fault(404, "PUGREST.NotFound", "No synonyms found"))]);
    let answer = product.client().call(COMPOUND, json!({"cids": [2244, 241], "include": "synonyms"}));
    assert_eq!(column(&answer.data()["compounds"], "synonymCount"), json!([4, 2]));
}
