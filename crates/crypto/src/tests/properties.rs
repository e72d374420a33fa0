//! Seeded property tests.

use jiff::Timestamp;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{found, reply};
use crate::address::Address;
use crate::chart::{self, Chart};
use crate::figures::{amount, short};
use crate::gecko::{self, coin, directory, markets, refusal, tickers};
use crate::llama::{chains, fees, history, lists, protocols};
use crate::series::{self, Point};

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        "[-$,.0-9a-zé:<]{0,12}".prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        let fields = prop::collection::vec(("usd|name|en|x-borrowed", inner.clone()), 0..3);
        prop_oneof![prop::collection::vec(inner, 0..3).prop_map(Value::from), fields.prop_map(Value::from_iter)]
    })
}

/// An object with these fields, each of any type.
fn any_row(fields: &'static str) -> impl Strategy<Value = Value> {
    let names: Vec<_> = fields.split(' ').collect();
    prop::collection::vec(any_json(), names.len()).prop_map(move |values| names.iter().copied().zip(values).collect())
}

fn points(values: impl IntoIterator<Item = f64>, step: i64) -> Vec<Point> {
    let point = |(value, place): (f64, i64)| Point {
        time: Timestamp::from_second(1_400_000_000 + place * step).unwrap(),
        value,
    };
    values.into_iter().zip(0..).map(point).collect()
}

