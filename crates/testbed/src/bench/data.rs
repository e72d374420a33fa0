//! Benchmark rows of import and export, beside the `sqlite3` shell, which finds no header and checks no type.

use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};

use super::{Bench, Row, measure};
use crate::Product;
use crate::samples::data::write_stock;

pub fn run(bench: &Bench) {
    for rows in [50_000, 500_000] {
        let product = bench.product().with("SOURCEBOOK_CALL_SECONDS", "600");
        write_stock(&product, rows);
        let time = |job: &str, tool: &str, arguments: Value, shell: Option<&[&str]>| {
            let (answer, cost) = measure(&mut product.client(), |client| client.call(tool, arguments));
            assert!(answer.text().contains(&format!(": {rows}\n")), "{}", answer.text());
            let row = Row::new(format!("{job}, {rows} rows of 8 columns"), cost.wall_ms, "ms");
            match shell {
                Some(commands) => row.beside("sqlite3", sqlite3(&product, commands)).print(),
                None => row.print(),
            }
            Row::new(format!("{job}, {rows} rows: peak memory"), cost.peak_mib, "MiB").print();
        };
        let export = |filename| json!({"dataset": "stock", "filename": filename});
        time("Import CSV", "import_file", json!({"filename": "stock.csv"}), Some(&[".import --csv stock.csv stock"]));
        time(
            "Export CSV",
            "export_dataset",
            export("a.csv"),
            Some(&[".mode csv", ".once b.csv", "SELECT * FROM stock"]),
        );
        time("Export xlsx", "export_dataset", export("a.xlsx"), None);
        time("Import xlsx", "import_file", json!({"filename": "a.xlsx"}), None);
    }
}

fn sqlite3(product: &Product, commands: &[&str]) -> f64 {
    let started = Instant::now();
    let status = Command::new("sqlite3").arg("shell.db").args(commands).current_dir(product.project()).status();
    assert!(status.expect("sqlite3 is installed").success());
    started.elapsed().as_secs_f64() * 1000.0
}
