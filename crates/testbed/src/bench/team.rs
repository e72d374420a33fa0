//! Many clients at once over HTTP, each making the same one-article call again and again.

use std::cell::Cell;
use std::time::{Duration, Instant};

use futures::future::join_all;
use serde_json::{Value, json};

use super::{Bench, Peer, Row, Target, Usage};
use crate::upstreams::entrez::generated;
use crate::{HttpConnection, HttpServer};

const CLIENTS: usize = 200;
const CALLS: usize = 100_000;
/// A slow server's rate is taken over this long instead.
const LONGEST_ROUND: Duration = Duration::from_secs(20);

/// The clients of one server, and the call that they make.
struct Crowd {
    server: HttpServer,
    clients: Vec<HttpConnection>,
    call: Value,
    /// Text that only the right answer holds.
    expect: String,
    runtime: tokio::runtime::Runtime,
}

#[derive(Clone, Copy)]
struct Round {
    per_second: f64,
    cpu_ms_per_call: f64,
    errors: usize,
    resident_mib: f64,
}

impl Crowd {
    fn gather(server: HttpServer, token: Option<&str>, call: Value, expect: &str) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let mut clients: Vec<_> =
            (0..CLIENTS).map(|_| token.into_iter().fold(server.connection(), HttpConnection::token)).collect();
        for client in &mut clients {
            assert_eq!(runtime.block_on(client.initialize()).unwrap().status, 200);
        }
        Self { server, clients, call, expect: expect.to_owned(), runtime }
    }

    /// Only right answers count as calls.
    fn round(&mut self, calls: usize) -> Round {
        let (sent, answered, errors) = (Cell::new(0), Cell::new(0), Cell::new(0));
        let (before, started) = (Usage::of(self.server.pid()), Instant::now());
        let keep_calling = async |client: &mut HttpConnection| {
            while sent.replace(sent.get() + 1) < calls {
                let reply = client.post("tools/call", self.call.clone()).await;
                let is_right =
                    reply.is_ok_and(|it| it.body.contains(&self.expect) && !it.body.contains(r#""isError":true"#));
                if is_right { &answered } else { &errors }.update(|count| count + 1);
            }
        };
        let all = join_all(self.clients.iter_mut().map(keep_calling));
        self.runtime.block_on(async { tokio::time::timeout(LONGEST_ROUND, all).await.ok() });
        let (answered, after) = (answered.get() as f64, Usage::of(self.server.pid()));
        Round {
            per_second: answered / started.elapsed().as_secs_f64(),
            cpu_ms_per_call: (after.cpu_ms - before.cpu_ms) / answered,
            errors: errors.get(),
            resident_mib: after.resident_mib,
        }
    }
}

pub fn run(bench: &Bench) {
    let secret = "a benchmark secret of more than 32 characters";
    let product = bench.product().with("MCP_AUTH_MODE", "jwt").with("MCP_AUTH_SECRET_KEY", secret);
    let product = product.with("MCP_HTTP_PORT", "0");
    let (pmids, token) = (generated::pmids(1), product.run(&["token", "--subject", "ada"]).stdout);
    let arguments = json!({"operation": "fetch", "ids": pmids});
    let title = product.client().call("entrez_query", arguments.clone()).data()["articles"][0]["title"].clone();
    let title = title.as_str().unwrap().split(|c: char| !c.is_ascii_alphanumeric() && c != ' ').next().unwrap();

    let call = json!({"name": "entrez_query", "arguments": arguments});
    let mut ours = Crowd::gather(product.serve_http(), Some(token.trim()), call, title);
    let rounds: Vec<_> = (0..10).map(|_| ours.round(CALLS / 10)).collect();
    drop(ours);
    let mean = |figure: fn(&Round) -> f64| rounds.iter().map(figure).sum::<f64>() / rounds.len() as f64;
    let per_second = 1.0 / mean(|round| 1.0 / round.per_second);

    let errors: usize = rounds.iter().map(|round| round.errors).sum();

    // The peer caches nothing, so by default NCBI's limit bounds it. Its quickest setting shows what it can do itself.
    let quickest = [("NCBI_REQUEST_DELAY_MS", "50"), ("NCBI_MAX_CONCURRENT", "16")];
    for (name, settings) in [("pubmed", &[][..]), ("pubmed, least delay", &quickest)] {
        let mut command = Peer::Pubmed.command(&product);
        command.envs(settings.iter().copied());
        let call = json!({"name": "pubmed_fetch_articles", "arguments": {"pmids": pmids}});
        let peer = Crowd::gather(HttpServer::start_on_given_port(command), None, call, title).round(CALLS);
        let measure = format!("One article, repeated by {CLIENTS} HTTP clients");
        Row::new(measure, per_second, "calls/s")
            .beside(name, peer.per_second)
            .target(Target::RatioAtLeast(20.0))
            .print();
        Row::new("Server CPU for each", mean(|round| round.cpu_ms_per_call), "ms")
            .beside(name, peer.cpu_ms_per_call)
            .print();
        Row::new("Errors", errors as f64, "").beside(name, peer.errors as f64).target(Target::AtMost(0.0)).print();
    }
    Row::new(format!("Memory after {CALLS} calls"), rounds[9].resident_mib, "MiB")
        .beside("after a fifth of them", rounds[1].resident_mib)
        .target(Target::RatioAtMost(1.1))
        .print();
}
