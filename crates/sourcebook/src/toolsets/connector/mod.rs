//! ChatGPT's deep-research contract: `search` and `fetch`, made of the PubMed, PubChem and web tools.
//!
//! The two need no scope of their own. Each tool that they call checks the caller's.

mod fetch;
mod search;

use std::fmt;

use serde_json::Value;
use toolkit::{Registry, Tool, ToolError};

use crate::app::App;

/// The web toolset's `search`, whose name the contract takes.
const WEB_SEARCH: &str = "web_search";

pub fn add(app: &App, registry: &mut Registry) -> Result<(), ToolError> {
    let sources = [pubchem::tools(&app.upstream), super::entrez::tools(app), super::web::tools(app)?];
    let make_way = |tool: Tool| if tool.name() == "search" { tool.renamed(WEB_SEARCH) } else { tool };
    super::offer(app, registry, sources.into_iter().flatten().map(make_way))?;
    let listed = [Tool::new("search", (), search::run), Tool::new("fetch", (), fetch::run)];
    listed.into_iter().try_for_each(|tool| registry.add(tool.read_only().open_world().with_json_text()))
}

/// What an id stands for.
enum Document {
    Article(u64),
    Compound(u64),
    Page(String),
}

impl Document {
    fn parse(id: &str) -> Option<Self> {
        match id.split_once(':')? {
            ("pmid", number) => number.parse().ok().map(Self::Article),
            ("cid", number) => number.parse().ok().map(Self::Compound),
            ("http" | "https", _) => Some(Self::Page(id.to_owned())),
            _ => None,
        }
    }

    fn url(&self) -> String {
        match self {
            Self::Article(pmid) => format!("https://pubmed.ncbi.nlm.nih.gov/{pmid}/"),
            Self::Compound(cid) => format!("https://pubchem.ncbi.nlm.nih.gov/compound/{cid}"),
            Self::Page(url) => url.clone(),
        }
    }

    /// The title in `record`. It is all that a list of citations shows, so a retraction goes in it.
    fn title(&self, record: &Value) -> String {
        let flagged = record["flags"].as_array().is_some_and(|flags| flags.iter().any(|flag| flag == "retracted"));
        let mark = if flagged || record["retracted"] == true { "[RETRACTED] " } else { "" };
        let title = record["title"].as_str().filter(|title| !title.is_empty());
        format!("{mark}{}", title.map_or_else(|| self.url(), str::to_owned))
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Article(pmid) => write!(f, "pmid:{pmid}"),
            Self::Compound(cid) => write!(f, "cid:{cid}"),
            Self::Page(url) => f.write_str(url),
        }
    }
}

/// Says that one of several sources failed, which must not pass for its having nothing.
fn left_out(source: &str, failure: toolkit::Failure) -> ToolError {
    let error = ToolError::from(failure);
    ToolError { message: format!("{source} is left out: {}", error.message), ..error }
}
