//! Simulated CoinGecko: its hosts, keys, limits and endpoints.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::coins::{self, COINS, Coin, RATES};
use super::{DAY, FIRST_DAY, now, segments, strictly, value_at};
use crate::{Host, Reply, Request};

pub const DEMO_KEY: &str = "CG-simulatedDemoKey";
pub const PRO_KEY: &str = "CG-simulatedProKey";
/// Still in the list of coins, but its page is `{}`.
const RENAMED: &str = "renamed-coin";

pub struct CoinGecko;

#[derive(PartialEq)]
enum Plan {
    Keyless,
    Demo,
    Pro,
}

fn refusal(status: u16, code: u32, message: &str) -> Reply {
    Reply::json(&json!({"error_code": code, "status": {"error_message": message}})).status(status)
}

fn error(status: u16, text: &str) -> Reply {
    Reply::json(&json!({"error": text})).status(status)
}

fn plan(request: &Request) -> Result<Plan, Reply> {
    let is_pro_host = request.host.starts_with("pro-");
    match (is_pro_host, request.header(if is_pro_host { "x-cg-pro-api-key" } else { "x-cg-demo-api-key" })) {
        (false, None) => Ok(Plan::Keyless),
        (false, Some(DEMO_KEY)) => Ok(Plan::Demo),
        (true, Some(PRO_KEY)) => Ok(Plan::Pro),
        (false, Some(PRO_KEY)) => Err(refusal(400, 10010, "A Pro key belongs on the Pro host")),
        (true, Some(DEMO_KEY)) => Err(refusal(400, 10011, "A Demo key belongs on the public host")),
        _ => Err(refusal(401, 10002, "API key missing")),
    }
}

impl Host for CoinGecko {
    fn serves(&self, host: &str) -> bool {
        matches!(host, "api.coingecko.com" | "pro-api.coingecko.com")
    }

    fn limit(&self, request: &Request) -> Option<(usize, Duration, Reply)> {
        let most = match plan(request).ok()? {
            Plan::Keyless => 5,
            Plan::Demo => 30,
            Plan::Pro => 250,
        };
        let body = json!({"status": {"error_code": 429, "error_message": "Too many requests"}});
        Some((most, Duration::from_secs(60), Reply::json(&body).status(429).header("retry-after", "60")))
    }

    fn answer(&self, request: &Request) -> Reply {
        let plan = match plan(request) {
            Ok(plan) => plan,
            Err(refusal) => return refusal,
        };
        let with_coin = |id: &str, known: &[&str], answer: &dyn Fn(&Coin) -> Reply| {
            strictly(request, known, || match coins::find(id) {
                None if id == RENAMED => Reply::json(&json!({})),
                coin => coin.map_or_else(|| error(404, "coin not found"), answer),
            })
        };
        let page = |coin: &Coin| Reply::json(&coin.page(request.param("tickers") != Some("false")));
        let path = segments(request);
        match path.iter().map(String::as_str).collect::<Vec<_>>().strip_prefix(&["api", "v3"]).unwrap_or_default() {
            ["search"] => strictly(request, &["query"], || search(request.param("query").unwrap_or_default())),
            ["search", "trending"] => strictly(request, &[], trending),
            ["simple", "price"] => strictly(request, &["ids", "vs_currencies", "precision"], || prices(request)),
            ["coins", "list"] => strictly(request, &["include_platform"], || {
                let listings = COINS.iter().map(|coin| coin.listing(request.param("include_platform") == Some("true")));
                Reply::json(&listings.chain([json!({"id": RENAMED, "symbol": "old", "name": "Renamed"})]).collect())
            }),
            ["coins", "categories"] => strictly(request, &[], categories),
            ["coins", "markets"] => {
                let known = [
                    "vs_currency",
                    "ids",
                    "category",
                    "per_page",
                    "page",
                    "price_change_percentage",
                    "include_rehypothecated",
                ];
                strictly(request, &known, || markets(request))
            }
            ["coins", id] => with_coin(
                id,
                &["localization", "tickers", "community_data", "developer_data", "dex_pair_format"],
                &page,
            ),
            ["coins", id, "tickers"] => {
                with_coin(id, &["order", "depth", "dex_pair_format", "page"], &|coin| tickers(request, coin))
            }
            ["coins", id, "market_chart"] => {
                with_coin(id, &["vs_currency", "days"], &|coin| chart(request, coin, &plan))
            }
            ["coins", platform, "contract", address] => {
                let coin = COINS.iter().find(|coin| coin.contract == (*platform, &address.to_lowercase()));
                with_coin(coin.map_or("", |coin| coin.id), &[], &page)
            }
            _ => error(404, "Incorrect path"),
        }
    }
}

fn with_rate(request: &Request, answer: impl FnOnce(f64) -> Reply) -> Reply {
    let Some(currency) = request.param("vs_currency") else { return error(422, "Missing parameter vs_currency") };
    let rate = RATES.iter().find(|(code, _)| *code == currency);
    rate.map_or_else(|| error(400, "invalid vs_currency"), |(_, rate)| answer(*rate))
}

