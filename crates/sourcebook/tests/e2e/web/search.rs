//! `search`: the order of providers, paging and filters.

use serde_json::{Value, json};
use testbed::upstreams::web::{BRAVE_KEY, HITS, NO_HITS, SEARXNG_URL, YOU_KEY, duckduckgo_challenge};
use testbed::{Fault, Product, Reply};

use super::{column, provider, searching};

fn hosts(product: &Product) -> Vec<String> {
    product.simulator.requests().into_iter().map(|request| request.host).collect()
}

fn allowance_spent() -> Reply {
    Reply::json(&json!({"error": "payment_required"})).status(402)
}

#[test]
fn with_no_settings_one_keyless_request_gives_results_that_can_be_cited() {
    let product = crate::product();
    let mut client = product.client();
    let answer = client.call("search", json!({"query": "tides", "count": 3}));
    assert_eq!(provider(&answer), "You.com (keyless)");
    let first = &answer.data()["results"][0];
    assert_eq!((&first["title"], &first["date"]), (&json!("Report 1 on tides"), &json!("2026-03-02")));
    assert!(answer.text().contains("https://news.example/on/tides/2") && answer.text().contains("2026-03-02"));
    assert!(client.read(first["resource"].as_str().unwrap()).unwrap().contains("a steady rise of 11 percent"));

    assert_eq!(product.run(&["search", "--query", "tides", "--count", "3"]).stdout.trim_end(), answer.text());
    assert_eq!(hosts(&product), ["api.you.com"]);
}

#[test]
fn a_blocked_provider_rests_in_every_process_and_the_answer_says_who_failed() {
    let product = crate::product();
    product.simulator.stub("api.you.com", allowance_spent());
    product.simulator.stub("duckduckgo.com", duckduckgo_challenge());
    for query in ["tides", "winds"] {
        let answer = product.client().call("search", json!({"query": query}));
        assert_eq!(provider(&answer), "Wikipedia");
        let failed = answer.warning("PROVIDER_FAILED").unwrap();
        assert!(failed.contains("free searches a day are used up; YDC_API_KEY"), "{failed}");
        assert!(failed.contains("DuckDuckGo: it answered with a bot challenge (UPSTREAM_BLOCKED)"), "{failed}");
        assert!(answer.warning("WIKIPEDIA_ONLY").is_some());
    }
    assert_eq!(hosts(&product), ["api.you.com", "html.duckduckgo.com", "en.wikipedia.org", "en.wikipedia.org"]);
    let poses = |request: &testbed::Request| !request.header("user-agent").unwrap().starts_with("Sourcebook/");
    assert!(!product.simulator.requests().iter().any(poses));

    let nothing_on_wikipedia = product.client().call("search", json!({"query": NO_HITS}));
    assert_eq!(nothing_on_wikipedia.code(), "UPSTREAM_BLOCKED");
    let elsewhere = product.client().call("search", json!({"query": "tides", "site": "docs.example"}));
    assert_eq!(elsewhere.code(), "UPSTREAM_BLOCKED");
}

#[test]
fn a_provider_that_hangs_leaves_time_for_the_next() {
    let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "16");
    product.simulator.inject("api.you.com", [Fault::Stall(std::time::Duration::from_secs(600))]);
    assert_eq!(provider(&product.client().call("search", json!({"query": "tides"}))), "DuckDuckGo");
}

#[test]
fn a_key_goes_first_and_an_own_searxng_is_never_left() {
    let keyed = crate::product().with("BRAVE_API_KEY", BRAVE_KEY);
    assert_eq!(provider(&keyed.client().call("search", json!({"query": "tides"}))), "Brave");

    let own = crate::product().with("SEARXNG_URL", SEARXNG_URL).with("BRAVE_API_KEY", BRAVE_KEY);
    own.simulator.stub("searxng.example", Reply::text("Forbidden").status(403));
    assert!(own.client().call("search", json!({"query": "tides"})).text().contains("search.formats"));
    assert_eq!(hosts(&own), ["searxng.example"]);
    let listed = own.with("SOURCEBOOK_SEARCH_PROVIDERS", "searxng, DuckDuckGo");
    assert_eq!(provider(&listed.client().call("search", json!({"query": "tides"}))), "DuckDuckGo");
}

#[test]
fn a_listed_provider_without_its_setting_stops_start_up() {
    for (providers, named) in [("brave", "BRAVE_API_KEY"), ("bing", "SOURCEBOOK_SEARCH_PROVIDERS")] {
        let run = searching(providers).run(&["search", "--query", "tides"]);
        assert!(run.status != Some(0) && run.stderr.contains(named), "{run:?}");
    }
}

fn with_every_key(providers: &str) -> Product {
    searching(providers).with("YDC_API_KEY", YOU_KEY).with("BRAVE_API_KEY", BRAVE_KEY).with("SEARXNG_URL", SEARXNG_URL)
}

