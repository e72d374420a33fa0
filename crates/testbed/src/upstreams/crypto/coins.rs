//! The simulated coins, and the forms in which CoinGecko sends them.

use jiff::Timestamp;
use serde_json::{Map, Value, json};

pub const AAVE_ADDRESS: &str = "0x7fc66500c84a76ad7e9c93437bfc5ac33e2ddae9";
pub const ARB_ADDRESS: &str = "0x912ce59144191c1204e64559fe8253a0e49e6548";
pub const CRV_ADDRESS: &str = "0xd533a949740bb3306d119cc777fa900ba034cd52";
pub const UNI_ADDRESS: &str = "0x1f9840a85d5af5bf1d1762f925bdaddc4201f984";
/// Two tokens have it, on two chains.
pub const SHARED_ADDRESS: &str = "0x4200000000000000000000000000000000000006";
/// Units of each currency in a dollar.
pub const RATES: [(&str, f64); 3] = [("usd", 1.0), ("eur", 0.8), ("btc", 0.000_012_5)];

pub struct Coin {
    pub id: &'static str,
    pub symbol: &'static str,
    pub name: &'static str,
    /// 0 for a coin that has migrated.
    pub price: f64,
    pub cap: f64,
    /// Its platform and address.
    pub contract: (&'static str, &'static str),
}

const fn coin(id: &'static str, symbol: &'static str, name: &'static str, price: f64, cap: f64) -> Coin {
    Coin { id, symbol, name, price, cap, contract: ("", "") }
}

/// The largest first.
pub const COINS: &[Coin] = &[
    coin("bitcoin", "btc", "Bitcoin", 80_000.0, 1.6e12),
    coin("ethereum", "eth", "Ethereum", 2500.0, 3e11),
    coin("tether", "usdt", "Tether", 0.999, 1.8e11),
    coin("bitcoin-cash", "bch", "Bitcoin Cash", 400.0, 8e9),
    coin("pepe", "pepe", "Pepe", 0.000_014_62, 6e9),
    Coin { contract: ("ethereum", UNI_ADDRESS), ..coin("uniswap", "uni", "Uniswap", 8.0, 5e9) },
    Coin { contract: ("ethereum", AAVE_ADDRESS), ..coin("aave", "aave", "Aave", 200.0, 3e9) },
    Coin { contract: ("arbitrum-one", ARB_ADDRESS), ..coin("arbitrum", "arb", "Arbitrum", 0.4, 2e9) },
    coin("lido-dao", "ldo", "Lido DAO", 1.0, 9e8),
    Coin { contract: ("ethereum", CRV_ADDRESS), ..coin("curve-dao-token", "crv", "Curve DAO", 0.5, 7e8) },
    Coin { contract: ("base", SHARED_ADDRESS), ..coin("base-weth", "weth", "Bridged WETH (Base)", 2500.0, 6e8) },
    coin("euro-coin", "eurc", "EURC", 1.25, 4e8),
    coin("bittorrent", "btt", "BitTorrent", 3.2e-7, 3e8),
    coin("maker", "mkr", "Maker", 1500.0, 2e8),
    Coin {
        contract: ("optimistic-ethereum", SHARED_ADDRESS),
        ..coin("op-weth", "weth", "Bridged WETH (OP)", 2500.0, 3e7)
    },
    coin("harvest-finance", "farm", "Harvest Finance", 30.0, 2e7),
    coin("farmland", "farm", "Farmland", 0.02, 9e6),
    coin("barnbridge", "bond", "BarnBridge", 0.3, 3e6),
    coin("bond-street", "bond", "Bond Street", 0.01, 2e6),
    coin("arb-protocol", "arb", "ARB Protocol", 0.001, 9e4),
    coin("uni", "uni", "Uni", 0.002, 5e4),
    coin("batcat", "btc", "batcat", 0.000_1, 4e4),
    coin("lido-inu", "lido", "Lido", 0.000_2, 1e4),
    coin("matic-network", "matic", "MATIC", 0.0, 0.0),
];

pub fn find(id: &str) -> Option<&'static Coin> {
    COINS.iter().find(|coin| coin.id == id)
}

impl Coin {
    fn rank(&self) -> Option<usize> {
        COINS.iter().position(|coin| coin.id == self.id && coin.cap > 0.0).map(|place| place + 1)
    }

    /// How many times the price grows in a year of its history.
    pub fn growth(&self) -> f64 {
        if self.id == "bitcoin" { 2.0 } else { 1.1 }
    }

    pub fn listing(&self, with_platforms: bool) -> Value {
        let mut listing = json!({"id": self.id, "symbol": self.symbol, "name": self.name});
        if with_platforms {
            listing["platforms"] = json!({self.contract.0: self.contract.1});
        }
        listing
    }

