//! Replicas that share nothing but PostgreSQL.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::{Value, json};
use testbed::upstreams::entrez::generated;
use testbed::{Answer, HttpClient, HttpServer, Product, eventually, peak_per_second, postgres, samples};

use super::{mint, with_tokens};

/// Three replicas on an empty database, each with a disk of its own.
struct Cluster {
    replicas: Vec<HttpServer>,
    token: String,
    product: Product,
}

impl Cluster {
    fn start() -> Self {
        let product = with_tokens().with("SOURCEBOOK_STORE", postgres::new_database());
        let replica = |number: u8| {
            let mut command = product.command();
            command.env("SOURCEBOOK_HOME", product.home().join(number.to_string()));
            HttpServer::start(command)
        };
        Self { replicas: (0..3).map(replica).collect(), token: mint(&product, &["--subject", "ada"]), product }
    }

    /// A client of the replica whose turn it is.
    fn client(&self, turn: usize) -> HttpClient {
        self.replicas[turn % self.replicas.len()].connection().token(&self.token).blocking()
    }

    fn report(&self, turn: usize, research: &Value) -> String {
        let export = self.client(turn).call("export_report", json!({"research": research}));
        self.client(turn + 1).read(export.data()["uri"].as_str().unwrap()).unwrap()
    }
}

