//! Settings of web search and page reading.

use clap::Args;
use secrecy::SecretString;

#[derive(Args, Clone)]
pub struct Web {
    /// You.com key, which also adds the you toolset
    #[arg(long, env = "YDC_API_KEY", value_parser = super::secret)]
    pub ydc_api_key: Option<SecretString>,
    /// Brave Search key
    #[arg(long, env = "BRAVE_API_KEY", value_parser = super::secret)]
    pub brave_api_key: Option<SecretString>,
}
