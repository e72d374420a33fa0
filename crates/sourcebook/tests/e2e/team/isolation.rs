//! What one subject can learn of another's datasets, lookups and files. `research::subjects` covers researches.

use serde_json::{Value, json};
use testbed::{HttpClient, Product};

use super::{LOOKUP, aspirin, await_load, client_of, mint, with_tokens};

/// Everything that a subject can try on a dataset called `compounds` and on one source.
fn probe(client: &mut HttpClient, source: &str) -> Vec<Value> {
    let mut seen = vec![client.call("sql", json!({})).data().clone()];
    for (tool, arguments) in [
        ("sql", json!({"query": "SELECT * FROM compounds.result"})),
        ("sql", json!({"query": "SELECT * FROM compuonds.result"})),
        (LOOKUP, json!({"identifiers": "column:compounds.result.name"})),
        ("export_dataset", json!({"dataset": "compounds", "filename": "a.csv"})),
        ("fetch_content", json!({"url": source})),
        ("execute", json!({"code": "await tools.sql({query: 'SELECT * FROM compounds.result'})"})),
    ] {
        seen.push(client.call(tool, arguments).error());
    }
    seen.push(client.read(source).unwrap_err());
    let template = json!({"type": "ref/resource", "uri": "research://resource/{id}"});
    let typed = json!({"ref": template, "argument": {"name": "id", "value": ""}});
    seen.push(client.request("completion/complete", typed).unwrap());
    seen
}

fn nothing_of_one_subject_shows_to_another(product: &Product) {
    let server = product.serve_http();
    let (mut ada, mut bob) = (client_of("ada", product, &server), client_of("bob", product, &server));
    let source = ada.call(LOOKUP, aspirin()).data()["compounds"][0]["resource"].as_str().unwrap().to_owned();
    let before = probe(&mut bob, &source);
    assert!(ada.read(&source).unwrap().contains("Aspirin") && !json!(before).to_string().contains("Aspirin"));

    ada.call("sql", json!({"query": "SELECT 'aspirin' AS name", "saveAs": "compounds"})).data();
    let export = ada.call("export_dataset", json!({"dataset": "compounds", "filename": "a.csv"})).data().clone();
    let download = export.as_object().unwrap().values().filter_map(Value::as_str).find(|it| it.starts_with("export:"));
    assert!(ada.read(download.unwrap()).unwrap().contains("aspirin"));
    bob.read(download.unwrap()).unwrap_err();
    assert_eq!(probe(&mut bob, &source), before);

    let own = bob.call("sql", json!({"query": "SELECT 'benzene' AS name", "saveAs": "compounds"}));
    assert_eq!(own.data()["dataset"]["name"], "compounds");
    for (client, name) in [(&mut ada, "aspirin"), (&mut bob, "benzene")] {
        let rows = client.call("sql", json!({"query": "SELECT name FROM compounds.result"}));
        assert_eq!(rows.data()["rows"], json!([{"name": name}]));
    }
}

#[test]
fn datasets_and_sources_are_their_subjects_alone() {
    nothing_of_one_subject_shows_to_another(&with_tokens());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn datasets_and_sources_are_their_subjects_alone_on_postgres() {
    nothing_of_one_subject_shows_to_another(&with_tokens().with("SOURCEBOOK_STORE", testbed::postgres::new_database()));
}

#[cfg(unix)]
#[test]
fn a_subscriber_hears_only_of_its_own_subjects_changes() {
    let product = with_tokens();
    let server = product.serve_http();
    let listeners = ["ada", "bob"].map(|subject| {
        let mut client = server.connection().token(&mint(&product, &["--subject", subject])).modern().blocking();
        let wanted = json!({"notifications": {"resourceSubscriptions": ["research://plan"]}});
        std::thread::spawn(move || client.post("subscriptions/listen", wanted).body)
    });
    await_load(2, &product, &server);
    let mut ada = client_of("ada", &product, &server);
    for topic in ["Tides", "Winds", "Waves"] {
        ada.call("create_research_plan", json!({"topic": topic})).data();
    }
    server.terminate();
    assert_eq!(listeners.map(|it| it.join().unwrap().contains("notifications/resources/updated")), [true, false]);
}

#[test]
fn the_cache_is_per_subject_unless_the_operator_shares_it() {
    for (shared, lookups) in [("false", 2), ("true", 1)] {
        let product = with_tokens().with("SOURCEBOOK_SHARED_CACHE", shared);
        let server = product.serve_http();
        for subject in ["ada", "ada", "bob"] {
            client_of(subject, &product, &server).call(LOOKUP, aspirin()).data();
        }
        assert_eq!(product.simulator.count("name=aspirin"), lookups, "{shared}");
    }
}

#[test]
fn files_are_out_of_reach_unless_roots_are_set() {
    let product = crate::product();
    std::fs::write(product.project().join("a.csv"), "name\naspirin\n").unwrap();
    let file = json!({"project": product.project(), "filename": "a.csv"});
    let server = product.serve_http();
    let mut client = server.client();
    assert!(client.tools().iter().all(|tool| tool["name"] != "import_file"));
    client.post_call("import_file", file.clone()).outcome().unwrap_err();
    client.call("sql", json!({"query": "SELECT 1 AS one", "saveAs": "ones"})).data();
    let export = json!({"dataset": "ones", "project": product.project(), "filename": "b.csv"});
    assert_eq!(client.call("export_dataset", export).code(), "INVALID_PROJECT_PATH");

    let root = product.project().display().to_string();
    let product = product.with("SOURCEBOOK_PROJECT_ROOTS", root);
    product.serve_http().client().call("import_file", file).data();
}

#[test]
fn each_subject_has_a_project_folder_of_its_own() {
    let product = with_tokens();
    let root = product.project();
    let product = product.with("SOURCEBOOK_PROJECT_ROOTS", root.display().to_string());
    let server = product.serve_http();
    let export = |subject: &str| {
        let export = json!({"query": format!("SELECT '{subject}' AS name"), "filename": "a.csv", "overwrite": true});
        client_of(subject, &product, &server).call("export_dataset", export).data()["path"].as_str().unwrap().to_owned()
    };
    let subjects = ["ada", "Ada", "auth0|ada", "../ada"];
    for (subject, path) in subjects.iter().zip(subjects.map(export)) {
        assert!(std::fs::read_to_string(path).unwrap().contains(&format!("\n{subject}")), "{subject}");
    }
    let (mut ada, mut bob) = (client_of("ada", &product, &server), client_of("bob", &product, &server));
    assert!(root.join("ada").join("a.csv").exists());
    assert_eq!(ada.call("import_file", json!({"filename": "a.csv"})).data()["firstRows"], json!([{"name": "ada"}]));
    for (file, code) in [
        (json!({"filename": "a.csv"}), "FILE_NOT_FOUND"),
        (json!({"filename": "../ada/a.csv"}), "PATH_OUTSIDE_PROJECT"),
        (json!({"filename": "ada/a.csv", "project": root}), "INVALID_PROJECT_PATH"),
        (json!({"filename": "a.csv", "project": root.join("ada")}), "INVALID_PROJECT_PATH"),
    ] {
        assert_eq!(bob.call("import_file", file).code(), code);
    }
}
