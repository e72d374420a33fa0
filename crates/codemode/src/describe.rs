//! `describe_tools`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Session, Tool, ToolError, names};

use crate::{Keywords, declarations, search};

/// How many of the tools that match keywords are declared. The rest are named.
const BEST_MATCHES: usize = 3;
/// Room left for the common types and the names of the tools that do not fit.
const RESERVED_CHARS: usize = 1500;

/// Get TypeScript declarations of tools' inputs and outputs, for execute. With no query, list the tools.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Tool names, toolsets, keywords, or * for all
    #[schemars(length(max = 2000))]
    query: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    text: String,
}

pub async fn run(keywords: &Keywords, session: &Session, input: Input) -> Result<Output, ToolError> {
    let all: Vec<&Tool> = crate::catalogue(session).collect();
    let Some(query) = input.query else { return Ok(Output { text: overview(&all) }) };
    let is_for_all = query.trim() == "*";
    let (found, most) = match named(&all, &query) {
        _ if is_for_all => (all.clone(), usize::MAX),
        Some(named) => (named, usize::MAX),
        None => (search::matching(&all, keywords, &query), BEST_MATCHES),
    };
    if found.is_empty() {
        let none = ToolError::new("TOOL_NOT_FOUND", format!("No tool matches {query}"));
        return Err(none.context(format!("All: {}", name_list(&all))));
    }

    // Line feeds and quotes take two characters in JSON.
    let room = session.budget().map_or(usize::MAX, |budget| (budget * 9 / 10).saturating_sub(RESERVED_CHARS));
    let (mut methods, mut declared) = (String::new(), 0);
    for method in found.iter().take(most).map(|tool| declarations::method(tool)) {
        if declared > 0 && methods.len() + method.len() > room {
            break;
        }
        methods.push_str(&method);
        declared += 1;
    }
    let mut text = declarations::file(&methods);
    if is_for_all {
        text.push_str(declarations::GLOBALS);
    }
    if declared < found.len() {
        text.push_str(&format!("// Not shown; ask by name: {}", name_list(&found[declared..])));
    }
    Ok(Output { text: text.trim_end().to_owned() })
}

fn name_list(tools: &[&Tool]) -> String {
    tools.iter().map(|tool| tool.name()).collect::<Vec<_>>().join(", ")
}

fn overview(tools: &[&Tool]) -> String {
    let mut lines = Vec::new();
    for toolset in tools.chunk_by(|a, b| a.toolset() == b.toolset()) {
        lines.push(format!("{}:", toolset[0].toolset()));
        for tool in toolset {
            let summary = tool.description().split(". ").next().unwrap_or_default().trim_end_matches('.');
            lines.push(format!("- {}: {summary}", tool.name()));
        }
    }
    lines.join("\n")
}

/// The tools that the query names, if it holds nothing but names of tools and toolsets.
fn named<'a>(all: &[&'a Tool], query: &str) -> Option<Vec<&'a Tool>> {
    let words: Vec<_> = query.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()).collect();
    let names = |word: &str, tool: &Tool| {
        names::same(word.trim_start_matches("tools."), tool.name()) || names::same(word, tool.toolset())
    };
    let is_all_names = words.iter().all(|word| all.iter().any(|tool| names(word, tool)));
    is_all_names.then(|| all.iter().copied().filter(|tool| words.iter().any(|word| names(word, tool))).collect())
}