fn page_of<T>(request: &Request, rows: impl Iterator<Item = T>, size: usize) -> impl Iterator<Item = T> {
    rows.skip(size * request.param("page").map_or(0, |page| page.parse::<usize>().unwrap() - 1)).take(size)
}

fn search(query: &str) -> Reply {
    let query = query.to_lowercase();
    let matches = COINS.iter().filter(|coin| coin.name.to_lowercase().contains(&query) || coin.symbol.contains(&query));
    let coins: Vec<_> = matches.take(25).map(Coin::search_row).collect();
    Reply::json(&json!({"coins": coins, "exchanges": [], "categories": [], "nfts": []}))
}

fn markets(request: &Request) -> Reply {
    let is_wanted = |coin: &&Coin| match (request.param("category"), request.param("ids")) {
        (Some(_), _) => coin.id == "pepe",
        (None, ids) => ids.map_or(coin.cap > 0.0, |ids| ids.split(',').any(|id| id == coin.id)),
    };
    if request.param("category").is_some_and(|category| category != "meme-token") {
        return error(404, "category not found");
    }
    let size = request.param("per_page").and_then(|size| size.parse().ok()).filter(|size| *size <= 250).unwrap_or(100);
    with_rate(request, |rate| {
        let rows = page_of(request, COINS.iter().filter(is_wanted), size);
        Reply::json(
            &rows.map(|coin| coin.market_row(rate, request.param("price_change_percentage").is_some())).collect(),
        )
    })
}

/// Unknown ids and currencies vanish.
fn prices(request: &Request) -> Reply {
    let listed = |name, wanted: &str| request.param(name).unwrap_or_default().split(',').any(|it| it == wanted);
    let by_currency = |coin: &Coin| -> Map<_, _> {
        let rates = RATES.iter().filter(|(code, _)| listed("vs_currencies", code));
        rates.map(|(code, rate)| ((*code).to_owned(), json!(coin.price * rate))).collect()
    };
    Reply::json(&COINS.iter().filter(|coin| listed("ids", coin.id)).map(|coin| (coin.id, by_currency(coin))).collect())
}

fn tickers(request: &Request, coin: &Coin) -> Reply {
    let mut all = coin.tickers();
    if request.param("order") != Some("volume_desc") {
        all.reverse();
    }
    for ticker in all.iter_mut().filter(|_| request.param("depth") == Some("true")) {
        ticker["cost_to_move_up_usd"] = json!(250_000.5);
        ticker["cost_to_move_down_usd"] = json!(200_000.5);
    }
    let rows: Vec<_> = page_of(request, all.iter(), 100).collect();
    Reply::json(&json!({"name": coin.name, "tickers": rows}))
        .header("total", &all.len().to_string())
        .header("per-page", "100")
}

fn chart(request: &Request, coin: &Coin, plan: &Plan) -> Reply {
    let Some(days) = request.param("days").map(|days| days.parse().unwrap_or(i64::from(i32::MAX))) else {
        return error(422, "Missing parameter days");
    };
    if days > 365 && *plan != Plan::Pro {
        let status = json!({"error_code": 10012, "error_message": "Only the past 365 days are free"});
        return Reply::json(&json!({"error": {"status": status}})).status(401);
    }
    let step = if days == 1 {
        300
    } else if days <= 90 {
        3600
    } else {
        DAY
    };
    let (end, start) = (now(), (now() - days * DAY).max((FIRST_DAY - 1) * DAY));
    let times = (start / step + 1..=end / step).map(|index| index * step).chain([end]).filter(|_| coin.price > 0.0);
    with_rate(request, |rate| {
        let prices: Vec<_> =
            times.map(|time| json!([time * 1000, value_at(coin.price * rate, coin.growth(), time)])).collect();
        Reply::json(&json!({"prices": prices, "market_caps": [], "total_volumes": []}))
    })
}

fn trending() -> Reply {
    let item = |id: &str, cap: &str| -> Value {
        let coin = coins::find(id).unwrap();
        let mut item = coin.search_row();
        item["data"] = json!({"price": coin.price, "market_cap": cap, "total_volume": "$1,250,000", "price_change_percentage_24h": {"usd": 2.5}});
        json!({"item": item})
    };
    Reply::json(&json!({"coins": [item("pepe", "$6,000,000,000"), item("uni", "$0.00")], "nfts": [], "categories": []}))
}

fn categories() -> Reply {
    Reply::json(&json!([
        {"id": "layer-1", "name": "Layer 1 (L1)", "market_cap": 1.9e12, "market_cap_change_24h": 1.25, "volume_24h": 9e10},
        {"id": "new-things", "name": "New Things", "market_cap": null, "market_cap_change_24h": null, "volume_24h": null},
        {"id": "meme-token", "name": "Meme", "market_cap": 6e9, "market_cap_change_24h": -3.5, "volume_24h": 6e8},
    ]))
}
