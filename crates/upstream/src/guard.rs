//! Keeps a request for an address that a caller chose away from this machine and its network.
//!
//! The URL is checked first. A name is then looked up by the connection itself, through a resolver that checks the
//! answer, so the address that was checked is the one connected to.

#[cfg(test)]
mod tests;

use std::error::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use toolkit::{ToolError, async_trait};
use url::{Host, Url};

/// Endings that only a local resolver knows.
const LOCAL_DOMAINS: [&str; 6] = [".localhost", ".localdomain", ".local", ".internal", ".lan", ".home.arpa"];

/// The blocks of IANA's special-purpose registry that are not globally reachable, with multicast and the rest of 224/3.
const NOT_PUBLIC: [([u8; 3], u32); 13] = [
    ([0, 0, 0], 8),
    ([10, 0, 0], 8),
    ([100, 64, 0], 10),
    ([127, 0, 0], 8),
    ([169, 254, 0], 16),
    ([172, 16, 0], 12),
    ([192, 0, 0], 24),
    ([192, 0, 2], 24),
    ([192, 168, 0], 16),
    ([198, 18, 0], 15),
    ([198, 51, 100], 24),
    ([203, 0, 113], 24),
    ([224, 0, 0], 3),
];

/// Looks public, but on Azure it is the machine's own host agent.
const AZURE_HOST: Ipv4Addr = Ipv4Addr::new(168, 63, 129, 16);

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(AZURE_HOST) => false,
        IpAddr::V4(address) => !NOT_PUBLIC.iter().any(|([a, b, c], prefix)| {
            (address.to_bits() ^ Ipv4Addr::new(*a, *b, *c, 0).to_bits()).leading_zeros() >= *prefix
        }),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let holds_public =
        |high: u16, low: u16| is_public(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)).into());
    match address.segments() {
        // IPv4-mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            holds_public(high, low)
        }
        // Teredo and other protocol assignments, and documentation.
        [0x2001, ..0x200 | 0xdb8, ..] | [0x3fff, ..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

/// A host that the operator lets callers reach whatever its address: `name`, or `name:port` for one port only.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllowedHost {
    host: String,
    port: Option<u16>,
}

impl FromStr for AllowedHost {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "each must be a host, such as wiki.corp, localhost:8080 or [::1]";
        let text = text.trim();
        let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| FORM)?)),
            None => (text, None),
        };
        let host = Host::parse(host).ok().filter(|_| !host.contains('*')).ok_or(FORM)?;
        Ok(Self { host: host.to_string().trim_end_matches('.').to_owned(), port })
    }
}

/// The world outside the process. Tests put one in its place that knows only their own servers.
#[async_trait]
pub(crate) trait Network: Send + Sync {
    async fn addresses(&self, host: &str) -> io::Result<Vec<IpAddr>>;

    fn is_public(&self, address: IpAddr) -> bool {
        is_public(address)
    }

    /// Whether [`Self::client`] sends a request for `url` to a proxy.
    fn is_proxied(&self, url: &Url) -> bool;

    fn client(&self) -> reqwest::ClientBuilder;
}

#[derive(Default)]
struct System {
    proxies: OnceLock<Matcher>,
}

#[async_trait]
impl Network for System {
    async fn addresses(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        Ok(tokio::net::lookup_host((host, 0)).await?.map(|address| address.ip()).collect())
    }

    /// Asks the matcher that reqwest itself uses.
    fn is_proxied(&self, url: &Url) -> bool {
        let proxies = self.proxies.get_or_init(Matcher::from_system);
        url.as_str().parse().is_ok_and(|uri| proxies.intercept(&uri).is_some())
    }

    fn client(&self) -> reqwest::ClientBuilder {
        reqwest::Client::builder()
    }
}

/// The rules for [`crate::Request::guarded`] requests. The default allows no private host.
#[derive(Clone)]
pub struct Guard {
    allowed: Vec<AllowedHost>,
    network: Arc<dyn Network>,
}

impl Default for Guard {
    fn default() -> Self {
        Self::allowing(Vec::new())
    }
}

impl fmt::Debug for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.allowed).finish()
    }
}

impl Guard {
    pub fn allowing(allowed: Vec<AllowedHost>) -> Self {
        Self { allowed, network: Arc::new(System::default()) }
    }

    fn allows(&self, url: &Url) -> bool {
        let (host, port) = (url.host_str().unwrap_or_default().trim_end_matches('.'), url.port_or_known_default());
        self.allowed.iter().any(|allowed| allowed.host == host && (allowed.port.is_none() || allowed.port == port))
    }

    /// Refuses what the URL alone gives away: another scheme, a private address or a local name.
    pub fn check(&self, url: &Url) -> Result<(), ToolError> {
        let is_public = match url.host().filter(|_| matches!(url.scheme(), "http" | "https")) {
            None => {
                return Err(ToolError::new(
                    "INVALID_URL",
                    format!("Only http and https are read, not {}", url.scheme()),
                ));
            }
            Some(Host::Ipv4(address)) => self.network.is_public(address.into()),
            Some(Host::Ipv6(address)) => self.network.is_public(address.into()),
            Some(Host::Domain(name)) => {
                let name = name.trim_end_matches('.');
                name.contains('.') && !LOCAL_DOMAINS.iter().any(|ending| name.ends_with(ending))
            }
        };
        if is_public || self.allows(url) { Ok(()) } else { Err(refusal(url.host_str().unwrap_or_default())) }
    }

    /// Whether a checked `url` must go through [`Self::checking_client`].
    ///
    /// A proxy makes its own lookup, so the most that can be done is to make one here first. A name that does not
    /// resolve here, as on a network whose only way out is the proxy, is left to it.
    pub(crate) async fn checks_on_connect(&self, url: &Url) -> Result<bool, ToolError> {
        if self.allows(url) {
            return Ok(false);
        }
        if !self.network.is_proxied(url) {
            return Ok(true);
        }
        match url.domain() {
            Some(name) => {
                public_addresses(self.network.as_ref(), name).await.err().and_then(|error| refusal_in(&*error))
            }
            None => None,
        }
        .map_or(Ok(false), Err)
    }

    pub(crate) fn plain_client(&self) -> reqwest::ClientBuilder {
        self.network.client()
    }

    pub(crate) fn checking_client(&self) -> reqwest::ClientBuilder {
        self.network.client().no_proxy().dns_resolver(Checking(self.network.clone()))
    }
}

fn refusal(host: &str) -> ToolError {
    ToolError::new("ADDRESS_NOT_ALLOWED", format!("{host} is a local or private address"))
        .context("The operator can list it in SOURCEBOOK_PRIVATE_HOSTS")
}

/// The refusal that caused `error`, if one did.
pub(crate) fn refusal_in(error: &(dyn Error + 'static)) -> Option<ToolError> {
    std::iter::successors(Some(error), |error| (*error).source()).find_map(|error| error.downcast_ref().cloned())
}

async fn public_addresses(network: &dyn Network, name: &str) -> Result<Vec<IpAddr>, Box<dyn Error + Send + Sync>> {
    let addresses = network.addresses(name).await?;
    if addresses.iter().all(|address| network.is_public(*address)) { Ok(addresses) } else { Err(refusal(name).into()) }
}

struct Checking(Arc<dyn Network>);

impl Resolve for Checking {
    fn resolve(&self, name: Name) -> Resolving {
        let network = self.0.clone();
        Box::pin(async move { Ok(without_ports(public_addresses(network.as_ref(), name.as_str()).await?)) })
    }
}

fn without_ports(addresses: Vec<IpAddr>) -> Addrs {
    Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0)))
}
