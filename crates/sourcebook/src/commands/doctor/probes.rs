//! Every endpoint that the tools call, each with a small call that reaches it.

use serde_json::{Value, json};
use web::Provider;

/// An article that is both in PMC and in its open data bucket.
pub const OPEN_ARTICLE: u64 = 9_984_800;

/// Probes that run in turn, beside those of other services. What a call needs first, an earlier one has mostly cached.
pub struct Service {
    /// What its endpoints start with.
    pub base: &'static str,
    pub toolset: &'static str,
    /// The only provider that its searches may ask, since the next would hide a failure.
    pub provider: Option<Provider>,
    pub probes: Vec<Probe>,
}

pub struct Probe {
    /// Those that it is the first to reach, with spaces between. A `*` stands for a value.
    pub endpoints: &'static str,
    pub action: Action,
}

pub enum Action {
    /// A right answer has `field`.
    Call {
        tool: &'static str,
        arguments: Value,
        field: &'static str,
    },
    Misspelling,
    OpenData,
    Blast,
    Skip(&'static str),
}

fn call(endpoints: &'static str, tool: &'static str, arguments: Value, field: &'static str) -> Probe {
    Probe { endpoints, action: Action::Call { tool, arguments, field } }
}

fn skip(endpoints: &'static str, reason: &'static str) -> Probe {
    Probe { endpoints, action: Action::Skip(reason) }
}

pub fn all() -> Vec<Service> {
    let service = |base, toolset, probes| Service { base, toolset, provider: None, probes };
    let open_data = Probe { endpoints: "?list-type=2 */*.json */*.xml */*.txt", action: Action::OpenData };
    let blast = Probe { endpoints: "?CMD=Put ?CMD=Get", action: Action::Blast };
    let page = call("robots.txt index.html", "fetch_content", json!({"url": "https://example.com/index.html"}), "text");
    let mut all = vec![
        service(
            "pubchem.ncbi.nlm.nih.gov/rest/",
            "pubchem",
            [compounds(), searches(), assays()].into_iter().flatten().collect(),
        ),
        service("eutils.ncbi.nlm.nih.gov/entrez/eutils/", "entrez", eutils()),
        service("pmc-oa-opendata.s3.amazonaws.com/", "entrez", vec![open_data]),
        service("blast.ncbi.nlm.nih.gov/Blast.cgi", "entrez", vec![blast]),
        service("", "crypto", crypto()),
        service("example.com/", "web", vec![page]),
        service("", "you", you()),
    ];
    all.extend(search_providers());
    all
}

fn compounds() -> Vec<Probe> {
    let lookup = |endpoint, identifier: &str| {
        call(endpoint, "pubchem_search_compound_by_identifier", json!({"identifier": identifier}), "cids")
    };
    let detail = |endpoint, cid: u32, detail: &str| {
        call(endpoint, "pubchem_get_compound", json!({"cids": [cid], "include": [detail]}), "compounds")
    };
    let annotations = |endpoint, arguments, field| call(endpoint, "pubchem_get_annotations", arguments, field);
    vec![
        lookup("pug/compound/cid/property/*/JSON", "2244"),
        lookup("pug/compound/name/property/*/JSON", "aspirin"),
        lookup("pug/compound/smiles/property/*/JSON", "CC(=O)OC1=CC=CC=C1C(=O)O"),
        lookup(
            "pug/compound/inchi/property/*/JSON",
            "InChI=1S/C9H8O4/c1-6(10)13-8-5-3-2-4-7(8)9(11)12/h2-5H,1H3,(H,11,12)",
        ),
        lookup("pug/compound/inchikey/property/*/JSON", "BSYNRYMUTXBXSQ-UHFFFAOYSA-N"),
        Probe { endpoints: "autocomplete/compound/*/json", action: Action::Misspelling },
        detail("pug/compound/cid/synonyms/JSON", 2244, "synonyms"),
        detail("pug/compound/cid/description/JSON", 2244, "description"),
        detail("pug/compound/cid/xrefs/*/JSON", 2244, "taxonomyIds"),
        detail("pug/compound/cid/cids/TXT", 517_045, "parent"),
        detail("pug/compound/cid/SDF", 2244, "sdf"),
        call("pug/compound/cid/*/PNG", "pubchem_get_image", json!({"cid": 2244, "size": 100}), "cid"),
        annotations("pug_view/index/compound/*/JSON", json!({"cid": 2244}), "sections"),
        annotations("pug_view/data/compound/*/JSON", json!({"cid": 2244, "heading": "Melting Point"}), "values"),
        call(
            "pug_view/data/compound/*/JSON?heading=Hazards*",
            "pubchem_get_safety",
            json!({"cids": [241]}),
            "compounds",
        ),
    ]
}

fn searches() -> Vec<Probe> {
    let search = |endpoint, kind: &str, query: &str| {
        let threshold = (kind == "similarity").then_some(100);
        let arguments = json!({"searchType": kind, "query": query, "limit": 1, "threshold": threshold});
        call(endpoint, "pubchem_search_compounds", arguments, "compounds")
    };
    vec![
        search("pug/compound/name/cids/JSON", "name", "aspirin"),
        search("pug/compound/fastformula/*/cids/JSON", "formula", "C9H8O4"),
        search("pug/compound/fastidentity/*/cids/JSON", "identity", "2244"),
        search("pug/compound/fastsimilarity_2d/*/cids/JSON", "similarity", "2244"),
        search("pug/compound/fastsubstructure/*/cids/JSON", "substructure", "2244"),
        search("pug/compound/fastsuperstructure/*/cids/JSON", "superstructure", "2244"),
        search("pug/compound/*/range/*/*/cids/JSON", "molecularWeight", "18.01-18.02"),
        skip("pug/*/listkey/*/*/JSON", "only PubChem can put a search off"),
    ]
}

fn assays() -> Vec<Probe> {
    let summary = |endpoint, kind: &str, id: &str| {
        call(endpoint, "pubchem_get_summary", json!({"type": kind, "ids": [id]}), "summaries")
    };
    let table = |endpoint, arguments| call(endpoint, "pubchem_get_bioactivity", arguments, "activities");
    vec![
        summary("pug/substance/sid/*/JSON", "substance", "48420065"),
        summary("pug/assay/aid/*/summary/JSON", "assay", "1798578"),
        summary("pug/gene/*/*/summary/JSON", "gene", "19225"),
        summary("pug/protein/accession/*/summary/JSON", "protein", "Q05769"),
        summary("pug/pathway/pwacc/*/summary/JSON", "pathway", "Reactome:R-HSA-70171"),
        summary("pug/taxonomy/*/*/summary/JSON", "taxonomy", "9606"),
        summary("pug/cell/*/*/summary/JSON", "cell", "CVCL_0030"),
        table("pug/assay/aid/*/concise/JSON", json!({"aid": 1_798_578})),
        table("pug/gene/geneid/*/concise/JSON", json!({"target": "19225"})),
        table("pug/protein/accession/*/concise/JSON", json!({"target": "Q05769"})),
        table("pug/compound/cid/*/assaysummary/JSON", json!({"cid": 2244, "target": "5743"})),
        skip("pug/assay/target/proteinname/aids/JSON", "a protein's name takes dozens of requests"),
    ]
}

fn eutils() -> Vec<Probe> {
    let query = |endpoint, arguments, field| call(endpoint, "entrez_query", arguments, field);
    let records = |endpoint, operation: &str, database: &str, id: &str, list| {
        query(endpoint, json!({"operation": operation, "database": database, "ids": [id]}), list)
    };
    let link = |command: &str| json!({"operation": "link", "linkname": "gene_protein", "ids": [93100], "cmd": command});
    let medline = json!({"operation": "fetch", "ids": [27_633_186], "rettype": "medline"});
    let place = json!({"references": ["N Engl J Med|2016|375|1834|Marso|t1"]});
    vec![
        query("einfo.fcgi", json!({"operation": "info", "database": "pubmed"}), "fields"),
        query("esearch.fcgi", json!({"operation": "search", "term": "aspirin", "retmax": 1}), "idlist"),
        query("espell.fcgi", json!({"operation": "spell", "term": "asprin"}), "corrected"),
        query("epost.fcgi", json!({"operation": "post", "ids": [27_633_186]}), "webEnv"),
        query("elink.fcgi?retmode=json", link("neighbor"), "links"),
        query("elink.fcgi?retmode=xml", link("neighbor_score"), "links"),
        records("esummary.fcgi?db=pubmed", "summary", "pubmed", "27633186", "articles"),
        records("esummary.fcgi?db=gene", "summary", "gene", "7157", "genes"),
        records("esummary.fcgi?db=mesh", "summary", "mesh", "D001241", "headings"),
        records("esummary.fcgi?db=clinvar", "summary", "clinvar", "12397", "variants"),
        records("esummary.fcgi?db=nuccore", "summary", "nuccore", "NM_000546.6", "sequences"),
        records("efetch.fcgi?db=pubmed&retmode=xml", "fetch", "pubmed", "27633186", "articles"),
        records("efetch.fcgi?db=nuccore", "fetch", "nuccore", "NM_000546.6", "sequences"),
        records("efetch.fcgi?db=taxonomy", "fetch", "taxonomy", "9615", "taxa"),
        query("efetch.fcgi?retmode=text", medline, "text"),
        records("esummary.fcgi?db=pmc", "summary", "pmc", &OPEN_ARTICLE.to_string(), "articles"),
        call("efetch.fcgi?db=pmc", "pubmed_fulltext", json!({"id": format!("PMC{OPEN_ARTICLE}")}), "outline"),
        call("ecitmatch.cgi", "pubmed_cite", place, "references"),
    ]
}

/// One list, since CoinGecko's coins and DeFiLlama's protocols are found through each other.
fn crypto() -> Vec<Probe> {
    let rank = |endpoint, kind: &str| call(endpoint, "crypto_rankings", json!({"kind": kind, "limit": 1}), "rows");
    let on_chain =
        |endpoint, kind: &str| call(endpoint, "crypto_rankings", json!({"kind": kind, "chain": "Ethereum"}), "rows");
    let history = |endpoint, arguments| call(endpoint, "crypto_history", arguments, "dataset");
    let long_ago = json!({"kind": "price", "id": "aave", "from": "2021-01-01", "to": "2021-01-08"});
    vec![
        rank("api.llama.fi/v2/chains", "chains"),
        call("api.llama.fi/protocols", "defillama_search", json!({"query": "barnbridge"}), "matches"),
        call("api.llama.fi/tvl/* api.llama.fi/summary/fees/*", "defillama_data", json!({"id": "curve-finance"}), "tvl"),
        history("api.llama.fi/protocol/*", json!({"kind": "tvl", "id": "barnbridge", "from": "2021-01-01"})),
        history("api.llama.fi/v2/historicalChainTvl", json!({"kind": "tvl"})),
        history("api.llama.fi/v2/historicalChainTvl/*", json!({"kind": "tvl", "id": "chain#ethereum"})),
        rank("api.llama.fi/overview/fees", "fees"),
        on_chain("api.llama.fi/overview/fees/*", "fees"),
        rank("api.llama.fi/overview/dexs", "dexs"),
        on_chain("api.llama.fi/overview/dexs/*", "dexs"),
        rank("yields.llama.fi/pools", "yields"),
        rank("stablecoins.llama.fi/stablecoins api.coingecko.com/api/v3/simple/price", "stablecoins"),
        rank("api.coingecko.com/api/v3/coins/markets", "coins"),
        rank("api.coingecko.com/api/v3/coins/categories", "categories"),
        rank("api.coingecko.com/api/v3/search/trending", "trending"),
        call("api.coingecko.com/api/v3/search", "coingecko_search", json!({"query": "aave"}), "coins"),
        call(
            "api.coingecko.com/api/v3/coins/list api.coingecko.com/api/v3/coins/*",
            "coingecko_data",
            json!({"id": "aave"}),
            "price",
        ),
        call("api.coingecko.com/api/v3/coins/*/tickers", "coingecko_tickers", json!({"id": "aave"}), "markets"),
        history("api.coingecko.com/api/v3/coins/*/market_chart", json!({"kind": "price", "id": "aave", "days": 7})),
        history("coins.llama.fi/prices/first/* coins.llama.fi/chart/*", long_ago),
    ]
}

fn you() -> Vec<Probe> {
    let question = "What is aspirin?";
    vec![
        call("ydc-index.io/v1/search", "you_search", json!({"query": "aspirin", "count": 1}), "results"),
        call("ydc-index.io/v1/contents", "you_contents", json!({"urls": ["https://example.com/"]}), "pages"),
        call("api.you.com/v1/answer", "you_express", json!({"input": question}), "answer"),
        call("api.you.com/v1/research", "you_express", json!({"input": question, "effort": "lite"}), "answer"),
    ]
}

/// You.com with a key is among the `you` tools.
fn search_providers() -> Vec<Service> {
    let service = |provider, base, searches: &[(&'static str, &str)]| {
        let search = |(endpoint, kind): &(&'static str, &str)| {
            call(endpoint, "search", json!({"query": "aspirin", "searchType": kind, "count": 3}), "results")
        };
        Service { base, toolset: "web", provider: Some(provider), probes: searches.iter().map(search).collect() }
    };
    let brave =
        [("web/search", "web"), ("news/search", "news"), ("images/search", "images"), ("videos/search", "videos")];
    let duckduckgo = [
        ("html.duckduckgo.com/html/", "web"),
        ("duckduckgo.com/?q=* duckduckgo.com/news.js", "news"),
        ("duckduckgo.com/i.js", "images"),
        ("duckduckgo.com/v.js", "videos"),
    ];
    vec![
        service(Provider::Brave, "api.search.brave.com/res/v1/", &brave),
        service(Provider::SearXng, "SEARXNG_URL/", &[("search", "web")]),
        service(Provider::YouKeyless, "api.you.com/", &[("v1/agents/search", "web")]),
        service(Provider::DuckDuckGo, "", &duckduckgo),
        service(Provider::Wikipedia, "en.wikipedia.org/", &[("w/api.php", "web")]),
    ]
}
