//! The web and you toolsets.

mod fetch;
mod limits;
mod providers;
mod robots;
mod search;
mod you;

use serde_json::Value;
use testbed::{Answer, Product};

/// The product with these search providers only.
fn searching(providers: &str) -> Product {
    crate::product().with("SOURCEBOOK_SEARCH_PROVIDERS", providers)
}

/// One field of each result.
fn column<'a>(answer: &'a Answer, field: &str) -> Vec<&'a Value> {
    answer.data()["results"].as_array().unwrap().iter().map(|result| &result[field]).collect()
}

fn provider(answer: &Answer) -> &str {
    answer.data()["source"]["provider"].as_str().unwrap()
}

fn fetch(product: &Product, url: &str) -> Answer {
    product.client().call("fetch_content", serde_json::json!({"url": url}))
}

fn redirect(status: u16, to: &str) -> testbed::Reply {
    testbed::Reply::text("").status(status).header("location", to)
}

#[test]
fn the_two_default_tools_keep_to_their_share_of_the_tool_list() {
    let tools = crate::product().with("SOURCEBOOK_TOOLSETS", "web,you").client().tools();
    let names: Vec<_> = tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["search", "fetch_content"]);
    let parts = tools.iter().flat_map(|tool| ["name", "description", "inputSchema"].map(|part| tool[part].to_string()));
    let size: usize = parts.map(|part| part.len()).sum();
    assert!(size <= 2000, "{size} bytes");
}
