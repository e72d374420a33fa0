//! The two tools in a registry, for what the binary cannot set up quickly.

use std::sync::Arc;

use calamine::{Data, Reader, Xlsx};
use serde_json::{Value, json};
use toolkit::{Call, Object, Options, Registry, Session};

use super::*;

struct Desk {
    folder: tempfile::TempDir,
    registry: Arc<Registry>,
}

impl Desk {
    /// Holds the dataset `t`.
    async fn with(tables: &[(&str, Value)], is_partial: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::in_folder(&folder.path().join(".home"));
        let files = Files { datasets: Datasets::new(store.clone()), store };
        let mut writer = files.datasets.writer().unwrap();
        tables.iter().for_each(|(name, rows)| writer.append(name, rows.as_array().unwrap()).unwrap());
        writer.is_partial = is_partial;
        files.datasets.save(&Session::detached(Call::default()), writer, Some("t")).await.unwrap();
        let mut registry =
            Registry::new(Options { project_roots: vec![folder.path().into()], ..Options::new("t", "0") });
        files.tools().into_iter().for_each(|tool| registry.add(tool).unwrap());
        Self { folder, registry: Arc::new(registry) }
    }

    async fn export(&self, arguments: Value) -> Result<Value, String> {
        let outcome = self.registry.call("export_dataset", arguments, Call::default()).await;
        outcome.map(|answer| answer.into_json()).map_err(|failure| failure.to_string())
    }

    async fn text(&self, filename: &str) -> String {
        self.export(json!({"dataset": "t", "filename": filename})).await.unwrap();
        std::fs::read_to_string(self.folder.path().join(filename)).unwrap()
    }
}

#[tokio::test]
async fn text_stays_text_in_every_format() {
    let row = json!({"=cas": "75-05-8", "name": "=HYPERLINK(\"x\")", "lot": "007", "charge": -1, "big": 1_i64 << 60,
                     "toxic": true, "codes": ["H225", "H319"]});
    let desk = Desk::with(&[("a", json!([row]))], false).await;
    let csv = "\u{feff}'=cas,name,lot,charge,big,toxic,codes\n\
               75-05-8,\"'=HYPERLINK(\"\"x\"\")\",007,-1,1152921504606846976,true,H225; H319\n";
    assert_eq!(desk.text("a.csv").await, csv);
    assert_eq!(desk.text("a.jsonl").await, format!("{row}\n"));

    desk.export(json!({"dataset": "t.a", "filename": "new/a.xlsx"})).await.unwrap();
    let mut workbook: Xlsx<_> = calamine::open_workbook(desk.folder.path().join("new/a.xlsx")).unwrap();
    assert!(workbook.worksheet_formula("a").unwrap().is_empty());
    let text = |text: &str| Data::String(text.into());
    let cells =
        [text("75-05-8"), text("=HYPERLINK(\"x\")"), text("007"), Data::Float(-1.0), text("1152921504606846976")];
    assert_eq!(workbook.worksheet_range("a").unwrap().rows().nth(1).unwrap()[..5], cells);
}

#[tokio::test]
async fn an_incomplete_export_says_so_in_its_answer_and_its_file() {
    let desk = Desk::with(&[("a", json!([{"n": 1}]))], true).await;
    assert_eq!(desk.text("a.csv").await, "\u{feff}n,dataset_incomplete\n1,true\n");
    let answer = desk.export(json!({"query": "SELECT count(*) FROM t", "filename": "b.xlsx"})).await.unwrap();
    assert_eq!(answer["complete"], false);
    assert!(answer["warnings"][0].as_str().unwrap().starts_with("DATASET_INCOMPLETE"));
}

#[tokio::test]
async fn a_column_that_changed_type_leaves_the_others_theirs() {
    let desk = Desk::with(&[("a", json!([{"lot": 1, "ok": true, "n": 5}])), ("a", json!([{"lot": "x"}]))], false).await;
    let first: Value = serde_json::from_str(desk.text("a.jsonl").await.lines().next().unwrap()).unwrap();
    assert_eq!(first, json!({"lot": "1", "ok": true, "n": 5}));
}

#[tokio::test]
async fn a_list_that_a_query_passes_on_is_written_as_a_list() {
    let desk = Desk::with(&[("a", json!([{"codes": ["H225", "H319"]}]))], false).await;
    desk.export(json!({"query": "SELECT codes FROM t", "filename": "a.csv"})).await.unwrap();
    assert_eq!(std::fs::read_to_string(desk.folder.path().join("a.csv")).unwrap(), "\u{feff}codes\nH225; H319\n");
}

