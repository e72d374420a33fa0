//! The tools, one to a file.

mod annotations;
mod bioactivity;
mod compound;
mod image;
mod lookup;
mod safety;
mod search;
mod summary;

use toolkit::Tool;
use upstream::Upstream;

use crate::client::PubChem;

/// What may stand between ids in one text. A name may hold either, so only a line end parts two names.
const BETWEEN_IDS: &[char] = &[',', ';'];

/// The `pubchem` toolset.
pub fn tools(upstream: &Upstream) -> Vec<Tool> {
    let pubchem = PubChem::new(upstream);
    let tools = [
        Tool::new("pubchem_search_compound_by_identifier", pubchem.clone(), lookup::run)
            .alias("name", "identifier")
            .alias("query", "identifier")
            .row_list("identifiers", &[])
            .comma_list("properties")
            .savable()
            .refreshable(),
        Tool::new("pubchem_search_compounds", pubchem.clone(), search::run)
            .comma_list("properties")
            .alias("maxResults", "limit"),
        Tool::new("pubchem_get_compound", pubchem.clone(), compound::run)
            .row_list("cids", BETWEEN_IDS)
            .comma_list("properties")
            .alias("cid", "cids"),
        Tool::new("pubchem_get_safety", pubchem.clone(), safety::run)
            .row_list("cids", BETWEEN_IDS)
            .row_list("identifiers", &[])
            .alias("cid", "cids")
            .alias("identifier", "identifiers")
            .alias("name", "identifiers")
            .savable()
            .refreshable(),
        Tool::new("pubchem_get_annotations", pubchem.clone(), annotations::run),
        Tool::new("pubchem_get_bioactivity", pubchem.clone(), bioactivity::run),
        Tool::new("pubchem_get_summary", pubchem.clone(), summary::run).row_list("ids", BETWEEN_IDS).alias("id", "ids"),
        Tool::new("pubchem_get_image", pubchem, image::run).gives_image(),
    ];
    tools.into_iter().map(|tool| tool.in_toolset("pubchem").read_only().open_world()).collect()
}
