//! The path of a request, against a server on loopback.

use std::io::Write;
use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use store::Store;
use testbed::{Fault as Trouble, Simulator};
use toolkit::{Call, Caller, Session, Success, ToolError};

use crate::{Answer, Config, Fault, Pace, Reply, Request, Service, Upstream};

const HOUR: Duration = Duration::from_secs(3600);

struct Rig {
    simulator: Simulator,
    folder: tempfile::TempDir,
    service: Service,
}

impl Rig {
    fn new() -> Self {
        let simulator = Simulator::start();
        simulator.stub("api.test/", testbed::Reply::json(&json!(7)));
        Self {
            simulator,
            folder: tempfile::tempdir().unwrap(),
            service: Service::new("Test", Pace::per_second("test", 1000)),
        }
    }

    /// Shares nothing with another but the data folder, like a second process.
    fn process(&self, offline: bool) -> Upstream {
        let config = Config { base: Some(self.simulator.base().parse().unwrap()), offline, ..Config::default() };
        Upstream::new(Store::in_folder(self.folder.path()), config)
    }

    fn request(&self, path: &str) -> Request {
        Request::get(&self.service, "https://api.test/").unwrap().segment(path).cache_for(HOUR)
    }

    async fn get(&self, request: Request) -> Result<Option<u64>, ToolError> {
        get(&self.process(false), &session(), request).await
    }

    fn sent(&self) -> usize {
        self.simulator.requests().len()
    }
}

fn session() -> Session {
    Session::detached(Call::default())
}

async fn get(upstream: &Upstream, session: &Session, request: Request) -> Result<Option<u64>, ToolError> {
    let read = |reply: &Reply| match reply.status {
        404 => Ok(Answer::Absent(None)),
        403 => Err(Fault::Blocked { reason: "it sent a challenge".into(), rest: HOUR }),
        _ => Ok(Answer::Found(Some(reply.json()?))),
    };
    Ok(upstream.fetch(session, request, read).await?.value)
}

fn status(status: u16) -> testbed::Reply {
    testbed::Reply::text("no").status(status)
}

#[tokio::test]
async fn identical_requests_are_sent_once_whether_at_once_later_or_from_another_process() {
    let (rig, session) = (Rig::new(), session());
    rig.simulator.set_delay(Duration::from_millis(100));
    let upstream = rig.process(false);
    assert_eq!(join_all((0..10).map(|_| get(&upstream, &session, rig.request("a")))).await, vec![Ok(Some(7)); 10]);
    assert_eq!(rig.get(rig.request("a")).await, Ok(Some(7)));
    assert_eq!(rig.sent(), 1);
    assert_eq!(rig.simulator.requests()[0].header("user-agent"), Some(Upstream::USER_AGENT));

    let refreshing = Session::detached(Call { refresh: true, ..Call::default() });
    let colleague =
        Session::detached(Call { caller: Caller { subject: "b".into(), ..Caller::default() }, ..Call::default() });
    for session in [refreshing, colleague] {
        get(&upstream, &session, rig.request("a")).await.unwrap();
    }
    assert_eq!(rig.sent(), 3);
}

#[tokio::test]
async fn an_absence_is_cached_and_a_failure_is_not() {
    let rig = Rig::new();
    rig.simulator.inject("", [Trouble::Reply(status(404)), Trouble::Reply(status(400))]);
    assert_eq!((rig.get(rig.request("a")).await, rig.get(rig.request("a")).await), (Ok(None), Ok(None)));
    assert_eq!(rig.get(rig.request("b")).await.unwrap_err().to_string(), "UPSTREAM_REFUSED: Test: HTTP 400. no");
    assert_eq!((rig.get(rig.request("b")).await, rig.sent()), (Ok(Some(7)), 3));
}

