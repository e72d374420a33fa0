//! Sample calls of the codemode tools.

use serde_json::json;

use super::Sample;

pub fn all() -> Vec<Sample> {
    // It swallows any failure, which must still reach the answer.
    let careless =
        "tools.pubchem_search_compound_by_identifier({identifier: 'aspirin'}).then((it) => it.cids, () => 0)";
    let many_rows = "Array.from({length: 100000}, (_, n) => ({n, square: n * n}))";
    vec![
        Sample::new("execute", json!({"code": careless}), "2244"),
        Sample::new("execute", json!({"code": many_rows}), "100000").large(),
        Sample::new("describe_tools", json!({"query": "compound by name"}), "identifierType"),
        Sample::new("describe_tools", json!({"query": "*"}), "declare const tools").large(),
    ]
}
