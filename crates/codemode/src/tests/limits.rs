use std::time::Duration;

use super::*;

#[tokio::test]
async fn a_script_that_never_yields_is_stopped_and_its_thread_ends() {
    let running_time = Duration::from_millis(200);
    // With one turn, each script can start only once the thread of the last has ended.
    let bench = Bench::with(Limits { running_time, concurrent_scripts: 1, ..Limits::default() });
    for code in [
        "while (true) {}",
        "for (;;) try { for (;;) {} } catch {} finally { continue }",
        "for (;;) await null",
        "const again = () => Promise.resolve().then(again, again); await again()",
        "for (;;) new Promise(() => { for (;;) {} }).catch(() => {})",
        "/^(a+)+$/.test('a'.repeat(60) + 'b')",
        "({toJSON() { for (;;) {} }})",
        "throw {get message() { for (;;) {} }}",
        "while (true) {}",
    ] {
        let failure = bench.failure(code).await.to_string();
        assert!(failure.starts_with("SCRIPT_TIME_LIMIT: A script may compute for 0.2 s"), "{code}: {failure}");
    }
}

#[tokio::test]
async fn a_loop_over_slow_built_ins_gives_up_its_turn() {
    let running_time = Duration::from_millis(300);
    let bench = Bench::with(Limits { running_time, concurrent_scripts: 1, ..Limits::default() });
    // Left to the engine's own checks, each of these would hold the only turn for longer than the next call waits.
    for endless in [
        "while (!s.includes('worx')) {}",
        "for (;;) try { s.split(' ', 1e6) } catch {}",
        "for (;;) JSON.parse(JSON.stringify(s))",
        "for (;;) await s.toUpperCase()",
    ] {
        let failure = bench.failure(&format!("const s = 'word '.repeat(2e6);\n{endless}")).await;
        assert_eq!(failure.code(), "SCRIPT_TIME_LIMIT", "{endless}");
        let next = Call { time_limit: Some(Duration::from_secs(20)), ..Call::default() };
        assert_eq!(bench.run_as(next, "1").await.expect(endless).text(), "result: 1");
    }
}

#[tokio::test]
async fn each_limit_is_named() {
    let bench = Bench::with(Limits { memory_bytes: 8 << 20, json_bytes: 64 << 10, calls: 20, ..Limits::default() });
    for (code, error) in [
        ("const a = []; for (;;) a.push({n: a.length})", "SCRIPT_MEMORY_LIMIT: A script may hold 8 MiB"),
        ("let a = null; for (;;) a = {a}", "SCRIPT_MEMORY_LIMIT"),
        ("let s = 'x'; for (;;) s += s", "SCRIPT_MEMORY_LIMIT"),
        ("new Uint8Array(1e9)", "SCRIPT_MEMORY_LIMIT"),
        ("const f = () => f() + 1; f()", "SCRIPT_STACK_LIMIT: A script may use 2048 KiB"),
        ("const f = async () => await f(); await f()", "SCRIPT_STACK_LIMIT"),
        ("JSON.parse('['.repeat(1e6))", "SCRIPT_STACK_LIMIT"),
        ("eval('('.repeat(1e5))", "SCRIPT_STACK_LIMIT"),
        ("await new Promise(() => {})", "SCRIPT_STALLED"),
        ("await tools.note(); await new Promise(() => {})", "SCRIPT_STALLED"),
        ("for (;;) try { await tools.note() } catch {}", "SCRIPT_CALL_LIMIT: A script may make 20 tool calls"),
        ("'x'.repeat(1e5)", "SCRIPT_OUTPUT_LIMIT: A script's result may take 64 KiB"),
        ("let a = []; for (let n = 0; n < 200; n++) a = [a]; a", "SCRIPT_OUTPUT_LIMIT"),
        ("await tools.repeat_word({word: 'x'.repeat(1e5)})", "SCRIPT_OUTPUT_LIMIT: A call's arguments"),
    ] {
        let failure = bench.failure(code).await.to_string();
        assert!(failure.starts_with(error), "{code}: {failure}");
    }
    assert_eq!(bench.world.notes.load(SeqCst), 1 + 20);
    assert_eq!(bench.failure("for (;;) tools.note()").await.code(), "SCRIPT_MEMORY_LIMIT");
}

