//! What is particular to each provider, and what paid requests may cost.

use serde_json::{Value, json};
use testbed::upstreams::web::{BRAVE_KEY, SEARXNG_URL, YOU_KEY};
use testbed::{Answer, Fault, Product, Reply};

use super::{column, provider, searching};

fn brave() -> Product {
    searching("brave").with("BRAVE_API_KEY", BRAVE_KEY)
}

fn tides(product: &Product) -> Answer {
    product.client().call("search", json!({"query": "tides"}))
}

fn filtered() -> Value {
    json!({"query": "tides", "language": "zh", "country": "cn", "freshness": "week", "safeSearch": "strict",
        "site": "docs.example", "fileType": "pdf", "exactTerms": "spring tide", "excludeTerms": "surf"})
}

#[test]
fn each_provider_gets_the_filters_in_its_own_words() {
    let operators = r#"tides "spring tide" -surf site:docs.example filetype:pdf"#;
    let cases = [
        (brave(), "freshness=pw&country=CN&search_lang=zh-hans&safesearch=strict"),
        (searching("duckduckgo"), "kl=cn-zh&kp=1&df=w"),
        (crate::product().with("SEARXNG_URL", SEARXNG_URL), "time_range=week&language=zh-CN&safesearch=2"),
    ];
    for (product, params) in cases {
        let answer = product.client().call("search", filtered());
        let unsure = answer.warning("FILTER_NOT_APPLIED").map(|it| it.contains("ignored fileType, exactTerms"));
        assert_eq!(unsure, (provider(&answer) == "SearXNG").then_some(true));
        let sent = &product.simulator.requests()[0];
        assert!(sent.param("q") == Some(operators) && sent.line().contains(params), "{}", sent.line());
    }
    let you = crate::product().with("YDC_API_KEY", YOU_KEY);
    assert_eq!(provider(&you.client().call("search", filtered())), "You.com");
    let expected = json!({"query": r#"tides +"spring tide" -surf site:docs.example filetype:pdf"#, "count": 20,
        "offset": 0, "freshness": "week", "country": "CN", "language": "ZH-HANS", "safesearch": "strict"});
    assert_eq!(you.simulator.requests()[0].json(), expected);

    let keyless = crate::product().client().call("search", filtered());
    assert!(keyless.warning("FILTER_NOT_APPLIED").unwrap().contains("may have ignored freshness, language"));
}

#[test]
fn five_searches_at_once_all_succeed_on_a_key_limited_to_one_a_second() {
    let product = brave();
    let mut client = product.client();
    let calls: Vec<_> = (0..5).map(|n| client.begin_call("search", json!({"query": format!("tides {n}")}))).collect();
    for call in calls {
        let answer = client.wait_call(call);
        assert_eq!(column(&answer, "snippet").len(), 10);
        assert!(!answer.text().contains("strong>"));
    }
}

#[test]
fn braves_errors_are_told_apart_by_their_code() {
    let wrong_key = tides(&searching("brave").with("BRAVE_API_KEY", "wrong"));
    assert!(wrong_key.code() == "API_KEY_REFUSED" && wrong_key.text().contains("BRAVE_API_KEY"));

    let refused = brave().client().call("search", json!({"query": "tides", "language": "fi"}));
    assert!(refused.code() == "QUERY_REFUSED" && refused.text().contains("search_lang"));

    let too_many = |limit| {
        let reply = Reply::json(&json!({"error": {"code": "RATE_LIMITED"}})).status(429);
        Fault::Reply(reply.header("x-ratelimit-limit", limit).header("x-ratelimit-remaining", "0, 0"))
    };
    let (capped, uncapped) = (brave(), brave());
    capped.simulator.inject("", [too_many("1, 2000")]);
    assert_eq!((tides(&capped).code(), capped.simulator.requests().len()), ("QUOTA_SPENT".into(), 1));
    uncapped.simulator.inject("", [too_many("1, 0")]);
    assert_eq!(provider(&tides(&uncapped)), "Brave");
}

#[test]
fn you_coms_errors_name_the_setting_and_are_not_sent_again() {
    let cases = [
        (Reply::json(&json!({"message": "Forbidden"})).status(403), "API_KEY_REFUSED"),
        (Reply::json(&json!({"error": "payment_required"})).status(402), "QUOTA_SPENT"),
        (Reply::json(&json!({"error": "spend_cap_exceeded"})).status(429), "QUOTA_SPENT"),
    ];
    for (reply, code) in cases {
        let product = searching("you").with("YDC_API_KEY", YOU_KEY);
        product.simulator.stub("ydc-index.io", reply);
        let answer = tides(&product);
        assert!(answer.code() == code && answer.text().contains("YDC_API_KEY"), "{}", answer.text());
        assert_eq!(product.simulator.requests().len(), 1);
    }
}

