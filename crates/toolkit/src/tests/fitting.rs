//! The size budget and the hooks.

use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Nothing, any_json, block_on, options, registry, seeded};
use crate::{Call, Hooks, Keep, List, LongList, Options, Page, Record, Session, Success, Tool, ToolError, async_trait};

const BUDGET: usize = 2000;

#[derive(Default)]
struct Memory {
    records: Mutex<Vec<Record>>,
    lists: Mutex<Vec<List>>,
}

#[async_trait]
impl Hooks for Memory {
    async fn keep(&self, _: &Session, records: Vec<Record>) -> Result<Vec<String>, ToolError> {
        let uris = records.iter().map(|record| format!("kept://{}", record.origin)).collect();
        self.records.lock().unwrap().extend(records);
        Ok(uris)
    }

    async fn overflow(&self, _: &Session, lists: Vec<List>) -> Result<Option<Value>, ToolError> {
        self.lists.lock().unwrap().extend(lists);
        Ok(Some(json!({"name": "whole"})))
    }
}

fn answer(options: Options, output: Value) -> Success {
    answer_within(Some(BUDGET), options, output)
}

fn answer_within(budget: Option<usize>, options: Options, output: Value) -> Success {
    async fn give(output: &Value, _: &Session, _: Nothing) -> Result<Value, ToolError> {
        Ok(output.clone())
    }
    let call = Call { budget, ..Call::default() };
    block_on(registry(options, [Tool::new("give", output, give)]).call("give", json!({}), call)).unwrap()
}

fn rows(count: usize) -> Value {
    json!({"rows": (0..count).map(|id| json!({"id": id, "note": "word ".repeat(10), "resource": Keep(id)})).collect::<Value>()})
}

fn stored(memory: &Memory) -> Vec<Value> {
    memory.lists.lock().unwrap().remove(0).into_batches().flat_map(Result::unwrap).collect()
}

fn assert_fits(answer: &Success) {
    assert!(json!(answer.data).to_string().chars().count() <= BUDGET, "{}", json!(answer.data));
    assert!(answer.text().chars().count() <= BUDGET, "{}", answer.text());
}

#[test]
fn a_long_list_is_stored_whole_and_only_the_rows_shown_are_kept() {
    let memory = Arc::new(Memory::default());
    let answer = answer(Options { hooks: memory.clone(), ..options() }, rows(500));
    assert_fits(&answer);
    let shown = answer.data["rows"].as_array().unwrap().len();
    assert!(shown > 10);
    assert_eq!(answer.data["dataset"]["name"], "whole");
    assert!(answer.data["warnings"][0].as_str().unwrap().contains(&format!("rows shows {shown} of 500")));
    assert_eq!(answer.data["rows"][3]["resource"], "kept://3");
    assert_eq!(stored(&memory).len(), 500);
    let records = memory.records.lock().unwrap();
    assert_eq!((records.len(), records[3].text.lines().next()), (shown, Some("id: 3")));
}

#[test]
fn a_long_list_gives_what_a_vec_gives_whatever_the_budget() {
    let row = |id| json!({"id": id, "share": 0.1 * f64::from(id), "none": null, "resource": Keep(id)});
    for count in [0, 256, 511, 512, 1100] {
        for budget in [None, Some(BUDGET), Some(BUDGET * 1000)] {
            let outcome = |rows: Value| {
                let memory = Arc::new(Memory::default());
                let options = Options { hooks: memory.clone(), ..options() };
                let answer = answer_within(budget, options, json!({"rows": rows})).into_json();
                (answer.get("dataset").map(|_| stored(&memory)), answer)
            };
            let packed = json!((0..count).map(row).collect::<LongList<_>>());
            assert_eq!(outcome(packed), outcome((0..count).map(row).collect()), "{count} rows in {budget:?}");
        }
    }
}

