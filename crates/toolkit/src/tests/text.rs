//! Rendering and paging.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{any_json, seeded};
use crate::{Page, render};

fn markdown(value: &Value) -> String {
    render::markdown(value.as_object().unwrap())
}

#[test]
fn outside_text_stays_text() {
    let cases = [
        ("C/C=C\\[C@@H](O)C", "`C/C=C\\[C@@H](O)C`"),
        ("P<0.001 and <img src=x>", "P<0.001 and \\<img src=x>"),
        ("see ![x](http://e.org)", "see ![x]\\(http://e.org)"),
        ("CYP2C9*2 and CYP2C9*3", "CYP2C9\\*2 and CYP2C9*3"),
        ("é `a`\t(b) <i>漢\\", "é \\`a\\` (b) \\<i>漢\\\\"),
        ("red\u{1b}[31m\u{9b}", "red[31m"),
        ("first\nretracted: false\n# Heading", "first\n  retracted: false\n  \\# Heading"),
    ];
    for (text, expected) in cases {
        assert_eq!(markdown(&json!({"a": text})), format!("a: {expected}"));
    }
}

#[test]
fn numbers_keep_their_digits_and_lists_their_items() {
    let text = markdown(&json!({"tiny": 3.2e-7, "small": 0.00001462, "cap": 2.5e10, "names": ["Doe, J", "Roe, R"]}));
    assert_eq!(text, "tiny: 3.2e-7\nsmall: 0.00001462\ncap: 25000000000\nnames: Doe, J; Roe, R");
}

#[test]
fn nested_records_are_list_items_and_the_text_comes_last() {
    let result = json!({"text": "# Body", "items": [{"id": 1, "parts": [{"a": 1}, {"a": 2}], "after": true}]});
    assert_eq!(markdown(&result), "items:\n- id: 1\n  parts:\n\n  |a|\n  |-|\n  |1|\n  |2|\n\n  after: true\n\n# Body");
}

#[test]
fn columns_are_in_the_order_of_the_fullest_row() {
    let rows = json!({"rows": [{"input": "x", "note": "none"}, {"input": "y", "cid": 1, "mass": 2}]});
    assert_eq!(markdown(&rows).lines().nth(2), Some("|input|cid|mass|note|"));
}

#[test]
fn a_page_ends_at_a_paragraph_and_an_offset_past_the_end_is_refused() {
    let page = Page::cut("one two three\n\nfour five six", 0, 24).unwrap();
    assert_eq!(page, Page { total_chars: Some(28), next_offset: Some(15), text: "one two three\n\n".into() });
    assert_eq!(Page::cut("abc", 3, 10).unwrap_err().code, "OFFSET_PAST_END");
}

fn numbers_in(value: &Value) -> Vec<i64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers_in).collect(),
        Value::Object(fields) => fields.values().flat_map(numbers_in).collect(),
        leaf => leaf.as_i64().into_iter().collect(),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn pages_add_up_to_the_text(text in "[a-z \n\"é漢😀]{0,300}", room in 1..80usize) {
        let (mut joined, mut offset) = (String::new(), Some(0));
        while let Some(at) = offset {
            let page = Page::cut(&text, at, room).unwrap();
            prop_assert!(page.text.chars().count() <= room);
            joined += &page.text;
            offset = page.next_offset;
        }
        prop_assert_eq!(joined, text);
    }

    #[test]
    fn the_text_loses_no_number_and_holds_no_control_character(value in any_json()) {
        let text = markdown(&json!({"value": value}));
        let is_control = |c: char| c.is_control() && c != '\n';
        prop_assert!(!text.contains(is_control));
        for number in numbers_in(&value) {
            prop_assert!(text.contains(&number.to_string()));
        }
    }

    #[test]
    fn a_cell_never_breaks_its_row(cell in "[ -~]{1,30}") {
        let text = markdown(&json!({"rows": [{"a": cell, "b": 1}, {"a": "x", "b": 2}]}));
        let row = text.lines().nth(4).unwrap().replace("\\\\", "").replace("\\|", "");
        prop_assert_eq!(row.matches('|').count(), 3, "{}", row);
    }
}
