//! A tool's flags, from its schema.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command};
use serde_json::Value;

use super::output::Output;
use crate::{Object, Tool, names, schema};

// Ids with a space cannot clash with an argument's name.
const JSON: &str = "cli json";
const FORMAT: &str = "cli format";
const REFRESH: &str = "cli refresh";
const OUTPUT: &str = "cli output";

pub(super) struct Invocation {
    pub arguments: Object,
    pub refresh: bool,
    pub output: Output,
}

/// The subcommand of a tool, for parsing, help and shell completions.
pub fn command(tool: &Tool) -> Command {
    let input = tool.input_schema();
    let summary = tool.description().split(". ").next().unwrap_or_default().trim_end_matches('.');
    let switch = |id, long, help| Arg::new(id).long(long).help(help).action(ArgAction::SetTrue);
    let common = [
        Some(switch(JSON, "json", "Print JSON instead of Markdown").group(FORMAT)),
        (tool.is_open_world() && !tool.is_refreshable()).then(|| switch(REFRESH, "refresh", "Skip the cache")),
        tool.gives_image
            .then(|| Arg::new(OUTPUT).long("image-file").value_name("FILE").help("Where to write the image")),
    ];
    Command::new(names::kebab(tool.name()))
        .about(summary.to_owned())
        .long_about(tool.description().to_owned())
        .args(schema::properties(input).map(|(name, argument)| flag(name, argument, schema::requires(input, name))))
        .next_help_heading("Common options")
        .args(tool.cli_formats.iter().map(|format| switch(format.help, format.flag, format.help).group(FORMAT)))
        .args(common.into_iter().flatten())
}

/// Values stay strings here: the registry coerces and checks them, as it does for every other interface.
fn flag(name: &str, argument: &Object, required: bool) -> Arg {
    let mut help = schema::text(argument, "description").to_owned();
    let choices = schema::choices(argument);
    let notes = [
        (!choices.is_empty()).then(|| choices.join(", ")),
        argument.get("default").map(|default| format!("default: {default}")),
        required.then(|| "required".to_owned()),
    ];
    help.extend(notes.into_iter().flatten().map(|note| format!(" [{note}]")));
    let flag = Arg::new(name.to_owned()).long(names::kebab(name)).allow_negative_numbers(true);
    match schema::text(argument, "type") {
        "boolean" => flag.help(help).value_name("BOOL").num_args(0..=1).default_missing_value("true"),
        "array" => {
            flag.help(help + " [- reads lines from stdin]").value_name("ITEM").num_args(1..).action(ArgAction::Append)
        }
        "integer" | "number" => flag.help(help).value_name("NUMBER"),
        "object" => flag.help(help).value_name("JSON"),
        _ => flag.help(help).value_name("TEXT"),
    }
}

pub(super) fn parse(program: &str, tool: &Tool, words: &[String]) -> Result<Invocation, clap::Error> {
    let mut command = command(tool).no_binary_name(true).bin_name(format!("{program} {}", names::kebab(tool.name())));
    let matches = command.try_get_matches_from_mut(words.iter().map(|word| respell(tool, word)))?;
    let mut arguments = Object::new();
    for (name, _) in schema::properties(tool.input_schema()) {
        let values: Vec<&String> = matches.get_many(name).into_iter().flatten().collect();
        let is_list =
            command.get_arguments().any(|flag| flag.get_id() == name && matches!(flag.get_action(), ArgAction::Append));
        let value = match values.as_slice() {
            [] => continue,
            [dash] if is_list && *dash == "-" => {
                let keeps_blanks =
                    tool.spellings.row_separators(name).is_some() || tool.spellings.uncut_row_lists.contains(&name);
                stdin_lines(keeps_blanks).map_err(|error| command.error(ErrorKind::Io, error))?
            }
            [one] => one.as_str().into(),
            many => many.iter().map(|value| value.as_str()).collect(),
        };
        arguments.insert(name.to_owned(), value);
    }
    let is_set = |id| matches.try_get_one(id).is_ok_and(|flag| flag == Some(&true));
    let output = Output {
        json: is_set(JSON),
        format: tool.cli_formats.iter().find(|format| is_set(format.help)).copied(),
        image_file: matches.try_get_one::<String>(OUTPUT).ok().flatten().map(PathBuf::from),
    };
    Ok(Invocation { arguments, refresh: is_set(REFRESH), output })
}

/// Rewrites `--token_name`, `--tokenName` or an alias as the flag that it stands for.
fn respell(tool: &Tool, word: &str) -> String {
    let Some(flag) = word.strip_prefix("--") else { return word.to_owned() };
    let (given, value) = flag.split_at(flag.find('=').unwrap_or(flag.len()));
    match tool.spellings.resolve(tool.input_schema(), given) {
        Some((name, _)) => format!("--{}{value}", names::kebab(name)),
        None => word.to_owned(),
    }
}

fn stdin_lines(keeps_blanks: bool) -> std::io::Result<Value> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let lines = text.trim_start_matches('\u{feff}').trim_end().lines().map(str::trim);
    Ok(lines.filter(|line| keeps_blanks || !line.is_empty()).collect())
}