fn plan(client: &mut HttpClient) -> Value {
    client.call("create_research_plan", json!({"topic": "Trials", "sections": ["evidence"]})).data()["research"].clone()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn three_replicas_on_postgres_finish_one_research_within_ncbis_limit() {
    let (cluster, pmids) = (Cluster::start(), generated::pmids(12));
    let fetch = |turn, pmid| cluster.client(turn).call("entrez_query", json!({"operation": "fetch", "ids": [pmid]}));
    // These first calls also race to create the tables.
    let articles: Vec<_> = std::thread::scope(|scope| {
        let calls: Vec<_> =
            pmids.iter().enumerate().map(|(turn, pmid)| scope.spawn(move || fetch(turn, pmid))).collect();
        calls.into_iter().map(|call| call.join().unwrap().data()["articles"][0].clone()).collect()
    });
    assert_eq!(fetch(1, &pmids[0]).data()["articles"][0], articles[0]);
    assert_eq!(cluster.product.simulator.requests().len(), 12, "one replica's cache entry serves another");

    let mut turns = 0..;
    let mut call = |tool, arguments| cluster.client(turns.next().unwrap()).call(tool, arguments).data().clone();
    let research = plan(&mut cluster.client(2));
    let cite = |resource: &Value, quote: &Value| json!({"research": research, "section": "evidence", "claim": "It was studied", "resource": resource, "quote": quote});
    for article in &articles {
        call("add_finding", cite(&article["resource"], &article["title"]));
    }
    let bulk = call("entrez_query", json!({"operation": "fetch", "ids": generated::pmids(60)}));
    let query = format!("SELECT count(*) AS articles FROM {}.articles", bulk["dataset"]["name"].as_str().unwrap());
    for _ in 0..3 {
        assert_eq!(call("sql", json!({"query": query}))["rows"], json!([{"articles": 60}]));
    }
    let hits = call("list_resources", json!({"research": research, "query": articles[5]["title"]}));
    assert!(
        hits["resources"].as_array().unwrap().iter().any(|hit| hit["resource"] == articles[5]["resource"]),
        "{hits}"
    );
    call("update_status", json!({"research": research, "section": "evidence", "status": "completed"}));
    assert_eq!(call("create_research_plan", json!({"research": research}))["status"], "completed");
    let report = cluster.report(0, &research);
    assert!(pmids.iter().all(|pmid| report.contains(pmid)), "{report}");

    let simulator = &cluster.product.simulator;
    assert!(simulator.over_limit() == 0 && peak_per_second(&simulator.requests()) <= 3);
}

/// Ends the writers, also if the test fails.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

#[test]
#[ignore = "needs PostgreSQL, and stops it"]
fn killing_a_replica_or_postgres_loses_no_acknowledged_write() {
    let mut cluster = Cluster::start();
    let research = plan(&mut cluster.client(0));
    let (stop, acknowledged, failures) = (AtomicBool::new(false), Mutex::new(Vec::new()), Mutex::new(Vec::new()));
    let write = |writer: usize, mut clients: Vec<HttpClient>| {
        for turn in (writer..).take_while(|_| !stop.load(SeqCst)) {
            let question = format!("Is it w{writer}n{turn}x?");
            let arguments = json!({"research": research, "section": "evidence", "question": question});
            let call = json!({"name": "add_finding", "arguments": arguments});
            match clients[turn % 3].try_post("tools/call", call).map(|reply| Answer(reply.outcome().unwrap())) {
                Ok(answer) if answer.is_error() => failures.lock().unwrap().push(answer.code()),
                Ok(_) => acknowledged.lock().unwrap().push(question),
                Err(_) => {}
            }
        }
    };
    let await_more_writes = || {
        let wanted = acknowledged.lock().unwrap().len() + 30;
        eventually("more writes", || (acknowledged.lock().unwrap().len() >= wanted).then_some(()));
    };
    std::thread::scope(|scope| {
        let _stop = StopOnDrop(&stop);
        for writer in 0..3 {
            let clients = (0..3).map(|turn| cluster.client(turn)).collect();
            scope.spawn(move || write(writer, clients));
        }
        await_more_writes();
        drop(cluster.replicas.pop());
        await_more_writes();
        assert_eq!(*failures.lock().unwrap(), Vec::<String>::new());

        // As in a crash: no checkpoint, and recovery from the log.
        postgres::control(&["stop", "-m", "immediate"]);
        let probes = ["/readyz", "/healthz"].map(|path| cluster.client(0).get(path).status);
        postgres::control(&["start"]);
        assert_eq!(probes, [503, 200]);
        await_more_writes();
    });
    assert!(failures.lock().unwrap().iter().all(|code| code == "STORE_UNAVAILABLE"), "{failures:?}");

    // A restart while nothing is going on costs not even one call.
    postgres::control(&["restart", "-m", "fast"]);
    let report = cluster.report(0, &research);
    let lost: Vec<_> = acknowledged.into_inner().unwrap().into_iter().filter(|it| !report.contains(it)).collect();
    assert!(lost.is_empty(), "{lost:?}");
    assert_eq!(cluster.client(1).get("/readyz").status, 200);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn every_tool_works_on_postgres() {
    for sample in samples::all().into_iter().filter(|sample| !sample.large) {
        let (product, arguments) =
            sample.set_up_on(crate::product().with("SOURCEBOOK_STORE", postgres::new_database()));
        let answer = product.client().call(sample.tool, arguments);
        let text = answer.text();
        assert!(
            !answer.is_error() && text.contains(sample.expect) && !text.contains("UNAVAILABLE"),
            "{}: {text}",
            sample.tool
        );
        assert!(!product.home().join("library.db").exists());
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_over_tls_is_verified_and_its_password_never_shows() {
    let (by_address, root) = (postgres::new_database(), postgres::root_certificate());
    let (url, password) = (by_address.replace("127.0.0.1", "localhost"), by_address.split([':', '@']).nth(2).unwrap());
    for (url, problem) in [
        (format!("{url}?sslmode=verify-full&sslrootcert={root}"), ""),
        (format!("{url}?sslmode=require"), "sslrootcert"),
        (format!("{by_address}?sslrootcert={root}"), "not valid for name"),
        (format!("{url}?sslrootcert={root}.gone"), "certificates to trust"),
        (url.replace(password, &format!("{password}x")), "password authentication failed"),
        (format!("{url}?nonsense=1"), "SOURCEBOOK_STORE"),
    ] {
        let run = crate::product().with("SOURCEBOOK_STORE", url).with("MCP_LOG_LEVEL", "trace").run(&["sql"]);
        assert!((run.status == Some(0)) == problem.is_empty() && run.stderr.contains(problem), "{run:?}");
        assert!(!format!("{run:?}").contains(password), "{run:?}");
    }
}
