//! Answers `fit/fit.py`: each line `{"file", "scores"?}` on standard input gets one line of features.

use std::error::Error;
use std::io::Write;

use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = std::io::stdout().lock();
    for line in std::io::stdin().lines() {
        let mut request: Value = serde_json::from_str(&line?)?;
        let bytes = std::fs::read(request["file"].as_str().ok_or("a request needs a file")?)?;
        let scores: Option<Vec<f32>> = serde_json::from_value(request["scores"].take())?;
        writeln!(out, "{}", sourcebook_extract::fitting::describe(&bytes, scores.as_deref())?)?;
    }
    Ok(())
}
