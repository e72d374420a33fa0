//! Real replies, which live outside the project. Tests that use them are `#[ignore]`d.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::Reply;

/// The folder that holds `recorded/`, `pages/` and `specs/`. Panics if `SOURCEBOOK_TEST_DATA` is not set.
pub fn folder() -> PathBuf {
    std::env::var_os("SOURCEBOOK_TEST_DATA").expect("SOURCEBOOK_TEST_DATA names the folder of recordings").into()
}

/// A file's bytes, unpacked if its name ends in `.gz`.
pub fn read(path: &Path) -> Vec<u8> {
    let bytes = std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    if path.extension().is_none_or(|extension| extension != "gz") {
        return bytes;
    }
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(bytes.as_slice()).read_to_end(&mut unpacked).unwrap();
    unpacked
}

/// The entries of a service's `index.jsonl`.
pub fn index(service: &str) -> Vec<Value> {
    let index = read(&folder().join("recorded").join(service).join("index.jsonl"));
    serde_json::Deserializer::from_slice(&index).into_iter().map(Result::unwrap).collect()
}

/// The recording with this id.
pub fn reply(service: &str, id: &str) -> Reply {
    let entry =
        index(service).into_iter().find(|entry| entry["id"] == id).unwrap_or_else(|| panic!("no recording {id}"));
    let body = entry["body"].as_str().map(|file| read(&folder().join("recorded").join(service).join(file)));
    // These describe the bytes as they once travelled, not as they are stored.
    let stale = ["content-length", "content-encoding", "transfer-encoding"];
    let headers = entry["headers"].as_object().into_iter().flatten();
    let headers =
        headers.map(|(name, value)| (name.to_lowercase(), value.as_str().map_or(value.to_string(), str::to_owned)));
    Reply {
        status: entry["status"].as_u64().unwrap_or(200) as u16,
        headers: headers.filter(|(name, _)| !stale.contains(&name.as_str())).collect(),
        body: body.unwrap_or_default().into(),
    }
}
