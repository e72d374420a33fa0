//! The tools, one to a file.

mod lookup;

use toolkit::Tool;
use upstream::Upstream;

use crate::client::PubChem;

/// The `pubchem` toolset.
pub fn tools(upstream: &Upstream) -> Vec<Tool> {
    let pubchem = PubChem::new(upstream);
    let tools = [Tool::new("pubchem_search_compound_by_identifier", pubchem.clone(), lookup::run)
        .comma_list("properties")
        .refreshable()];
    tools.into_iter().map(|tool| tool.in_toolset("pubchem").read_only().open_world()).collect()
}
