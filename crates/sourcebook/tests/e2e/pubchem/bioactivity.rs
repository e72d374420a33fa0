//! Assay results.

use serde_json::json;

use super::{ask, column, fields};

const BIOACTIVITY: &str = "pubchem_get_bioactivity";

#[test]
fn a_compound_leads_to_its_active_targets_and_each_measure_has_its_own_ranks() {
    let (answer, _) = ask(BIOACTIVITY, json!({"cid": 2244, "outcome": "Active"}));
    assert_eq!(column(&answer.data()["targets"], "symbol"), json!(["PTGS1", "PTGS2"]));
    assert_eq!(answer.data()["outcomes"], json!({"Active": 4, "Unspecified": 1, "Inactive": 3}));
    let rows = &answer.data()["activities"];
    assert_eq!(column(rows, "measure"), json!(["IC50", "IC50", "IC50", "Ki"]));
    assert_eq!(column(rows, "micromolar"), json!([0.3, 1.7, 2.4, 0.1]));
    assert_eq!(column(rows, "rank"), json!([1, 2, 3, 1]));
    assert!(answer.warning("VALUES_UNQUALIFIED").is_some());
}

#[test]
fn an_assay_keeps_a_row_for_each_target_and_a_blank_is_no_zero() {
    let answer = crate::product().run(&[BIOACTIVITY, "--aid", "1006", "--json"]).json();
    assert_eq!(column(&answer["activities"], "accession"), json!(["P00533", "Q05769"]));
    assert_eq!(column(&answer["activities"], "micromolar"), json!([100.0, null]));
    assert_eq!(column(&answer["activities"], "rank"), json!([null, null]));
}

#[test]
fn a_filter_by_gene_keeps_rows_that_name_only_its_protein() {
    let (answer, _) = ask(BIOACTIVITY, json!({"cid": 2244, "target": "5743"}));
    assert_eq!(column(&answer.data()["activities"], "aid"), json!([1003, 1004, 1005]));
}

#[test]
fn a_target_is_of_one_stated_species_unless_it_is_a_protein_name() {
    let product = crate::product();
    let mut client = product.client();
    let mut call = |arguments| client.call(BIOACTIVITY, arguments);
    let human = call(json!({"target": "ptgs2", "measure": "ic50"}));
    assert_eq!(fields(&human.data()["target"], ["geneId", "organism"]), json!(["5743", "Homo sapiens (human)"]));
    assert_eq!(column(&human.data()["activities"], "cid"), json!([3672, 2244]));
    assert_eq!(call(json!({"target": "PTGS2", "taxonomyId": 10090})).data()["target"]["geneId"], "19225");
    assert_eq!(call(json!({"target": "P23219"})).data()["count"], 2);
    let named = call(json!({"target": "Prostaglandin G/H synthase 2"}));
    assert_eq!(named.data()["target"]["accessions"], json!(["P35354", "Q05769"]));
    assert!(named.data()["count"] == 5 && named.warning("ALL_SPECIES").is_some());
    let alias = call(json!({"target": "COX2"}));
    assert!(alias.code() == "TARGET_NOT_FOUND" && alias.text().contains("5743 PTGS2 Homo sapiens"), "{}", alias.text());
}

#[test]
fn untested_is_told_from_unknown() {
    let (answer, product) = ask(BIOACTIVITY, json!({"cid": 241}));
    assert!(answer.data()["count"] == 0 && answer.warning("NO_RESULTS").is_some());
    let mut client = product.client();
    assert_eq!(client.call(BIOACTIVITY, json!({"cid": 406870990})).code(), "COMPOUND_NOT_FOUND");
    assert_eq!(client.call(BIOACTIVITY, json!({"aid": 5})).code(), "ASSAY_NOT_FOUND");
}

#[test]
fn rows_that_a_gene_cannot_be_matched_to_are_not_passed_over_in_silence() {
    let (answer, _) = ask(BIOACTIVITY, json!({"aid": 1005, "target": "PTGS2"}));
    assert!(answer.data()["count"] == 0 && answer.warning("ROWS_UNMATCHED").is_some());
}

#[test]
fn a_large_assay_gives_its_name_once_and_keeps_only_its_first_rows() {
    let answer = crate::product().run(&[BIOACTIVITY, "--aid", "1001001", "--json"]).json();
    let rows = &answer["activities"];
    assert!(answer["assay"] == "A large screen" && rows[0]["assay"].is_null() && rows[0]["resource"].is_string());
    assert!(rows[1000]["cid"].is_number() && rows[1000]["resource"].is_null());
}
