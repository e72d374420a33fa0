//! A script's text as models and people write it.

/// The name of the script in stack traces.
pub const FILE: &str = "script";
const LONGEST_QUOTE: usize = 100;

/// The code without a Markdown fence or a `#!` line. Every line keeps its number.
pub fn unwrap(code: &str) -> String {
    let mut lines: Vec<&str> = code.trim_start_matches('\u{feff}').split('\n').collect();
    let has_text = |line: &&str| !line.trim().is_empty();
    let (Some(first), Some(last)) = (lines.iter().position(has_text), lines.iter().rposition(has_text)) else {
        return String::new();
    };
    let opening = lines[first].trim();
    if opening.starts_with("#!") {
        lines[first] = "";
    } else if let Some(rest) = opening.strip_prefix("```") {
        lines[first] = match rest.split_once(' ') {
            _ if first < last => "",
            Some(("js" | "javascript", code)) => code,
            _ => rest,
        };
        lines[last] = lines[last].trim_end().trim_end_matches("```");
    }
    lines.join("\n")
}

/// The innermost line of the script in a stack trace.
pub fn line_in(stack: &str) -> Option<usize> {
    stack.lines().find_map(|frame| frame.rsplit_once(&format!("{FILE}:"))?.1.split([':', ')']).next()?.parse().ok())
}

/// A line's number and text, for an error's context.
pub fn quote(code: &str, line: usize) -> String {
    // An unclosed bracket is found past the end.
    let (index, text) = code.lines().enumerate().take(line).last().unwrap_or_default();
    format!("Line {}: {}", index + 1, text.trim().chars().take(LONGEST_QUOTE).collect::<String>())
}
