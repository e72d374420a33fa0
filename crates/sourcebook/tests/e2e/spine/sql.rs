//! Datasets and `sql`.

use serde_json::{Value, json};
use testbed::{Answer, Client};

use crate::product;

const COUNT_TO: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n";

fn sql(client: &mut Client, query: &str) -> Answer {
    client.call("sql", json!({"query": query}))
}

fn save(client: &mut Client, name: &str, query: &str) -> Answer {
    client.call("sql", json!({"query": query, "saveAs": name}))
}

#[test]
fn a_long_list_becomes_a_dataset_that_joins_with_others_in_any_process() {
    let product = product();
    let mut client = product.client();
    let long = sql(
        &mut client,
        &format!("{COUNT_TO} LIMIT 9000) SELECT i, i / 2.0 AS half, printf('%05d', i) AS code FROM n"),
    );
    assert!(long.text().len() <= 16_000 && long.data().to_string().len() <= 16_000);
    let dataset = &long.data()["dataset"];
    assert_eq!(dataset["tables"], json!([{"name": "rows", "rows": 9000, "columns": "i integer, half real, code"}]));
    save(&mut client, "Wanted", "SELECT 7 AS id, json_array('a', 'b') AS tags").data();

    let name = dataset["name"].as_str().unwrap();
    let join = format!("SELECT code, half, t.value FROM {name}.rows JOIN wanted ON i = wanted.id, json_each(tags) t");
    let rows = json!([{"code": "00007", "half": 3.5, "value": "a"}, {"code": "00007", "half": 3.5, "value": "b"}]);
    assert_eq!(product.run(&["sql", "--query", &join, "--json"]).json()["rows"], rows);

    let listed = client.call("sql", json!({}));
    assert_eq!(listed.data()["datasetCount"], 2);
    assert!(listed.text().contains("id integer, tags"), "{}", listed.text());
}

#[test]
fn a_column_that_changes_type_late_loses_nothing() {
    let product = product();
    let mut client = product.client();
    let mixed =
        format!("{COUNT_TO} LIMIT 5000) SELECT iif(i < 5000, i, '007') AS a, iif(i < 5000, NULL, 0.5) AS b FROM n");
    assert_eq!(save(&mut client, "mixed", &mixed).data()["dataset"]["tables"][0]["columns"], "a, b real");
    let ends = sql(&mut client, "SELECT a, b FROM mixed.result WHERE rowid IN (1, 5000)");
    assert_eq!(ends.data()["rows"], json!([{"a": "1"}, {"a": "007", "b": 0.5}]));
}

#[test]
fn a_saved_dataset_is_never_replaced() {
    let product = product();
    let mut client = product.client();
    save(&mut client, "mine", "SELECT 1 AS a").data();
    assert_eq!(save(&mut client, "mine", "SELECT 1 AS a").data()["dataset"]["name"], "mine");
    assert_eq!(save(&mut client, "mine", "SELECT 2 AS a").code(), "DATASET_EXISTS");
    for name in ["main", "select", "a b", "../a", "1a"] {
        assert_eq!(save(&mut client, name, "SELECT 1").code(), "INVALID_ARGUMENT", "{name}");
    }
    assert_eq!(sql(&mut client, "SELECT a FROM mine").data()["rows"], json!([{"a": 1}]));
}

#[test]
fn a_wrong_name_gets_the_real_ones() {
    let product = product();
    let mut client = product.client();
    save(&mut client, "books", "SELECT 'x' AS title, 1999 AS year, 'a' AS \"Group\"").data();
    let cases = [
        ("SELECT group FROM books", "double quotes: \"Group\""),
        ("SELECT * FROM book", "books.result"),
        ("SELECT * FROM books.rows", "books.result"),
        ("SELECT titel FROM books", "title, year integer"),
        ("SELECT \"titel\" FROM books", "title, year integer"),
    ];
    for (query, hint) in cases {
        let error = sql(&mut client, query).error();
        assert!(error["code"] == "SQL_ERROR" && error["contexts"][0].as_str().unwrap().contains(hint), "{error}");
    }
}

#[test]
fn only_reading_is_allowed() {
    let product = product();
    let mut client = product.client();
    save(&mut client, "books", "SELECT 1 AS a").data();
    let (library, copy) = (product.home().join("library.db"), product.project().join("copy.db"));
    let refused = [
        "DELETE FROM books.result".to_owned(),
        "WITH x AS (SELECT 1) UPDATE books.result SET a = 2 RETURNING a".into(),
        "CREATE TEMP TABLE t AS SELECT 1".into(),
        format!("/* a comment */ ATTACH '{}' AS store", library.display()),
        format!("VACUUM books INTO '{}'", copy.display()),
        "PRAGMA hard_heap_limit = 1".into(),
        "SELECT * FROM pragma_database_list".into(),
        "SELECT load_extension('x')".into(),
    ];
    for query in refused {
        assert_eq!(sql(&mut client, &query).code(), "SQL_NOT_ALLOWED", "{query}");
    }
    assert!(sql(&mut client, "SELECT 1; SELECT 2").is_error() && !copy.exists());
    assert_eq!(sql(&mut client, "PRAGMA books.table_info(result)").data()["rows"][0]["name"], "a");
    assert_eq!(
        sql(&mut client, "SELECT 'DROP TABLE' AS a, a FROM books").data()["rows"],
        json!([{"a": "DROP TABLE", "a_2": 1}])
    );
}

