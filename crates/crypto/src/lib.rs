//! CoinGecko and DeFiLlama tools for Sourcebook.
//!
//! [`tools`] gives them all. Behind them are a client and pure parsers for each provider, and one resolver that turns
//! an id, slug, address, name or ticker into a coin, a protocol or a chain.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! let store = store::Store::in_folder(folder.path());
//! let upstream = upstream::Upstream::new(store.clone(), Default::default());
//! let tools = sourcebook_crypto::tools(&upstream, &datasets::Datasets::new(store), None);
//! assert!(tools.iter().any(|tool| tool.name() == "token_dossier"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod address;
mod chart;
mod figures;
mod gecko;
mod group;
mod llama;
mod loose;
mod memo;
mod names;
mod resolve;
mod series;
#[cfg(test)]
mod tests;
mod tools;

use std::sync::Arc;

use datasets::Datasets;
use secrecy::SecretString;
use toolkit::Tool;
use upstream::Upstream;

/// What the tools share.
struct Crypto {
    gecko: gecko::Gecko,
    llama: llama::Llama,
    datasets: Datasets,
    upstream: Upstream,
}

/// The `crypto` toolset. `coingecko_key` may be a Demo or a Pro key.
pub fn tools(upstream: &Upstream, datasets: &Datasets, coingecko_key: Option<SecretString>) -> Vec<Tool> {
    let crypto = Arc::new(Crypto {
        gecko: gecko::Gecko::new(upstream.clone(), coingecko_key),
        llama: llama::Llama::new(upstream.clone()),
        datasets: datasets.clone(),
        upstream: upstream.clone(),
    });
    let of_token = |tool: Tool| {
        tool.alias("token", "id")
            .alias("coin", "id")
            .alias("slug", "id")
            .alias("protocol", "id")
            .alias("name", "tokenName")
            .alias("ticker", "tokenTicker")
            .alias("symbol", "tokenTicker")
    };
    let all = [
        of_token(Tool::new("token_dossier", crypto.clone(), tools::dossier::run)).row_list("ids", &[',']).refreshable(),
        Tool::new("coingecko_search", crypto.clone(), tools::coingecko_search::run),
        of_token(Tool::new("coingecko_data", crypto.clone(), tools::coingecko_data::run))
            .alias("vsCurrency", "currency")
            .refreshable(),
        of_token(Tool::new("coingecko_tickers", crypto.clone(), tools::coingecko_tickers::run)),
        Tool::new("defillama_search", crypto.clone(), tools::defillama_search::run),
        of_token(Tool::new("defillama_data", crypto.clone(), tools::defillama_data::run)),
        Tool::new("crypto_rankings", crypto.clone(), tools::rankings::run),
        of_token(Tool::new("crypto_history", crypto, tools::history::run))
            .alias("vsCurrency", "currency")
            .gives_image(),
    ];
    all.into_iter().map(|tool| tool.in_toolset("crypto").read_only().open_world()).collect()
}
