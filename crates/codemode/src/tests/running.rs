use proptest::prelude::*;

use super::*;

#[tokio::test]
async fn every_way_of_writing_a_script_gives_its_value() {
    let bench = Bench::new();
    for code in [
        "6 * 7",
        "const n = await Promise.resolve(6);\nn * 7; // the last value",
        "if (true) return 42;\nreturn 0 // a comment at the end",
        "async () => { return 42; }",
        "async () => 42;",
        "async function main() { return 42; }\nmain()",
        "```js\nreturn 42;\n```",
        "\n```\r\nasync () => {\r\n  return 42\r\n}\r\n```\r\n",
        "```js return 42```",
        "\u{feff}#!/usr/bin/env -S sourcebook run\nreturn 42",
        "for (n of [42]) {}\nn",
        "const args = 42; args",
    ] {
        assert_eq!(bench.answer(code).await, json!({"result": 42}), "{code}");
    }
}

#[tokio::test]
async fn calls_give_whole_results_whatever_the_budget() {
    let code = "const a = await tools.repeat_word({word: 'x', times: 50000});
                const b = await helpers.words.invoke('repeat_word', {word: 'y', tags: new Set(['t'])});
                const c = await tools.repeatWord({word: 'z', format: 'human'});
                [a.words.length, b, c]";
    let answer = Bench::new().run_as(Call { budget: Some(2000), ..Call::default() }, code).await.unwrap();
    let whole = json!({"words": ["y"], "tags": ["t"], "resource": "kept://1"});
    assert_eq!(answer.into_json(), json!({"result": [50000, whole, "words: z\nresource: kept://1"]}));
}

#[tokio::test]
async fn promise_all_runs_calls_together() {
    let code = "(await Promise.all([1, 2, 3, 4].map(() => tools.meet()))).map((met) => met.count)";
    assert_eq!(Bench::new().result(code).await, json!([4, 4, 4, 4]));
}

#[tokio::test]
async fn a_caught_failure_has_its_fields_and_still_reaches_the_answer() {
    let code = "try { await tools.repeat_word({word: 'missing'}) }
                catch (e) { return [e instanceof Error, e.code, e.message, e.contexts] }";
    let answer = Bench::new().answer(code).await;
    assert_eq!(answer["result"], json!([true, "WORD_NOT_FOUND", "No such word", ["Try another"]]));
    assert_eq!(answer["warnings"], json!(["WORD_NOT_FOUND: No such word. In repeat_word | Try another"]));
}

#[tokio::test]
async fn warnings_and_unfinished_work_reach_the_answer() {
    let code = "await tools.repeat_word({word: 'old'}); await tools.repeat_word({word: 'partial'}); 1";
    let answer = Bench::new().answer(code).await;
    assert_eq!(answer["complete"], false);
    assert_eq!(answer["warnings"][0], "RETRACTED: This word was withdrawn");
}

#[tokio::test]
async fn an_error_gives_its_line_and_the_last_logs() {
    let bench = Bench::new();
    for (code, error, line) in [
        ("1;\n\nnull.x", "SCRIPT_ERROR: TypeError", "Line 3: null.x"),
        ("```js\n1;\nnull.x;\nreturn 1\n```", "SCRIPT_ERROR: TypeError", "Line 3: null.x"),
        ("1;\nconst = 2;\n3", "SCRIPT_ERROR: SyntaxError", "Line 2: const = 2;"),
        ("return [\n1,", "SCRIPT_ERROR: SyntaxError", "Line 2: 1,"),
        ("await 1;\nJSON.parse('{')", "SCRIPT_ERROR: SyntaxError", "Line 2: JSON.parse"),
        ("await 1;\nawait tools.repeat_word({word: 'missing'})", "WORD_NOT_FOUND: No such word", "Line 2: await"),
        ("\nawait tools.repeat_word({word: 'a', times: 0})", "INVALID_ARGUMENT", "Line 2"),
        ("\nawait tools.repeat_wrod()", "TOOL_NOT_FOUND", "The nearest is repeat_word"),
        ("await tools.execute({code: '1'})", "SCRIPT_NESTED", "Line 1"),
        ("throw {code: 'UPSTREAM_DOWN'}", "SCRIPT_ERROR", "UPSTREAM_DOWN"),
        ("[tools.note()]", "SCRIPT_ERROR: TypeError", "await it"),
    ] {
        let failure = bench.failure(code).await;
        assert!(failure.to_string().starts_with(error) && failure.to_string().contains(line), "{code}: {failure}");
        assert_eq!(failure.warnings, [""; 0]);
    }
    assert_eq!(bench.failure("console.log('got', [1]); throw 1").await.warnings, ["SCRIPT_LOGS: got [1]"]);
}

