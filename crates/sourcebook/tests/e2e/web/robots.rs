//! robots.txt, pacing and the address guard, through the tool. Every request goes to the simulator, and the only
//! private address that is ever named is the simulator's own.

use serde_json::json;
use testbed::{Fault, Reply, peak_per_second};

use super::{fetch, redirect};

const PAGE: &str = "https://docs.example/on/tides/1";

#[test]
fn a_disallowed_page_is_not_requested_and_the_refusal_names_the_setting() {
    let product = crate::product();
    product.simulator.stub("news.example/go", redirect(302, "https://docs.example/private/b"));
    for url in ["https://docs.example/private/a", "https://docs.example/%70rivate", "https://news.example/go"] {
        let answer = fetch(&product, url);
        assert!(answer.code() == "ROBOTS_DISALLOWED" && answer.text().contains("SOURCEBOOK_IGNORE_ROBOTS"));
    }
    assert_eq!((product.simulator.count("rivate"), product.simulator.count("docs.example/robots.txt")), (0, 1));
    let product = product.with("SOURCEBOOK_IGNORE_ROBOTS", "true");
    assert!(fetch(&product, "https://docs.example/private/a").text().contains("private matters"));
}

#[test]
fn the_group_for_this_product_and_its_longest_rule_decide() {
    let product = crate::product();
    let rules =
        "\u{feff}User-agent: *\r\nAllow: /\r\n\r\nUser-agent: sourcebook\r\nDisallow: /on\r\nAllow: /on/*/1$\r\n";
    product.simulator.stub("docs.example/robots.txt", redirect(301, "https://news.example/rules"));
    product.simulator.stub("news.example/rules", Reply::text(rules));
    assert!(!fetch(&product, PAGE).is_error());
    assert_eq!(fetch(&product, "https://docs.example/on/tides/12").code(), "ROBOTS_DISALLOWED");
}

#[test]
fn each_scheme_and_port_has_its_own_rules() {
    let product = crate::product();
    for url in [PAGE, "http://docs.example/on/tides/1", "https://docs.example:8443/on/tides/1"] {
        fetch(&product, url);
    }
    assert_eq!(product.simulator.count("/robots.txt"), 3);
}

#[test]
fn no_robots_txt_allows_and_a_failing_one_forbids_for_now() {
    for absent in [Reply::text("").status(404), Reply::text("").status(403), redirect(302, "/robots.txt")] {
        let product = crate::product();
        product.simulator.stub("robots.txt", absent);
        assert!(!fetch(&product, "https://docs.example/private").is_error());
    }
    let product = crate::product();
    product.simulator.inject("robots.txt", std::iter::repeat(Fault::Reply(Reply::text("").status(503))));
    assert_eq!((fetch(&product, PAGE).code(), product.simulator.count("/on/")), ("ROBOTS_UNAVAILABLE".into(), 0));
    product.simulator.clear_faults();
    assert!(!fetch(&product, PAGE).is_error());
}

#[test]
fn two_processes_keep_to_one_pace_for_a_host() {
    let product = crate::product();
    let mut clients = [product.client(), product.client()];
    let page = |number: usize| json!({"url": format!("https://docs.example/on/tides/{number}")});
    let calls: Vec<_> = (0..10).map(|n| clients[n % 2].begin_call("fetch_content", page(n))).collect();
    for (n, call) in calls.into_iter().enumerate() {
        assert!(!clients[n % 2].wait_call(call).is_error());
    }
    // The pace is 4. A loaded machine can bunch arrivals, but not to the 11 that no pacing gives.
    assert!(peak_per_second(&product.simulator.requests()) <= 8);
}

#[test]
fn a_private_address_is_refused_at_every_hop_unless_it_is_allowed() {
    let product = crate::product();
    let own = product.simulator.base().to_owned();
    let target = format!("{own}/notes");
    product.simulator.stub("/notes", Reply::text("Private notes"));
    product.simulator.stub("a.example/go", redirect(307, &target));
    product
        .simulator
        .stub("b.example/go", Reply::html(format!(r#"<meta http-equiv="refresh" content="0; url={target}">"#)));
    product.simulator.stub("c.example/robots.txt", redirect(302, &target));
    let by_name = target.replace("127.0.0.1", "localhost");
    for url in [&target, &by_name, "https://a.example/go", "https://b.example/go", "https://c.example/go"] {
        let answer = fetch(&product, url);
        assert!(answer.code() == "ADDRESS_NOT_ALLOWED" && answer.text().contains("SOURCEBOOK_PRIVATE_HOSTS"), "{url}");
    }
    assert_eq!(product.simulator.count("/notes"), 0);

    let product = product.with("SOURCEBOOK_PRIVATE_HOSTS", own.trim_start_matches("http://"));
    assert_eq!(fetch(&product, "https://a.example/go").data()["text"], "Private notes");
    assert_eq!(fetch(&product, &by_name).code(), "ADDRESS_NOT_ALLOWED");
}

#[test]
fn only_http_and_https_without_a_login_are_read() {
    let product = crate::product();
    let file = product.project().join("notes.txt");
    std::fs::write(&file, "Private notes").unwrap();
    let file = format!("file://{}", file.display());
    product.simulator.stub("a.example/file", redirect(302, &file));
    product.simulator.stub("a.example/login", redirect(302, "https://me:hunter2@docs.example/on/a/1"));
    for url in
        [&file, "data:text/plain,hi", "ftp://docs.example/a", "https://a.example/file", "https://a.example/login"]
    {
        assert_eq!(fetch(&product, url).code(), "INVALID_URL", "{url}");
    }
    assert_eq!(product.simulator.count("docs.example"), 0);
}
