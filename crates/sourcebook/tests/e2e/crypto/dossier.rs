//! `token_dossier`.

use serde_json::{Value, json};
use testbed::Reply;

use super::{column, product};

fn outage() -> Reply {
    Reply::text("Bad gateway").status(502)
}

fn statuses(dossier: &Value) -> Value {
    ["market", "tvl", "fees", "revenue"].iter().map(|group| dossier[group]["status"].clone()).collect()
}

#[test]
fn one_keyless_call_joins_both_providers_in_two_coingecko_requests() {
    let product = crate::product();
    let mut client = product.client();
    let answer = client.call("token_dossier", json!({"tokenName": "Aave", "tokenTicker": "$aave"}));
    let aave = &answer.data()["tokens"][0];
    assert_eq!([&aave["market"]["marketCap"], &aave["tvl"]["usd"]], [3e9, 1.2e10]);
    assert_eq!([&aave["fees"]["usd30d"], &aave["revenue"]["usd30d"]], [3e7, 6e6]);
    let ratios = ["capToTvl", "capToAnnualFees", "capToAnnualRevenue", "dilutedToCap"].map(|it| &aave["ratios"][it]);
    assert_eq!(ratios, [0.25, 8.219, 41.1, 1.05]);
    assert_eq!(aave["liquidity"]["marketsSampled"], 4);
    assert_eq!(aave["liquidity"]["topExchangeSharePct"], 61.86);
    assert_eq!(aave["unlocks"], "paidOnly");
    for (group, provider) in
        [("market", "CoinGecko"), ("tvl", "DeFiLlama"), ("fees", "DeFiLlama"), ("revenue", "DeFiLlama")]
    {
        assert_eq!(aave[group]["source"]["provider"], provider);
        assert!(aave[group]["source"]["retrievedAt"].is_string());
    }
    assert!(answer.text().contains("Data provided by CoinGecko, https://www.coingecko.com"));
    assert!(client.read(aave["resource"].as_str().unwrap()).unwrap().contains("capToTvl=0.25"));
    assert_eq!(product.simulator.count("coingecko.com"), 2);
    assert_eq!(product.simulator.count("/protocol/"), 0);

    let requests = product.simulator.requests().len();
    let again = product.run(&["token-dossier", "--token-name", "Aave", "--token-ticker", "$aave"]);
    assert_eq!(again.stdout.trim_end(), answer.text());
    assert_eq!(product.simulator.requests().len(), requests);
}

#[test]
fn a_list_costs_two_coingecko_requests_and_each_row_has_its_status() {
    let product = crate::product();
    let ids = ["AAVE", "uniswap", "lido", "BOND", "plain-pool", "BTC", "curve-finance"];
    let data = product.run(&["token-dossier", "--json", "--ids", &json!(ids).to_string()]).json();
    assert_eq!(product.simulator.count("coingecko.com"), 2);
    let tokens = &data["tokens"];
    let ids = json!(["aave", "uniswap", "lido-dao", null, "plain-pool", "bitcoin", "curve-dao-token"]);
    assert_eq!(column(tokens, "id"), ids);
    assert_eq!(tokens[3]["status"], "ambiguous");
    assert_eq!(statuses(&tokens[1]), json!(["ok", "ok", "ok", "notTracked"]));
    assert_eq!(statuses(&tokens[4]), json!(["notTracked", "ok", "notTracked", "notTracked"]));
    assert_eq!(column(&data["comparison"], "tvl"), json!([1.2e10, 4e9, 2.5e10, null, 1e6, null, 2.1e9]));
    assert_eq!(data["comparison"][3]["id"], "BOND (ambiguous)");
}

#[test]
fn providers_are_joined_by_id_or_address_and_never_by_ticker() {
    let data = product().run(&["token-dossier", "--json", "--ids", "ARB,uniswap,pepe"]).json();
    let [arbitrum, uniswap, pepe] = [0, 1, 2].map(|place| &data["tokens"][place]);
    assert_eq!(arbitrum["defillama"]["id"], "chain#arbitrum");
    assert_eq!([&arbitrum["tvl"]["usd"], &arbitrum["fees"]["usd24h"]], [2.5e9, 2e4]);
    assert_eq!(uniswap["defillama"]["joinedBy"], "contract address");
    assert_eq!(statuses(pepe), json!(["ok", "notTracked", "notTracked", "notTracked"]));
}

#[test]
fn not_tracked_paid_only_and_failed_are_three_answers() {
    let product = product();
    product.simulator.stub("dataType=dailyFees", outage());
    product.simulator.stub("dataType=dailyRevenue", Reply::text("Upgrade").status(402));
    let answer = product.client().call("token_dossier", json!({"id": "aave"}));
    let aave = &answer.data()["tokens"][0];
    assert_eq!(statuses(aave), json!(["ok", "ok", "failed", "paidOnly"]));
    assert_eq!(column(&answer.data()["errors"], "code"), json!(["UPSTREAM_UNAVAILABLE"]));
    assert_eq!(aave["ratios"], json!({"capToTvl": 0.25, "dilutedToCap": 1.05}));
}

#[test]
fn if_one_provider_fails_the_other_still_answers() {
    for (down, expected) in
        [("coingecko.com", ["failed", "ok", "ok", "ok"]), ("llama.fi", ["ok", "failed", "failed", "failed"])]
    {
        let product = product();
        product.simulator.stub(down, outage());
        let answer = product.client().call("token_dossier", json!({"tokenTicker": "AAVE"}));
        assert_eq!(statuses(&answer.data()["tokens"][0]), json!(expected), "{down}");
    }
}

