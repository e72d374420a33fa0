//! Import and export.

mod flows;
mod limits;

use serde_json::{Value, json};
use testbed::{Client, Product};

const STOCK: &str = "Name;CAS;Mass\r\nAcetone;67-64-1;1,5\r\nEthanol;64-17-5;20\r\n";

fn product_with(filename: &str, text: &str) -> Product {
    let product = crate::product();
    let path = product.project().join(filename);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
    product
}

fn import(client: &mut Client, filename: &str) -> Value {
    client.call("import_file", json!({"filename": filename})).data().clone()
}

#[test]
fn a_table_comes_back_the_same_from_every_format() {
    let product = product_with("Stock (2).CSV", STOCK);
    let mut client = product.client();
    let first = import(&mut client, "Stock (2).CSV");
    let table = json!({"name": "data", "rows": 2, "columns": "Name, CAS, Mass real"});
    assert_eq!(first["dataset"], json!({"name": "stock_2", "tables": [table]}));
    assert_eq!(first["firstRows"][0], json!({"Name": "Acetone", "CAS": "67-64-1", "Mass": 1.5}));
    for (filename, name) in [("order.csv", "file_order"), ("a.tsv", "a"), ("a.xlsx", "a_2"), ("a.jsonl", "a_3")] {
        client.call("export_dataset", json!({"dataset": "stock_2", "filename": filename})).data();
        let again = import(&mut client, filename);
        assert_eq!((&again["firstRows"], &again["dataset"]["name"]), (&first["firstRows"], &json!(name)));
    }
}

#[test]
fn a_changed_file_never_replaces_its_earlier_import() {
    let product = product_with("stock.csv", STOCK);
    let mut client = product.client();
    assert_eq!(import(&mut client, "stock.csv"), import(&mut client, "stock.csv"));
    std::fs::write(product.project().join("stock.csv"), "Name\nWater\n").unwrap();
    assert!(client.call("import_file", json!({"filename": "stock.csv"})).warning("DATASET_RENAMED").is_some());
    assert_eq!(client.call("sql", json!({"query": "SELECT * FROM stock"})).data()["rowCount"], 2);
}

#[test]
fn imports_outlast_eviction() {
    let product = product_with("notes/method.md", "# Method\n\nDry the flask at 120 °C.\n");
    std::fs::write(product.project().join("stock.csv"), STOCK).unwrap();
    let mut client = product.client();
    let document = import(&mut client, "notes/method.md");
    assert!(document["text"].as_str().unwrap().contains("120 °C"));
    import(&mut client, "stock.csv");
    let count = json!({"query": "SELECT count(*) FROM stock"});
    let passing = client.call("sql", count.clone()).data()["resource"].clone();

    let library = rusqlite::Connection::open(product.home().join("library.db")).unwrap();
    library.execute_batch("UPDATE sources SET used_at = 0; UPDATE datasets SET used_at = 0").unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(store::Store::in_folder(&product.home()).sweep()).unwrap();

    assert!(client.read(passing.as_str().unwrap()).is_err());
    let kept = client.read(document["resource"].as_str().unwrap()).unwrap();
    assert!(kept.contains("120 °C") && kept.contains("file:method.md"), "{kept}");
    client.call("sql", count).data();
}

/// A PDF of one page that shows `lines`.
fn pdf(lines: &[&str]) -> String {
    let shown: String = lines.iter().map(|line| format!("({line}) ' ")).collect();
    let content = format!("BT /F 12 Tf 16 TL 72 720 Td {shown}ET");
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        &format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()),
    ];
    let (mut file, mut index) = ("%PDF-1.4\n".to_owned(), "xref\n0 6\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{index}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len())
}

#[test]
fn a_pdf_becomes_a_source_that_can_be_searched_and_quoted() {
    let lines = ["Store the drum in a cool and dry place, well away", "from any flame. The flash point is 12 degrees."];
    let product = product_with("sheets/safety.pdf", &pdf(&lines));
    let mut client = product.client();
    client.call("create_research_plan", json!({"topic": "Storage"})).data();
    let imported = import(&mut client, "sheets/safety.pdf");
    assert_eq!(imported["pages"], 1);
    let found = &client.call("list_resources", json!({"query": "flame"})).data()["resources"][0].clone();
    assert_eq!((&found["resource"], &found["url"]), (&imported["resource"], &json!("file:safety.pdf")));
    let finding = json!({"section": "evidence", "claim": "It burns", "resource": found["resource"], "quote": "away from any flame"});
    assert_eq!(client.call("add_finding", finding).data()["status"], "verified");

    std::fs::write(product.project().join("cut.pdf"), &pdf(&lines)[..100]).unwrap();
    assert_eq!(client.call("import_file", json!({"filename": "cut.pdf"})).code(), "PDF_CUT_SHORT");
}