#[tokio::test]
async fn each_passing_fault_is_retried_and_named_if_it_lasts() {
    let cases = [
        (Trouble::Reply(status(503)), "UPSTREAM_UNAVAILABLE: Test: HTTP 503"),
        (Trouble::Reply(status(429).header("retry-after", "0")), "UPSTREAM_RATE_LIMITED"),
        (Trouble::Reply(testbed::Reply::html("<html>Oops")), "UPSTREAM_BAD_REPLY: Test: a web page came"),
        (Trouble::Reply(testbed::Reply::text("")), "UPSTREAM_BAD_REPLY: Test: the reply was empty"),
        (Trouble::CutShort, "UPSTREAM_BAD_REPLY: Test: the reply broke off"),
        (Trouble::Reset, "UPSTREAM_BAD_REPLY: Test: the reply broke off"),
        (Trouble::Stall(HOUR), "UPSTREAM_TIMEOUT"),
    ];
    join_all(cases.map(async |(trouble, expected)| {
        let rig = Rig::new();
        let request = |path| rig.request(path).silent_for(Duration::from_secs(3));
        rig.simulator.inject("once", [trouble.clone()]);
        rig.simulator.inject("always", std::iter::repeat(trouble));
        assert_eq!(rig.get(request("once")).await, Ok(Some(7)), "{expected}");
        let error = rig.get(request("always")).await.unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }))
    .await;
}

#[tokio::test]
async fn a_request_that_may_have_been_carried_out_is_not_sent_again() {
    let rig = Rig::new();
    rig.simulator.inject("", [Trouble::CutShort]);
    assert!(rig.get(rig.request("a").at_most_once()).await.unwrap_err().context.starts_with("Not sent again"));
    assert_eq!(rig.sent(), 1);
}

#[tokio::test]
async fn retry_after_and_blocks_hold_for_every_process() {
    let rig = Rig::new();
    rig.simulator.inject("", [Trouble::Reply(status(429).header("retry-after", "1"))]);
    assert_eq!(rig.get(rig.request("a")).await, Ok(Some(7)));
    let requests = rig.simulator.requests();
    assert!(requests[1].arrived - requests[0].arrived >= Duration::from_millis(990));

    for (reply, code) in
        [(status(429).header("retry-after", "900"), "UPSTREAM_RATE_LIMITED"), (status(403), "UPSTREAM_BLOCKED")]
    {
        let rig = Rig::new();
        rig.simulator.inject("", [Trouble::Reply(reply)]);
        for path in ["a", "b"] {
            let error = rig.get(rig.request(path)).await.unwrap_err();
            assert!(error.code == code && error.context.starts_with("Try again in"), "{error}");
        }
        assert_eq!(rig.sent(), 1);
    }
}

#[tokio::test]
async fn a_key_is_sent_but_never_shown_stored_or_part_of_the_cache_key() {
    let rig = Rig::new();
    let keyed = |path| rig.request(path).secret_param("api_key", &"hunter2".into());
    rig.simulator.stub_with("refused", |request| testbed::Reply::text(request.line()).status(400));
    assert!(rig.get(keyed("refused")).await.unwrap_err().context.ends_with("api_key=[secret]"));
    rig.get(keyed("a")).await.unwrap();
    rig.get(rig.request("a")).await.unwrap();
    assert_eq!((rig.sent(), rig.simulator.count("api_key=hunter2")), (2, 2));
    for file in std::fs::read_dir(rig.folder.path().join("cache")).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains("hunter2"));
    }
}

#[tokio::test]
async fn the_size_limit_counts_decompressed_bytes() {
    let rig = Rig::new();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&[vec![b' '; 6 << 20], b"7".to_vec()].concat()).unwrap();
    rig.simulator
        .stub("", testbed::Reply::new("application/json", packer.finish().unwrap()).header("content-encoding", "gzip"));
    assert_eq!(rig.get(rig.request("a").max_bytes(1 << 20)).await.unwrap_err().code, "REPLY_TOO_LARGE");
    // Below the limit, a body too large for memory goes through a file, to the cache and back.
    assert_eq!(
        (rig.get(rig.request("a")).await, rig.get(rig.request("a")).await, rig.sent()),
        (Ok(Some(7)), Ok(Some(7)), 2)
    );
}

