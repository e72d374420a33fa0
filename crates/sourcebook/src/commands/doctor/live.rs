//! Small calls that between them reach the endpoints of every service, through the real tools and parsers.

use futures::future::join_all;
use serde_json::{Value, json};
use toolkit::{Call, Caller, Failure, Interface, Success, ToolError, cli};
use web::Provider;

use super::Check;
use crate::app::App;

/// A name, a tool, its arguments, and a field that a right answer has.
type Probe = (&'static str, &'static str, Value, &'static str);

fn pubchem() -> Vec<Probe> {
    let lookup = "pubchem_search_compound_by_identifier";
    let details = json!({"cids": [2244], "include": ["synonyms", "description"]});
    vec![
        ("PubChem name and CAS", lookup, json!({"identifier": "50-78-2"}), "cids"),
        ("PubChem structure", lookup, json!({"identifier": "CC(=O)OC1=CC=CC=C1C(=O)O"}), "cids"),
        (
            "PubChem search",
            "pubchem_search_compounds",
            json!({"searchType": "formula", "query": "C9H8O4"}),
            "compounds",
        ),
        (
            "PubChem InChIKeys",
            lookup,
            json!({"identifiers": ["BSYNRYMUTXBXSQ-UHFFFAOYSA-N", "UHOVQNZJYSORNB-UHFFFAOYSA-N"]}),
            "cids",
        ),
        (
            "PubChem measured values",
            "pubchem_get_annotations",
            json!({"cid": 2244, "heading": "Melting Point"}),
            "values",
        ),
        ("PubChem details", "pubchem_get_compound", details, "compounds"),
        ("PubChem hazards", "pubchem_get_safety", json!({"cids": [241]}), "compounds"),
        ("PubChem headings", "pubchem_get_annotations", json!({"cid": 2244}), "sections"),
        ("PubChem bioactivity", "pubchem_get_bioactivity", json!({"cid": 2244, "outcome": "active"}), "activities"),
        ("PubChem summary", "pubchem_get_summary", json!({"type": "gene", "ids": ["5743"]}), "summaries"),
        ("PubChem image", "pubchem_get_image", json!({"cid": 2244}), "cid"),
    ]
}

fn ncbi() -> Vec<Probe> {
    let query = |name, arguments, field| (name, "entrez_query", arguments, field);
    let link = json!({"operation": "link", "dbfrom": "gene", "database": "protein", "ids": [93100]});
    vec![
        query("NCBI einfo", json!({"operation": "info"}), "databases"),
        query("NCBI esummary", json!({"operation": "summary", "database": "gene", "ids": [7157]}), "genes"),
        query("NCBI elink", link, "links"),
        query("NCBI epost", json!({"operation": "post", "ids": [27633186]}), "webEnv"),
        query("NCBI espell", json!({"operation": "spell", "term": "asprin"}), "corrected"),
        ("PubMed Central", "pubmed_fulltext", json!({"id": "PMC7933980"}), "text"),
        ("NCBI esearch and efetch", "pubmed_search", json!({"query": "aspirin", "count": 2}), "articles"),
        ("NCBI ecitmatch", "pubmed_cite", json!({"references": ["N Engl J Med|2016|375|1834|Marso|t1"]}), "references"),
    ]
}

fn coingecko() -> Vec<Probe> {
    let rank = |name, kind| (name, "crypto_rankings", json!({"kind": kind, "limit": 3}), "rows");
    vec![
        ("CoinGecko search", "coingecko_search", json!({"query": "aave"}), "coins"),
        ("CoinGecko coin", "coingecko_data", json!({"id": "bitcoin"}), "price"),
        ("CoinGecko tickers", "coingecko_tickers", json!({"id": "bitcoin"}), "markets"),
        ("CoinGecko chart", "crypto_history", json!({"kind": "price", "id": "aave"}), "dataset"),
        rank("CoinGecko markets", "coins"),
        rank("CoinGecko trending", "trending"),
        rank("CoinGecko categories", "categories"),
    ]
}

fn defillama() -> Vec<Probe> {
    let rank = |name, kind| (name, "crypto_rankings", json!({"kind": kind, "limit": 3}), "rows");
    vec![
        ("DeFiLlama protocols", "defillama_data", json!({"id": "aave"}), "tvl"),
        ("DeFiLlama history", "crypto_history", json!({"kind": "tvl", "id": "chain#ethereum"}), "dataset"),
        rank("DeFiLlama chains", "chains"),
        rank("DeFiLlama fees", "fees"),
        rank("DeFiLlama DEX volume", "dexs"),
        rank("DeFiLlama stablecoins", "stablecoins"),
        rank("DeFiLlama yields", "yields"),
        (
            "DeFiLlama prices",
            "crypto_history",
            json!({"kind": "price", "id": "aave", "from": "2021-01-01", "to": "2021-02-01"}),
            "dataset",
        ),
    ]
}

fn page() -> Vec<Probe> {
    vec![("A web page", "fetch_content", json!({"url": "https://example.com/"}), "text")]
}

/// Each provider alone, since `search` would otherwise hide one that fails behind the next.
fn search_providers(app: &App) -> Vec<(Provider, &'static str)> {
    let web = &app.settings.web;
    let is_default = web.search_providers.is_empty();
    let keyless = is_default && web.searxng_url.is_none();
    let all = [
        (Provider::You, "You.com search", is_default && web.ydc_api_key.is_some()),
        (Provider::Brave, "Brave search", is_default && web.brave_api_key.is_some()),
        (Provider::SearXng, "SearXNG search", is_default && web.searxng_url.is_some()),
        (Provider::YouKeyless, "You.com keyless search", keyless),
        (Provider::DuckDuckGo, "DuckDuckGo search", keyless),
        (Provider::Wikipedia, "Wikipedia search", keyless),
    ];
    all.into_iter()
        .filter(|(provider, _, used)| *used || web.search_providers.contains(provider))
        .map(|(provider, name, _)| (provider, name))
        .collect()
}

/// Runs the probes, services side by side, and prints each result as it comes.
pub async fn run(app: &App) -> Result<Vec<Check>, ToolError> {
    if app.settings.offline {
        return Err(crate::settings::invalid("SOURCEBOOK_OFFLINE", "must not be set for --live"));
    }
    // A subject of its own starts with an empty cache, and leaves nothing among the user's sources.
    let subject = format!("doctor {}", jiff::Timestamp::now());
    let call = Call { caller: Caller { subject, interface: Interface::Cli, ..Caller::default() }, ..Call::default() };
    let registry = |providers: Vec<Provider>| {
        let mut settings = app.settings.clone();
        settings.team.shared_cache = false;
        settings.web.search_providers = providers;
        App::new(settings, Interface::Cli)?.registry()
    };
    let data = registry(app.settings.web.search_providers.clone())?;
    let mut services =
        Vec::from([pubchem(), ncbi(), coingecko(), defillama(), page()].map(|probes| (data.clone(), probes)));
    for (provider, name) in search_providers(app) {
        services.push((
            registry(vec![provider])?,
            vec![(name, "search", json!({"query": "aspirin", "count": 3}), "results")],
        ));
    }
    let probe_service = async |(registry, probes): (std::sync::Arc<toolkit::Registry>, Vec<Probe>)| {
        let mut checks = Vec::new();
        for (name, tool, arguments, field) in probes.into_iter().filter(|probe| registry.tool(probe.1).is_some()) {
            let check = Check::new(name, judge(registry.call(tool, arguments, call.clone()).await, field));
            cli::print(&check.line());
            checks.push(check);
        }
        checks
    };
    Ok(join_all(services.into_iter().map(probe_service)).await.into_iter().flatten().collect())
}

fn judge(outcome: Result<Success, Failure>, field: &str) -> Result<String, String> {
    let data = outcome.map_err(|failure| failure.to_string())?.data;
    if let Some(errors) = data.get("errors") {
        return Err(errors.to_string());
    }
    if data.get(field).is_none_or(|value| value.as_array().is_some_and(Vec::is_empty)) {
        return Err(format!("The answer has no {field}"));
    }
    let warnings = data.get("warnings").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let codes: Vec<_> = warnings.filter_map(|warning| warning.split([':', ' ']).next()).collect();
    Ok(if codes.is_empty() { String::new() } else { format!("warnings: {}", codes.join(", ")) })
}
