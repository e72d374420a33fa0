//! Settings of web search and page reading.

use clap::{Args, value_parser};
use secrecy::SecretString;
use upstream::AllowedHost;
use url::Url;
use web::Provider;

#[derive(Args, Clone)]
pub struct Web {
    /// You.com key, which also adds the you toolset
    #[arg(long, env = "YDC_API_KEY", value_parser = super::secret)]
    pub ydc_api_key: Option<SecretString>,
    /// Brave Search key
    #[arg(long, env = "BRAVE_API_KEY", value_parser = super::secret)]
    pub brave_api_key: Option<SecretString>,
    /// Your own SearXNG, which is then the only provider unless others are listed
    #[arg(long, env = "SEARXNG_URL", value_parser = super::http_url)]
    pub searxng_url: Option<Url>,
    /// Search providers in order, from you, brave, searxng, you-keyless, duckduckgo, wikipedia [default: those with a key, then the last three]
    #[arg(long, env = "SOURCEBOOK_SEARCH_PROVIDERS", value_delimiter = ',')]
    pub search_providers: Vec<Provider>,
    /// Most requests to You.com and Brave with a key, together, in any 24 hours
    #[arg(long, env = "SOURCEBOOK_PAID_CALLS_PER_DAY", default_value_t = web::PAID_CALLS_PER_DAY)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub paid_calls_per_day: u32,
    /// Local or private hosts that fetch_content may read, as host or host:port, comma-separated
    #[arg(long, env = "SOURCEBOOK_PRIVATE_HOSTS", value_delimiter = ',')]
    pub private_hosts: Vec<AllowedHost>,
    /// Read pages that a site's robots.txt disallows
    #[arg(long, env = "SOURCEBOOK_IGNORE_ROBOTS")]
    pub ignore_robots: bool,
}