#[tokio::test]
async fn offline_gives_stale_entries_with_a_warning_and_sends_nothing() {
    let (rig, session) = (Rig::new(), session());
    let brief = |path| rig.request(path).cache_for(Duration::from_nanos(1));
    rig.get(brief("a")).await.unwrap();
    assert_eq!(get(&rig.process(true), &session, brief("a")).await, Ok(Some(7)));
    assert!(session.problems()[0].starts_with("STALE"));
    assert_eq!(get(&rig.process(true), &session, brief("b")).await.unwrap_err().code, "OFFLINE");
    assert_eq!(rig.sent(), 1);
}

#[tokio::test]
async fn an_unfinished_call_keeps_its_expired_replies_until_it_finishes() {
    let rig = Rig::new();
    let upstream = rig.process(false);
    let run = async |finishes: bool| {
        let session = session();
        get(&upstream, &session, rig.request("a").cache_for(Duration::from_nanos(1))).await.unwrap();
        if !finishes {
            session.unfinished(1, 2, HOUR);
        }
        let success = Success { data: Default::default(), text_only: false, attachments: Vec::new() };
        upstream.call_ended(&session, Ok(&success)).await;
        rig.sent()
    };
    assert_eq!([run(false).await, run(false).await, run(true).await, run(true).await], [1, 1, 1, 2]);
}

#[tokio::test]
async fn a_small_call_is_not_starved_by_a_bulk_one_in_this_or_another_process() {
    let rig = Rig { service: Service::new("Test", Pace::new("test", 1, Duration::from_millis(150))), ..Rig::new() };
    let (upstream, other, bulk_session) = (rig.process(false), rig.process(false), session());
    let bulk = join_all((0..30).map(|row| get(&upstream, &bulk_session, rig.request(&format!("bulk{row}")))));
    let small = async |upstream: &Upstream, path: &str| {
        while rig.sent() < 2 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        get(upstream, &session(), rig.request(path)).await.unwrap();
    };
    tokio::join!(bulk, small(&upstream, "small-near"), small(&other, "small-far"));
    let last_small = rig.simulator.requests().iter().rposition(|request| request.path.contains("small")).unwrap();
    assert!(last_small < 20, "{last_small}");
}

#[tokio::test]
async fn a_wait_past_the_deadline_is_refused_at_once() {
    let rig = Rig { service: Service::new("Test", Pace::new("test", 1, Duration::from_secs(100))), ..Rig::new() };
    rig.get(rig.request("a")).await.unwrap();
    let timed = Session::detached(Call { time_limit: Some(Duration::from_secs(45)), ..Call::default() });
    let error = get(&rig.process(false), &timed, rig.request("b")).await.unwrap_err();
    assert!(error.is_deadline() && error.context.starts_with("Try again in"), "{error}");
}

#[tokio::test]
async fn a_slot_that_lay_unused_counts_from_when_it_was_used() {
    let (rig, session, pacer) = (Rig::new(), session(), crate::pacer::Pacer::default());
    let (store, window, busy) = (Store::in_folder(rig.folder.path()), Duration::from_secs(10), Duration::from_secs(1));
    let request = Request::get(&Service::new("Slow", Pace::new("slow", 1, window)), "https://api.test/").unwrap();
    store.check().await.unwrap();
    let started = std::time::Instant::now();
    let (turn, ()) = tokio::join!(biased; pacer.turn(&store, &session, &request), async { std::thread::sleep(busy) });
    pacer.settle(&store, &request, &turn.unwrap(), Duration::ZERO).await;
    let Ok(store::Claim::Wait(wait)) = store.slots().claim(&request.paces, 1).await else { panic!("no wait") };
    assert!(started.elapsed() + wait >= busy + window, "{wait:?}");
}
