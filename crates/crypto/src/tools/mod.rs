//! One module for each tool.

pub mod coingecko_data;
pub mod coingecko_search;
pub mod coingecko_tickers;
pub mod defillama_data;
pub mod defillama_search;
pub mod dossier;
pub mod history;
pub mod rankings;
