//! Wiring of the code tools. They come last, because they describe the others.

use toolkit::{Registry, Tool, ToolError};

use crate::app::App;
use crate::settings::Mode;

/// What `describe_tools` is asked, where a tool's own description puts it otherwise.
const KEYWORDS: codemode::Keywords = &[
    ("pubchem", "chemical chemistry compound molecule drug substance reagent"),
    ("pubchem_search_compound_by_identifier", "chemical molecule drug cas lookup identify weight"),
    ("pubchem_search_compounds", "substructure similar similarity analog analogue scaffold isomer"),
    ("pubchem_get_compound", "chemical molecule property weight logp synonym formula"),
    ("pubchem_get_safety", "toxicity poison danger dangerous hazardous risk sds msds flammable carcinogen pictogram"),
    (
        "pubchem_get_annotations",
        "toxicity ld50 boiling melting solubility density pharmacology dose exposure experimental",
    ),
    ("pubchem_get_bioactivity", "activity ic50 ec50 ki potency inhibitor binding affinity target"),
    ("pubchem_get_summary", "assay pathway"),
    ("pubchem_get_image", "picture drawing draw depiction diagram"),
    ("entrez", "ncbi biomedical medical medicine biology science scientific"),
    ("entrez_query", "paper article abstract gene sequence genome variant mutation snp organism species"),
    ("pubmed_search", "paper article publication study literature journal author trial review disease medline"),
    ("entrez_data", "bulk harvest bibliometrics"),
    ("pubmed_fulltext", "paper article fulltext manuscript methods"),
    ("pubmed_cite", "citation bibliography doi bibtex ris apa vancouver retracted"),
    ("blast", "sequence alignment align homolog homology dna rna protein nucleotide"),
    ("search", "internet online google news website wikipedia video"),
    ("fetch_content", "url link website webpage download scrape browse open html"),
    ("you", "internet online"),
    ("crypto", "cryptocurrency coin token blockchain bitcoin ethereum btc eth defi finance"),
    ("token_dossier", "overview fundamentals diligence tokenomics valuation"),
    ("coingecko_search", "ticker symbol"),
    ("coingecko_data", "price quote marketcap capitalization worth fdv ath"),
    ("coingecko_tickers", "exchange pair liquidity listing dex cex"),
    ("defillama_data", "locked earnings"),
    ("crypto_rankings", "top largest trending gainers leaderboard stablecoin yield apy"),
    ("crypto_history", "price historical past trend graph plot performance"),
    ("create_research_plan", "project outline"),
    ("update_status", "progress complete done"),
    ("list_resources", "library recall earlier"),
    ("add_finding", "note evidence fact"),
    ("export_report", "document writeup"),
    ("sql", "table filter aggregate group count statistics analyse analyze"),
    ("import_file", "load upload spreadsheet excel local"),
    ("export_dataset", "save download spreadsheet excel csv xlsx"),
];

pub fn add(app: &App, registry: &mut Registry) -> Result<(), ToolError> {
    if !app.settings.offers("code") {
        return Ok(());
    }
    let [mut execute, describe] = codemode::tools(registry.tools(), KEYWORDS, codemode::Limits::default());
    if app.settings.mode == Mode::Code {
        let names: Vec<_> = registry.tools().iter().map(Tool::name).collect();
        execute = execute.note(&format!("Tools: {}", names.join(" ")));
    }
    registry.add(execute)?;
    registry.add(describe)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_keyword_is_for_a_tool_or_a_toolset() {
        let reference = include_str!("../../../../docs/tools.md");
        for (name, _) in super::KEYWORDS {
            let headings = [format!("### {name}"), format!("## Toolset `{name}`")];
            assert!(reference.lines().any(|line| headings.iter().any(|heading| line == heading)), "{name}");
        }
    }
}
