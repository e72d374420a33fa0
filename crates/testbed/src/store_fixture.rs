//! A small store with one of everything that a user keeps, which every later version must open whole.

use std::path::Path;

use serde_json::{Value, json};

use crate::Product;

const NOTES: &str = "The tide at the café pier rose by 4.2 metres.";

/// Makes the store with the product in `binary`, in place of any that is in `folder`.
pub fn make(binary: &Path, folder: &Path) {
    let product = Product::new(binary);
    std::fs::write(product.project().join("notes.txt"), NOTES).unwrap();
    std::fs::write(product.project().join("gauges.csv"), "port,range\nNorth,4.2\nSouth,1.5\n").unwrap();
    let mut client = product.client();
    let mut call = |tool: &str, arguments: Value| client.call(tool, arguments).data().clone();
    let notes = call("import_file", json!({"filename": "notes.txt"}))["resource"].take();
    call("import_file", json!({"filename": "gauges.csv", "saveAs": "gauges"}));
    call("create_research_plan", json!({"topic": "Finished", "sections": ["All"]}));
    call("update_status", json!({"section": "All", "status": "completed"}));

    call("create_research_plan", json!({"topic": "Tides"}));
    let page = call("fetch_content", json!({"url": "https://docs.example/on/tides/1"}))["resource"].take();
    call("pubchem_get_image", json!({"cid": 2244}));
    for (claim, resource, quote) in [
        ("They rise", page, "a steady rise"),
        ("By 4.2 m", notes, "rose by 4.2 metres"),
        ("Less in the south", "gauges.2".into(), "range: 1.5"),
    ] {
        call("add_finding", json!({"section": "evidence", "claim": claim, "resource": resource, "quote": quote}));
    }
    call("add_finding", json!({"section": "counterpoints", "question": "And in winter?"}));
    call("update_status", json!({"section": "evidence", "status": "completed"}));
    drop(client);
    // A command that ends by itself leaves the whole library in one file.
    product.run(&["research", "list"]);
    assert!(!product.home().join("library.db-wal").exists());

    std::fs::remove_dir_all(folder.join("datasets")).ok();
    copy_store(&product.home(), folder);
    check(&product);
}

/// Copies what the user keeps, without the cache.
pub fn copy_store(from: &Path, to: &Path) {
    std::fs::create_dir_all(to.join("datasets")).unwrap();
    let datasets =
        from.join("datasets").read_dir().unwrap().map(|it| Path::new("datasets").join(it.unwrap().file_name()));
    for file in datasets.chain(["library.db".into()]) {
        std::fs::copy(from.join(&file), to.join(&file)).unwrap();
    }
}

/// Asserts that the product's store has all that [`make`] put in it, and can be written to.
pub fn check(product: &Product) {
    // However old the store is by now, none of this may be evicted.
    product.run(&["cache", "prune", "--json"]).json();
    let all = product.run(&["research", "list", "--json"]).json()["researches"].take();
    assert_eq!([&all[0]["completedSections"], &all[1]["status"]], ["1 of 4", "completed"]);
    let id = all[0]["research"].as_str().unwrap();
    let report = product.run(&["research", "show", id, "--json"]).json();
    let evidence = |index: usize| &report["sections"][1]["claims"][index]["citations"][0];
    assert_eq!([0, 1, 2].map(|index| &evidence(index)["quote"]), ["a steady rise", "rose by 4.2 metres", "range: 1.5"]);
    assert_eq!(report["sections"][2]["questions"][0]["question"], "And in winter?");
    assert_eq!(report["references"][0]["url"], "https://docs.example/on/tides/1");
    assert!(report["figures"][0]["dataUrl"].as_str().unwrap().starts_with("data:image/png;base64,iVBOR"));

    let mut client = product.client();
    let notes = &evidence(1)["resource"];
    assert!(client.read(notes.as_str().unwrap()).unwrap().ends_with(NOTES));
    assert_eq!(
        client.call("list_resources", json!({"query": "cafe piers"})).data()["resources"][0]["resource"],
        *notes
    );
    assert!(client.read("research://logs").unwrap().contains("Called fetch_content"));
    let rows = client.call("sql", json!({"query": "SELECT sum(range) AS total FROM gauges.data"}));
    assert_eq!(rows.data()["rows"][0]["total"], 5.7);
    let finding =
        json!({"research": id, "section": "background", "claim": "A pier", "resource": notes, "quote": "pier"});
    assert_eq!(client.call("add_finding", finding).data()["finding"], 5);
}
