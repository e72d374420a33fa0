//! The crypto tools.

mod coingecko;
mod defillama;
mod dossier;
mod history;
mod rankings;
mod recorded;
mod resolving;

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

#[test]
fn the_tools_take_a_small_share_of_the_tool_list() {
    let tools = crate::product().with("SOURCEBOOK_TOOLSETS", "crypto").client().tools();
    assert_eq!(tools.len(), 8);
    assert!(testbed::model_bytes(&tools) <= 4500, "{} bytes", testbed::model_bytes(&tools));
}
