//! What the tests of several toolsets look at.

use std::time::{Duration, Instant};

use serde_json::Value;
use testbed::{Client, Product};

/// One field of every row, with null where it is absent.
pub fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap_or_else(|| panic!("{rows} is no list")).iter().map(|row| row[field].clone()).collect()
}

/// For how many minutes the entries that one call adds to the cache are kept, shortest first and each length once.
pub fn minutes_cached(product: &Product, tool: &str, arguments: Value) -> Vec<i64> {
    product.client().call(tool, arguments);
    let cache = product.home().join("cache/http.db");
    let sql = "SELECT DISTINCT (expires_at - fetched_at + 30000) / 60000 FROM cache_entries ORDER BY 1";
    let database = rusqlite::Connection::open(&cache).unwrap();
    let minutes = database.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    drop(database);
    std::fs::remove_dir_all(cache.parent().unwrap()).unwrap();
    minutes
}

/// How long calls that are sent together take to succeed. A slow machine can only lengthen it, so it shows a pace.
pub fn time_for_all(client: &mut Client, tool: &str, calls: impl Iterator<Item = Value>) -> Duration {
    let started = Instant::now();
    let ids: Vec<_> = calls.map(|arguments| client.begin_call(tool, arguments)).collect();
    for id in ids {
        client.wait_call(id).data();
    }
    started.elapsed()
}
