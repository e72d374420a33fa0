//! Simulated CoinGecko and DeFiLlama. The figures are made up.

mod coingecko;
mod coins;
mod defillama;
mod large;
mod protocols;

use std::sync::Arc;

pub use coingecko::{DEMO_KEY, PRO_KEY};
pub use coins::{AAVE_ADDRESS, SHARED_ADDRESS};
use jiff::Timestamp;
pub use large::{coin_list, protocol_history, protocol_list};

use crate::{Host, Reply, Request};

const DAY: i64 = 86_400;
/// 2018-01-01, when every simulated history starts.
const FIRST_DAY: i64 = 17_532;

pub(super) fn hosts() -> Vec<Arc<dyn Host>> {
    vec![Arc::new(coingecko::CoinGecko), Arc::new(defillama::DefiLlama)]
}

fn now() -> i64 {
    Timestamp::now().as_second()
}

/// A made-up path that ends at `latest`: growth of `yearly` times, with waves of several lengths.
fn value_at(latest: f64, yearly: f64, time: i64) -> f64 {
    let days = (now() - time) as f64 / DAY as f64;
    let waves = [(0.45, 190.0), (0.15, 23.0), (0.05, 3.1), (0.012, 0.37), (0.003, 0.029)];
    latest
        * yearly.powf(-days / 365.0)
        * waves.iter().map(|(height, length)| height * (days / length).sin()).sum::<f64>().exp()
}

fn segments(request: &Request) -> Vec<String> {
    request.path.split('/').skip(1).map(|segment| segment.replace("%20", " ")).collect()
}

/// Refuses a method or a parameter that the real host does not know, and would silently ignore.
fn strictly(request: &Request, known: &[&str], answer: impl FnOnce() -> Reply) -> Reply {
    match request.query.iter().find(|(name, _)| !known.contains(&name.as_str())) {
        _ if request.method != "GET" => Reply::text("Method Not Allowed").status(405),
        Some((name, _)) => Reply::text(format!("Unknown parameter {name}")).status(418),
        None => answer(),
    }
}
