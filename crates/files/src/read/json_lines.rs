//! JSON Lines. Its values carry their own types, so nothing is guessed.

use std::collections::BTreeSet;

use datasets::{Writer, cells_of};
use serde_json::Value;
use toolkit::{Session, ToolError};

use super::{ONLY_TABLE, column, damaged, empty, still_wanted};

const BATCH_ROWS: usize = 2000;

pub fn read(session: &Session, text: &str, writer: &mut Writer) -> Result<(), ToolError> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let (mut with_numbers, mut with_text) = (BTreeSet::new(), BTreeSet::new());
    for batches in 0.. {
        still_wanted(session)?;
        let batch: Result<Vec<_>, _> = values.by_ref().take(BATCH_ROWS).collect();
        let batch = batch.map_err(|error| damaged(format!("It is not JSON Lines: {error}")))?;
        let rows = match batch.as_slice() {
            [] if batches == 0 => return Err(empty()),
            [] => break,
            // The whole file is one list of records.
            [Value::Array(rows)] if batches == 0 => rows,
            rows => rows,
        };
        for (name, value) in rows.iter().flat_map(cells_of) {
            let columns = if value.is_number() { &mut with_numbers } else { &mut with_text };
            if !columns.contains(name.as_ref()) {
                columns.insert(name.into_owned());
            }
        }
        writer.append(ONLY_TABLE, rows)?;
    }
    for name in with_numbers.intersection(&with_text) {
        session.warn(ToolError::new("NUMBERS_AS_TEXT", column::STAYS_TEXT).context(name));
    }
    Ok(())
}
