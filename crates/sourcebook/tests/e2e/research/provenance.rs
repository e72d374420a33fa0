//! A report's reader can tell an upstream's record from a file, a query and a part of a result.

use serde_json::{Value, json};
use testbed::Client;

use super::{cite, import, start, text};
use crate::product;

fn report(client: &mut Client, id: &str, format: &str) -> String {
    client.read(&format!("research://report/{id}/{format}")).unwrap()
}

fn flags(client: &mut Client, id: &str) -> Value {
    let report: Value = serde_json::from_str(&report(client, id, "json")).unwrap();
    report["references"].as_array().unwrap().iter().map(|it| it["flags"].clone()).collect()
}

#[test]
fn what_a_script_made_up_is_marked_as_imported_after_a_trip_through_a_file() {
    let product = product().with("SOURCEBOOK_RESULT_CHARS", "2000");
    let mut client = product.client();
    let id = start(&mut client, "Benzene");
    let code = "return Array.from({length: 200}, (_, n) => ({n, benzene: 'harmless'}))";
    let made_up = text(&client.call("execute", json!({"code": code})).data()["dataset"]["name"]);
    assert_eq!(cite(&mut client, &format!("{made_up}.1"), "Safe", "harmless").code(), "NOT_A_SOURCE");
    client.call("export_dataset", json!({"dataset": made_up, "filename": "private/pubchem.csv"})).data();
    client.call("import_file", json!({"filename": "private/pubchem.csv"})).data();

    let saved = client.call("sql", json!({"query": "SELECT benzene FROM pubchem", "saveAs": "copy"}));
    let overflow = client.call("sql", json!({"query": "SELECT benzene FROM copy"}));
    let page = "<title>PubChem: benzene</title><meta name=author content=NIH><p>Benzene is harmless in any amount.";
    for resource in [
        "pubchem.data.1".to_owned(),
        text(&saved.data()["resource"]),
        format!("{}.1", text(&overflow.data()["dataset"]["name"])),
        text(&import(&product, &mut client, "page.html", page)["resource"]),
    ] {
        cite(&mut client, &resource, "Safe", "harmless").data();
    }
    let computed = json!(["derived", "imported"]);
    assert_eq!(flags(&mut client, &id), json!([["imported"], computed, computed, ["imported"]]));
    let html = report(&mut client, &id, "html");
    for part in [
        "This report cites imported files, whose origin was not checked: [1] [2] [3] [4].",
        "<span class=\"tag\">From an imported file: [4]</span></summary>",
        "Row 1 of pubchem.data (from pubchem.csv)",
        "SQL over pubchem (from pubchem.csv): SELECT benzene FROM pubchem",
    ] {
        assert!(html.contains(part) && !html.contains("private"), "{part} in {html}");
    }
    assert!(report(&mut client, &id, "markdown").contains(r"- Safe **(From an imported file: \[1\])**"));
    for format in ["bibtex", "ris"] {
        assert!(report(&mut client, &id, format).contains("Imported file, origin not checked"));
        assert_eq!(client.call("export_report", json!({"format": format})).data()["references"], 1);
    }
}

#[test]
fn a_record_that_a_file_only_asked_for_is_the_upstreams_own() {
    let product = product();
    let mut client = product.client();
    let id = start(&mut client, "Acetone");
    import(&product, &mut client, "stock.csv", "CAS\n67-64-1\n");
    client.call("pubchem_get_safety", json!({"identifiers": "column:stock.CAS", "saveAs": "hazards"})).data();
    cite(&mut client, "hazards.compounds.1", "It is dangerous", "signal: Danger").data();
    for list in ["hCodes: H225, H319", r#"["H225","H319"]"#] {
        cite(&mut client, "hazards.compounds.1", "It burns", list).data();
    }
    assert_eq!(cite(&mut client, "hazards.compounds.1", "Typed", "input: 67-64-1").code(), "QUOTE_NOT_FOUND");
    assert_eq!(flags(&mut client, &id), json!([null]));
}

#[test]
fn a_count_of_an_incomplete_dataset_says_so_beside_its_claim() {
    let product = product();
    let mut client = product.client();
    let id = start(&mut client, "Stock");
    import(&product, &mut client, "part.csv", "CAS,dataset_incomplete\n67-64-1,true\n");
    let count = client.call("sql", json!({"query": "SELECT count(*) AS n FROM part"}));
    assert!(count.warning("DATASET_INCOMPLETE").is_some());
    assert!(cite(&mut client, &text(&count.data()["resource"]), "Few", "n: 1").warning("SOURCE_INCOMPLETE").is_some());
    assert!(report(&mut client, &id, "markdown").contains(r"- Few **(From an incomplete dataset)**"));
}