proptest! {
    #![proptest_config(testbed::seeded!(200))]

    #[test]
    fn an_odd_protocol_never_fails_the_list(
        odd in any_row("slug name symbol address tvl chainTvls deadFrom audits audit_links parentProtocol change_7d"),
        other in any_json(),
    ) {
        let all = found(protocols::read(&reply(&json!([odd, {"slug": "the sound one", "name": "A", "tvl": 5}, other]))));
        prop_assert_eq!(all.families.iter().map(|it| it.members.len()).sum::<usize>() + all.skipped, 3);
        prop_assert!(all.families.iter().any(|it| it.slug == "the sound one" && it.sum() == Some(5.0)));
        prop_assert!(all.families.iter().all(|it| it.split().chains.keys().all(|chain| !chain.ends_with("-borrowed"))));
    }

    #[test]
    fn an_odd_row_never_fails_any_other_list(
        odd in any_row("id name project market current_price market_cap ath_date total24h apy circulating is_stale"),
    ) {
        let rows = json!([odd, {"id": "a", "name": "A", "project": "a", "tvlUsd": 1, "market": {"name": "A"}}]);
        let body = reply(&json!({"tickers": rows, "protocols": rows, "data": rows, "peggedAssets": rows}));
        let coins = found(markets::read(&reply(&rows)));
        prop_assert_eq!(coins.rows.len() + coins.skipped, 2);
        prop_assert!(coins.rows.iter().all(|it| it.quote().market_cap != Some(0.0)));
        prop_assert!(tickers::read(&body).is_ok() && fees::read_overview(&body).is_ok());
        prop_assert!(lists::read_pools(&body).is_ok() && lists::read_stablecoins(&body).is_ok());
        prop_assert!(directory::read_directory(&reply(&rows)).is_ok() && gecko::lists::read_categories(&reply(&rows)).is_ok());
        prop_assert!(directory::read_search(&reply(&json!({"coins": rows}))).is_ok(), "a search");
        prop_assert!(found(chains::read(&reply(&rows))).iter().any(|chain| chain.name.as_str() == "A"));
        let trends = json!({"coins": [{"item": odd}, {"item": {"id": "a", "data": odd}}, odd]});
        prop_assert!(!found(gecko::lists::read_trending(&reply(&trends))).coins.rows.is_empty());
        prop_assert_eq!(found(gecko::lists::read_prices(&reply(&json!({"a": {"eur": 2}, "b": odd}))))["a"].at("eur").0, Some(2.0));
        prop_assert_eq!(found(fees::read_summary(&reply(&json!({"name": "A", "total24h": 1, "total7d": odd})))).unwrap().total_24h.0, Some(1.0));
    }

    #[test]
    fn an_odd_point_never_fails_a_series_or_becomes_a_price_of_zero(
        odd in any_row("date tvl"),
        pair in prop::collection::vec(any_json(), 0..4),
    ) {
        let readings = json!([odd, {"date": 86_400, "tvl": 5}]);
        let protocol = json!({"tvl": readings, "raises": [odd]});
        let prices = [
            found(gecko::chart::read(&reply(&json!({"prices": [pair, [86_400_000, 5]]})))).unwrap(),
            found(history::read_prices(&reply(&json!({"coins": {"a": {"prices": readings}}})))),
        ];
        prop_assert!(prices.iter().flatten().all(|point| point.value > 0.0));
        let tvls = [
            found(history::read_chain(&reply(&readings))),
            history::points(&found(history::read_protocol(&reply(&protocol))).unwrap().tvl),
        ];
        for series in prices.iter().chain(&tvls) {
            prop_assert_eq!(series.last().map(|point| (point.time.as_second(), point.value)), Some((86_400, 5.0)));
        }
    }

    #[test]
    fn an_odd_body_is_neither_a_refusal_nor_a_miss(body in any_row("error status id")) {
        prop_assert!(refusal::check(&reply(&body)).is_ok() && !refusal::is_not_found(&reply(&body)));
    }

    #[test]
    fn an_address_is_itself_with_or_without_its_chain(chain in "base|bsc|solana", address in "0x[0-9a-fA-F]{40}|[1-9][a-zA-Z]{40}", noise in "[:é 0x-]{0,40}") {
        let with_chain = format!("{chain}:{address}");
        prop_assert!(Address::typed(&address).unwrap().is(Address::listed(&with_chain).unwrap()));
        prop_assert!(Address::typed(&noise).is_none_or(|odd| !odd.is(Address::typed(&with_chain).unwrap())));
    }

    #[test]
    fn a_coin_has_a_price_only_if_one_was_sent(
        mut page in any_row("platforms description links public_notice additional_notices categories"),
        data in any_row("current_price market_cap ath ath_date max_supply last_updated"),
    ) {
        let sent = data["current_price"].get("usd").is_some();
        (page["id"], page["market_data"]) = ("a".into(), data);
        let coin = found(coin::read(&reply(&page))).unwrap();
        prop_assert!(coin.market("usd").quote().price.is_none_or(|price| sent && price > 0.0));
    }

    #[test]
    fn rounding_and_labels_keep_the_size_of_any_number(digits in 1.0..10.0, power in -30..6) {
        let number: f64 = digits * 10f64.powi(power);
        let label = chart::label(number, number / 1000.0).parse().unwrap();
        for rounded in [amount(number), short(number), label] {
            prop_assert!((rounded / number - 1.0).abs() < 1e-3, "{number} became {rounded}");
        }
    }

    #[test]
    fn the_drawdown_is_the_worst_of_all_pairs(values in prop::collection::vec(1e-9..1e3, 1..40)) {
        let pairs = (0..values.len()).flat_map(|to| (0..to).map(move |from| (from, to)));
        let worst = pairs.map(|(from, to)| values[to] / values[from]).fold(1.0, f64::min);
        let fall = series::summarise(&points(values.clone(), 60)).unwrap().largest_drawdown;
        prop_assert_eq!(fall.map_or(1.0, |fall| fall.to.value / fall.from.value), worst);
    }
}

proptest! {
    #![proptest_config(testbed::seeded!(12))]

    #[test]
    fn any_series_can_be_drawn(
        powers in prop::collection::vec(prop_oneof![Just(0.0), -9.0..9.0], 2..5),
        scale in prop_oneof![Just(0.0), Just(1e-15), Just(1.0)],
        step in prop_oneof![Just(1), Just(86_400), Just(100_000_000)],
        is_price: bool,
    ) {
        let points = points(powers.into_iter().map(|power| scale * 10f64.powf(power)), step);
        let chart = Chart { title: "柴犬 \u{7} ".repeat(40), provider: "Test".into(), is_price };
        let file = chart.png(&points, &series::summarise(&points).unwrap()).unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        prop_assert!(pixels.chunks(3).filter(|pixel| pixel[2].saturating_sub(pixel[0]) > 80).count() > 500, "the line is missing");
    }
}
