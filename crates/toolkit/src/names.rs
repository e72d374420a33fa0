//! Forgiving matching of tool and argument names.

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '-' | '_')).map(|c| c.to_ascii_lowercase())
}

/// Whether two names are equal but for case, `-` and `_`.
pub fn same(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

/// The known name that is most like `name`.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = folded(name).take(100).collect();
    let likeness = |known: &str| strsim::jaro_winkler(&name, &folded(known).collect::<String>());
    known.into_iter().map(|known| (likeness(known), known)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// A `snake_case` or `camelCase` name as it is typed on a command line.
pub fn kebab(name: &str) -> String {
    let mut out = String::with_capacity(name.len() + 2);
    for c in name.chars() {
        if c == '_' || c.is_ascii_uppercase() {
            out.push('-');
        }
        if c != '_' {
            out.push(c.to_ascii_lowercase());
        }
    }
    out
}
