//! The limits of a script at their real sizes, under caps on memory and time.

use serde_json::json;

#[test]
fn a_script_works_up_to_each_limit_and_is_refused_past_it() {
    let product = crate::product().capped(512, 60);
    let mut client = product.client();
    let mut run = |code: String| client.call("execute", json!({"code": code}));
    let calls = "(await Promise.all(Array.from({length: SIZE}, () => tools.describe_tools()))).length";
    let input = "await tools.sql({query: 'x'.repeat(SIZE << 20)}).catch((error) => error.code)";
    for (script, within, past, code) in [
        ("new Uint8Array(SIZE << 20).length", 250, 257, "SCRIPT_MEMORY_LIMIT"),
        ("const all = []; while (all.push(new Uint8Array(1 << 20)) < SIZE); 1", 240, 10_000, "SCRIPT_MEMORY_LIMIT"),
        ("const depth = (n) => n && depth(n - 1) + 1; depth(SIZE)", 100, 1_000_000, "SCRIPT_STACK_LIMIT"),
        (calls, 1000, 1001, "SCRIPT_CALL_LIMIT"),
        ("'x'.repeat(SIZE << 20)", 15, 16, "SCRIPT_OUTPUT_LIMIT"),
        (input, 15, 16, "SCRIPT_OUTPUT_LIMIT"),
        (
            "let a = 1; for (let n = 0; n < SIZE; n++) a = [a]; await tools.sql(a).catch(() => 1)",
            127,
            128,
            "SCRIPT_OUTPUT_LIMIT",
        ),
    ] {
        let [within, past] = [within, past].map(|size| run(script.replace("SIZE", &size.to_string())));
        assert!(!within.is_error(), "{script}: {}", within.text());
        assert_eq!(past.code(), code, "{script}");
    }
    let logs = run("for (let n = 0; n < 300; n++) console.log('x'.repeat(1023))".into());
    assert!(logs.text().contains("may log 256 KiB. 44 lines are missing"), "{}", logs.text());
}

#[test]
fn the_command_line_has_no_deadline_but_computing_ends_after_20_s() {
    let product = crate::product().capped(128, 25);
    std::fs::write(product.project().join("loop.js"), "\nfor (;;) {}").unwrap();
    let run = product.run(&["run", "loop.js"]);
    assert!(run.status == Some(1) && run.stderr.contains("may compute for 20 s"), "{run:?}");
}
