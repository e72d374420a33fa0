//! PubChem tools for Sourcebook.

mod lookup;

use toolkit::Tool;
use upstream::{Pace, Service, Upstream};

#[derive(Clone)]
pub struct PubChem {
    upstream: Upstream,
    service: Service,
}

pub fn tools(upstream: &Upstream) -> Vec<Tool> {
    let pubchem =
        PubChem { upstream: upstream.clone(), service: Service::new("PubChem", Pace::per_second("pubchem", 5)) };
    let lookup = Tool::new("pubchem_search_compound_by_identifier", pubchem, lookup::run);
    vec![lookup.in_toolset("pubchem").read_only().open_world()]
}
