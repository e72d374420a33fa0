//! What the shared store gives: one cache and one rate limit for every copy.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Bench, Peer, Row, Target, median};
use crate::upstreams::entrez::generated::pmids;
use crate::{Client, Product, peak_per_second};

const COPIES: usize = 3;
const CALLS_EACH: usize = 20;
const REPEATS: usize = 25;

struct Server {
    start: fn(&Product) -> Client,
    fetch: fn(&str) -> (&'static str, Value),
}

const OURS: Server =
    Server { start: Product::client, fetch: |id| ("entrez_query", json!({"operation": "fetch", "ids": [id]})) };
const THEIRS: Server = Server {
    start: |product| Client::connect(Peer::Pubmed.command(product)),
    fetch: |id| ("pubmed_fetch_articles", json!({"pmids": [id]})),
};

impl Server {
    fn fetch_article(&self, client: &mut Client, id: &str) {
        let (tool, arguments) = (self.fetch)(id);
        assert_eq!(client.call(tool, arguments).data()["articles"][0]["pmid"], id);
    }

    /// The time of one repeat, and the requests that it makes.
    fn repeat(&self, product: &Product, delay: Duration) -> (f64, f64) {
        let (mut client, id) = ((self.start)(product), &pmids(1)[0]);
        product.simulator.set_delay(delay);
        self.fetch_article(&mut client, id);
        let time = after_rest(&mut client, |client| self.fetch_article(client, id));
        (time, (product.simulator.requests().len() - 1) as f64 / REPEATS as f64)
    }

    /// The most requests in a sliding second, and the mean rate after the first burst.
    fn copies(&self, product: &Product) -> (f64, f64) {
        let (ids, mut clients) = (pmids(COPIES * CALLS_EACH), [(); COPIES].map(|()| (self.start)(product)));
        std::thread::scope(|scope| {
            for (client, ids) in clients.iter_mut().zip(ids.chunks(CALLS_EACH)) {
                scope.spawn(move || ids.iter().for_each(|id| self.fetch_article(client, id)));
            }
        });
        let requests = product.simulator.requests();
        let steady = &requests[COPIES - 1..];
        let seconds = (steady[steady.len() - 1].arrived - steady[0].arrived).as_secs_f64();
        (peak_per_second(&requests) as f64, (steady.len() - 1) as f64 / seconds)
    }
}

/// The median time to an answer's last byte, after a rest so long that the peer's own pacing is no part of it.
fn after_rest(client: &mut Client, ask: impl Fn(&mut Client)) -> f64 {
    median((0..REPEATS).map(|_| {
        std::thread::sleep(Duration::from_millis(400));
        let asked = Instant::now();
        ask(client);
        (client.last_arrival - asked).as_secs_f64() * 1000.0
    }))
}

pub fn run(bench: &Bench) {
    let repeats = |delay_ms| [OURS, THEIRS].map(|it| it.repeat(&bench.product(), Duration::from_millis(delay_ms)));
    let ([ours, theirs], [ours_delayed, theirs_delayed]) = (repeats(0), repeats(100));
    for (case, ours, theirs) in [("", ours, theirs), (", with 100 ms of upstream delay", ours_delayed, theirs_delayed)]
    {
        Row::new(format!("A repeated one-article call{case}"), ours.0, "ms")
            .beside("pubmed", theirs.0)
            .target(Target::RatioAtMost(0.1))
            .print();
    }
    let ping = after_rest(&mut bench.product().client(), |client| assert!(client.request("ping", json!({})).is_ok()));
    Row::new("A repeated one-article call", ours.0, "ms").beside("a `ping`", ping).print();
    Row::new("A repeated one-article call", ours.1, "requests")
        .beside("pubmed", theirs.1)
        .target(Target::AtMost(0.0))
        .print();

    let (ours, theirs) = (OURS.copies(&bench.product()), THEIRS.copies(&bench.product()));
    let row = |what: &str, figure| Row::new(format!("Three copies at NCBI: {what}"), figure, "requests");
    row("most in a sliding second", ours.0).beside("pubmed", theirs.0).target(Target::AtMost(3.0)).print();
    row("mean in a second", ours.1).target(Target::AtLeast(2.6)).print();
}
