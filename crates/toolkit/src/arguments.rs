//! Turns arguments as clients really send them into ones that fit the schema, or says what is wrong.

use serde_json::Value;

use crate::{Object, ToolError, items, names, schema};

/// The words that accompany a schema: other names for its arguments, and the lists that may be written as one text.
#[derive(Default)]
pub(crate) struct Spellings {
    pub aliases: Vec<(&'static str, &'static str)>,
    pub comma_lists: Vec<&'static str>,
    pub row_lists: Vec<(&'static str, &'static [char])>,
    pub uncut_row_lists: Vec<&'static str>,
}

impl Spellings {
    /// The argument of `schema` that `given` stands for.
    pub fn resolve<'a>(&self, schema: &'a Object, given: &str) -> Option<(&'a str, &'a Object)> {
        let alias = self.aliases.iter().find(|(alias, _)| names::same(alias, given));
        let given = alias.map_or(given, |(_, name)| name);
        schema::properties(schema).find(|(name, _)| names::same(name, given))
    }

    /// What parts the items of `name` besides line ends, if each of them gets a row of the answer.
    pub fn row_separators(&self, name: &str) -> Option<&'static [char]> {
        self.row_lists.iter().find(|(list, _)| *list == name).map(|(_, separators)| *separators)
    }
}

/// Coerces and checks a call's arguments. The result is in schema order, so equal calls give equal JSON.
pub(crate) fn check(schema: &Object, spellings: &Spellings, given: Value) -> Result<Object, Vec<ToolError>> {
    let mut problems = Vec::new();
    let given = match given {
        Value::Null => Object::new(),
        Value::Object(given) => given,
        other => return Err(vec![mismatch("arguments", "an object", &other)]),
    };
    let checked = object(schema, spellings, "", given, &mut problems);
    if problems.is_empty() { Ok(checked) } else { Err(problems) }
}

fn is_absent(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.iter().all(is_absent),
        _ => false,
    }
}

fn object(schema: &Object, spellings: &Spellings, path: &str, given: Object, problems: &mut Vec<ToolError>) -> Object {
    let mut named = Object::new();
    for (key, value) in given.into_iter().filter(|(_, value)| !is_absent(value)) {
        match spellings.resolve(schema, &key) {
            None => problems.push(unknown(schema, path, &key)),
            Some((name, property)) if schema::text(property, "type") != "string" && items::too_many_pieces(&value) => {
                problems.push(ToolError::invalid(format!("{path}{name} is too long")).context(items::TOO_MANY));
            }
            Some((name, _)) if named.get(name).is_some_and(|earlier| *earlier != value) => {
                problems.push(ToolError::invalid(format!("{path}{name} is given twice, with different values")));
            }
            Some((name, _)) => drop(named.insert(name.to_owned(), value)),
        }
    }
    let mut checked = Object::new();
    for (name, property) in schema::properties(schema) {
        let known = problems.len();
        let value = named.remove(name).map(|value| match spellings.row_separators(name) {
            Some(separators) => split_rows(as_list(value), separators).into(),
            None if spellings.comma_lists.contains(&name) => split_commas(as_list(value)).into(),
            None => value,
        });
        match value.and_then(|value| coerce(property, &format!("{path}{name}"), value, problems)) {
            Some(value) if !is_absent(&value) => drop(checked.insert(name.to_owned(), value)),
            _ if problems.len() == known && schema::requires(schema, name) => {
                let missing = ToolError::new("MISSING_ARGUMENT", format!("{path}{name} is required"));
                problems.push(missing.context(match schema::choices(property) {
                    none if none.is_empty() => schema::text(property, "description").to_owned(),
                    choices => format!("One of {}", choices.join(", ")),
                }));
            }
            _ => {}
        }
    }
    checked
}

fn unknown(schema: &Object, path: &str, key: &str) -> ToolError {
    let known: Vec<_> = schema::properties(schema).map(|(name, _)| name).collect();
    let advice = match names::nearest(key, known.iter().copied()) {
        Some(nearest) => format!("The nearest is {nearest}. All: {}", known.join(", ")),
        None => "This takes no arguments".to_owned(),
    };
    ToolError::new("UNKNOWN_ARGUMENT", format!("There is no {path}{key}")).context(advice)
}

fn coerce(schema: &Object, path: &str, value: Value, problems: &mut Vec<ToolError>) -> Option<Value> {
    let result = match schema::text(schema, "type") {
        "string" => string(schema, path, value),
        kind @ ("integer" | "number") => number(schema, path, kind == "integer", &value),
        "boolean" => boolean(&value).map(Value::Bool).ok_or_else(|| mismatch(path, "true or false", &value)),
        "array" => list(schema, path, value, problems),
        "object" => match value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(value) {
            free @ Value::Object(_) if schema::properties(schema).next().is_none() => Ok(free),
            Value::Object(given) => {
                Ok(object(schema, &Spellings::default(), &format!("{path}."), given, problems).into())
            }
            other => Err(mismatch(path, "an object", &other)),
        },
        _ => Ok(value),
    };
    result.map_err(|problem| problems.push(problem)).ok()
}

