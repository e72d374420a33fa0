//! Prints what the reader makes of a file: `read FILE [markdown|text|html] [URL]`.

use std::error::Error;
use std::io::Write;

use sourcebook_extract::{Format, Input, Reading, read};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let bytes = std::fs::read(arguments.first().ok_or("usage: read FILE [markdown|text|html] [URL]")?)?;
    let format = match arguments.get(1).map(String::as_str) {
        Some("text") => Format::Text,
        Some("html") => Format::Html,
        _ => Format::Markdown,
    };
    let url = arguments.get(2).map(|url| url.parse()).transpose()?;
    let mut out = std::io::stdout().lock();
    match read(Input { bytes: &bytes, content_type: None, url: url.as_ref() }, format)
        .map_err(|verdict| verdict.to_string())?
    {
        Reading::Redirect(target) => writeln!(out, "forwards to {target}")?,
        Reading::Document(document) => {
            eprintln!("{:?}", document.metadata);
            document.notices.iter().for_each(|notice| eprintln!("{notice}"));
            writeln!(out, "{}", document.content)?;
        }
    }
    Ok(())
}