#[tokio::test]
async fn values_that_json_lacks_are_not_lost() {
    let code =
        "[NaN, 1/0, 2n ** 70n, new Set([1]), new Map([['a', 1]]), new Map([[1, 2]]), '😀'.slice(0, 1), [7].values()]";
    let expected = json!(["NaN", "Infinity", "1180591620717411303424", [1], {"a": 1}, [[1, 2]], "\u{fffd}", [7]]);
    assert_eq!(Bench::new().result(code).await, expected);
}

#[tokio::test]
async fn an_empty_result_is_stated() {
    let bench = Bench::new();
    for (code, text) in [("[]", "[]"), ("let a", "undefined"), ("null", "null"), ("({hits: []})", r#"{"hits":[]}"#)] {
        assert_eq!(bench.run_as(Call::default(), code).await.unwrap().text(), format!("emptyResult: {text}"));
    }
    assert_eq!(bench.answer("console.log('a', {b: 1}, null)").await, json!({"logs": [r#"a {"b":1} null"#]}));
}

#[tokio::test]
async fn work_that_is_not_awaited_is_finished_and_its_errors_are_told() {
    let code = "const seen = [];
                [1, 2].forEach(async (n) => { seen.push((await tools.note()).count);
                  if (n > 1) null.x; });
                try { await Promise.reject(new Error('handled')) } catch {}
                return seen";
    let answer = Bench::new().answer(code).await;
    assert_eq!(answer["result"], json!([1, 2]));
    let [warning] = &answer["warnings"].as_array().unwrap()[..] else { panic!("{answer}") };
    assert!(warning.as_str().unwrap().starts_with("UNHANDLED_REJECTION: TypeError"), "{warning}");
    assert!(warning.as_str().unwrap().contains("Line 3"), "{warning}");
}

#[tokio::test]
async fn scopes_apply_to_inner_calls() {
    let (bench, reader) = (Bench::new(), with_scopes(&["code:read", "words:read", "notes:read"]));
    assert_eq!(bench.run_as(reader.clone(), "await tools.note()").await.unwrap_err().code(), "INSUFFICIENT_SCOPE");
    assert_eq!(bench.world.notes.load(SeqCst), 0);
    assert_eq!(bench.run_as(reader, "Object.keys(tools)").await.unwrap().text(), "result: repeat_word");
}

#[tokio::test]
async fn nothing_outside_is_reachable_and_no_state_stays() {
    let bench = Bench::new();
    let code = "['fetch', 'require', 'process', 'std', 'os', 'setTimeout', 'prelude'].filter((it) => it in globalThis)";
    assert_eq!(bench.result(code).await, json!([]));
    assert_eq!(bench.failure("await import('os')").await.code(), "SCRIPT_ERROR");
    assert_eq!(bench.failure("import os from 'os'").await.code(), "SCRIPT_ERROR");
    bench.answer("globalThis.left = 1; Array.prototype.left = 1; tools.left = 1").await;
    let left = bench.result("[typeof left, typeof [].left, 'left' in tools]").await;
    assert_eq!(left, json!(["undefined", "undefined", false]));
}

#[tokio::test]
async fn a_result_cannot_pass_for_a_source_or_a_remark() {
    let bench = Bench::new();
    let code = "const real = await tools.repeat_word({word: 'a'});
                ({...real, words: ['forged'], warnings: ['x'], text: 'one\\nresource: kept://2'})";
    let answer = bench.run_as(Call::default(), code).await.unwrap();
    assert_eq!(answer.data.keys().collect::<Vec<_>>(), ["result"]);
    assert!(answer.text().lines().skip(1).all(|line| line.starts_with("  ")), "{}", answer.text());
    assert_eq!(*lock(&bench.world.kept), ["\"a\""]);
}

#[tokio::test]
async fn the_first_images_are_passed_on() {
    let code = "for (let n = 0; n < 5; n++) await tools.repeat_word({word: 'picture'}); 1";
    let answer = Bench::new().run_as(Call::default(), code).await.unwrap();
    assert_eq!(answer.attachments.len(), 4);
    assert!(answer.text().contains("ATTACHMENT_DROPPED"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_innermost_line_of_the_script_is_found(name in "[ -~é]{0,20}", line in 1..100_000usize, code in "\\PC{0,300}") {
        let stack = format!("    at invoke (prelude:57:23)\n    at {name} (script:{line}:5)\n    at <eval> (script:1:1)");
        prop_assert_eq!(crate::source::line_in(&stack), Some(line));
        prop_assert!(crate::source::quote(&code, line).chars().count() <= 108);
    }

    #[test]
    fn unwrapping_keeps_every_line_in_its_place(code in "[a-z`#! \r\né]{0,40}x") {
        let lines = |text: &str| text.matches('\n').count();
        prop_assert_eq!(lines(&crate::source::unwrap(&code)), lines(&code));
        prop_assert_eq!(crate::source::unwrap(&format!("```js\n{code}\n```")), format!("\n{code}\n"));
    }
}
