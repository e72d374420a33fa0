//! Benchmark rows of the entrez tools, beside the pubmed peer. Both get the same generated articles.

use serde_json::{Value, json};

use super::{Bench, Cost, Peer, Row, Target, measure};
use crate::upstreams::entrez::generated::pmids;
use crate::{Client, Product};

const RUNS: usize = 15;

pub fn run(bench: &Bench) {
    ten_articles(bench);
    two_hundred_articles(bench);
    whole_sets(bench);
}

fn peer(product: &Product) -> Client {
    Client::connect(Peer::Pubmed.command(product))
}

/// The bytes of the peer's text.
fn peer_fetch(peer: &mut Client, pmids: &[String]) -> usize {
    let answer = peer.call("pubmed_fetch_articles", json!({"pmids": pmids}));
    assert_eq!(answer.data()["articles"].as_array().map(Vec::len), Some(pmids.len()));
    answer.text().len()
}

fn fetch(count: usize) -> Value {
    json!({"operation": "fetch", "ids": pmids(count)})
}

fn ten_articles(bench: &Bench) {
    // A budget that shows all ten, as the peer does.
    let product = bench.product().with("SOURCEBOOK_RESULT_CHARS", "100000");
    let answer = product.client().call("entrez_query", fetch(10));
    assert_eq!(answer.data()["articles"].as_array().map(Vec::len), Some(10));
    Row::new("Text of 10 articles with abstracts", answer.text().len() as f64, "bytes")
        .beside("pubmed", peer_fetch(&mut peer(&product), &pmids(10)) as f64)
        .target(Target::RatioAtMost(1.0))
        .print();
}

fn two_hundred_articles(bench: &Bench) {
    let first_call = |prepare: fn(&Product)| {
        Cost::median_of(RUNS, || {
            let product = bench.product();
            prepare(&product);
            let (answer, cost) = measure(&mut product.client(), |client| client.call("entrez_query", fetch(200)));
            assert_eq!(answer.data()["dataset"]["tables"][0]["rows"], 200);
            cost
        })
    };
    let (ours, installed) =
        (first_call(|_| {}), first_call(|product| assert_eq!(product.run(&["doctor"]).status, Some(0))));
    let theirs = Cost::median_of(RUNS, || measure(&mut peer(&bench.product()), |peer| peer_fetch(peer, &pmids(200))).1);
    Row::new("200 articles: CPU", ours.cpu_ms, "ms")
        .beside("pubmed", theirs.cpu_ms)
        .target(Target::RatioAtMost(0.05))
        .print();
    Row::new("200 articles: CPU, if the empty store already exists", installed.cpu_ms, "ms")
        .beside("pubmed", theirs.cpu_ms)
        .print();
}

fn whole_sets(bench: &Bench) {
    let whole_set = |count: usize| {
        let product = bench.product().with("SOURCEBOOK_CALL_SECONDS", "170");
        let (answer, cost) =
            measure(&mut product.client(), |it| it.call("entrez_data", json!({"term": format!("sample{count}")})));
        assert_eq!((&answer.data()["records"], product.simulator.over_limit()), (&json!(count), 0));
        (answer.bytes(), cost)
    };
    let ((text, structured), ours) = whole_set(10_000);
    let all = pmids(10_000);
    let (_, theirs) =
        measure(&mut peer(&bench.product()), |peer| all.chunks(200).map(|page| peer_fetch(peer, page)).sum::<usize>());
    let row = |what: &str, figure, unit| Row::new(format!("10,000 articles: {what}"), figure, unit);
    row("CPU", ours.cpu_ms, "ms").beside("pubmed", theirs.cpu_ms).target(Target::RatioAtMost(0.1)).print();
    row("wall time", ours.wall_ms, "ms").beside("pubmed", theirs.wall_ms).target(Target::RatioAtMost(0.5)).print();
    row("peak memory", ours.peak_mib, "MiB").beside("pubmed", theirs.peak_mib).target(Target::AtMost(60.0)).print();
    row("answer", (text + structured) as f64, "bytes").target(Target::AtMost(4000.0)).print();

    let (_, tenfold) = whole_set(100_000);
    let row = |what: &str, figure, unit| Row::new(format!("100,000 articles, past the cap: {what}"), figure, unit);
    row("CPU", tenfold.cpu_ms, "ms").beside("10,000", ours.cpu_ms).target(Target::RatioAtMost(12.0)).print();
    row("peak memory", tenfold.peak_mib, "MiB").beside("10,000", ours.peak_mib).target(Target::AtMost(60.0)).print();
}
