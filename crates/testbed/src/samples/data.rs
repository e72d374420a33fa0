//! Sample calls of the data tools.

use std::fmt::Write;

use serde_json::{Value, json};

use super::Sample;
use crate::Product;

/// Writes `stock.csv`, with eight columns of every type.
pub fn write_stock(product: &Product, rows: u64) {
    let mut csv = String::from("Item,Name,CAS,Lot,Mass,Received,Sealed,Note\n");
    for item in 1..=rows {
        let mixed = item.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 24;
        let cas = format!("{}-{:02}-{}", 50 + mixed % 99_000, mixed % 97, mixed % 10);
        let (mass, sealed) = ((mixed % 100_000) as f64 / 100.0, mixed % 3 == 0);
        let received = format!("2024-{:02}-{:02}", 1 + mixed % 12, 1 + mixed % 28);
        let note = if item % 4 == 0 { "Keep cool and dry" } else { "" };
        writeln!(csv, "{item},\"2,3-compound {mixed:x}\",{cas},{:05},{mass},{received},{sealed},{note}", mixed % 9973)
            .unwrap();
    }
    std::fs::write(product.project().join("stock.csv"), csv).unwrap();
}

fn saved<const ROWS: u64>(product: &Product, _: &mut Value) {
    write_stock(product, ROWS);
}

fn imported<const ROWS: u64>(product: &Product, _: &mut Value) {
    write_stock(product, ROWS);
    product.run(&["import-file", "--filename", "stock.csv", "--json"]).json();
}

pub fn all() -> Vec<Sample> {
    let import = |expect| Sample::new("import_file", json!({"filename": "stock.csv"}), expect);
    let count = |expect| Sample::new("sql", json!({"query": "SELECT count(Mass) AS n FROM stock"}), expect);
    let export = json!({"dataset": "stock", "filename": "out.xlsx", "overwrite": true});
    let export = |expect| Sample::new("export_dataset", export.clone(), expect);
    vec![
        import("rows: 100").prepared_by(saved::<100>),
        import("rows: 100000").prepared_by(saved::<100_000>).large(),
        count("n: 100").prepared_by(imported::<100>),
        count("n: 100000").prepared_by(imported::<100_000>).large(),
        export("rowCount: 100").prepared_by(imported::<100>),
        export("rowCount: 100000").prepared_by(imported::<100_000>).large(),
    ]
}
