//! DeFiLlama's lists: every recording of an endpoint that we call, and the forms that no recording has.

use serde_json::{Value, json};
use upstream::{Answer, Reply};

use super::{code, found, reply};
use crate::figures::total;
use crate::llama::family::Family;
use crate::llama::{chains, check_free, fees, history, lists, protocols};
use crate::series;

fn recording(id: &str) -> Reply {
    super::recording("defillama", id)
}

fn family(rows: Value) -> Family {
    found(protocols::read(&reply(&rows))).families.remove(0)
}

#[test]
fn markers_are_neither_chains_nor_amounts_and_a_chain_counts_once() {
    let amounts = json!({
        "zkSync Era": 5, "zkSync Era-borrowed": 3, "borrowed": 3, "op_bnb": 2, "Op_Bnb": 2, "Q-Chain": 1, "Dead": 0,
        "doublecounted": 8, "Ethereum-liquidstaking": 8, "dcAndLsOverlap": 8, "excludeParent": 8, "vesting": "4",
    });
    let split = family(json!([{"slug": "a", "name": "A", "chainTvls": amounts}])).split();
    assert_eq!(json!(split.chains), json!({"ZKsync Era": 5.0, "op_bnb": 2.0, "Q-Chain": 1.0}));
    assert_eq!(json!(split.outside), json!({"vesting": 4.0, "borrowed": 3.0}));
}

#[test]
fn a_parent_takes_its_stated_slug_and_leaves_out_excluded_children() {
    let child = |slug, tvl, change: Value, excluded| {
        json!({
            "slug": slug, "name": slug, "tvl": tvl, "change_7d": change, "excludeTvlFromParent": excluded,
            "parentProtocol": "parent#maker", "parentProtocolSlug": "sky", "tokensExcludedFromParent": {},
        })
    };
    let sky = family(json!([
        child("a", 300, json!(50), false),
        child("b", 100, json!(-50), false),
        child("c", 90, json!(1), true)
    ]));
    assert_eq!((sky.slug.as_str(), sky.name.as_str(), sky.sum(), sky.overlaps()), ("sky", "Sky", Some(400.0), false));
    assert_eq!(sky.change_pct(|it| &it.change_7d), Some(0.0));
    let unknown = family(json!([child("a", 300, Value::Null, false), child("b", 100, json!(5), false)]));
    assert_eq!(unknown.change_pct(|it| &it.change_7d), None);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn protocols_and_their_parents() {
    let all = found(protocols::read(&recording("protocols-full")));
    let members = || all.families.iter().flat_map(|family| &family.members);
    assert_eq!((members().count(), all.skipped), (4047, 0));
    assert_eq!(members().filter(|it| it.tvl.0.is_none()).count(), 36);
    assert_eq!(members().filter(|it| it.dead_from().is_some()).count(), 142);
    let aave = all.families.iter().find(|family| family.slug == "aave").unwrap();
    assert_eq!((aave.members.len(), aave.sum()), (4, Some(11_979_358_823.0)));
    assert_eq!(Family::of_one(&aave.members[0]).split().outside["borrowed"], 4_802_727_381.0);
    for family in members().map(Family::of_one) {
        let (by_chain, tvl) = (family.split().chains.values().sum::<f64>(), family.sum().unwrap_or_default());
        assert!((by_chain - tvl).abs() <= tvl.abs() * 0.02 || tvl <= 0.0, "{}: {by_chain} for {tvl}", family.slug);
    }
    assert_eq!(found(protocols::read_tvl(&recording("doc-tvl-number"))), Some(4_962_012_809.795_062));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn histories_and_raises() {
    let read = |id| history::points(&found(history::read_protocol(&recording(id))).unwrap().tvl);
    assert_eq!((read("protocol-anchor").len(), read("protocol-abc-pool")[0].value), (283, 16_459_722.048));
    let mut aave: Value = recording("doc-parent-aave-metrics").json().unwrap();
    aave["tvl"] = json!([]);
    let raises = found(history::read_protocol(&reply(&aave))).unwrap().raises.0;
    assert_eq!(Vec::from_iter(raises.iter().filter_map(|it| it.0.as_ref()?.usd())), [3e6, 25e6, 4.5e6, 16.2e6]);

    let all = found(history::read_chain(&recording("chain-history-all")));
    assert_eq!((all.len(), all[3138].value), (3139, 84_115_080_135.0));
    let base = series::summarise(&series::tidy(found(history::read_chain(&recording("chain-history-base"))))).unwrap();
    assert!(base.start.value > 0.0 && base.change_pct.is_some());
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn single_prices_have_the_form_of_a_first_price() {
    let time = |id| history::read_first_price(&recording(id)).unwrap().into_value().map(|time| time.as_second());
    let ids = ["prices-current-bsc", "prices-current-solana", "prices-historical-matic", "prices-historical-pro-host"];
    assert_eq!(ids.map(time), [1_737_379_199, 1_760_612_341, 1_724_450_278, 1_597_024_925].map(Some));
    assert_eq!(time("prices-current-unknown"), None);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn chains_fees_and_volumes() {
    let all = found(chains::read(&recording("chains")));
    assert_eq!((all[0].name.as_str(), total(all.iter().map(|it| it.tvl.0))), ("Ethereum", Some(82_769_013_469.0)));
    assert_eq!(all.iter().filter(|it| it.gecko_id.as_str() == "binancecoin").count(), 1);

    let fees = found(fees::read_overview(&recording("overview-fees")));
    let count = |test: fn(&fees::Summary) -> bool| fees.protocols.rows.iter().filter(|it| test(it)).count();
    assert_eq!((fees.total_24h.0, count(|_| true), count(fees::Summary::is_chain)), (Some(56_643_226.0), 2384, 234));
    assert_eq!((count(|it| it.total_24h.0.is_none()), count(|it| it.total_24h.0.is_some_and(|it| it < 0.0))), (282, 6));
    assert_eq!(found(fees::read_overview(&recording("overview-dexs"))).total_24h.0, Some(7_921_139_942.0));
    let hyperliquid = found(fees::read_summary(&recording("doc-summary-fees-hyperliquid"))).unwrap();
    assert_eq!((hyperliquid.total_24h.0, hyperliquid.total_30d.0), (Some(4_890_250.0), None));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn stablecoins_and_pools() {
    let all = found(lists::read_stablecoins(&recording("stablecoins")));
    let coins = &all.pegged_assets.rows;
    assert_eq!((coins.len(), coins.iter().filter(|it| it.price.0.is_none()).count()), (407, 88));
    let rouble = coins.iter().find(|it| it.symbol.as_str() == "A7A5").unwrap();
    assert_eq!((rouble.peg(), rouble.circulation(None).unwrap()[0]), (Some("RUB"), Some(566_778_630.0)));
    assert_eq!(coins[0].circulation(Some("Manta")).unwrap()[0], Some(2_652_909.0));
    let pools = found(lists::read_pools(&recording("yields-pools-5-rows"))).rows;
    assert_eq!((pools.len(), pools[0].apy.0, pools[0].apy_reward.0), (5, Some(9.31466), None));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn errors() {
    assert!(matches!(history::read_protocol(&recording("error-400-protocol-not-found")), Ok(Answer::Absent(None))));
    assert!(matches!(fees::read_summary(&recording("error-400-fees-not-found")), Ok(Answer::Absent(None))));
    assert_eq!(code(check_free(&recording("error-402-paid"))), "PAID_ONLY");
}
