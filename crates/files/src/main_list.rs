//! `--csv`: the main list of any tool's result.

use datasets::cells_of;
use serde_json::Value;
use toolkit::cli::Format;
use toolkit::{Object, ToolError};

/// Lists about the call, not of its subject.
const REMARKS: [&str; 5] = ["warnings", "suggestions", "errors", "dataset", "logs"];

const LONGEST_OTHER_LIST: usize = 10;

pub const CSV: Format = Format { flag: "csv", help: "Print the main list as CSV, and the rest on stderr", render };

fn render(schema: &Object, result: &mut Object) -> Result<String, ToolError> {
    let dataset = result.get("dataset").cloned();
    // A list that the tool always gives is its subject; one that it may give is a side table, however long.
    let rank = |(name, list): &(&str, &mut Vec<Value>)| {
        let declared = schema.get("properties").is_some_and(|all| all[name]["items"]["type"] == "object");
        let required =
            schema.get("required").and_then(Value::as_array).is_some_and(|all| all.iter().any(|it| it == name));
        (declared || list.iter().any(Value::is_object), required, list.len())
    };
    let list = lists(result).into_iter().rev().max_by_key(rank).map(|(_, list)| list);
    if let Some(Value::Object(dataset)) = dataset {
        let length = list.as_ref().map_or(0, |list| list.len());
        let mut tables = dataset.get("tables").and_then(Value::as_array).into_iter().flatten();
        if !tables.any(|table| table["rows"] == length) {
            let name = dataset.get("name").and_then(Value::as_str).unwrap_or_default();
            return Err(ToolError::new("ROWS_IN_DATASET", "The result shows only some of its rows")
                .context(format!("Write them all with export-dataset --dataset {name}")));
        }
    }
    let rows = match list {
        Some(list) => std::mem::take(list),
        None => {
            let (remarks, record) = std::mem::take(result).into_iter().partition(|(name, _)| is_remark(name));
            *result = remarks;
            vec![Value::Object(record)]
        }
    };

    for (_, other) in lists(result).into_iter().filter(|(_, other)| other.len() > LONGEST_OTHER_LIST) {
        *other = vec![format!("{} items, which --json gives", other.len()).into()];
    }

    let rows: Vec<_> = rows.iter().map(cells_of).collect();
    let mut columns: Vec<String> = Vec::new();
    for row in &rows {
        // A row leaves out its empty cells, so a column that is new goes after its neighbour.
        let mut next = 0;
        for (name, _) in row {
            let known = columns.iter().position(|known| known == name);
            if known.is_none() {
                columns.insert(next, name.to_string());
            }
            next = known.unwrap_or(next) + 1;
        }
    }
    if columns.is_empty() {
        return Ok(String::new());
    }
    let mut lines = rows.iter().map(|row| {
        let cell = |column| row.iter().find(|(name, _)| name == column).map_or(Value::Null, |cell| cell.1.clone());
        Ok(columns.iter().map(cell).collect())
    });
    let mut csv = Vec::new();
    crate::write::delimited(&mut csv, b',', &columns, &mut lines)?;
    csv.pop();
    String::from_utf8(csv).map_err(ToolError::internal)
}

fn is_remark(name: &str) -> bool {
    REMARKS.contains(&name)
}

fn lists(object: &mut Object) -> Vec<(&str, &mut Vec<Value>)> {
    let fields = object.iter_mut().filter(|(name, _)| !is_remark(name));
    let found = fields.flat_map(|(name, value)| match value {
        Value::Array(list) => vec![(name.as_str(), list)],
        Value::Object(inner) => lists(inner),
        _ => Vec::new(),
    });
    found.collect()
}
