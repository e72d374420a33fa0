//! What follows from a token's figures: ratios, liquidity and flags. A flag states a fact and gives no advice.

use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::figures::{ratio, short};
use crate::gecko::markets::Quote;
use crate::gecko::tickers::Ticker;
use crate::llama::fees::Totals;
use crate::llama::subject::{Finding, Tvl};

const LOW_FLOAT_FROM: f64 = 2.0;
const THIN_VOLUME_PCT: f64 = 0.5;
const FAR_BELOW_HIGH_PCT: f64 = -90.0;
const ONE_EXCHANGE_PCT: f64 = 80.0;
const TVL_FALL_PCT: f64 = -25.0;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ratios {
    pub cap_to_tvl: Option<f64>,
    pub cap_to_annual_fees: Option<f64>,
    pub cap_to_annual_revenue: Option<f64>,
    pub diluted_to_cap: Option<f64>,
    annual: Option<&'static str>,
}

impl Ratios {
    pub fn of(quote: &Quote, tvl: Option<&Tvl>, fees: Option<&Totals>, revenue: Option<&Totals>) -> Option<Self> {
        let cap = Some(quote.market_cap?);
        let to_annual = |totals: Option<&Totals>| ratio(cap, Some(totals?.usd_30d? * 365.0 / 30.0));
        let (cap_to_annual_fees, cap_to_annual_revenue) = (to_annual(fees), to_annual(revenue));
        Some(Self {
            cap_to_tvl: ratio(cap, tvl.map(|tvl| tvl.usd)),
            cap_to_annual_fees,
            cap_to_annual_revenue,
            diluted_to_cap: ratio(quote.diluted_value, cap),
            annual: cap_to_annual_fees.or(cap_to_annual_revenue).map(|_| "last 30 days x 365/30"),
        })
    }
}

// Its source is the market's.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Liquidity {
    volume_to_cap_pct: Option<f64>,
    /// Sound ones among CoinGecko's first 100. The shares are of these.
    markets_sampled: Option<usize>,
    top_exchange: Option<String>,
    top_exchange_share_pct: Option<f64>,
    top_market_spread_pct: Option<f64>,
}

impl Liquidity {
    pub fn of(quote: &Quote, tickers: &[Ticker]) -> Option<Self> {
        let volume_to_cap_pct = ratio(Some(quote.volume_24h? * 100.0), quote.market_cap);
        let sound: Vec<_> =
            tickers.iter().filter(|it| it.is_sound()).filter_map(|it| Some((it, it.volume_usd()?))).collect();
        let mut by_exchange: IndexMap<Option<String>, f64> = IndexMap::new();
        sound.iter().for_each(|(ticker, usd)| *by_exchange.entry(ticker.exchange()).or_default() += usd);
        let all = by_exchange.values().sum();
        let Some((top_exchange, usd)) = by_exchange.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Some(Self { volume_to_cap_pct, ..Self::default() });
        };
        let top_market = sound.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        Some(Self {
            volume_to_cap_pct,
            markets_sampled: Some(sound.len()),
            top_exchange,
            top_exchange_share_pct: ratio(Some(usd * 100.0), Some(all)),
            top_market_spread_pct: top_market.and_then(|(it, _)| it.bid_ask_spread_percentage.0).map(short),
        })
    }

    fn concentration(&self) -> Option<String> {
        let share = self.top_exchange_share_pct.filter(|share| *share >= ONE_EXCHANGE_PCT)?;
        Some(format!("{} has {share}% of the volume of {} markets", self.top_exchange.as_ref()?, self.markets_sampled?))
    }
}

pub fn market_findings(quote: &Quote, liquidity: Option<&Liquidity>, retrieved_at: Timestamp) -> Vec<Finding> {
    let turnover = liquidity.and_then(|it| it.volume_to_cap_pct);
    let of_cap = |percent| format!("24 h volume is {percent}% of the market cap");
    let dilution = ratio(quote.diluted_value, quote.market_cap).filter(|times| *times >= LOW_FLOAT_FROM);
    let fall = quote.all_time_high.as_ref().and_then(|high| {
        let percent = high.change_since_pct.filter(|percent| *percent <= FAR_BELOW_HIGH_PCT)?;
        Some(format!("The price is {}% below its high of {}", -percent, high.price))
    });
    let findings = [
        ("NO_PRICE", quote.price.is_none().then(|| "CoinGecko has no current price".to_owned())),
        ("STALE_DATA", quote.staleness(retrieved_at)),
        ("LOW_FLOAT", dilution.map(|times| format!("The diluted value is {times} times the market cap"))),
        ("UNCAPPED_SUPPLY", quote.supply.uncapped.map(|_| "CoinGecko lists the maximum supply as infinite".to_owned())),
        ("THIN_VOLUME", turnover.filter(|percent| *percent < THIN_VOLUME_PCT).map(of_cap)),
        ("VOLUME_OVER_CAP", turnover.filter(|percent| *percent > 100.0).map(of_cap)),
        ("ONE_EXCHANGE", liquidity.and_then(Liquidity::concentration)),
        ("FAR_BELOW_HIGH", fall),
    ];
    findings.into_iter().filter_map(|(flag, evidence)| Some(Finding { flag, evidence: evidence? })).collect()
}

pub fn tvl_finding(tvl: &Tvl) -> Option<Finding> {
    let percent = tvl.change_7d_pct.filter(|percent| *percent <= TVL_FALL_PCT)?;
    Some(Finding { flag: "TVL_FALL", evidence: format!("TVL fell {}% in 7 days", -percent) })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::gecko::markets::Market;

    fn flags(field: &str, value: Value, top_volume: u32) -> Vec<&'static str> {
        let mut market = json!({"current_price": 1, "market_cap": 1000, "total_volume": 100, "ath": 2});
        market[field] = value;
        let quote = serde_json::from_value::<Market>(market).unwrap().quote();
        let ticker = |name, usd| json!({"market": {"name": name}, "converted_volume": {"usd": usd}});
        let tickers: Vec<Ticker> = serde_json::from_value(json!([ticker("A", top_volume), ticker("B", 20)])).unwrap();
        let now = "2026-06-15T12:00:00Z".parse().unwrap();
        market_findings(&quote, Liquidity::of(&quote, &tickers).as_ref(), now).iter().map(|it| it.flag).collect()
    }

    #[test]
    fn each_flag_starts_at_its_stated_threshold() {
        for (flag, field, short_of, at) in [
            ("LOW_FLOAT", "fully_diluted_valuation", json!(1999), json!(2000)),
            ("THIN_VOLUME", "total_volume", json!(5), json!(4.9)),
            ("VOLUME_OVER_CAP", "total_volume", json!(1000), json!(1001)),
            ("FAR_BELOW_HIGH", "ath_change_percentage", json!(-89.9), json!(-90)),
            ("STALE_DATA", "last_updated", json!("2026-06-14T12:00:01Z"), json!("2026-06-14T12:00:00Z")),
        ] {
            assert_eq!([flags(field, short_of, 20), flags(field, at, 20)], [vec![], vec![flag]]);
        }
        assert_eq!([79, 80].map(|volume| flags("id", json!("a"), volume)), [vec![], vec!["ONE_EXCHANGE"]]);
        let falls =
            |percent| tvl_finding(&Tvl { usd: 1.0, change_1d_pct: None, change_7d_pct: Some(percent) }).is_some();
        assert_eq!([-24.9, -25.0].map(falls), [false, true]);
    }
}