#[test]
fn a_miss_is_not_found_only_if_both_providers_were_heard() {
    let product = product();
    assert_eq!(product.client().call("token_dossier", json!({"id": "no-such-thing"})).code(), "TOKEN_NOT_FOUND");
    let product = super::product();
    product.simulator.stub("llama.fi", outage());
    assert_eq!(product.client().call("token_dossier", json!({"id": "plain-pool"})).code(), "UPSTREAM_UNAVAILABLE");
}

#[test]
fn a_wait_past_the_deadline_gives_what_is_known_and_when_to_try_again() {
    let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "20");
    product
        .simulator
        .stub("coingecko.com/api/v3/coins/aave", Reply::json(&json!({})).status(429).header("retry-after", "119"));
    let answer = product.client().call("token_dossier", json!({"id": "aave"}));
    assert_eq!(statuses(&answer.data()["tokens"][0]), json!(["pending", "ok", "ok", "ok"]));
    assert_eq!(answer.data()["complete"], false);
    assert!(
        answer.data()["errors"][0]["contexts"][0].as_str().unwrap().starts_with("Try again in 1"),
        "{}",
        answer.text()
    );
}

#[test]
fn flags_state_their_evidence() {
    let data = product()
        .run(&["token-dossier", "--json", "--ids", "arbitrum,matic-network,harvest-finance,barnbridge,gone-swap"])
        .json();
    let flags = |place: usize| column(&data["tokens"][place]["flags"], "flag");
    assert_eq!(
        data["tokens"][0]["flags"],
        json!([{"flag": "LOW_FLOAT", "evidence": "The diluted value is 2.5 times the market cap"}])
    );
    assert_eq!(flags(1), json!(["NOTICE", "NO_PRICE", "STALE_DATA"]));
    assert_eq!(data["tokens"][1]["market"]["status"], "noPrice");
    assert_eq!(data["tokens"][2]["flags"][0]["evidence"], "TVL fell 40% in 7 days");
    assert_eq!(data["tokens"][3]["flags"][0]["evidence"], "DeFiLlama marks as dead: BarnBridge from 2023-11-15");
    assert_eq!(flags(4), json!(["RUGGED", "DEAD", "MISREPRESENTED_TOKENS", "NO_AUDIT_LISTED"]));
}

#[test]
fn a_parent_whose_children_name_no_coin_is_asked_for_its_own_id() {
    for (stated, tvl) in [("pepe", json!(7.0)), ("another-pepe", Value::Null)] {
        let product = product();
        let child = json!({"slug": "pepe-v1", "name": "Pepe V1", "tvl": 7, "parentProtocol": "parent#pepe"});
        product.simulator.stub("llama.fi/protocols", Reply::json(&json!([child])));
        product
            .simulator
            .stub("summary/fees/pepe", Reply::json(&json!({"name": "Pepe", "gecko_id": stated, "total24h": 1})));
        let answer = product.client().call("token_dossier", json!({"id": "pepe"}));
        assert_eq!(answer.data()["tokens"][0]["tvl"]["usd"], tvl);
        assert_eq!(answer.text().contains("does not link pepe"), tvl.is_null());
        assert_eq!(product.simulator.count("dataType=dailyFees"), 1);
    }
}

#[test]
fn a_bridge_with_working_siblings_is_still_no_protocol_of_the_coin() {
    let product = product();
    let child = |slug, category, tvl| json!({"slug": slug, "name": slug, "category": category, "tvl": tvl, "gecko_id": "arbitrum", "parentProtocol": "parent#offchain"});
    product.simulator.stub(
        "llama.fi/protocols",
        Reply::json(&json!([child("boost", "MEV", 5.0), child("bridge", "Canonical Bridge", 1.1e10)])),
    );
    let mut client = product.client();
    assert_eq!(client.call("token_dossier", json!({"id": "ARB"})).data()["tokens"][0]["tvl"]["usd"], 2.5e9);
    assert_eq!(
        column(&client.call("crypto_rankings", json!({"kind": "protocols"})).data()["rows"], "id"),
        json!(["boost"])
    );
}

#[test]
fn a_blank_or_overlong_id_gets_a_row_and_moves_no_other() {
    let product = product();
    let mut client = product.client();
    for ids in [json!(["aave", "x".repeat(201), "uniswap"]), json!(["aave", null, "uniswap"]), json!("aave,,uniswap,")]
    {
        let answer = client.call("token_dossier", json!({"ids": ids}));
        assert_eq!(column(&answer.data()["tokens"], "status"), json!(["found", "invalid", "found"]));
        assert_eq!(answer.data()["comparison"][2]["id"], "uniswap");
    }
}

#[test]
fn an_id_that_is_a_far_larger_coins_name_is_warned_of() {
    let product = product();
    let coins = [("jupiter", "Jupiter Project", 1e5), ("jupiter-exchange-solana", "Jupiter", 2e9)]
        .map(|(id, name, cap)| json!({"id": id, "symbol": "jup", "name": name, "market_cap": cap, "current_price": 1}));
    product.simulator.stub("coins/list", Reply::json(&json!(coins)));
    product.simulator.stub("coins/markets", Reply::json(&json!(coins)));
    let page = json!({"id": "jupiter", "market_data": {"current_price": {"usd": 1}}});
    product.simulator.stub("coins/jupiter", Reply::json(&page));
    let answer = product.client().call("token_dossier", json!({"id": "jupiter"}));
    assert!(answer.warning("LARGER_NAMESAKE").unwrap().contains("jupiter-exchange-solana"));
}
