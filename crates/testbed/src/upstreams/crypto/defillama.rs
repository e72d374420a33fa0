//! Simulated DeFiLlama: each path is on one host only, and "not found" is plain text with status 400.

use serde_json::{Value, json};

use super::protocols::{self, PARENTS};
use super::{DAY, FIRST_DAY, coins, now, segments, strictly, value_at};
use crate::{Host, Reply, Request};

const FLOW_PARAMETERS: [&str; 3] = ["excludeTotalDataChart", "excludeTotalDataChartBreakdown", "dataType"];
const TOTALS: [&str; 4] = ["total24h", "total7d", "total30d", "totalAllTime"];

pub struct DefiLlama;

impl Host for DefiLlama {
    fn serves(&self, host: &str) -> bool {
        matches!(host.strip_suffix(".llama.fi"), Some("api" | "coins" | "stablecoins" | "yields"))
    }

    fn answer(&self, request: &Request) -> Reply {
        let plain = |body: Value| strictly(request, &[], || Reply::json(&body));
        let with_protocol = |slug: &str, body: fn(&str, f64) -> Value| {
            protocol(slug)
                .map_or_else(|| Reply::text("Protocol not found").status(400), |(id, tvl)| plain(body(&id, tvl)))
        };
        let path = segments(request);
        let host = request.host.trim_end_matches(".llama.fi");
        match (host, path.iter().map(String::as_str).collect::<Vec<_>>().as_slice()) {
            ("api", ["protocols"]) => plain(protocols::protocols().into()),
            ("api", ["tvl", slug]) => with_protocol(slug, |_, tvl| tvl.into()),
            ("api", ["protocol", slug]) => with_protocol(slug, history),
            ("api", ["v2", "chains"]) => plain(protocols::chains()),
            ("api", ["v2", "historicalChainTvl"]) => plain(series(6.16e10, "tvl")),
            ("api", ["v2", "historicalChainTvl", name]) => {
                chain(name).map_or_else(|| Reply::text("Not Found").status(404), |tvl| plain(series(tvl, "tvl")))
            }
            ("api", ["summary", "fees", slug]) => strictly(request, &FLOW_PARAMETERS, || summary(request, slug)),
            ("api", ["overview", kind @ ("fees" | "dexs"), on @ ..]) => {
                strictly(request, &FLOW_PARAMETERS, || overview(request, kind, on.first().copied()))
            }
            ("api", ["emissions" | "raises" | "treasuries", ..]) => Reply::text("This needs the paid plan").status(402),
            ("coins", ["prices", "first", coin]) => plain(by_coin(
                coin,
                |coin| json!({"price": value_at(coin.price, coin.growth(), FIRST_DAY * DAY), "timestamp": FIRST_DAY * DAY}),
            )),
            ("coins", ["chart", coin]) => strictly(request, &["start", "span", "period"], || chart(request, coin)),
            ("stablecoins", ["stablecoins"]) => {
                strictly(request, &["includePrices"], || Reply::json(&protocols::stablecoins()))
            }
            ("yields", ["pools"]) => plain(protocols::pools()),
            _ => Reply::html("<!DOCTYPE html><html><body>404</body></html>").status(404),
        }
    }
}

fn sum(rows: &[Value], field: &str) -> f64 {
    rows.iter().filter_map(|row| row[field].as_f64()).sum()
}

/// The id that a slug stands for, and its rows.
fn members(mut rows: Vec<Value>, slug: &str) -> Option<(String, Vec<Value>)> {
    let parent = PARENTS.iter().find(|(_, known, _)| *known == slug).map(|(id, ..)| *id);
    rows.retain(|row| parent.map_or(row["slug"] == slug, |parent| row["parentProtocol"] == parent));
    (!rows.is_empty()).then(|| (parent.map_or(slug.len().to_string(), str::to_owned), rows))
}

fn protocol(slug: &str) -> Option<(String, f64)> {
    let (id, rows) = members(protocols::protocols(), slug)?;
    let overlap = PARENTS.iter().find(|(parent, ..)| *parent == id).map_or(0.0, |(.., overlap)| *overlap);
    Some((id, sum(&rows, "tvl") - overlap))
}

