//! The crypto tools.

mod coingecko;
mod defillama;
mod dossier;
mod history;
mod limits;
mod rankings;
mod recorded;
mod resolving;

use testbed::Product;
use testbed::upstreams::crypto::DEMO_KEY;

use crate::observe::column;

/// The product with a Demo key, since five requests a minute would make tests slow.
fn product() -> Product {
    crate::product().with("COINGECKO_API_KEY", DEMO_KEY)
}

#[test]
fn the_tools_take_a_small_share_of_the_tool_list() {
    let tools = crate::product().with("SOURCEBOOK_TOOLSETS", "crypto").client().tools();
    assert_eq!(tools.len(), 8);
    assert!(testbed::model_bytes(&tools) <= 4500, "{} bytes", testbed::model_bytes(&tools));
}
