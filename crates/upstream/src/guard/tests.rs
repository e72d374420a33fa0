//! Addresses are classified without any I/O. Requests go through a resolver that knows only this test's own server,
//! and no proxy but that server, so not even a broken guard could connect to anything else.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use store::Store;
use testbed::Simulator;
use toolkit::{Call, Session};

use super::*;
use crate::{Answer, Config, Pace, Request, Service, Upstream};

#[test]
fn only_globally_reachable_addresses_are_public() {
    let private = "0.0.0.0 10.1.2.3 100.64.0.1 100.127.255.255 127.0.0.1 127.255.0.9 169.254.1.1 172.16.0.1 \
        172.31.255.255 192.0.0.8 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fd12::1 fec0::1 \
        ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:c0a8:101:: 2001::1 2001:db8::1";
    let public = "9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 169.253.0.1 172.15.255.255 172.32.0.0 192.0.1.1 \
        223.255.255.255 2600::1 2001:200::1 ::ffff:11.0.0.0 64:ff9b::b00:0 2002:b00::";
    assert!(!is_public(AZURE_HOST.into()) && !is_public(AZURE_HOST.to_ipv6_mapped().into()));
    for (addresses, expected) in [(private, false), (public, true)] {
        for address in addresses.split(' ') {
            assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
        }
    }
}

fn verdict(allowed: &[&str], url: &str) -> String {
    let guard = Guard::allowing(allowed.iter().map(|host| host.parse().unwrap()).collect());
    guard.check(&url.parse().unwrap()).map_or_else(|error| error.code.into_owned(), |()| "ok".into())
}

#[test]
fn every_spelling_of_a_local_host_is_refused() {
    let hosts = "localhost LOCALHOST. app.localhost intranet printer.local db.internal 127.1 2130706433 0x7f.0.0.1 \
        0177.0.0.1 [::1] [::ffff:7f00:1] ①②⑦.0.0.1 .. good.example@127.0.0.1";
    for host in hosts.split(' ') {
        assert_eq!(verdict(&[], &format!("http://{host}/")), "ADDRESS_NOT_ALLOWED", "{host}");
    }
    assert_eq!(verdict(&[], "http://localhost.example/"), "ok");
    assert_eq!(verdict(&["files.example"], "ftp://files.example/"), "INVALID_URL");
}

#[test]
fn an_allowed_host_is_that_host_and_that_port() {
    assert_eq!(verdict(&["Wiki.Internal"], "https://wiki.internal./a"), "ok");
    assert_eq!(verdict(&["wiki.internal"], "https://a.wiki.internal/"), "ADDRESS_NOT_ALLOWED");
    assert_eq!(verdict(&["localhost:80", "[::1]"], "http://localhost/"), "ok");
    assert_eq!(verdict(&["localhost:80", "[::1]"], "http://[::1]:9/"), "ok");
    assert_eq!(verdict(&["localhost:80"], "http://localhost:81/"), "ADDRESS_NOT_ALLOWED");
    assert!(["", "http://a.example", "*.example", "a:b"].iter().all(|bad| bad.parse::<AllowedHost>().is_err()));
}

/// Every name but `unknown.test` is loopback.
#[derive(Clone, Default)]
struct Fake {
    loopback_is_public: bool,
    proxy: Option<String>,
    lookups: Arc<AtomicUsize>,
}

#[async_trait]
impl Network for Fake {
    async fn addresses(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        self.lookups.fetch_add(1, Relaxed);
        if host == "unknown.test" {
            Err(io::Error::other("no such name"))
        } else {
            Ok(vec![Ipv4Addr::LOCALHOST.into()])
        }
    }

    fn is_public(&self, address: IpAddr) -> bool {
        self.loopback_is_public || is_public(address)
    }

    fn is_proxied(&self, _: &Url) -> bool {
        self.proxy.is_some()
    }