#[test]
fn time_and_memory_are_capped() {
    let limit = |client: &mut Client, query: &str| -> Value {
        let error = sql(client, query).error();
        assert_eq!(error["code"], "SQL_LIMIT", "{error}");
        error["message"].clone()
    };
    let product = product().capped(768, 60);
    let mut client = product.client();
    assert_eq!(sql(&mut client, "SELECT length(zeroblob(16 << 20)) AS n").data()["rows"][0]["n"], 16 << 20);
    assert_eq!(limit(&mut client, "SELECT zeroblob((16 << 20) + 1)"), "A value may take at most 16 MiB");
    assert_eq!(
        limit(&mut client, &format!("{COUNT_TO} LIMIT 128) SELECT hex(zeroblob(1 << 19)) FROM n")),
        "A result may have 200000 rows and 128 MiB"
    );
    assert_eq!(
        limit(&mut client, &format!("{COUNT_TO}) SELECT i FROM n")),
        "A result may have 200000 rows and 128 MiB"
    );
    let wide: Vec<_> = (0..50).map(|column| format!("zeroblob(16000000) || '{column}'")).collect();
    assert_eq!(limit(&mut client, &format!("SELECT {}", wide.join(", "))), "Queries may use at most 512 MiB");

    let product = product.with("SOURCEBOOK_CALL_SECONDS", "5");
    let mut hurried = product.client();
    let endless = limit(&mut hurried, &format!("{COUNT_TO}) SELECT count(*) FROM n"));
    assert!(endless.as_str().unwrap().starts_with("The query was stopped after"));
    assert_eq!(sql(&mut hurried, "SELECT 1 AS a").data()["rowCount"], 1);
}

#[test]
fn a_column_that_no_row_fills_can_still_be_queried() {
    let product = product();
    let mut client = product.client();
    client.call("pubchem_get_safety", json!({"identifiers": ["aspirin", "106-42-9"], "saveAs": "hazards"})).data();
    let rows = sql(
        &mut client,
        "SELECT count(*) AS n, count(disagreement) AS disputed FROM hazards.compounds WHERE rowid = 2",
    );
    assert_eq!(rows.data()["rows"], json!([{"n": 1, "disputed": 0}]));
}

#[test]
fn rowid_is_always_the_number_of_the_row() {
    let product = product();
    let mut client = product.client();
    save(&mut client, "stock", "SELECT value AS name FROM json_each('[\"a\", \"b\", \"c\"]')").data();
    let some = save(&mut client, "some", "SELECT rowid, name FROM stock WHERE name > 'a'");
    assert_eq!(some.data()["dataset"]["tables"][0]["columns"], "rowid_2 integer, name");
    save(&mut client, "looked_up", "SELECT upper(name) AS found FROM some").data();
    for tables in ["some s JOIN looked_up l", "some.result s JOIN looked_up.result l"] {
        let joined = sql(&mut client, &format!("SELECT name, found FROM {tables} ON s.rowid = l.rowid"));
        assert_eq!(joined.data()["rows"], json!([{"name": "b", "found": "B"}, {"name": "c", "found": "C"}]));
    }
}

#[test]
fn a_query_may_name_ten_datasets() {
    let product = product().capped(128, 30);
    let mut client = product.client();
    let names: Vec<_> = (0..11).map(|number| format!("d{number}")).collect();
    names.iter().for_each(|name| assert!(!save(&mut client, name, "SELECT 1").is_error()));
    assert_eq!(sql(&mut client, &format!("SELECT * FROM {}", names[..10].join(", "))).data()["rowCount"], 1);
    assert_eq!(sql(&mut client, &format!("SELECT * FROM {}", names.join(", "))).code(), "SQL_LIMIT");
}

#[test]
#[ignore = "takes a minute and 2 GiB of disk"]
fn a_saved_result_has_limits_and_takes_little_memory() {
    let product = product().capped(192, 120);
    for (rows, cell) in [(10_000_001, "NULL"), (2048, "hex(zeroblob(1 << 19))")] {
        let query = format!("{COUNT_TO} LIMIT {rows}) SELECT {cell} FROM n");
        let run = product.run(&["sql", "--query", &query, "--save-as", "large"]);
        // A slow machine meets the limit of time first.
        let limits = ["A result may have 10000000 rows and 2048 MiB", "The query was stopped after 30 s"];
        assert!(limits.iter().any(|limit| run.stderr.contains(limit)), "{run:?}");
        assert_eq!(product.home().join("datasets").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn no_rows_for_a_word_comes_with_the_rule_of_case() {
    let product = product();
    let mut client = product.client();
    save(&mut client, "stock", "SELECT 'Acetone' AS name").data();
    let mut suggestion = |test| sql(&mut client, &format!("SELECT * FROM stock WHERE {test}")).text().contains("LIKE");
    assert!(suggestion("name = 'acetone'") && suggestion("name IN ('acetone')"));
    assert!(!suggestion("name = 'Acetone'") && !suggestion("name LIKE 'water'"));
}

#[test]
fn text_that_is_used_as_a_number_is_named() {
    let product = product();
    let mut client = product.client();
    save(&mut client, "lab", "SELECT '<5' AS \"Lead (mg)\", 2 AS n").data();
    let mut warning = |query: &str| sql(&mut client, query).warning("TEXT_AS_NUMBER").map(str::to_owned);
    for query in [
        "SELECT SUM(l.\"Lead (mg)\") FROM lab l",
        "SELECT n FROM lab WHERE \"Lead (mg)\" >= 10",
        "SELECT n FROM lab WHERE \"lead (mg)\" BETWEEN -1 AND 9",
    ] {
        assert!(warning(query).unwrap().ends_with(". Lead (mg)"), "{query}");
    }
    assert_eq!(warning("SELECT sum(n) FROM lab WHERE CAST(\"Lead (mg)\" AS REAL) > 1 OR \"Lead (mg)\" > 'a'"), None);
}