#[tokio::test]
async fn logs_past_their_limit_are_counted() {
    let bench = Bench::with(Limits { log_bytes: 1 << 10, ..Limits::default() });
    let answer = bench.answer("for (let n = 0; n < 10; n++) console.log('x'.repeat(255)); 1").await;
    assert_eq!(answer["logs"].as_array().unwrap().len(), 4);
    assert_eq!(answer["warnings"], json!(["LOGS_CUT: A script may log 1 KiB. 6 lines are missing"]));
}

#[tokio::test]
async fn more_calls_than_run_together_wait_their_turn() {
    let code = "(await Promise.all(Array.from({length: 1000}, () => tools.note()))).length";
    assert_eq!(Bench::new().result(code).await, 1000);
}

#[tokio::test]
async fn waiting_for_a_tool_counts_only_against_the_deadline() {
    let bench = Bench::with(Limits { running_time: Duration::from_secs(1), ..Limits::default() });
    let call = Call { time_limit: Some(Duration::from_secs(2)), ..Call::default() };
    assert_eq!(bench.run_as(call, "await tools.hang()").await.unwrap_err().code(), ToolError::DEADLINE);
}

#[tokio::test]
async fn cancelling_stops_the_script_and_its_calls_while_others_are_served() {
    let bench = Bench::with(Limits { concurrent_scripts: 1, running_time: Duration::MAX, ..Limits::default() });
    for code in ["await tools.hang()", "tools.hang(); await tools.note(); for (;;) {}"] {
        let call = Call::default();
        let meanwhile = async {
            bench.world.hanging.notified().await;
            bench.registry.call("note", json!({}), Call::default()).await.unwrap();
            call.cancel.cancel();
            bench.world.dropped.notified().await;
        };
        let (outcome, ()) = tokio::join!(bench.run_as(call.clone(), code), meanwhile);
        assert_eq!(outcome.unwrap_err().code(), "CANCELLED");
        assert_eq!(bench.result("'the turn is free'").await, "the turn is free");
    }
}

#[tokio::test]
async fn one_subjects_scripts_leave_turns_for_another() {
    let bench = Bench::with(Limits { concurrent_scripts: 2, ..Limits::default() });
    let of = |subject: &str, time_limit| {
        let mut call = Call { time_limit, ..Call::default() };
        call.caller.subject = subject.to_owned();
        call
    };
    let endless = futures::future::join_all((0..3).map(|_| bench.run_as(of("ada", None), "await tools.hang()")));
    let meanwhile = async {
        bench.world.hanging.notified().await;
        let waiting = bench.run_as(of("ada", Some(Duration::from_secs(1))), "1").await.unwrap_err();
        assert!(waiting.to_string().contains("others had every turn"), "{waiting}");
        bench.run_as(of("bob", Some(Duration::from_secs(60))), "'served'").await
    };
    tokio::select! {
        _ = endless => panic!("scripts that hang have ended"),
        answer = meanwhile => assert_eq!(answer.unwrap().into_json()["result"], "served"),
    }
}

#[tokio::test]
async fn sixteen_calls_of_a_script_and_eight_scripts_run_at_once() {
    let bench = Bench::new();
    let briefly = || Call { time_limit: Some(Duration::from_secs(2)), ..Call::default() };
    let after_hanging = |calls: usize| format!("for (let n = 0; n < {calls}; n++) tools.hang(); await tools.note()");
    let scripts = [15, 16].map(after_hanging);
    futures::future::join_all(scripts.iter().map(|code| bench.run_as(briefly(), code))).await;
    assert_eq!(bench.world.notes.swap(0, SeqCst), 1);

    let eight = futures::future::join_all((0..8).map(|_| bench.run_as(Call::default(), &scripts[0])));
    tokio::select! {
        biased;
        _ = eight => panic!("scripts that hang have ended"),
        ninth = bench.run_as(briefly(), "1") => assert!(ninth.unwrap_err().to_string().contains("every turn")),
    }
    assert_eq!(bench.world.notes.load(SeqCst), 8);
}
