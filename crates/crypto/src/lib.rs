//! CoinGecko and DeFiLlama tools for Sourcebook.