fn string(schema: &Object, path: &str, value: Value) -> Result<Value, ToolError> {
    let text = match value {
        Value::String(text) => text,
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        // A blank keeps its place in a list, so that rows still line up with inputs.
        Value::Null => String::new(),
        Value::Array(mut only) if only.len() == 1 => return string(schema, path, only.remove(0)),
        other => return Err(mismatch(path, "text", &other)),
    };
    let choices = schema::choices(schema);
    if choices.is_empty() {
        within(schema, ("minLength", "maxLength"), path, text.chars().count() as f64, " characters")?;
        return Ok(text.into());
    }
    let exact = choices.iter().find(|choice| **choice == text);
    match exact.or_else(|| choices.iter().find(|choice| names::same(choice, text.trim()))) {
        Some(choice) => Ok((*choice).into()),
        None => Err(mismatch(path, &format!("one of {}", choices.join(", ")), &text.into())),
    }
}

fn number(schema: &Object, path: &str, whole: bool, value: &Value) -> Result<Value, ToolError> {
    let wrong = || mismatch(path, if whole { "a whole number" } else { "a number" }, value);
    let number = match value {
        Value::Number(number) => Value::Number(number.clone()),
        Value::String(text) => match text.trim().parse::<i64>() {
            Ok(integer) => integer.into(),
            Err(_) => text.trim().parse::<f64>().map_err(|_| wrong())?.into(),
        },
        _ => return Err(wrong()),
    };
    let size = number.as_f64().ok_or_else(wrong)?;
    within(schema, ("minimum", "maximum"), path, size, "")?;
    match whole && number.is_f64() {
        true if size.fract() == 0.0 && size.abs() < 2f64.powi(53) => Ok((size as i64).into()),
        true => Err(wrong()),
        false => Ok(number),
    }
}

fn boolean(value: &Value) -> Option<bool> {
    let word = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_ascii_lowercase());
    match word.as_str() {
        "true" | "yes" | "y" | "1" => Some(true),
        "false" | "no" | "n" | "0" => Some(false),
        _ => None,
    }
}

fn list(schema: &Object, path: &str, value: Value, problems: &mut Vec<ToolError>) -> Result<Value, ToolError> {
    let untyped = Object::new();
    let item = schema.get("items").and_then(Value::as_object).unwrap_or(&untyped);
    let mut items = as_list(value);
    // Neither a number nor a word from a fixed set can hold a comma.
    if matches!(schema::text(item, "type"), "integer" | "number") || item.contains_key("enum") {
        items = split_commas(items);
    }
    within(schema, ("minItems", "maxItems"), path, items.len() as f64, " items")?;
    let coerce_item = |(index, value)| coerce(item, &format!("{path}[{index}]"), value, problems);
    Ok(items.into_iter().enumerate().filter_map(coerce_item).collect())
}

/// A list, a JSON array sent as a string, or one value.
fn as_list(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        Value::String(text) => serde_json::from_str(&text).unwrap_or_else(|_| vec![text.into()]),
        one => vec![one],
    }
}

fn split_commas(items: Vec<Value>) -> Vec<Value> {
    let split = |item: Value| match item.as_str() {
        Some(text) => text.split([',', '\n']).map(|part| part.trim().into()).collect(),
        None => vec![item],
    };
    items.into_iter().flat_map(split).filter(|item| !is_absent(item)).collect()
}

/// Cuts a list that came as one text. Only blanks at its end go, since any other would move the rows after it.
fn split_rows(items: Vec<Value>, separators: &[char]) -> Vec<Value> {
    let [Value::String(text)] = items.as_slice() else { return items };
    if !text.contains(separators) && !text.contains('\n') {
        return items;
    }
    let lines = text.trim_end().lines().map(str::trim).map(|line| line.strip_suffix(separators).unwrap_or(line));
    lines.flat_map(|line| line.split(separators)).map(|cell| cell.trim().into()).collect()
}

fn within(schema: &Object, bounds: (&str, &str), path: &str, size: f64, unit: &str) -> Result<(), ToolError> {
    let bound = |keyword| schema.get(keyword).and_then(Value::as_f64);
    let broken = match (bound(bounds.0), bound(bounds.1)) {
        (Some(least), _) if size < least => format!("at least {least}"),
        (_, Some(most)) if size > most => format!("at most {most}"),
        _ => return Ok(()),
    };
    Err(ToolError::invalid(format!("{path} must be {broken}{unit}, not {size}")))
}

fn mismatch(path: &str, wanted: &str, got: &Value) -> ToolError {
    let got: String = got.to_string().chars().take(80).collect();
    ToolError::invalid(format!("{path} must be {wanted}, not {got}"))
}