    fn client(&self) -> reqwest::ClientBuilder {
        let proxy = self.proxy.iter().map(|proxy| reqwest::Proxy::all(proxy).unwrap());
        proxy.fold(reqwest::Client::builder().no_proxy().dns_resolver(self.clone()), reqwest::ClientBuilder::proxy)
    }
}

impl Resolve for Fake {
    fn resolve(&self, name: Name) -> Resolving {
        let fake = self.clone();
        Box::pin(async move { Ok(without_ports(fake.addresses(name.as_str()).await?)) })
    }
}

struct Rig {
    server: Simulator,
    network: Fake,
    allowed: Vec<AllowedHost>,
    base: Option<Url>,
}

impl Rig {
    fn new() -> Self {
        Self { server: Simulator::start(), network: Fake::default(), allowed: Vec::new(), base: None }
    }

    /// Asks for a page at the server's port of `host`. Gives the error's code, and how many requests have arrived.
    async fn get(&self, host: &str) -> (String, usize) {
        let folder = tempfile::tempdir().unwrap();
        let guard = Guard { allowed: self.allowed.clone(), network: Arc::new(self.network.clone()) };
        let upstream = Upstream::new(
            Store::in_folder(folder.path()),
            Config { guard, base: self.base.clone(), ..Config::default() },
        );
        let url = format!("{}/page", self.server.base().replace("127.0.0.1", host));
        let request = Request::get(&Service::new("Test", Pace::per_second("test", 100)), &url).unwrap().guarded();
        let fetched = upstream.fetch(&Session::detached(Call::default()), request, |_| Ok(Answer::Passing(()))).await;
        (fetched.map_or_else(|error| error.code.into_owned(), |_| "ok".into()), self.server.requests().len())
    }

    fn lookups(&self) -> usize {
        self.network.lookups.load(Relaxed)
    }
}

#[tokio::test]
async fn a_private_address_is_refused_as_a_literal_and_behind_a_name() {
    let rig = Rig::new();
    assert_eq!(rig.get("127.0.0.1").await, ("ADDRESS_NOT_ALLOWED".into(), 0));
    assert_eq!(rig.get("site.test").await, ("ADDRESS_NOT_ALLOWED".into(), 0));
    assert_eq!(rig.lookups(), 1);
    assert_eq!(rig.get("unknown.test").await, ("NETWORK_UNAVAILABLE".into(), 0));
}

#[tokio::test]
async fn the_connection_uses_the_one_lookup_that_was_checked() {
    let mut rig = Rig::new();
    rig.network.loopback_is_public = true;
    assert_eq!(rig.get("site.test").await, ("ok".into(), 1));
    assert_eq!(rig.lookups(), 1);
}

#[tokio::test]
async fn the_operator_can_allow_a_name() {
    let rig = Rig { allowed: vec!["site.test".parse().unwrap()], ..Rig::new() };
    assert_eq!(rig.get("site.test").await, ("ok".into(), 1));
    assert_eq!(rig.get("other.test").await, ("ADDRESS_NOT_ALLOWED".into(), 1));
}

#[tokio::test]
async fn a_private_proxy_is_reachable_and_the_target_is_still_checked() {
    let mut rig = Rig::new();
    rig.network.proxy = Some(rig.server.base().replace("127.0.0.1", "proxy.test"));
    assert_eq!(rig.get("127.0.0.1").await, ("ADDRESS_NOT_ALLOWED".into(), 0));
    assert_eq!(rig.get("site.test").await, ("ADDRESS_NOT_ALLOWED".into(), 0));
    assert_eq!(rig.get("unknown.test").await, ("ok".into(), 1));
}

#[tokio::test]
async fn a_private_base_is_reachable_and_the_target_is_checked_without_a_lookup() {
    let mut rig = Rig::new();
    rig.base = Some(rig.server.base().parse().unwrap());
    assert_eq!(rig.get("localhost").await, ("ADDRESS_NOT_ALLOWED".into(), 0));
    assert_eq!(rig.get("site.test").await, ("ok".into(), 1));
    assert_eq!(rig.lookups(), 0);
}
