//! From a file through the bulk tools and back into a file.

use serde_json::json;
use testbed::upstreams::pubchem::generated_cas;
use testbed::{Fault, Reply};

use super::{import, product_with};

const JOINED: &str = "SELECT i.Shelf, i.CAS, h.status, h.signal \
    FROM inventory.data i JOIN hazards.compounds h ON h.rowid = i.rowid ORDER BY i.rowid";

#[test]
fn an_inventory_gets_its_hazards_without_passing_through_the_model() {
    let mut rows = ["67-64-1", "", "67-64-2", "67-64-1"].map(String::from).to_vec();
    rows.extend((0..40).map(generated_cas));
    let lines: String = rows.iter().zip(1..).map(|(cas, shelf)| format!("{shelf:03};{cas}\r\n")).collect();
    let product = product_with("saved.csv", &format!("\u{feff}Store room;\r\n;\r\nShelf;CAS\r\n{lines}"));
    let product = product.with("SOURCEBOOK_CALL_SECONDS", "170");
    let mut client = product.client();
    import(&mut client, "saved.csv");
    client.call("export_dataset", json!({"dataset": "saved", "filename": "inventory.xlsx"})).data();
    import(&mut client, "inventory.xlsx");

    let hazards =
        client.call("pubchem_get_safety", json!({"identifiers": "column:inventory.CAS", "saveAs": "hazards"}));
    assert_eq!(hazards.data()["dataset"]["tables"][0]["rows"], 44);
    assert!(hazards.text().len() < 6000, "{}", hazards.text());
    let exported = client.call("export_dataset", json!({"query": JOINED, "filename": "hazards.csv"}));
    assert_eq!((&exported.data()["rowCount"], exported.data().get("complete")), (&json!(44), None));

    let csv = std::fs::read_to_string(product.project().join("hazards.csv")).unwrap();
    let first =
        ["001,67-64-1,classified,Danger", "002,,invalid,", "003,67-64-2,invalid,", "004,67-64-1,classified,Danger"];
    assert_eq!(csv.lines().skip(1).take(4).collect::<Vec<_>>(), first);
    assert_eq!(csv.matches("noData").count(), 4);
}

#[test]
fn a_short_list_joins_too_and_prints_as_csv() {
    let product = product_with("inventory.csv", "Shelf,CAS\nA,67-64-1\n");
    product.run(&["import-file", "--filename", "inventory.csv", "--json"]).json();
    let safety = ["pubchem-get-safety", "--identifiers", "column:inventory.CAS"];
    product.run(&[&safety[..], &["--save-as", "hazards", "--json"]].concat()).json();
    let joined = product.run(&["sql", "--query", JOINED, "--csv"]);
    assert_eq!(joined.stdout, "Shelf,CAS,status,signal\nA,67-64-1,classified,Danger\n");

    let direct = product.run(&[&safety[..], &["--csv"]].concat());
    assert!(direct.stdout.starts_with("input,status,cid,") && direct.stdout.lines().count() == 2, "{direct:?}");
}

#[test]
fn hazards_that_were_cut_off_by_the_deadline_export_as_incomplete() {
    let lines: String = (0..300).map(|number| format!("A,{}\n", generated_cas(number))).collect();
    let product = product_with("inventory.csv", &format!("Shelf,CAS\n{lines}"));
    import(&mut product.client(), "inventory.csv");
    let product = product.with("SOURCEBOOK_CALL_SECONDS", "8");
    let mut client = product.client();
    let hazards =
        client.call("pubchem_get_safety", json!({"identifiers": "column:inventory.CAS", "saveAs": "hazards"}));
    assert_eq!(hazards.data()["dataset"]["complete"], false);
    let exported = client
        .call("export_dataset", json!({"query": "SELECT status FROM hazards.compounds", "filename": "hazards.csv"}));
    assert_eq!(exported.data()["complete"], false);
    assert!(std::fs::read_to_string(product.project().join("hazards.csv")).unwrap().ends_with("pending,true\n"));
}

#[test]
fn a_column_of_pmids_becomes_ris_with_abstracts() {
    let product = product_with("reading.csv", "PMID,Why\n50000500,cited\n50000001,new\n");
    let mut client = product.client();
    import(&mut client, "reading.csv");
    client.call("entrez_data", json!({"ids": "column:reading.PMID", "saveAs": "papers"})).data();
    assert_eq!(
        client.call("export_dataset", json!({"dataset": "papers", "filename": "all.ris"})).data()["rowCount"],
        2
    );
    let query = "SELECT a.pmid FROM reading r JOIN papers.articles a ON a.pmid = r.PMID WHERE Why = 'cited'";
    client.call("export_dataset", json!({"query": query, "filename": "cited.ris"})).data();

    let ris = std::fs::read_to_string(product.project().join("cited.ris")).unwrap();
    assert_eq!(ris.matches("TY  - JOUR").count(), 1);
    for line in [
        "AU  - Sample",
        "T2  - ",
        "PY  - ",
        "SP  - ",
        "DO  - 10.5555/gen.50000500",
        "AB  - BACKGROUND",
        "N1  - Retracted",
    ] {
        assert!(ris.lines().any(|it| it.starts_with(line)), "{line} is not in {ris}");
    }
}

#[test]
fn hazards_that_an_outage_left_out_make_the_dataset_incomplete_until_the_call_is_repeated() {
    let product = crate::product();
    product.simulator.inject("name=benzene", std::iter::repeat(Fault::Reply(Reply::text("Busy").status(503))));
    let mut client = product.client();
    let safety = json!({"identifiers": ["acetone", "benzene"], "saveAs": "hazards"});
    let count = json!({"query": "SELECT count(*) AS n FROM hazards.compounds WHERE signal = 'Danger'"});
    client.call("pubchem_get_safety", safety.clone()).data();
    assert!(client.call("sql", count.clone()).warning("DATASET_INCOMPLETE").is_some());

    product.simulator.clear_faults();
    client.call("pubchem_get_safety", safety).data();
    let whole = client.call("sql", count);
    assert_eq!((&whole.data()["rows"], whole.data().get("warnings")), (&json!([{"n": 2}]), None));
}
