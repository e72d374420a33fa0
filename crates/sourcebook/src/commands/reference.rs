//! Writes `docs/tools.md`, `docs/settings.md` and `src/schemas.tsv` from the definitions, and checks that they are current.
//!
//! `UPDATE_DOCS=1 cargo test reference` rewrites them.

use std::fmt::Write;
use std::sync::Arc;

use clap::FromArgMatches;
use serde_json::Value;
use toolkit::{Interface, Registry, Tool};

use super::{Line, parser};
use crate::app::{App, SCHEMAS};

fn assert_current(page: &str, generated: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(page);
    let marker = "<!-- Generated from here on: UPDATE_DOCS=1 cargo test reference -->\n";
    let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (written, current) = text.split_once(marker).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, [written, marker, generated].concat()).unwrap();
    }
    assert!(current == generated, "docs/{page} is out of date: run UPDATE_DOCS=1 cargo test reference");
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('<', "\\<")
}

fn kind(schema: &Value) -> String {
    let bound =
        |keyword: &str, word: &str| schema.get(keyword).filter(|it| **it != 0).map(|it| format!(", {word} {it}"));
    let base = match (schema["enum"].as_array(), schema["type"].as_str().unwrap()) {
        (Some(words), _) => {
            words.iter().map(|word| format!("`{}`", word.as_str().unwrap())).collect::<Vec<_>>().join(", ")
        }
        (None, "array") => format!("list of {}", kind(&schema["items"])),
        (None, name) => name.to_owned(),
    };
    let notes = [
        bound("minimum", "at least"),
        bound("maximum", "at most"),
        bound("maxItems", "at most"),
        bound("default", "default"),
    ];
    notes.into_iter().flatten().fold(base, |text, note| text + &note)
}

fn section(tool: &Tool) -> String {
    let (input, mut text) = (tool.input_schema(), format!("\n### {}\n\n{}\n", tool.name(), tool.description()));
    text += "\n| Argument | Type | Meaning |\n|---|---|---|\n";
    for (name, schema) in input["properties"].as_object().unwrap() {
        let required =
            input.get("required").and_then(Value::as_array).is_some_and(|all| all.iter().any(|it| it == name));
        let (mark, meaning) =
            (if required { " (required)" } else { "" }, schema["description"].as_str().unwrap_or_default());
        writeln!(text, "| `{name}`{mark} | {} | {} |", kind(schema), cell(meaning)).unwrap();
    }
    let fields: Vec<_> =
        tool.output_schema()["properties"].as_object().unwrap().keys().map(|name| format!("`{name}`")).collect();
    text + &format!("\nGives {}. Scope: `{}`.\n", fields.join(", "), tool.scopes().join("`, `"))
}

fn every_tool(schemas: &'static str) -> Arc<Registry> {
    let defaults = parser().mut_args(|flag| flag.env(None));
    let line = Line::from_arg_matches(&defaults.get_matches_from(["sourcebook", "--ydc-api-key", "key"])).unwrap();
    App::new(line.settings, Interface::Cli).unwrap().registry_with(schemas).unwrap()
}

#[test]
fn the_stored_schemas_are_current() {
    let derived = every_tool("").schemas();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/schemas.tsv"), derived).unwrap();
    }
    let is_current = SCHEMAS.lines().eq(derived.lines()) && every_tool(SCHEMAS).schemas() == derived;
    assert!(is_current, "src/schemas.tsv is out of date: run UPDATE_DOCS=1 cargo test reference");
}

#[test]
fn the_tool_reference_is_current() {
    let registry = every_tool("");
    let mut page = String::new();
    for toolset in registry.tools().chunk_by(|a, b| a.toolset() == b.toolset()) {
        write!(page, "\n## Toolset `{}`\n", toolset[0].toolset()).unwrap();
        page.extend(toolset.iter().map(section));
    }
    assert_current("tools.md", &page);
}

#[test]
fn the_settings_reference_is_current() {
    let mut page = "\n| Variable | Flag | Meaning |\n|---|---|---|\n".to_owned();
    for flag in parser().get_arguments() {
        let Some(variable) = flag.get_env() else { continue };
        let mut meaning = flag.get_help().unwrap().to_string();
        let choices: Vec<_> = flag
            .get_possible_values()
            .iter()
            .filter(|it| !it.is_hide_set())
            .map(|it| it.get_name().to_owned())
            .collect();
        if choices.len() > 1 && choices[0] != "true" {
            write!(meaning, ": `{}`", choices.join("`, `")).unwrap();
        }
        if let [default] = flag.get_default_values() {
            write!(meaning, " [default: {}]", default.display()).unwrap();
        }
        writeln!(page, "| `{}` | `--{}` | {} |", variable.display(), flag.get_long().unwrap(), cell(&meaning)).unwrap();
    }
    assert_current("settings.md", &page);
}
