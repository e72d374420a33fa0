//! Our entry in a client's configuration. Comments, layout, and whatever the user added to the entry all stay.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstObject, CstRootNode};
use toml_edit::{DocumentMut, Item, Table, TableLike};

const NAME: &str = "sourcebook";
const ROOTS: &str = "SOURCEBOOK_PROJECT_ROOTS";

#[derive(Clone, Copy)]
pub enum Syntax {
    Json { list: &'static str, typed: bool },
    Toml,
}

pub struct Entry {
    pub syntax: Syntax,
    pub command: String,
    pub root: Option<String>,
    /// Whether the user asked for this root. A default never replaces one that is already there.
    pub replaces_root: bool,
}

impl Entry {
    /// `text` with this entry in it, or why that cannot be done safely.
    pub fn added_to(&self, text: &str) -> Result<String, String> {
        let (mark, text) = text.split_at(if text.starts_with('\u{feff}') { 3 } else { 0 });
        let edited = match self.syntax {
            Syntax::Json { list, typed } => self.in_json(text, list, typed)?,
            Syntax::Toml => self.in_toml(text)?,
        };
        Ok(format!("{mark}{edited}"))
    }

    fn in_json(&self, text: &str, list: &str, typed: bool) -> Result<String, String> {
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_loose_object_property_names: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let document = CstRootNode::parse(text, &options).map_err(|error| error.to_string())?;
        let inside = |outer: &CstObject, name: &str| {
            let names = outer.properties().into_iter().filter_map(|property| property.name()?.decoded_value().ok());
            // As after pasting a second server's snippet. The client would read the last, and we would edit the first.
            if names.filter(|found| found == name).count() > 1 {
                return Err(format!("it has {name} twice"));
            }
            outer.object_value_or_create(name).ok_or(format!("{name} is no object"))
        };
        let set = |object: &CstObject, name: &str, value: &str| match object.get(name) {
            Some(earlier) => earlier.set_value(value.into()),
            None => drop(object.append(name, value.into())),
        };
        let entry = inside(&inside(&document.object_value_or_create().ok_or("it holds no object")?, list)?, NAME)?;
        refuse_other_kind(|key| entry.get(key).is_some())?;
        if typed {
            set(&entry, "type", "stdio");
        }
        set(&entry, "command", &self.command);
        if let Some(root) = &self.root {
            let env = inside(&entry, "env")?;
            if self.replaces_root || env.get(ROOTS).is_none() {
                set(&env, ROOTS, root);
            }
        }
        if let Some(arguments) = entry.get("args").filter(|it| starts_a_runner(&it.to_string())) {
            arguments.remove();
        }
        Ok(document.to_string())
    }

    fn in_toml(&self, text: &str) -> Result<String, String> {
        fn inside<'a>(outer: &'a mut dyn TableLike, name: &str) -> Result<&'a mut dyn TableLike, String> {
            if !outer.contains_key(name) {
                let mut table = Table::new();
                table.set_implicit(true);
                outer.insert(name, Item::Table(table));
            }
            outer.get_mut(name).and_then(Item::as_table_like_mut).ok_or(format!("{name} is no table"))
        }
        let set = |table: &mut dyn TableLike, name: &str, value: &str| {
            if table.get(name).and_then(Item::as_str) != Some(value) {
                table.insert(name, toml_edit::value(value));
            }
        };
        let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            // The library's own text quotes the line, which may hold a key.
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("{} on line {}", error.message(), before.split('\n').count())
        })?;
        let entry = inside(inside(document.as_table_mut(), "mcp_servers")?, NAME)?;
        refuse_other_kind(|key| entry.contains_key(key))?;
        set(entry, "command", &self.command);
        if entry.get("args").is_some_and(|it| starts_a_runner(&it.to_string())) {
            entry.remove("args");
        }
        if let Some(root) = &self.root {
            set(inside(entry, "env")?, ROOTS, root);
        }
        let edited = document.to_string();
        Ok(if text.contains("\r\n") { edited.replace("\r\n", "\n").replace('\n', "\r\n") } else { edited })
    }
}

fn refuse_other_kind(has: impl Fn(&str) -> bool) -> Result<(), String> {
    if has("url") || has("httpUrl") { Err(format!("its {NAME} entry points to a remote server")) } else { Ok(()) }
}

/// Arguments that name this program were meant for a runner such as `uvx`, which the entry no longer starts.
fn starts_a_runner(arguments: &str) -> bool {
    arguments.split(['"', '\'']).any(|word| word == NAME || word.starts_with("sourcebook@"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    const PATH: &str = r#"[a-zC:/\\ é'"$#]{1,20}"#;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn json_gains_the_entry_and_nothing_else(command in PATH, root in PATH, other in "\\PC{0,20}", pretty: bool) {
            let mut file = json!({"theme": other, "mcpServers": {"other": {"command": other}}});
            let before = if pretty { format!("{file:#}") } else { file.to_string() };
            file["mcpServers"][NAME] = json!({"command": command, "env": {ROOTS: root}});
            let syntax = Syntax::Json { list: "mcpServers", typed: false };
            let entry = Entry { syntax, command, root: Some(root), replaces_root: true };
            let after = entry.added_to(&before).unwrap();
            prop_assert_eq!(serde_json::from_str::<Value>(&after).unwrap(), file);
            prop_assert_eq!(entry.added_to(&after).unwrap(), after);
        }

        #[test]
        fn toml_gains_the_entry_however_its_servers_are_written(command in PATH, root in PATH, before in prop::sample::select(&[
            "[mcp_servers.other]\ncommand = 'x'\n",
            "[mcp_servers]\nother = { command = 'x' }",
            "mcp_servers.other.command = 'x'\r\n",
            "mcp_servers = { other = { command = 'x' } }\n",
        ][..])) {
            let entry = Entry { syntax: Syntax::Toml, command, root: Some(root), replaces_root: true };
            let after = entry.added_to(before).unwrap();
            let servers = &after.parse::<DocumentMut>().unwrap()["mcp_servers"];
            let found = [&servers["other"]["command"], &servers[NAME]["command"], &servers[NAME]["env"][ROOTS]];
            prop_assert_eq!(found.map(Item::as_str), [Some("x"), Some(&*entry.command), entry.root.as_deref()]);
            prop_assert_eq!(entry.added_to(&after).unwrap(), after);
        }
    }
}
