//! The NCBI tools.

mod blast;
mod cite;
mod data;
mod fulltext;
mod limits;
mod query;
mod search;

use serde_json::Value;

/// A product whose key lets it send 10 requests a second, so that tests wait less.
fn product() -> testbed::Product {
    crate::product().with("NCBI_API_KEY", "simulated-key")
}

/// One field of every row, as text.
fn column(rows: &Value, name: &str) -> Vec<String> {
    let text = |row: &Value| row[name].as_str().map_or_else(|| row[name].to_string(), str::to_owned);
    rows.as_array().unwrap_or_else(|| panic!("not a list: {rows}")).iter().map(text).collect()
}
