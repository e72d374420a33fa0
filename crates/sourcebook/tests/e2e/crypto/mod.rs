//! The crypto tools.

mod dossier;
mod history;

use serde_json::Value;
use testbed::Product;
use testbed::upstreams::crypto::DEMO_KEY;

/// The product with a Demo key, since five requests a minute would make tests slow.
fn product() -> Product {
    crate::product().with("COINGECKO_API_KEY", DEMO_KEY)
}

/// One field of each row.
fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap_or_else(|| panic!("not a list: {rows}")).iter().map(|row| row[field].clone()).collect()
}
