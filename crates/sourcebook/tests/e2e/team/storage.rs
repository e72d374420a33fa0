//! Who may keep data, and how much.

use serde_json::{Value, json};

use super::{LOOKUP, client_of, client_with, with_tokens};

/// A query for about 600 KB.
fn large(letter: char) -> String {
    let numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)";
    format!("{numbers} SELECT printf('%.990c', '{letter}') AS text FROM n")
}

#[test]
fn saving_under_a_name_needs_the_scope_to_write() {
    let product = with_tokens();
    let server = product.serve_http();
    let mut reader = client_with("data:read,pubchem:read,code:read", &product, &server);
    let query = json!({"query": "SELECT 1 AS one", "saveAs": "ones"});
    let refused = reader.post_call("sql", query.clone());
    assert!(refused.status == 403 && refused.header("www-authenticate").ends_with(r#"scope="data:read data:write""#));
    assert_eq!(reader.call(LOOKUP, json!({"identifier": "aspirin", "save_as": "a"})).code(), "INSUFFICIENT_SCOPE");
    assert_eq!(reader.call("execute", json!({"code": format!("tools.sql({query})")})).code(), "INSUFFICIENT_SCOPE");
    assert!(product.simulator.requests().is_empty());

    assert_eq!(reader.call("sql", json!({"query": "SELECT 1 AS one", "saveAs": ""})).data()["dataset"], Value::Null);
    assert_eq!(client_with("data:write", &product, &server).call("sql", query).data()["dataset"]["name"], "ones");
}

#[test]
fn a_subject_over_its_quota_is_told_so_still_reads_and_can_be_given_room() {
    let product = with_tokens().capped(512, 30).with("SOURCEBOOK_QUOTA_MIB", "1");
    let server = product.serve_http();
    let (mut ada, mut bob) = (client_of("ada", &product, &server), client_of("bob", &product, &server));
    let save = |letter: char| json!({"query": large(letter), "saveAs": format!("rows_{letter}")});
    ada.call("sql", save('a')).data();
    let refused = ada.call("sql", save('b'));
    assert!(refused.code() == "QUOTA_EXCEEDED" && refused.text().contains("may store 1 MiB"), "{}", refused.text());
    let cut = ada.call("sql", json!({"query": large('b')}));
    assert!(cut.data()["dataset"].is_null() && cut.text().contains("QUOTA_EXCEEDED"), "{}", cut.text());
    assert_eq!(ada.call("sql", json!({"query": "SELECT count(*) AS n FROM rows_a"})).data()["rows"][0]["n"], 600);
    bob.call("sql", save('b')).data();
    let mut local_user = product.client();
    assert!(['a', 'b'].into_iter().all(|letter| !local_user.call("sql", save(letter)).is_error()));

    assert_eq!(product.run(&["dataset", "list", "--subject", "ada", "--json"]).json()["count"], 1);
    assert_eq!(product.run(&["dataset", "delete", "rows_a", "--subject", "ada"]).status, Some(0));
    ada.call("sql", save('b')).data();
}

#[test]
fn a_subjects_project_folder_has_the_quota_too() {
    let product = with_tokens().with("SOURCEBOOK_QUOTA_MIB", "1");
    let root = product.project().display().to_string();
    let product = product.with("SOURCEBOOK_PROJECT_ROOTS", root);
    let server = product.serve_http();
    let mut ada = client_of("ada", &product, &server);
    let mut export = |name: &str| ada.call("export_dataset", json!({"query": large('a'), "filename": name}));
    assert!(!export("a.csv").is_error() && !export("more/b.csv").is_error());
    assert_eq!(export("c.csv").code(), "QUOTA_EXCEEDED");
}
