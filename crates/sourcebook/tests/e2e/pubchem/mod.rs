//! The pubchem tools.

mod bioactivity;
mod bulk;
mod limits;
mod lookup;
mod records;
mod safety;
mod search;

use serde_json::Value;
use testbed::{Answer, Product};

use crate::observe::column;

const LOOKUP: &str = "pubchem_search_compound_by_identifier";

/// One call on a new server, whose simulator can then be asked what it saw.
fn ask(tool: &str, arguments: Value) -> (Answer, Product) {
    let product = crate::product();
    (product.client().call(tool, arguments), product)
}

fn fields<const N: usize>(row: &Value, names: [&str; N]) -> Value {
    names.iter().map(|name| row[name].clone()).collect()
}

#[test]
fn the_toolset_keeps_to_its_share_of_the_tool_list() {
    let tools = crate::product().with("SOURCEBOOK_TOOLSETS", "pubchem").client().tools();
    let bytes = testbed::model_bytes(&tools);
    assert!(tools.len() == 8 && bytes <= 5000, "{} tools take {bytes} bytes", tools.len());
}
