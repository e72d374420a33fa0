//! Findings and the check of their quotes.

use model::Flag;
use serde_json::json;

use super::{TRIAL, cite, each, import, origin, save, save_trial, start, text, view};
use crate::product;

#[test]
fn a_real_quote_is_recorded_once_and_an_altered_one_is_refused() {
    let product = product();
    let (mut client, trial) = (product.client(), save_trial(&product));
    start(&mut client, "Aspirin");
    let refused = cite(&mut client, &trial, "Risk fell by 42%", "aspirin lowered the risk of adenoma by 42%");
    assert_eq!(refused.code(), "QUOTE_NOT_FOUND");
    assert!(refused.text().contains("Nearest passage: Daily aspirin lowered the risk of adenoma by 24% in ten years."));
    assert_eq!(view(&mut client, "data")["findings"], json!([]));
    assert!(client.read("research://logs").unwrap().contains("QUOTE_NOT_FOUND"));

    for _ in 0..2 {
        let added = cite(&mut client, &trial, "Risk fell by 24%", "aspirin lowered  the risk of adenoma by 24%");
        assert_eq!((&added.data()["finding"], &added.data()["status"]), (&json!(1), &json!("verified")));
        assert!(added.data().get("warnings").is_none());
    }
    assert_eq!(each(&view(&mut client, "resources")["resources"], "resource"), [trial.as_str()]);
    assert_eq!(cite(&mut client, "https://trials.example/1", "c", "trial").code(), "RESOURCE_NOT_FOUND");
    let unsourced = client.call("add_finding", json!({"section": "evidence", "claim": "It works"}));
    assert!(unsourced.code() == "MISSING_ARGUMENT" && unsourced.text().contains("question"));
}

#[test]
fn a_number_that_is_not_quoted_and_a_retraction_get_warnings() {
    let product = product();
    let (mut client, trial) = (product.client(), save_trial(&product));
    let id = start(&mut client, "Aspirin");
    let added = cite(&mut client, &trial, "Of 2400 adults, 24% gained", "enrolled 2,400 adults");
    assert!(added.warning("NUMBER_NOT_IN_QUOTE").unwrap().contains("has 24, and"));
    assert!(added.warning("SOURCE_RETRACTED").is_none());

    // The retraction is seen only later, and marks the copy that was read before it too.
    let retracted = model::Origin { flags: vec![Flag::Retracted], ..origin("https://trials.example/1", "A trial") };
    assert_ne!(save(&product, retracted, TRIAL), trial);
    assert!(cite(&mut client, &trial, "It ran long", "in ten years").warning("SOURCE_RETRACTED").is_some());
    let report = product.run(&["research", "show", &id]).stdout;
    assert!(report.contains(r"gained **(Retracted)** **(Not in the quote: 24)**"), "{report}");
}

#[test]
fn findings_are_corrected_and_removed_and_their_numbers_never_return() {
    let product = product();
    let (mut client, trial) = (product.client(), save_trial(&product));
    start(&mut client, "Aspirin");
    cite(&mut client, &trial, "It was small", "enrolled 2,400 adults").data();
    let mut change = |arguments| client.call("add_finding", arguments);
    assert_eq!(change(json!({"section": "evidence", "question": "How long?"})).data()["status"], "unsourced");
    change(json!({"finding": 1, "claim": "It was large", "section": "background"})).data();
    assert_eq!(change(json!({"finding": 1, "quote": "enrolled 24 adults"})).code(), "QUOTE_NOT_FOUND");
    assert_eq!(change(json!({"finding": 2, "claim": "Ten years"})).code(), "MISSING_ARGUMENT");
    change(json!({"finding": 2, "claim": "Ten years", "resource": trial, "quote": "in ten years"})).data();
    assert_eq!(change(json!({"section": "evidence", "question": "Dose?"})).data()["finding"], 3);
    assert_eq!(change(json!({"finding": 3, "remove": true})).data()["status"], "removed");
    assert_eq!(change(json!({"finding": 3, "remove": true})).code(), "FINDING_NOT_FOUND");
    assert_eq!(change(json!({"section": "evidence", "question": "Harms?"})).data()["finding"], 4);
    assert_eq!(
        view(&mut client, "data")["findings"],
        json!([
            {"finding": 1, "section": "background", "claim": "It was large", "resource": trial, "quote": "enrolled 2,400 adults"},
            {"finding": 2, "section": "evidence", "claim": "Ten years", "resource": trial, "quote": "in ten years"},
            {"finding": 4, "section": "evidence", "question": "Harms?"},
        ])
    );
}

#[test]
fn a_row_becomes_a_source_when_it_is_cited_and_outlives_its_dataset() {
    let product = product();
    let mut client = product.client();
    let dataset =
        import(&product, &mut client, "solvents.csv", "name,boils\nwater,100\nethanol,78.4\n")["dataset"].take();
    let (name, id) = (text(&dataset["name"]), start(&mut client, "Solvents"));
    let row = format!("{name}.{}.2", text(&dataset["tables"][0]["name"]));
    assert_eq!(cite(&mut client, &row, "It boils at 100", "boils: 100").code(), "QUOTE_NOT_FOUND");
    assert_eq!(client.call("list_resources", json!({"all": true})).data()["count"], 0);

    let source = text(&cite(&mut client, &row, "It boils at 78.4", "\"boils\": 78.4").data()["resource"]);
    assert_eq!(view(&mut client, "data")["datasets"], json!([name]));
    assert_eq!(each(&product.run(&["dataset", "list", "--json"]).json()["datasets"], "name"), [name.as_str()]);
    assert_eq!(product.run(&["dataset", "delete", &name]).status, Some(0));
    assert!(product.run(&["dataset", "delete", &name]).stderr.contains("DATASET_NOT_FOUND"));
    assert!(client.read(&source).unwrap().contains("name: ethanol"));
    assert!(product.run(&["research", "show", &id]).stdout.contains("boils: 78.4"));
}
