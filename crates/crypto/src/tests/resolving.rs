//! Choosing among coins, and addresses.

use jiff::Timestamp;
use serde_json::json;
use upstream::Fetched;

use crate::address::Address;
use crate::gecko::directory::Listing;
use crate::gecko::markets::Markets;
use crate::resolve::{Contest, Token};

/// Ticker, name and market cap. A negative cap stands for a diluted value with no cap.
type Coins<'a> = &'a [(&'a str, &'a str, f64)];

/// The id of the choice, or else the status.
fn choose(coins: Coins<'_>, name: &str, ticker: &str) -> String {
    let row = |(ticker, name, cap): &(&str, &str, f64)| {
        let id = format!("{name} {ticker} {cap}");
        json!({"id": id, "symbol": ticker, "name": name, "market_cap": cap.max(0.0), "fully_diluted_valuation": cap.abs()})
    };
    let listings: Vec<Listing> = serde_json::from_value(coins.iter().map(row).collect()).unwrap();
    let market = |coin| Fetched { value: serde_json::from_value(row(coin)).unwrap(), retrieved_at: Timestamp::now() };
    let markets: Markets = listings.iter().map(|it| it.id.as_str().to_owned()).zip(coins.iter().map(market)).collect();
    let token = Token { id: None, token_name: Some(name.into()), token_ticker: Some(ticker.into()) };
    let Some(contest) = Contest::new(&token, &listings) else { return "nothing".into() };
    let identity = contest.decide(&markets).identity;
    identity.id.unwrap_or_else(|| format!("{:?}", identity.status))
}

#[test]
fn a_lead_is_tenfold_and_at_least_a_million() {
    assert_eq!(choose(&[("x", "B", 1e6), ("x", "A", 1e7)], "", "X"), "A x 10000000");
    assert_eq!(choose(&[("x", "B", 1e6), ("x", "A", 9.9e6)], "", "X"), "Ambiguous");
    assert_eq!(choose(&[("x", "B", 0.0), ("x", "A", 9e5)], "", "X"), "Ambiguous");
    assert_eq!(choose(&[("x", "A", 5.0)], "", "X"), "A x 5");
}

#[test]
fn a_diluted_value_blocks_a_lead_but_makes_none() {
    assert_eq!(choose(&[("x", "A", 1e7), ("x", "B", -5e6)], "", "X"), "Ambiguous");
    assert_eq!(choose(&[("x", "A", 1e7), ("x", "B", -1e12)], "", "X"), "Ambiguous");
}

#[test]
fn name_and_ticker_must_agree() {
    let coins =
        [("btc", "Bitcoin", 1e12), ("bch", "Bitcoin Cash", 1e10), ("ldo", "Lido DAO", 1e9), ("lido", "Lido", 9.0)];
    for (name, ticker, expected) in [
        ("bitcoin", "$btc", "Bitcoin btc 1000000000000"),
        ("Bitcoin", "BCH", "Mismatch"),
        ("Bitcoin Cash", "BTC", "Mismatch"),
        ("Bitcoin", "NONE", "Mismatch"),
        ("Nothing", "BTC", "Mismatch"),
        ("Lido Finance", "LDO", "Lido DAO ldo 1000000000"),
        ("Lido", "LDO", "Lido DAO ldo 1000000000"),
        ("Lido", "", "Lido DAO ldo 1000000000"),
        ("Cash", "", "nothing"),
        ("", "BT", "nothing"),
    ] {
        assert_eq!(choose(&coins, name, ticker), expected, "{name} {ticker}");
    }
}

#[test]
fn an_address_is_told_from_a_name_and_compared_as_its_chain_does() {
    for name in ["harrypotterobamasonic10inu", "wrapped-staked-usdai-on-layer-2-bridge", "ENS: Names"] {
        assert_eq!(Address::typed(name), None);
    }
    let is = |typed, listed| Address::typed(typed).unwrap().is(Address::listed(listed).unwrap());
    assert!(is("eth:0xAB", "0xab") && is("arbitrum-one:0xab", "arbitrum:0xab") && is("zksync:0xab", "era:0xab"));
    assert!(!is("base:0xab", "0xab") && !is("solana:Ab", "solana:aB"));
    assert_eq!(Address::listed("sui:0x2::sui::SUI"), Some(Address { chain: Some("sui"), address: "0x2::sui::SUI" }));
    assert_eq!([Address::listed("-"), Address::listed("near:-")], [None, None]);
}