#[tokio::test]
async fn only_a_workbook_holds_several_tables() {
    let desk = Desk::with(&[("a", json!([{"n": 1}])), ("b", json!([{"m": 2}, {"m": 3}]))], false).await;
    assert!(desk.export(json!({"dataset": "t", "filename": "t.csv"})).await.unwrap_err().ends_with("Tables: t.a, t.b"));
    assert_eq!(desk.export(json!({"dataset": "t", "filename": "t.xlsx"})).await.unwrap()["rowCount"], 3);
    let workbook: Xlsx<_> = calamine::open_workbook(desk.folder.path().join("t.xlsx")).unwrap();
    assert_eq!(workbook.sheet_names(), ["a", "b"]);
}

#[tokio::test]
async fn a_failed_export_leaves_the_old_file_and_nothing_else() {
    let desk = Desk::with(&[("a", json!([{"long": "x".repeat(40_000)}]))], false).await;
    let path = desk.folder.path().join("a.xlsx");
    std::fs::write(&path, "mine").unwrap();
    assert!(desk.export(json!({"dataset": "t", "filename": "a.xlsx"})).await.unwrap_err().starts_with("FILE_EXISTS"));
    let refusal = desk.export(json!({"dataset": "t", "filename": "a.xlsx", "overwrite": true})).await.unwrap_err();
    assert!(refusal.starts_with("TOO_LARGE_FOR_XLSX") && refusal.contains("long in row 1"), "{refusal}");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "mine");
    assert_eq!(std::fs::read_dir(desk.folder.path()).unwrap().count(), 2);

    desk.export(json!({"query": "SELECT 1", "filename": "a.xlsx", "overwrite": true})).await.unwrap();
    assert!(std::fs::read(&path).unwrap().starts_with(b"PK"));
}

#[tokio::test]
async fn articles_become_ris_with_authors_in_order_and_every_caveat() {
    let articles = json!([
        {"pmid": "1", "title": "On salt.", "retracted": true, "journal": "Salt", "year": 2019, "date": "2019 Winter",
         "abstract": "Salt is salty.\nER  - "},
        {"pmid": "2", "title": "On sugar.", "retracted": false},
    ]);
    let authors = json!([
        {"pmid": "1", "position": 2, "family": "Salt Group"},
        {"pmid": "1", "position": 1, "family": "Sample", "given": "Ann", "suffix": "Jr"},
    ]);
    let desk = Desk::with(&[("articles", articles), ("authors", authors)], true).await;
    let first = "TY  - JOUR\nAU  - Sample, Ann, Jr\nAU  - Salt Group,\nTI  - On salt\nT2  - Salt\nPY  - 2019\nAN  - 1\n\
        AB  - Salt is salty. ER -\nN1  - Retracted\n\
        N1  - Exported from an incomplete dataset: some articles are missing\nER  - \n\nTY  - JOUR\nTI  - On sugar\n";
    let all = desk.text("all.ris").await;
    assert!(all.starts_with(first), "{all}");

    let query = "SELECT pmid FROM t.articles WHERE NOT retracted UNION SELECT 3";
    let some = desk.export(json!({"query": query, "filename": "some.ris"})).await.unwrap();
    assert_eq!((&some["rowCount"], &some["errors"][0]["contexts"]), (&json!(1), &json!(["3"])));
    assert!(
        desk.export(json!({"query": "SELECT 1 AS pmid", "filename": "x.ris"}))
            .await
            .unwrap_err()
            .starts_with("NO_ARTICLES")
    );
}

#[test]
fn the_main_list_is_printed_and_the_rest_is_left() {
    let schema = Object::from_iter([("required".into(), json!(["main"]))]);
    let render =
        |mut result: Value| ((CSV.render)(&schema, result.as_object_mut().unwrap()).map_err(|it| it.code), result);
    let (csv, rest) = render(json!({"side": vec![json!({"s": 1}); 11], "main": [{"m": 1}]}));
    assert_eq!((csv.unwrap().as_str(), &rest["side"][0]), ("m\n1", &json!("11 items, which --json gives")));
    let rows = json!([{"a": 1, "c": {"d": "x"}}, {"a": 2, "b": true}]);
    let (csv, rest) = render(json!({"errors": [{"a": 1}, {}, {}], "ids": [1, 2, 3], "result": {"rows": rows}}));
    assert_eq!(csv.unwrap(), "a,b,c_d\n1,,x\n2,true,");
    assert_eq!(rest["ids"], json!([1, 2, 3]));
    assert_eq!(render(json!({"warnings": ["W"], "n": 1})), (Ok("n\n1".into()), json!({"warnings": ["W"]})));
    assert_eq!(render(json!({"rows": []})).0.unwrap(), "");
    let preview = json!({"rows": rows, "dataset": {"name": "t", "tables": [{"rows": 900}]}});
    assert_eq!(render(preview).0.unwrap_err(), "ROWS_IN_DATASET");
}
