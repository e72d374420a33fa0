//! Settings of the crypto tools.

use clap::Args;
use secrecy::SecretString;

#[derive(Args, Clone)]
pub struct Crypto {
    /// CoinGecko key, Demo or Pro
    #[arg(long, env = "COINGECKO_API_KEY", value_parser = super::secret)]
    pub coingecko_api_key: Option<SecretString>,
}
