//! What tests, the offline tour and the benchmark share. None of it is shipped.
//!
//! A [`Simulator`] is a real HTTP server on loopback that stands in for every upstream. A [`Product`] is the built
//! binary pointed at one, and gives a [`Client`] over MCP or runs a subcommand. [`recorded`] reads real replies.
//!
//! ```
//! use sourcebook_testbed::{Reply, Simulator};
//!
//! let simulator = Simulator::start();
//! simulator.stub("example.org/hello", Reply::text("hi"));
//! assert!(simulator.base().starts_with("http://127.0.0.1:"));
//! assert!(simulator.requests().is_empty());
//! ```
#![allow(
    clippy::expect_used,
    clippy::panic,
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "test support prints, and fails by panicking"
)]

#[cfg(target_os = "linux")]
pub mod bench;
mod client;
pub mod damage;
mod examples;
mod exchange;
mod http_client;
mod http_server;
mod issuer;
pub mod postgres;
mod product;
pub mod recorded;
pub mod samples;
mod simulator;
pub mod store_fixture;
pub mod tour;
pub mod upstreams;

pub use client::{Answer, Client, model_bytes};
pub use examples::Example;
pub use exchange::{Reply, Request};
pub use http_client::{HttpClient, HttpConnection, HttpReply};
pub use http_server::{HttpServer, eventually};
pub use issuer::{Issuer, SigningKey};
pub use product::{Product, Run};
pub use simulator::{Fault, Host, Simulator, peak_per_second};

/// A proptest configuration that tries the same cases on every run, and writes no file.
#[macro_export]
macro_rules! seeded {
    () => {
        $crate::seeded!(256)
    };
    ($cases:expr) => {
        proptest::test_runner::Config {
            cases: $cases,
            rng_seed: proptest::test_runner::RngSeed::Fixed(7),
            failure_persistence: None,
            ..Default::default()
        }
    };
}
