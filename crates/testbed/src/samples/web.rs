//! Sample calls of the web tools.

use serde_json::json;

use super::Sample;
use crate::upstreams::web::{BRAVE_KEY, SEARXNG_URL, YOU_KEY};

pub fn all() -> Vec<Sample> {
    let search = || Sample::new("search", json!({"query": "tides"}), "https://docs.example/on/tides/1");
    let only = |provider| search().with("SOURCEBOOK_SEARCH_PROVIDERS", provider);
    let paid = |tool, arguments, expect| Sample::new(tool, arguments, expect).with("YDC_API_KEY", YOU_KEY);
    let long = "https://docs.example/long/20000";
    vec![
        search(),
        only("brave").with("BRAVE_API_KEY", BRAVE_KEY),
        search().with("SEARXNG_URL", SEARXNG_URL),
        Sample::new("search", json!({"query": "tides", "searchType": "videos"}), "/on/tides/1"),
        Sample::new("search", json!({"query": "tides", "count": 100}), "Report 1 on tides").large(),
        Sample::new("fetch_content", json!({"url": "https://docs.example/on/tides/1"}), "a steady rise of 11 percent"),
        Sample::new("fetch_content", json!({"url": long}), "Paragraph 1 ").large(),
        Sample::new("fetch_content", json!({"url": long, "query": "paragraph 19999"}), "Paragraph 19999").large(),
        paid("you_search", json!({"query": "tides", "count": 3, "extraction": "highlights"}), "Report 2 on tides"),
        paid("you_express", json!({"input": "Did tides rise?"}), "It rose by 12 percent"),
        paid("you_contents", json!({"urls": ["https://docs.example/a"]}), "The text of https://docs.example/a"),
    ]
}