#[test]
fn every_provider_pages_with_no_gap_no_repeat_and_no_second_request() {
    for name in ["you", "you-keyless", "brave", "duckduckgo", "searxng", "wikipedia"] {
        let product = with_every_key(name);
        let mut client = product.client();
        let (mut titles, mut offset) = (Vec::new(), json!(0));
        while !offset.is_null() {
            let answer = client.call("search", json!({"query": "tides", "count": 17, "offset": offset}));
            titles.extend(column(&answer, "title").into_iter().cloned());
            offset = answer.data()["nextOffset"].clone();
        }
        let expected: Vec<Value> = (1..=HITS).map(|number| format!("Report {number} on tides").into()).collect();
        assert_eq!(titles, expected, "{name}");
        let mut sent: Vec<_> = product.simulator.requests().iter().map(|it| (it.line(), it.body.clone())).collect();
        sent.sort();
        assert!(sent.windows(2).all(|pair| pair[0] != pair[1]), "{name}");

        let none = client.call("search", json!({"query": NO_HITS}));
        assert!(none.data()["count"] == 0 && none.warning("NOTHING_MATCHED").is_some(), "{name}");
    }
}

#[test]
fn news_images_and_videos_have_the_same_shape() {
    for name in ["brave", "duckduckgo", "searxng"] {
        let product = with_every_key(name);
        let mut client = product.client();
        for kind in ["news", "images", "videos"] {
            let arguments = json!({"query": "tides", "searchType": kind, "safeSearch": "moderate", "count": 2});
            let answer = client.call("search", arguments);
            assert_eq!(column(&answer, "url"), ["https://docs.example/on/tides/1", "https://news.example/on/tides/2"]);
            assert_eq!(column(&answer, "imageUrl")[0].is_string(), kind == "images", "{name} {kind}");
        }
    }
}

#[test]
fn a_reply_with_no_news_section_is_not_no_news() {
    let product = crate::product();
    let mut client = product.client();
    let newsy = client.call("search", json!({"query": "latest tides", "searchType": "news"}));
    assert_eq!((provider(&newsy), column(&newsy, "url").len()), ("You.com (keyless)", 2));
    assert_eq!(provider(&client.call("search", json!({"query": "tides", "searchType": "news"}))), "DuckDuckGo");
    let images = searching("wikipedia").client().call("search", json!({"query": "tides", "searchType": "images"}));
    assert_eq!(images.code(), "SEARCH_UNSUPPORTED");
}

#[test]
fn a_filter_that_a_provider_lacks_is_applied_here_or_named() {
    let product = searching("duckduckgo");
    let arguments = json!({"query": "tides", "freshness": "2020-01-01to2020-12-31", "country": "KE", "count": 3});
    let answer = product.client().call("search", arguments);
    assert!(answer.warning("FILTER_NOT_APPLIED").unwrap().contains("DuckDuckGo cannot apply freshness, country"));
    assert_eq!(column(&answer, "title"), ["Report 2 on tides", "Report 4 on tides", "Report 6 on tides"]);
    assert_eq!(answer.data()["nextOffset"], 6);
}

#[test]
fn results_off_the_site_out_of_date_or_with_an_excluded_term_are_left_out() {
    let product = with_every_key("you");
    let web = json!([
        {"url": "https://other.example/", "title": "Elsewhere"},
        {"url": "https://docs.example/a", "title": "In mice"},
        {"url": "https://docs.example/b", "title": "Old", "page_age": "2001-01-01T00:00:00"},
        {"url": "https://www.docs.example/c", "title": "Kept", "page_age": "171 days ago"},
    ]);
    product.simulator.stub("ydc-index.io", Reply::json(&json!({"results": {"web": web}})));
    let arguments = json!({"query": "tides", "site": "docs.example", "excludeTerms": "mice", "freshness": "year"});
    let answer = product.client().call("search", arguments);
    assert_eq!(
        (column(&answer, "title"), column(&answer, "date")),
        (vec![&json!("Kept")], vec![&json!("171 days ago")])
    );
    assert!(answer.warning("FEWER_RESULTS").is_some());
}

#[test]
fn a_later_page_that_fails_keeps_the_first() {
    let product = searching("duckduckgo");
    product.simulator.stub("&s=12", duckduckgo_challenge());
    let answer = product.client().call("search", json!({"query": "tides", "count": 20}));
    assert_eq!((&answer.data()["count"], &answer.data()["nextOffset"]), (&json!(12), &json!(12)));
    assert!(answer.warning("FEWER_RESULTS").unwrap().contains("UPSTREAM_BLOCKED"));
}

#[test]
fn results_that_were_all_filtered_out_are_not_called_no_match() {
    let old = json!({"query": "tides", "freshness": "1990-01-01to1990-12-31"});
    let product = with_every_key("you");
    let row = |n| json!({"url": format!("https://docs.example/{n}"), "page_age": "2001-01-01T00:00:00"});
    product.simulator.stub("ydc-index.io", Reply::json(&json!({"results": {"web": Vec::from_iter((0..20).map(row))}})));
    let answer = product.client().call("search", old.clone());
    assert!(answer.warning("NOTHING_MATCHED").unwrap().contains("It has more results"), "{}", answer.text());

    let product = searching("duckduckgo,wikipedia");
    product.simulator.stub("duckduckgo.com", duckduckgo_challenge());
    assert_eq!(product.client().call("search", old).code(), "UPSTREAM_BLOCKED");
}

#[test]
fn terms_joined_by_a_comma_are_said_to_be_one_phrase() {
    let product = crate::product();
    let mut client = product.client();
    let mut search = |terms| client.call("search", json!({"query": "tides", "limit": 2, "excludeTerms": terms}));
    assert!(search("mouse, rat").warning("READ_AS").unwrap().contains("mouse, rat"));
    let chemical = search("2,4-D");
    assert!(chemical.warning("READ_AS").is_none() && chemical.data()["count"] == 2);
}