#[test]
fn long_lists_share_the_budget_and_a_short_one_stays_whole() {
    let memory = Arc::new(Memory::default());
    let list = |count| rows(count)["rows"].take();
    let output = json!({"few": [1, 2], "some": list(100), "inner": {"most": list(900)}});
    let answer = answer(Options { hooks: memory.clone(), ..options() }, output);
    assert_fits(&answer);
    let stored: Vec<_> = memory.lists.lock().unwrap().iter().map(|list| list.name.clone()).collect();
    assert_eq!((stored, &answer.data["few"]), (vec!["inner_most".into(), "some".into()], &json!([1, 2])));
    assert!([&answer.data["some"], &answer.data["inner"]["most"]].iter().all(|shown| shown[4].is_object()));
}

#[test]
fn without_hooks_a_long_result_is_cut_and_says_so() {
    for output in [rows(500), json!({"note": "é".repeat(9000)}), json!({"rows": [{"names": vec!["abc"; 9000]}]})] {
        let answer = answer(options(), output);
        assert_fits(&answer);
        assert!(answer.text().contains("RESULT_CUT"), "{}", answer.text());
        assert!(!answer.text().contains("resource:"));
    }
}

#[test]
fn a_map_with_many_keys_is_cut_and_says_so() {
    let map = |count, value: Value| (0..count).map(|key| (format!("k{key}"), value.clone())).collect::<Value>();
    for result in [
        map(5000, json!(1)),
        map(60, map(60, json!(1))),
        map(100, json!([1, 2, 3, 4, 5, 6, 7, 8, 9])),
        json!([map(900, json!(1))]),
        json!({"dataset": {"rows": vec![1; 5000]}}),
    ] {
        let answer = answer(options(), json!({"result": result, "logs": ["done"]}));
        assert_fits(&answer);
        assert!(answer.text().contains("RESULT_CUT") && answer.text().contains("logs: done"), "{}", answer.text());
    }
}

#[test]
fn every_long_list_is_stored_under_a_name_of_its_own() {
    let (memory, list) = (Arc::new(Memory::default()), vec![1; 5000]);
    let output = json!({"a_b": list, "a": {"b": list, "B": list, "dataset": list}});
    assert_fits(&answer(Options { hooks: memory.clone(), ..options() }, output));
    let stored: Vec<_> = memory.lists.lock().unwrap().iter().map(|list| list.name.clone()).collect();
    assert_eq!(stored, ["a_b", "a_b_2", "a_B_3", "a_dataset"]);
}

#[test]
fn pages_join_up_whatever_stands_beside_them() {
    /// Reads.
    #[derive(Deserialize, JsonSchema)]
    struct Input {
        offset: usize,
    }
    #[derive(Serialize, JsonSchema)]
    struct Output {
        title: String,
        #[serde(flatten)]
        page: Page,
    }
    async fn read((title, text): &(String, String), session: &Session, input: Input) -> Result<Output, ToolError> {
        Ok(Output { title: title.clone(), page: Page::of(session, text, input.offset)? })
    }
    for (title_chars, words) in [(10, 2000), (800, 2000), (9000, 2000), (9000, 210)] {
        let text: String = (0..words).map(|word| format!("{word}é ")).collect();
        let registry = registry(options(), [Tool::new("read", ("t".repeat(title_chars), text.clone()), read)]);
        let (mut joined, mut next) = (String::new(), Some(json!(0)));
        while let Some(offset) = next {
            let call = Call { budget: Some(BUDGET), ..Call::default() };
            let answer = block_on(registry.call("read", json!({"offset": offset}), call)).unwrap();
            assert_fits(&answer);
            joined += answer.data["text"].as_str().unwrap();
            next = answer.data.get("nextOffset").cloned();
        }
        assert_eq!(joined, text, "beside {title_chars} characters");
    }
}

#[test]
fn a_short_result_is_untouched_but_for_nulls() {
    let answer = answer(options(), json!({"a": null, "b": [], "c": {"d": null, "e": 0}}));
    assert_eq!(answer.text(), "c: e=0");
    assert_eq!(answer.into_json(), json!({"b": [], "c": {"e": 0}}));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_list_fits_and_no_row_goes_unannounced(row in any_json(), count in 1..200usize) {
        prop_assume!(row.to_string().len() < 700);
        let answer = answer(options(), json!({"rows": vec![row; count]}));
        assert_fits(&answer);
        prop_assert!(answer.data["rows"].as_array().unwrap().len() == count || answer.text().contains("RESULT_CUT"));
    }
}
