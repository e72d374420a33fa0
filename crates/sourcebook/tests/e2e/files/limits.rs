//! The limits of import and export, under caps on memory and time.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use testbed::Product;

const MIB: usize = 1 << 20;

/// The rows imported, or the error's message.
fn import(product: &Product, filename: &str, content: impl AsRef<[u8]>) -> Value {
    std::fs::write(product.project().join(filename), content).unwrap();
    let answer = product.client().call("import_file", json!({"filename": filename}));
    if answer.is_error() {
        answer.error()["message"].clone()
    } else {
        answer.data()["dataset"]["tables"][0]["rows"].clone()
    }
}

fn capped(memory_mib: u32) -> Product {
    crate::product().with("SOURCEBOOK_CALL_SECONDS", "170").capped(memory_mib, 60)
}

/// A workbook of one sheet, in which `<c t="s"><v>0</v></c>` is a cell that holds `shared`.
fn workbook(rows: &str, after_rows: &str, shared: &str) -> Vec<u8> {
    let link = |id, kind, target| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="{id}" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        ("_rels/.rels", link("w", "officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("s", "worksheet", "worksheets/sheet1.xml")),
        ("xl/workbook.xml", r#"<workbook xmlns:r="r"><sheets><sheet name="A" r:id="s"/></sheets></workbook>"#.into()),
        ("xl/sharedStrings.xml", format!("<sst><si><t>{shared}</t></si></sst>")),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData>{after_rows}</worksheet>")),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A row for each line, with the shared text in one column.
fn rows(lines: u32, column: &str) -> String {
    (1..=lines).map(|line| format!(r#"<row r="{line}"><c r="{column}{line}" t="s"><v>0</v></c></row>"#)).collect()
}

#[test]
fn a_file_past_its_size_is_refused() {
    let product = capped(256);
    for (filename, start, mib) in [("a.csv", "", 200), ("a.pdf", "%PDF-1.4\n", 64), ("a.txt", "Words. ", 32)] {
        let mut file = std::fs::File::create(product.project().join(filename)).unwrap();
        file.write_all(start.repeat(1000).as_bytes()).and_then(|()| file.set_len((mib * MIB + 1) as u64)).unwrap();
        let refusal = product.client().call("import_file", json!({"filename": filename}));
        let names_the_limit =
            [format!("{mib} MiB"), (mib * MIB).to_string()].iter().any(|it| refusal.text().contains(it));
        assert!(refusal.code().ends_with("_TOO_LARGE") && names_the_limit, "{refusal:?}");
    }
}

#[test]
fn a_csv_file_may_be_larger_than_memory() {
    let row = format!("{}\n", "x".repeat(1000));
    assert_eq!(import(&capped(80), "a.csv", format!("Note\n{}", row.repeat(100_000))), 100_000);
}

#[test]
fn a_table_has_limits_of_columns_and_cells() {
    let product = capped(512);
    let names = |count| (0..count).map(|n| format!("c{n}")).collect::<Vec<_>>().join(",");
    assert_eq!(import(&product, "a.csv", format!("{0}\n{0}\n", names(1000))), 1);
    assert_eq!(import(&product, "b.csv", names(1001)), "A table may have 1000 columns");
    let fields: Vec<_> = (0..1001).map(|n| format!("\"c{n}\":1")).collect();
    assert_eq!(import(&product, "c.jsonl", format!("{{{}}}", fields.join(","))), "A table may have 1000 columns");
    let too_many = "A table may have 25000000 cells";
    assert_eq!(import(&product, "d.csv", format!("{}\n{}", names(1000), "x\n".repeat(25_001))), too_many);
    assert_eq!(import(&product, "e.xlsx", workbook(&rows(26_000, "ALL"), "", "x")), too_many);
}

#[test]
fn a_row_has_a_limit_that_also_ends_an_unclosed_quote() {
    let (product, long) = (capped(320), "x".repeat(16 * MIB));
    assert_eq!(import(&product, "a.csv", format!("Note\n{}\n", &long[100..])), 1);
    assert_eq!(import(&product, "b.csv", format!("Note\n{long}x\n")), "A row may take 16 MiB");
    assert_eq!(import(&product, "c.jsonl", format!("\"{long}\"")), "A row may take 16 MiB");
    let unclosed = import(&product, "d.csv", format!("Note\n\"{long}\n{long}\n"));
    assert_eq!(unclosed, "A quote opens on line 2 and is never closed");
}

#[test]
fn a_small_workbook_cannot_become_a_huge_table() {
    let (product, long) = (capped(1024), "x".repeat(MIB));
    assert_eq!(import(&product, "a.xlsx", workbook(&rows(3, "A"), "", &long)), 2);
    let too_much = "A sheet may have 400 MiB of text";
    assert_eq!(import(&product, "b.xlsx", workbook(&rows(401, "A"), "", &long)), too_much);
    let numbers: String =
        (2..=401).map(|line| format!(r#"<row r="{line}"><c r="B{line}"><v>1</v></c></row>"#)).collect();
    let merged = workbook(&(rows(1, "A") + &numbers), r#"<mergeCells><mergeCell ref="A1:A401"/></mergeCells>"#, &long);
    assert_eq!(import(&product, "c.xlsx", merged), too_much);

    // The archive's last entry says what the sheet unpacks to.
    let mut packed = workbook(&rows(3, "A"), "", "x");
    let entry = packed.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    packed[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_eq!(import(&product, "d.xlsx", packed), "A workbook may unpack to 1024 MiB");
}

#[test]
fn an_export_with_no_folder_has_a_limit() {
    let product = capped(512);
    let server = product.serve_http();
    let mut client = server.client();
    let mut export = |rows| {
        let query = format!(
            "WITH n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n LIMIT {rows}) SELECT hex(zeroblob(1 << 19)) FROM n"
        );
        client.call("export_dataset", json!({"query": query, "filename": "a.csv"}))
    };
    assert_eq!(export(31).data()["rowCount"], 31);
    assert_eq!(export(32).code(), "EXPORT_TOO_LARGE");
    let endless = "WITH n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT hex(zeroblob(16000)) FROM n";
    assert_eq!(
        client.call("export_dataset", json!({"query": endless, "filename": "a.csv"})).code(),
        "EXPORT_TOO_LARGE"
    );
}

#[test]
#[ignore = "takes 30 s"]
fn an_endless_query_ends_on_the_command_line_too_and_leaves_no_file() {
    let product = capped(128);
    let endless = "WITH n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n";
    let run = product.run(&["export-dataset", "--query", endless, "--filename", "a.csv"]);
    assert!(run.stderr.contains("The query was stopped after 30 s"), "{run:?}");
    assert_eq!(product.project().read_dir().unwrap().count(), 0);
}
