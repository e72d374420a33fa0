//! Benchmark rows of reading one real page from download to answer, and of searching.

use serde_json::{Value, json};

use super::{Bench, Cost, Peer, Row, Target, measure};
use crate::{Client, Product, Reply, recorded};

/// A chapter of a book about Git, 136 KB.
const PAGE: &str = "pages/html/wcxb-2869.html.gz";

pub fn run(bench: &Bench) {
    one_page(bench);
    later_parts(bench);
    search(bench);
}

fn cost(client: &mut Client, tool: &str, arguments: Value) -> Cost {
    let (answer, cost) = measure(client, |client| client.call(tool, arguments));
    assert!(!answer.is_error() && answer.text().len() > 1000, "{tool}: {:.500}", answer.text());
    cost
}

/// The cost of a server's first page, and the median of further ones. Each is on a host of its own, so none is cached.
fn pages(bench: &Bench, start: impl Fn(&Product) -> Client, tool: &str, root: fn(&Product) -> String) -> [Cost; 2] {
    let product = bench.product();
    let page = String::from_utf8(recorded::read(&recorded::folder().join(PAGE))).unwrap();
    product.simulator.stub("/chapter", Reply::html(page));
    let (mut client, mut site) = (start(&product), 0);
    let mut read = || {
        site += 1;
        cost(&mut client, tool, json!({"url": format!("{}/site{site}.example/chapter", root(&product))}))
    };
    [read(), Cost::median_of(9, read)]
}

fn one_page(bench: &Bench) {
    let own = pages(bench, Product::client, "fetch_content", |_| "https:/".into());
    for (peer, name, tool) in
        [(Peer::Fetch, "mcp-server-fetch", "fetch"), (Peer::DuckDuckGo, "duckduckgo-mcp-server", "fetch_content")]
    {
        let start = |product: &Product| Client::connect(peer.command(product));
        let theirs = pages(bench, start, tool, |product| product.simulator.base().into());
        for (index, which) in ["First page of a server", "Each further page"].into_iter().enumerate() {
            let row = Row::new(format!("{which}: CPU time"), own[index].cpu_ms, "ms");
            row.beside(name, theirs[index].cpu_ms).target(Target::RatioAtMost(0.5)).print();
        }
    }
}

fn later_parts(bench: &Bench) {
    for paragraphs in [2000, 20_000] {
        let product = bench.product();
        let (mut client, url) = (product.client(), format!("https://docs.example/long/{paragraphs}"));
        cost(&mut client, "fetch_content", json!({"url": "https://news.example/long/10"}));
        let first = cost(&mut client, "fetch_content", json!({"url": url}));
        let requests = product.simulator.requests().len();
        let mut again = |arguments: Value| Cost::median_of(9, || cost(&mut client, "fetch_content", arguments.clone()));
        let later = again(json!({"url": url, "offset": 100_000}));
        let passages = again(json!({"url": url, "query": "readings compared"}));
        for (what, cost) in [("A later part", later), ("Passages", passages)] {
            let measure = format!("{what} of a page of {paragraphs} paragraphs: CPU time");
            Row::new(measure, cost.cpu_ms, "ms").beside("its first part", first.cpu_ms).print();
        }
        let more = (product.simulator.requests().len() - requests) as f64;
        Row::new(format!("Requests for those, at {paragraphs} paragraphs"), more, "")
            .target(Target::AtMost(0.0))
            .print();
    }
}

fn search(bench: &Bench) {
    let product = bench.product();
    let (mut client, mut number) = (product.client(), 0);
    let search = Cost::median_of(9, || {
        number += 1;
        cost(&mut client, "search", json!({"query": format!("tides {number}")}))
    });
    Row::new("A new search, its 10 results saved: CPU time", search.cpu_ms, "ms").print();
}
