//! Benchmark rows of the crypto tools.

use serde_json::{Value, json};

use super::{Bench, Cost, Row, Target, measure};
use crate::upstreams::crypto::{DEMO_KEY, coin_list, protocol_history, protocol_list};
use crate::{Client, Reply, recorded};

/// web3-research-mcp cannot be installed. These are the lowest of its earlier figures for the same search.
const PEER_FIRST_CPU_MS: f64 = 220.0;
const PEER_REPEAT_MS: f64 = 10.0;

fn cost(client: &mut Client, tool: &str, arguments: &Value, expect: &str) -> Cost {
    let (answer, cost) = measure(client, |client| client.call(tool, arguments.clone()));
    assert!(!answer.is_error() && answer.text().contains(expect), "{}", answer.text());
    cost
}

fn search(client: &mut Client) -> Cost {
    cost(client, "defillama_search", &json!({"query": "aave"}), "Lending")
}

pub fn run(bench: &Bench) {
    searches(bench);
    history(bench);
    dossiers(bench);
}

fn searches(bench: &Bench) {
    let chains = recorded::reply("defillama", "chains");
    let with_list = |list: &Reply| {
        let product = bench.product();
        product.simulator.stub("llama.fi/protocols", list.clone());
        product.simulator.stub("v2/chains", chains.clone());
        product
    };
    let list = recorded::reply("defillama", "protocols-full");
    let first = Cost::median_of(7, || search(&mut with_list(&list).client()));
    Row::new("First protocol search over 4,047 rows, CPU", first.cpu_ms, "ms")
        .against_earlier("web3", PEER_FIRST_CPU_MS)
        .target(Target::RatioAtMost(0.2))
        .print();

    let product = with_list(&list);
    let mut client = product.client();
    search(&mut client);
    let sent = product.simulator.requests().len();
    let repeat = Cost::median_of(7, || search(&mut client));
    Row::new("The same search again", repeat.wall_ms, "ms").against_earlier("web3", PEER_REPEAT_MS).print();
    let second = Cost::median_of(7, || search(&mut product.client()));
    Row::new("The same search from another process, CPU", second.cpu_ms, "ms").print();
    let more = product.simulator.requests().len() - sent;
    Row::new("The same search from another process", more as f64, "requests").target(Target::AtMost(0.0)).print();

    let tenfold = protocol_list(40_470);
    let large = Cost::median_of(3, || search(&mut with_list(&tenfold).client()));
    Row::new("First protocol search over 40,470 rows, CPU", large.cpu_ms, "ms")
        .beside("4,047 rows", first.cpu_ms)
        .print();
}

fn history(bench: &Bench) {
    let product = bench.product();
    product.simulator.stub("/protocol/uniswap", protocol_history(113_000_000));
    let arguments = json!({"kind": "tvl", "id": "uniswap", "days": 3000});
    let read = cost(&mut product.client(), "crypto_history", &arguments, "largestDrawdown");
    Row::new("A 113 MB protocol history, peak memory", read.peak_mib, "MiB").target(Target::AtMost(100.0)).print();
    Row::new("A 113 MB protocol history, CPU", read.cpu_ms, "ms").print();
}

fn dossiers(bench: &Bench) {
    let ten = ["aave", "UNI", "lido", "BTC", "ETH", "ARB", "pepe", "tether", "curve-finance", "maker"];
    for (what, ids) in [("one token", &ten[..1]), ("ten tokens", &ten[..])] {
        let product = bench.product().with("COINGECKO_API_KEY", DEMO_KEY);
        product.simulator.stub("coins/list", coin_list(20_000));
        product.simulator.stub("llama.fi/protocols", protocol_list(8000));
        let first = cost(&mut product.client(), "token_dossier", &json!({"ids": ids}), "capToTvl");
        Row::new(format!("First dossier of {what} among 20,000 coins and 8,000 protocols, CPU"), first.cpu_ms, "ms")
            .print();
        Row::new(
            format!("First dossier of {what}"),
            product.simulator.count("coingecko.com") as f64,
            "CoinGecko requests",
        )
        .print();
    }
}
