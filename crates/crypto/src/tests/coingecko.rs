//! Every recording of a CoinGecko endpoint that we call.

use std::collections::HashMap;

use upstream::{Answer, Fault, Reply};

use super::{code, found};
use crate::address::Address;
use crate::gecko::coin::Coin;
use crate::gecko::{chart, coin, directory, lists, markets, refusal, tickers};
use crate::series;

fn recording(id: &str) -> Reply {
    super::recording("coingecko", id)
}

fn read_coin(id: &str) -> Coin {
    found(coin::read(&recording(id))).unwrap()
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn searches_and_the_directory() {
    let coins = found(directory::read_search(&recording("search-bi"))).coins.rows;
    assert_eq!((coins.len(), coins[1].name.as_str(), coins[1].market_cap_rank.rank()), (25, "Binance USD", Some(7)));
    assert_eq!(found(directory::read_search(&recording("doc-search-ethereum"))).coins.rows[0].id.as_str(), "ethereum");

    let all = found(directory::read_directory(&recording("coins-list")));
    let mut by_ticker: HashMap<_, usize> = HashMap::new();
    all.iter().for_each(|coin| *by_ticker.entry(coin.symbol.as_str()).or_default() += 1);
    assert_eq!((all.len(), by_ticker["btc"], by_ticker["usdc"]), (17_892, 6, 69));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn coins_by_id() {
    let akash = read_coin("coin-akash-network");
    let quote = akash.market("usd").quote();
    assert_eq!([quote.price, quote.market_cap, quote.supply.max], [0.649_286, 189_087_120.0, 388_539_008.0].map(Some));
    assert_eq!((quote.change_pct.month, akash.market("eur").quote().change_pct.month), (Some(38.6), Some(36.43)));
    assert_eq!(quote.all_time_high.unwrap().date.unwrap(), "2021-04-06");
    assert_eq!((akash.listing().contracts().count(), akash.links.0.unwrap().whitepaper.0), (3, None));

    let bitcoin = read_coin("coin-bitcoin-defaults");
    assert_eq!((bitcoin.listing().contracts().count(), bitcoin.tickers.as_ref().unwrap().rows.len()), (0, 100));
    let description = bitcoin.description().unwrap();
    assert!(description.contains("Litecoin") && !description.contains("<a "), "{description}");

    assert_eq!(read_coin("coin-bitcoin-no-market-data").market("usd").quote().price, None);
    let zksync = read_coin("coin-zksync-pro-host");
    assert_eq!((zksync.listing().ticker().unwrap(), zksync.description()), ("ZK".to_owned(), None));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn coins_by_address_and_the_two_meanings_of_a_null_max_supply() {
    let tether = read_coin("contract-ethereum-usdt");
    assert!(tether.listing().has_contract(Address::typed("0xdAC17F958D2ee523a2206206994597C13D831ec7").unwrap()));
    let quote = tether.market("usd").quote();
    assert_eq!((quote.supply.max, quote.supply.uncapped, quote.diluted_value), (None, None, None));
    let weth = read_coin("doc-contract-weth").market("usd").quote();
    assert_eq!((weth.supply.max, weth.supply.uncapped, weth.rank), (None, Some(true), None));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn markets_of_a_coin() {
    let page = found(tickers::read(&recording("tickers-bitcoin-page1"))).unwrap();
    assert_eq!((page.total, page.tickers.rows.len()), (Some(9056), 100));
    let ether = page.tickers.rows.iter().find(|it| it.base.as_str() == "ETH").unwrap();
    assert_eq!(ether.converted_last.at("usd").0, Some(49_113.0));
    let binance = found(tickers::read(&recording("doc-tickers-bitcoin"))).unwrap().tickers.rows.remove(0);
    assert!(binance.is_sound() && binance.trust_score.0.is_none());
    assert_eq!(binance.cost_to_move_up_usd.0, Some(19_320_706.395_851_7));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn lists_of_coins() {
    let top = found(markets::read(&recording("markets-top250"))).rows;
    let quote = |id| top.iter().find(|market| market.id.as_str() == id).unwrap().quote();
    assert_eq!((quote("bittorrent").price, quote("hashnote-usyc").change_pct.day), (Some(3.21077e-7), None));
    assert_eq!(top.iter().filter(|market| market.quote().supply.max.is_none()).count(), 109);
    let analytics = found(markets::read(&recording("markets-category-analytics"))).rows;
    assert!(analytics[0].quote().change_pct.year.is_some());
    assert!(found(markets::read(&recording("markets-empty-page"))).rows.is_empty());
    assert_eq!(found(markets::read(&recording("markets-bitcoin-myr"))).rows[0].quote().price, Some(202_369.0));

    let bonk = found(lists::read_trending(&recording("trending"))).coins.rows.remove(0).item.0.unwrap().data.0.unwrap();
    assert_eq!([bonk.market_cap.0, bonk.total_volume.0], [Some(521_477_336.0), Some(32_747_075.0)]);
    let categories = found(lists::read_categories(&recording("categories"))).rows;
    assert_eq!((categories.len(), categories[0].id.as_str()), (48, "exchange-based-tokens"));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn simple_prices() {
    let read = |id| found(lists::read_prices(&recording(id)));
    assert!(read("simple-price-three").values().filter_map(|prices| prices.at("usd").positive()).count() == 3);
    assert_eq!(Vec::from_iter(read("simple-price-spaces-dropped").into_keys()), ["bitcoin"]);
    assert!(read("simple-price-in-eth")["dai"].at("eth").positive().unwrap() < 0.001);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn charts() {
    let read = |id| series::tidy(found(chart::read(&recording(id))).unwrap());
    for (id, hours) in [("chart-bitcoin-1d", 23..=24), ("chart-bitcoin-30d-hourly", 718..=720)] {
        let summary = series::summarise(&read(id)).unwrap();
        assert!(hours.contains(&summary.end.time.duration_since(summary.start.time).as_hours()), "{summary:?}");
    }
    let daily = read("chart-bitcoin-30d-daily");
    let [.., midnight, now] = daily[..] else { panic!("too short") };
    assert_eq!((daily.len(), daily[0].value), (31, 78_172.074_221_479_21));
    assert_eq!(midnight.time.strftime("%F").to_string(), now.time.strftime("%F").to_string());
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn errors() {
    let classify = |id| refusal::check(&recording(id)).and_then(|()| recording(id).check_status());
    assert_eq!(code(classify("error-401-history-limit")), refusal::RANGE_TOO_LONG);
    assert_eq!(code(classify("error-400-demo-key-on-pro-host")), refusal::BAD_KEY);
    assert_eq!(code(classify("error-422-missing-parameter")), "UPSTREAM_REFUSED");
    assert_eq!(classify("error-429"), Err(Fault::RateLimited));
    assert_eq!(recording("error-429").retry_after().unwrap().as_secs(), 119);
    assert!(matches!(classify("error-500"), Err(Fault::Unavailable(_))));
    assert!(matches!(coin::read(&recording("error-404-coin-not-found")), Ok(Answer::Absent(None))));
}
