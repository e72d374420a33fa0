//! Settings of a server that several people share.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use clap::{Args, ValueEnum, value_parser};
use secrecy::{ExposeSecret, SecretString};
use store::PostgresUrl;
use toolkit::ToolError;
use toolkit::auth::Authority;
use url::Url;

use super::{http_url, invalid, secret};

#[derive(Args, Clone)]
pub struct Team {
    /// How the server talks to clients
    #[arg(long, env = "MCP_TRANSPORT_TYPE", default_value = "stdio", ignore_case = true)]
    pub transport_type: Transport,
    /// IP address to listen on; any but loopback needs authorisation
    #[arg(long, env = "MCP_HTTP_HOST", default_value = "127.0.0.1", value_parser = ip_address)]
    http_host: IpAddr,
    /// Port to listen on; 0 takes a free one
    #[arg(long, env = "MCP_HTTP_PORT", default_value_t = 3010)]
    http_port: u16,
    /// Most requests in progress; one subject may have a quarter
    #[arg(long, env = "MCP_HTTP_MAX_REQUESTS", default_value_t = 1024, value_parser = value_parser!(u32).range(1..))]
    pub http_max_requests: u32,
    /// Address of /mcp as clients know it, behind a proxy or a DNS name
    #[arg(long, env = "MCP_PUBLIC_URL", value_parser = public_url)]
    pub public_url: Option<Url>,
    /// More names that the Host header may hold, comma-separated
    #[arg(long, env = "MCP_ALLOWED_HOSTS", value_delimiter = ',', value_parser = host_name)]
    pub allowed_hosts: Vec<String>,
    /// Origins of web pages that may call the server, comma-separated
    #[arg(long, env = "MCP_ALLOWED_ORIGINS", value_delimiter = ',', value_parser = origin)]
    pub allowed_origins: Vec<Url>,
    /// How callers over HTTP are identified
    #[arg(long, env = "MCP_AUTH_MODE", default_value = "none", ignore_case = true)]
    pub auth_mode: AuthMode,
    /// Secret that signs tokens in jwt mode, of 32 characters or more
    #[arg(long, env = "MCP_AUTH_SECRET_KEY", value_parser = secret)]
    pub auth_secret_key: Option<SecretString>,
    /// Issuer of tokens in oauth mode
    #[arg(long, env = "OAUTH_ISSUER_URL")]
    pub oauth_issuer_url: Option<String>,
    /// Audience that a token must name in oauth mode [default: the public URL]
    #[arg(long, env = "OAUTH_AUDIENCE")]
    pub oauth_audience: Option<String>,
    /// The issuer's keys [default: found by discovery]
    #[arg(long, env = "OAUTH_JWKS_URI")]
    pub oauth_jwks_uri: Option<String>,
    /// A postgres:// URL, for replicas [default: SQLite in the data folder]
    #[arg(long, env = "SOURCEBOOK_STORE", value_parser = secret)]
    store: Option<SecretString>,
    /// Most that one subject of a team may store, in MiB; its project folders may take as much again
    #[arg(long, env = "SOURCEBOOK_QUOTA_MIB", default_value_t = 20_480, value_parser = value_parser!(u64).range(1..1 << 30))]
    pub quota_mib: u64,
    /// Let subjects use each other's cache entries, and so learn what was looked up
    #[arg(long, env = "SOURCEBOOK_SHARED_CACHE")]
    pub shared_cache: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Transport {
    /// One client, on standard input and output
    Stdio,
    /// Streamable HTTP at /mcp
    Http,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum AuthMode {
    /// Everyone is the local user; this machine only
    None,
    /// By tokens from `sourcebook token`
    Jwt,
    /// By tokens from an OAuth server
    Oauth,
}

impl Team {
    pub fn address(&self) -> SocketAddr {
        (self.http_host, self.http_port).into()
    }

    /// What tokens call this server. The host that it binds is left out, since `token` may be run without it.
    pub fn identity(&self) -> String {
        let local = || format!("http://127.0.0.1:{}/mcp", self.http_port);
        self.public_url.as_ref().map_or_else(local, Url::to_string)
    }

    pub fn jwt_authority(&self) -> Result<Authority, ToolError> {
        let refuse = |problem: &str| invalid("MCP_AUTH_SECRET_KEY", problem).context("Try openssl rand -hex 32");
        let secret = self.auth_secret_key.as_ref().ok_or_else(|| refuse("must be set for jwt mode"))?;
        Authority::shared_secret(secret, &self.identity()).map_err(|error| refuse(&error.message))
    }

    /// Read here and not by clap, which would echo a URL that it refuses, password and all.
    pub fn postgres(&self) -> Result<Option<PostgresUrl>, ToolError> {
        let url = self.store.as_ref().map(|url| PostgresUrl::parse(url.expose_secret()));
        url.transpose().map_err(|problem| invalid("SOURCEBOOK_STORE", &problem))
    }
}

fn ip_address(text: &str) -> Result<IpAddr, String> {
    match text.trim().trim_matches(['[', ']']) {
        "localhost" => Ok(Ipv4Addr::LOCALHOST.into()),
        address => address.parse().map_err(|_| "it must be an IP address, such as 0.0.0.0".into()),
    }
}

/// A bare origin stands for its `/mcp`.
fn public_url(text: &str) -> Result<Url, String> {
    let url = http_url(text)?;
    let path = Some(url.path().trim_end_matches('/')).filter(|path| !path.is_empty()).unwrap_or("/mcp");
    http_url(&format!("{}{path}", url.origin().ascii_serialization()))
}

fn host_name(text: &str) -> Result<String, String> {
    let url = origin(&format!("http://{}", text.trim())).ok();
    url.and_then(|url| Some(url.host_str()?.to_owned())).ok_or_else(|| "it must be a name, such as lab.example".into())
}

fn origin(text: &str) -> Result<Url, String> {
    let url = http_url(text).ok().filter(|url| url.path() == "/" && !text.contains('*'));
    url.ok_or_else(|| "it must be one origin with no path or wildcard, such as https://app.example".into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        /// `token` and `serve` must agree on the server's name, however each was given it.
        #[test]
        fn spellings_of_one_address_agree(host in "[a-w]{1,8}\\.example", path in "(/[a-z]{1,5}){1,2}", tail in "/?(\\?a=b)?(#c)? ?") {
            let read = |path: &str| public_url(&format!("HTTPS://{}:443{path}{tail}", host.to_uppercase())).unwrap();
            prop_assert_eq!(read(&path).to_string(), format!("https://{host}{path}"));
            prop_assert_eq!(read("").to_string(), format!("https://{host}/mcp"));
            prop_assert_eq!(host_name(&format!(" {}:8080", host.to_uppercase())), Ok(host.clone()));
            let with_path = format!("https://{host}{path}");
            prop_assert!(origin(&with_path).is_err());
        }

        #[test]
        fn an_address_is_read_with_or_without_brackets(address: IpAddr) {
            prop_assert_eq!([address.to_string(), format!(" [{address}]")].map(|it| ip_address(&it)), [Ok(address), Ok(address)]);
        }
    }
}