#[test]
fn a_paid_request_that_may_have_been_billed_is_sent_once() {
    for fault in [Fault::Reply(Reply::text("").status(500)), Fault::CutShort, Fault::Reset] {
        let product = crate::product().with("YDC_API_KEY", YOU_KEY);
        product.simulator.inject("ydc-index.io", [fault]);
        assert_eq!(provider(&tides(&product)), "You.com (keyless)");
        assert_eq!(product.simulator.count("ydc-index.io"), 1);
    }
}

#[test]
fn the_daily_cap_is_shared_by_processes_and_paid_providers_and_spares_the_cache() {
    let product = crate::product().with("YDC_API_KEY", YOU_KEY).with("BRAVE_API_KEY", BRAVE_KEY);
    let product = product.with("SOURCEBOOK_PAID_CALLS_PER_DAY", "2");
    let search = |query| product.client().call("search", json!({"query": query}));
    for query in ["one", "two", "one"] {
        assert_eq!(provider(&search(query)), "You.com");
    }
    let over = search("three");
    assert_eq!(provider(&over), "You.com (keyless)");
    assert!(over.warning("PROVIDER_FAILED").unwrap().contains("SOURCEBOOK_PAID_CALLS_PER_DAY"));
    assert_eq!(product.client().call("you_express", json!({"input": "Why?"})).code(), "DAILY_CAP_REACHED");
    assert_eq!((product.simulator.count("ydc-index.io"), product.simulator.count("brave")), (2, 0));
}

#[test]
fn a_bang_is_searched_for_and_a_redirect_is_not_followed() {
    let product = searching("duckduckgo");
    let answer = product.client().call("search", json!({"query": "css !important", "count": 12}));
    assert_eq!(column(&answer, "url").len(), 12);
    assert!(!answer.text().contains("advert"));
    product.client().call("search", json!({"query": "\\frac latex"}));
    assert_eq!(product.simulator.requests().pop().unwrap().param("q"), Some(r#""\frac" latex"#));

    product.simulator.stub("duckduckgo.com", super::redirect(302, "https://docs.example/on/a/1"));
    assert!(tides(&product).is_error());
    assert_eq!(product.simulator.count("docs.example"), 0);
}

#[test]
fn searxngs_failed_engines_are_a_failure_or_a_warning() {
    let product = crate::product().with("SEARXNG_URL", SEARXNG_URL);
    let reply = |results| Reply::json(&json!({"results": results, "unresponsive_engines": [["google", "CAPTCHA"]]}));
    product.simulator.stub("searxng", reply(json!([])));
    assert_eq!(tides(&product).error()["contexts"], json!(["google: CAPTCHA"]));
    product.simulator.stub("searxng", reply(json!([{"url": "https://docs.example/", "title": "Vec<b>"}])));
    let partial = tides(&product);
    assert!(partial.warning("SEARCH_ENGINES_FAILED").unwrap().contains("google: CAPTCHA"));
    assert_eq!(column(&partial, "title"), ["Vec<b>"]);
}

#[test]
fn a_password_in_the_searxng_url_is_sent_and_never_shown() {
    let url = SEARXNG_URL.replace("//", "//me:hunter%402@") + "/search/";
    let product = crate::product().with("SEARXNG_URL", url).with("MCP_LOG_LEVEL", "debug");
    let mut client = product.client();
    let answer = client.call("search", json!({"query": "tides"}));
    assert_eq!(answer.data()["source"]["url"], "http://searxng.example/search?q=tides");
    assert_eq!(product.simulator.requests()[0].header("authorization"), Some("Basic bWU6aHVudGVyQDI="));
    assert!(!client.log().contains("hunter"));
}

#[test]
fn wikipedia_is_asked_in_the_language_and_given_the_contact() {
    let product = searching("wikipedia").with("SOURCEBOOK_CONTACT_EMAIL", "me@example.org");
    let answer = product.client().call("search", json!({"query": "AC/DC? 100%", "language": "de-AT", "count": 1}));
    assert_eq!(column(&answer, "url"), ["https://de.wikipedia.org/wiki/Report_1_on_AC/DC%3F_100%25"]);
    assert!(product.simulator.requests()[0].header("user-agent").unwrap().ends_with("(me@example.org)"));
}
