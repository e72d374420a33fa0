//! The peers that install as packages. `bench/run` installs them and puts them on PATH.

use std::process::Command;

use crate::Product;

#[derive(Clone, Copy, Debug)]
pub enum Peer {
    /// `@cyanheads/pubmed-mcp-server`.
    Pubmed,
    /// `biomcp-cli`, which is only started and listed here.
    Biomcp,
    /// `mcp-server-fetch`, without Node, which is its faster way.
    Fetch,
    /// `duckduckgo-mcp-server`, for its page reader.
    DuckDuckGo,
}

impl Peer {
    /// The peer as a stdio server that uses the simulator and the scratch folder of `beside`.
    ///
    /// Panics unless loopback is the only network, because a peer knows the real hosts.
    pub fn command(self, beside: &Product) -> Command {
        let routes = std::fs::read_to_string("/proc/net/route").unwrap();
        assert!(routes.lines().skip(1).all(|route| route.starts_with("lo")), "start the benchmark with bench/run");
        // Peers do not keep to the limits, and would be measured on their retries.
        beside.simulator.lift_limits();
        let bench = std::path::absolute("bench").unwrap();
        let mut command = Command::new(match self {
            Self::Pubmed => "node",
            Self::Biomcp => "biomcp",
            Self::Fetch => "mcp-server-fetch",
            Self::DuckDuckGo => "duckduckgo-mcp-server",
        });
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", beside.project());
        command.env("SOURCEBOOK_UPSTREAM_BASE", beside.simulator.base()).current_dir(beside.project());
        match self {
            Self::Pubmed => command
                .arg("--import")
                .args([
                    bench.join("redirect.ts"),
                    bench.join("node_modules/@cyanheads/pubmed-mcp-server/dist/index.js"),
                ])
                .env("LOGS_DIR", beside.project()),
            Self::Biomcp => command.arg("serve"),
            Self::Fetch => {
                let path = std::env::var_os("PATH").unwrap();
                let without_node = std::env::split_paths(&path).filter(|folder| !folder.join("node").exists());
                command.arg("--allow-private-ips").env("PATH", std::env::join_paths(without_node).unwrap())
            }
            Self::DuckDuckGo => command.arg("--allow-private-urls"),
        };
        command
    }
}
