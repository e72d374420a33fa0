//! JSON Lines. Its values carry their own types, so nothing is guessed.

use std::collections::BTreeMap;
use std::io::Read;

use datasets::{Writer, cells_of};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};
use toolkit::{Session, ToolError};

use super::text::Text;
use super::{LONGEST_ROW, ONLY_TABLE, at_most_cells, column, damaged, empty, note_column, row_too_long, still_wanted};

const BATCH_ROWS: usize = 2000;
const BATCH_BYTES: usize = 1 << 20;

/// What a column's values are.
#[derive(Default)]
struct Holds {
    numbers: bool,
    other: bool,
}

pub fn read(session: &Session, mut file: Text<impl Read>, writer: &mut Writer) -> Result<(), ToolError> {
    let mut text = String::new();
    file.fill(&mut text, usize::MAX)?;
    let mut records = records(&text).peekable();
    records.peek().ok_or_else(empty)?;
    let (mut columns, mut rows) = (BTreeMap::<String, Holds>::new(), 0);
    while records.peek().is_some() {
        still_wanted(session)?;
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some(record) = records.next_if(|_| batch.len() < BATCH_ROWS && bytes < BATCH_BYTES) {
            let record = record.map_err(malformed)?;
            bytes += record.get().len();
            batch.push(row(record)?);
        }
        for (name, value) in batch.iter().flat_map(cells_of) {
            let holds = match columns.get_mut(name.as_ref()) {
                Some(holds) => holds,
                None => columns.entry(name.into_owned()).or_default(),
            };
            *(if value.is_number() { &mut holds.numbers } else { &mut holds.other }) = true;
        }
        writer.append(ONLY_TABLE, &batch)?;
        rows += batch.len();
        at_most_cells(rows, columns.len().max(1))?;
    }
    for (name, holds) in columns {
        note_column(session, &name, writer);
        if holds.numbers && holds.other {
            session.warn(ToolError::new("NUMBERS_AS_TEXT", column::STAYS_TEXT).context(name));
        }
    }
    Ok(())
}

fn malformed(error: serde_json::Error) -> ToolError {
    damaged(format!("It is not JSON Lines: {error}"))
}

/// The values of the text, or the items of the one list that it is.
fn records(text: &str) -> Box<dyn Iterator<Item = serde_json::Result<&RawValue>> + '_> {
    let is_list = |text: &&str| serde_json::from_str::<&RawValue>(text).is_ok_and(|it| it.get().starts_with('['));
    let Some(mut rest) = Some(text.trim()).filter(is_list) else {
        return Box::new(Deserializer::from_str(text).into_iter());
    };
    Box::new(std::iter::from_fn(move || {
        rest = rest.strip_prefix(['[', ','])?.trim_start();
        let item = <&RawValue>::deserialize(&mut Deserializer::from_str(rest)).ok()?;
        rest = rest[item.get().len()..].trim_start();
        Some(Ok(item))
    }))
}

fn row(record: &RawValue) -> Result<Value, ToolError> {
    if record.get().len() > LONGEST_ROW {
        return Err(row_too_long());
    }
    let mut value = serde_json::from_str(record.get()).map_err(malformed)?;
    keep_digits(&mut value, record);
    Ok(value)
}

/// Makes text of each whole number that SQLite would round: an id, or an amount in a token's smallest unit.
fn keep_digits(value: &mut Value, written: &RawValue) {
    fn has_huge(value: &Value) -> bool {
        match value {
            Value::Object(fields) => fields.values().any(has_huge),
            Value::Array(items) => items.iter().any(has_huge),
            _ => !value.is_i64() && value.as_f64().is_some_and(|number| number.abs() >= i64::MAX as f64),
        }
    }
    if !has_huge(value) {
        return;
    }
    match value {
        Value::Object(fields) => {
            let all: BTreeMap<String, &RawValue> = serde_json::from_str(written.get()).unwrap_or_default();
            all.into_iter().for_each(|(name, written)| keep_digits(&mut fields[&name], written));
        }
        Value::Array(items) => {
            let all: Vec<&RawValue> = serde_json::from_str(written.get()).unwrap_or_default();
            items.iter_mut().zip(all).for_each(|(item, written)| keep_digits(item, written));
        }
        _ if !written.get().contains(['.', 'e', 'E']) => *value = written.get().into(),
        _ => {}
    }
}