#[test]
fn hidden_outside_and_unknown_files_are_refused() {
    let product = product_with(".private/keys.txt", "The key is hidden here.");
    std::fs::write(product.project().join("keys.pem"), "text").unwrap();
    std::fs::create_dir(product.project().join("folder.csv")).unwrap();
    let mut cases = vec![
        (json!({"filename": ".private/keys.txt"}), "FILE_HIDDEN"),
        (json!({"project": product.project().join(".private"), "filename": "keys.txt"}), "FILE_HIDDEN"),
        (json!({"filename": "../home/a.txt"}), "PATH_OUTSIDE_PROJECT"),
        (json!({"filename": "keys.pem"}), "FILE_TYPE_UNSUPPORTED"),
        (json!({"filename": "none.csv"}), "FILE_NOT_FOUND"),
        (json!({"filename": "folder.csv"}), "FILE_UNREADABLE"),
    ];
    #[cfg(unix)]
    for (target, link, code) in
        [(".private/keys.txt", "a.txt", "FILE_HIDDEN"), ("keys.pem", "b.txt", "FILE_TYPE_UNSUPPORTED")]
    {
        std::os::unix::fs::symlink(target, product.project().join(link)).unwrap();
        cases.push((json!({"filename": link}), code));
    }
    let mut client = product.client();
    for (arguments, code) in cases {
        assert_eq!(client.call("import_file", arguments.clone()).code(), code, "{arguments}");
    }
    std::fs::write(product.project().join("Stock 2026.csv"), STOCK).unwrap();
    std::fs::write(product.project().join(".stock.csv"), STOCK).unwrap();
    let missing = client.call("import_file", json!({"filename": "stock.csv"})).error();
    assert_eq!(missing["contexts"], json!(["The nearest in its folder is Stock 2026.csv"]));
    for (filename, code) in
        [(".private/a.csv", "FILE_HIDDEN"), ("../a.csv", "PATH_OUTSIDE_PROJECT"), ("a.sh", "FILE_TYPE_UNSUPPORTED")]
    {
        assert_eq!(client.call("export_dataset", json!({"query": "SELECT 1", "filename": filename})).code(), code);
    }
}

#[test]
fn over_http_with_no_project_roots_an_export_is_a_resource() {
    let product = product_with("stock.csv", STOCK);
    import(&mut product.client(), "stock.csv");
    let server = product.serve_http();
    let mut client = server.client();
    let query = "SELECT CAS, Mass / 2 AS \"half/%\" FROM stock WHERE Name LIKE 'A%'";
    let answer = client.call("export_dataset", json!({"query": query, "filename": "a.csv"}));
    assert_eq!(client.read(answer.data()["download"].as_str().unwrap()).unwrap(), "\u{feff}CAS,half/%\n67-64-1,0.75\n");
    let answer = client.call("export_dataset", json!({"dataset": "stock", "filename": "a.xlsx"}));
    let read = client.request("resources/read", json!({"uri": answer.data()["download"]})).unwrap();
    assert!(read["contents"][0]["blob"].as_str().unwrap().starts_with("UEsD"));
    assert_eq!(std::fs::read_dir(product.project()).unwrap().count(), 1);
}

#[test]
fn csv_prints_the_main_list_and_leaves_the_rest_to_standard_error() {
    let product = crate::product();
    let run = product.run(&["sql", "--query", "SELECT '=1+1' AS a, 2 AS b UNION ALL SELECT 'x,y', NULL", "--csv"]);
    assert_eq!(
        (run.status, run.stdout.as_str(), run.stderr.as_str()),
        (Some(0), "a,b\n'=1+1,2\n\"x,y\",\n", "rowCount: 2\n")
    );
    assert_eq!(product.run(&["sql", "--csv", "--json"]).status, Some(2));
}

#[test]
fn the_two_tools_keep_to_their_share_of_the_list() {
    let mut tools = crate::product().client().tools();
    tools.retain(|tool| tool["name"] == "import_file" || tool["name"] == "export_dataset");
    assert!(tools.len() == 2 && testbed::model_bytes(&tools) <= 1200, "{} bytes", testbed::model_bytes(&tools));
}
