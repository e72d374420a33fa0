//! Settings of the NCBI tools.

use clap::Args;
use secrecy::SecretString;

#[derive(Args, Clone)]
pub struct Entrez {
    /// NCBI key, for 10 requests a second instead of 3
    #[arg(long, env = "NCBI_API_KEY", value_parser = super::secret)]
    pub ncbi_api_key: Option<SecretString>,
}
