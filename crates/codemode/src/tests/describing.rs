use proptest::prelude::*;

use super::*;

async fn describe(query: &str, call: Call) -> Result<String, Failure> {
    Ok(Bench::new().registry.call("describe_tools", json!({"query": query}), call).await?.text())
}

#[tokio::test]
async fn a_tool_is_declared_from_its_schemas() {
    let expected = r#"interface Tools {
/** Repeat a word. It never fails *\/ by chance. */
repeat_word(input: {format: "human"; [other: string]: unknown}): Promise<string>;
repeat_word(input: {
 /** What to repeat */ word: string;
 /** min 1; max 100000 */ times?: number;
 format?: "json"|"human";
 tags?: List<string>
}): Promise<Remarks & {words: string[]; tags?: string[]; resource?: string}>;
}"#;
    for query in ["repeat_word", "tools.repeatWord", "words", "repeating something", "copies", "languages"] {
        let text = describe(query, Call::default()).await.unwrap();
        assert!(text.ends_with(expected), "{query}: {text}");
    }
}

#[tokio::test]
async fn the_catalogue_holds_only_what_the_caller_may_call() {
    let reader = || with_scopes(&["code:read", "words:read"]);
    assert_eq!(describe("", reader()).await.unwrap(), "words:\n- repeat_word: Repeat a word");
    assert!(!describe("*", reader()).await.unwrap().contains("meet"));
    let failure = describe("meet", reader()).await.unwrap_err();
    assert_eq!(failure.to_string(), "TOOL_NOT_FOUND: No tool matches meet. All: repeat_word");
}

#[tokio::test]
async fn tools_that_do_not_fit_are_named() {
    let text = describe("*", Call { budget: Some(2000), ..Call::default() }).await.unwrap();
    assert!(text.ends_with("// Not shown; ask by name: meet, hang, note"), "{text}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_word_and_its_plural_have_one_stem(word in "[a-zé]{3,9}[a-df-rt-x]") {
        let plural = format!("{word}s");
        prop_assert_eq!(crate::search::stem(&word), crate::search::stem(&plural));
    }
}