fn chain(name: &str) -> Option<f64> {
    let chains = protocols::chains();
    chains.as_array()?.iter().find(|chain| chain["name"].as_str().unwrap().eq_ignore_ascii_case(name))?["tvl"].as_f64()
}

/// Daily from a first reading of 0, and then the present.
pub fn series(latest: f64, field: &str) -> Value {
    let times = (FIRST_DAY..=now() / DAY).map(|day| day * DAY).chain([now()]);
    let value = |time| if time == FIRST_DAY * DAY { 0.0 } else { value_at(latest, 1.4, time) };
    times.map(|time| json!({"date": time, field: value(time)})).collect()
}

fn history(id: &str, tvl: f64) -> Value {
    let raises = json!([
        {"date": 1_602_460_800, "round": "Strategic ", "amount": 25, "valuation": null, "leadInvestors": ["A Fund"], "source": "https://news.example/raise"},
        {"date": 1_512_000_000, "round": "ICO", "amount": 16.2, "valuation": "80", "leadInvestors": []},
        {"date": 1_594_166_400, "round": "Private", "amount": null},
    ]);
    let raises = if id == "parent#aave" { raises } else { json!([]) };
    json!({"id": id, "chainTvls": {}, "tvl": series(tvl, "totalLiquidityUSD"), "tokens": [], "raises": raises})
}

fn flows(request: &Request, scale: f64) -> Vec<Value> {
    let is_revenue = request.param("dataType") == Some("dailyRevenue");
    protocols::flows(if is_revenue { scale / 5.0 } else { scale }, is_revenue)
}

fn summary(request: &Request, slug: &str) -> Reply {
    let Some((id, rows)) = members(flows(request, 1.0), slug) else {
        return Reply::text(format!("Fees for {slug} not found")).status(400);
    };
    let mut summary = json!({"defillamaId": id, "name": slug, "slug": slug, "protocolType": rows[0]["protocolType"]});
    TOTALS.iter().for_each(|field| summary[field] = sum(&rows, field).into());
    Reply::json(&summary)
}

/// Its own totals are below the sum of its rows, some of which overlap.
fn overview(request: &Request, kind: &str, on: Option<&str>) -> Reply {
    if on.is_some_and(|name| chain(name).is_none()) {
        return Reply::text("Internal server error").status(500);
    }
    let mut rows = flows(request, if kind == "dexs" { 500.0 } else { 1.0 } * if on.is_some() { 0.5 } else { 1.0 });
    rows.retain(|row| kind == "fees" || row["category"] == "Dexs");
    let mut overview = json!({"chain": on, "protocols": rows});
    TOTALS.iter().for_each(|field| overview[field] = (sum(&rows, field) * 0.875).into());
    Reply::json(&overview)
}

fn by_coin(key: &str, body: impl Fn(&coins::Coin) -> Value) -> Value {
    let coin = key.strip_prefix("coingecko:").and_then(coins::find).filter(|coin| coin.price > 0.0);
    json!({"coins": coin.map_or(json!({}), |coin| json!({key: body(coin)}))})
}

fn chart(request: &Request, key: &str) -> Reply {
    let number = |name| request.param(name).and_then(|text| text.parse::<i64>().ok());
    let (Some(start), Some(span @ ..=500), Some("1d")) = (number("start"), number("span"), request.param("period"))
    else {
        return Reply::json(&json!({"message": "At most 500 daily points from a start"})).status(400);
    };
    // Readings are taken near the time asked for, on either side of it.
    let times = (0..span).map(|day| start + day * DAY).filter(|time| (FIRST_DAY * DAY..=now()).contains(time));
    let times = times.map(|time| time + (time / DAY % 3 - 1) * 40);
    Reply::json(&by_coin(key, |coin| {
        let prices =
            times.clone().map(|time| json!({"timestamp": time, "price": value_at(coin.price, coin.growth(), time)}));
        json!({"symbol": coin.symbol, "confidence": 0.99, "prices": prices.collect::<Value>()})
    }))
}