    pub fn search_row(&self) -> Value {
        json!({"id": self.id, "name": self.name, "symbol": self.symbol.to_uppercase(), "market_cap_rank": self.rank()})
    }

    /// The fields that `/coins/{id}` gives for each currency.
    fn money(&self, rate: f64) -> Value {
        let (price, cap) = (self.price * rate, self.cap * rate);
        let dilution = if self.id == "arbitrum" { 2.5 } else { 1.05 };
        json!({
            "current_price": price, "market_cap": cap, "fully_diluted_valuation": cap * dilution,
            "total_volume": cap / 10.0, "high_24h": price * 1.03125, "low_24h": price * 0.9375,
            "ath": price * 4.0, "ath_change_percentage": -75.0, "ath_date": "2021-05-18T21:19:59.514Z",
            "atl": price / 8.0, "atl_change_percentage": 700.0, "atl_date": "2020-11-05T09:20:11.928Z",
            "price_change_percentage_1h_in_currency": 0.12345, "price_change_percentage_24h_in_currency": 2.5 * rate,
            "price_change_percentage_7d_in_currency": -4.25, "price_change_percentage_30d_in_currency": 11.5,
            "price_change_percentage_1y_in_currency": null,
        })
    }

    fn supply(&self) -> Map<String, Value> {
        let has_price = self.price > 0.0;
        let circulating = if has_price { self.cap / self.price } else { 0.0 };
        let updated = if has_price { Timestamp::now().to_string() } else { "2024-09-04T08:00:00.000Z".to_owned() };
        let supply = json!({
            "market_cap_rank": self.rank(), "circulating_supply": circulating, "total_supply": circulating * 1.05,
            "max_supply": (self.id == "bitcoin").then_some(21e6), "last_updated": updated,
        });
        serde_json::from_value(supply).unwrap()
    }

    pub fn market_row(&self, rate: f64, with_changes: bool) -> Value {
        let mut row: Map<_, _> = serde_json::from_value(self.listing(false)).unwrap();
        let money: Map<_, _> = serde_json::from_value(self.money(rate)).unwrap();
        row.extend(money.into_iter().filter(|(name, _)| with_changes || !name.ends_with("_in_currency")));
        row.extend(self.supply());
        if self.price == 0.0 {
            row["current_price"] = Value::Null;
        }
        row.into()
    }

    pub fn page(&self, with_tickers: bool) -> Value {
        let mut data = self.supply();
        data.insert("max_supply_infinite".into(), (self.id == "ethereum").into());
        for (currency, rate) in RATES {
            for (name, value) in self.money(rate).as_object().unwrap() {
                let by_currency = data.entry(name).or_insert_with(|| json!({}));
                if self.price > 0.0 && !value.is_null() {
                    by_currency[currency] = value.clone();
                }
            }
        }
        let notice = "MATIC has <a href=\"https://example.org/pol\">migrated</a> to POL &amp; no longer trades.";
        let mut page = self.listing(true);
        page["market_cap_rank"] = self.rank().into();
        page["categories"] = json!(["Simulated", null]);
        page["public_notice"] = (self.price == 0.0).then_some(notice).into();
        page["additional_notices"] = json!([]);
        page["description"] =
            json!({"en": format!("<b>{}</b> is a coin.\r\n\r\nThis is its second paragraph.", self.name)});
        page["links"] = json!({
            "homepage": [format!("https://{}.example", self.id), "", ""], "whitepaper": "", "twitter_screen_name": self.id,
            "blockchain_site": [], "official_forum_url": [""], "repos_url": {"github": [], "bitbucket": []},
        });
        page["market_data"] = data.into();
        if with_tickers {
            page["tickers"] = self.tickers().into_iter().take(100).collect();
        }
        page
    }

    /// By volume. The second is stale and the third anomalous.
    pub fn tickers(&self) -> Vec<Value> {
        let count = if self.id == "bitcoin" {
            250
        } else if self.price > 0.0 {
            6
        } else {
            0
        };
        let ticker = |place: usize| {
            json!({
                "base": self.symbol.to_uppercase(), "target": "USDT", "market": {"name": format!("Exchange {place}")},
                "converted_last": {"usd": self.price}, "converted_volume": {"usd": self.cap / 100.0 / place as f64},
                "trust_score": null, "bid_ask_spread_percentage": 0.01 * place as f64,
                "is_stale": place == 2, "is_anomaly": place == 3, "trade_url": format!("https://exchange{place}.example"),
            })
        };
        (1..=count).map(ticker).collect()
    }
}
