//! The limits that docs/web.md and docs/extraction.md state, under caps on memory and time.

use std::io::Write;
use std::time::{Duration, Instant};

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::json;
use testbed::upstreams::web::{SEARXNG_URL, YOU_KEY, duckduckgo_challenge};
use testbed::{Fault, Product, Reply};

use super::{column, fetch, redirect, searching};
use crate::observe::{minutes_cached, time_for_all};

const BAD: &str = "https://a.example/bad/0";

fn capped() -> Product {
    crate::product().capped(128, 30)
}

/// The code with which [`BAD`] is refused. The same server must then still read a page.
fn refusal(product: &Product) -> String {
    let mut client = product.client();
    let code = client.call("fetch_content", json!({"url": BAD})).code();
    assert!(!client.call("fetch_content", json!({"url": "https://docs.example/on/tides/1"})).is_error());
    code
}

#[test]
fn a_small_reply_that_unpacks_to_too_much_is_refused() {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    (0..70).for_each(|_| packed.write_all(&vec![b'a'; 1 << 20]).unwrap());
    let product = capped();
    product
        .simulator
        .stub("/bad/", Reply::new("text/html", packed.finish().unwrap()).header("content-encoding", "gzip"));
    assert_eq!(refusal(&product), "REPLY_TOO_LARGE");
}

#[test]
fn an_endless_reply_is_refused() {
    let product = capped();
    product.simulator.stub("/bad/", Reply::text("a".repeat(1 << 20)));
    product.simulator.inject("/bad/", [Fault::Endless(Duration::ZERO)]);
    assert_eq!(refusal(&product), "REPLY_TOO_LARGE");
}

#[test]
fn a_reply_that_drips_for_ever_ends_at_the_deadline() {
    let product = capped().with("SOURCEBOOK_CALL_SECONDS", "8");
    product.simulator.inject("/bad/", [Fault::Endless(Duration::from_millis(200))]);
    assert_eq!(refusal(&product), "DEADLINE_EXCEEDED");
}

#[test]
fn a_page_nested_too_deeply_is_refused() {
    let product = capped();
    product.simulator.stub("/bad/", Reply::html("<div>".repeat(100_000) + "Deep"));
    assert_eq!(refusal(&product), "CONTENT_TOO_DEEP");
}

#[test]
fn redirects_in_a_loop_or_without_end_are_refused() {
    let product = capped();
    product.simulator.stub("/bad/", redirect(302, "/bad/0"));
    assert_eq!((refusal(&product), product.simulator.count("/bad/")), ("TOO_MANY_REDIRECTS".into(), 1));

    let product = capped();
    product.simulator.stub_with("/bad/", |request| redirect(302, &format!("{}0", request.path)));
    assert_eq!((refusal(&product), product.simulator.count("/bad/")), ("TOO_MANY_REDIRECTS".into(), 11));
}

#[test]
fn ten_redirects_are_followed() {
    let product = capped();
    product.simulator.stub_with("/bad/", |request| match request.path.len() - "/bad/0".len() {
        10 => Reply::text("Arrived"),
        _ => redirect(302, &format!("{}0", request.path)),
    });
    assert_eq!(fetch(&product, BAD).data()["text"], "Arrived");
}

#[test]
fn a_page_with_too_many_bytes_elements_or_parser_steps_is_refused() {
    let searches = "<span>".repeat(500) + &"</i>".repeat(100_000);
    for (page, memory_mib) in [("a".repeat((32 << 20) + 1), 128), (searches, 128), ("<br>a".repeat(1_000_001), 512)] {
        let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "170").capped(memory_mib, 60);
        product.simulator.stub("/bad/", Reply::html(page));
        assert_eq!(refusal(&product), "CONTENT_TOO_LARGE");
    }
}

#[test]
fn a_silent_site_is_given_up_after_two_tries() {
    for (silent, code, seconds) in
        [("a.example/robots.txt", "ROBOTS_UNAVAILABLE", 8), ("/bad/", "UPSTREAM_TIMEOUT", 15)]
    {
        let product = capped();
        product
            .simulator
            .inject(silent, [Fault::Reply(Reply::text("").status(503)), Fault::Stall(Duration::from_mins(9))]);
        let answer = fetch(&product, BAD);
        assert!(
            answer.code() == code && answer.text().contains(&format!("silent for {seconds} s")),
            "{}",
            answer.text()
        );
    }
}

#[test]
#[ignore = "waits two minutes"]
fn without_a_deadline_a_reply_that_drips_ends_after_two_minutes() {
    let (product, started) = (capped(), Instant::now());
    product.simulator.inject("/bad/", [Fault::Endless(Duration::from_secs(1))]);
    assert!(product.run(&["fetch-content", "--url", BAD]).stderr.contains("PAGE_TOO_SLOW"));
    assert!(started.elapsed() >= Duration::from_mins(2));
}

#[test]
fn a_query_gives_at_most_eight_passages() {
    let arguments = json!({"url": "https://docs.example/long/300", "query": "methods"});
    assert_eq!(capped().client().call("fetch_content", arguments).data()["passages"].as_array().unwrap().len(), 8);
}

#[test]
fn at_most_ten_pages_of_a_provider_are_read() {
    let product = searching("searxng").with("SEARXNG_URL", SEARXNG_URL).capped(128, 30);
    product.simulator.stub_with("searxng.example", |request| {
        Reply::json(&json!({"results": [{"url": format!("https://a.example/{}", request.param("pageno").unwrap())}]}))
    });
    let answer = product.client().call("search", json!({"query": "tides", "count": 100}));
    assert_eq!((column(&answer, "url").len(), product.simulator.requests().len()), (10, 10));
}

#[test]
fn providers_paced_by_the_minute_get_no_more() {
    for (provider, contact, allowed) in
        [("duckduckgo", "", 20), ("wikipedia", "", 10), ("wikipedia", "a@lab.example", 200)]
    {
        let product = searching(provider).with("SOURCEBOOK_CONTACT_EMAIL", contact);
        let product = product.with("SOURCEBOOK_CALL_SECONDS", "8").capped(128, 30);
        let mut client = product.client();
        let mut search = |number: usize| client.call("search", json!({"query": format!("q{number}"), "count": 1}));
        assert!((0..allowed).all(|number| !search(number).is_error()), "{provider}");
        assert!(search(allowed).text().contains("Try again in "), "{provider}");
        assert_eq!(product.simulator.requests().len(), allowed);
    }
}

#[test]
fn a_blocked_provider_rests_for_its_stated_time() {
    let spent = Reply::json(&json!({"error": "payment_required"})).status(402);
    for (provider, refusal, minutes) in [
        ("duckduckgo", duckduckgo_challenge(), 30),
        ("you-keyless", spent, 60),
        ("you-keyless", Reply::text("No").status(403), 60),
    ] {
        let product = searching(provider);
        product.simulator.inject("", [Fault::Reply(refusal)]);
        let search = || product.client().call("search", json!({"query": "tides"})).text().to_owned();
        assert!(search().contains(&format!("Try again in {minutes} min")), "{provider}");
        // Another process reads what is left from the store.
        let later = search();
        assert!([minutes, minutes - 1].iter().any(|left| later.contains(&format!("in {left} min"))), "{later}");
        assert_eq!(product.simulator.requests().len(), 1);
    }
}

#[test]
fn providers_paced_by_the_second_get_no_more() {
    for (provider, allowed) in [("you", 10), ("you-keyless", 5), ("searxng", 5)] {
        let product = searching(provider).with("YDC_API_KEY", YOU_KEY).with("SEARXNG_URL", SEARXNG_URL).capped(128, 30);
        let calls = (0..=2 * allowed).map(|number| json!({"query": format!("q{number}"), "count": 1}));
        assert!(time_for_all(&mut product.client(), "search", calls) >= Duration::from_secs(2), "{provider}");
    }
}

#[test]
fn results_pages_and_rules_are_cached_for_their_own_times() {
    let product = crate::product();
    let minutes = |tool, arguments| minutes_cached(&product, tool, arguments);
    assert_eq!(minutes("search", json!({"query": "tides"})), [60]);
    assert_eq!(minutes("search", json!({"query": "tides", "freshness": "day"})), [10]);
    assert_eq!(minutes("search", json!({"query": "latest tides", "searchType": "news"})), [10]);
    assert_eq!(minutes("fetch_content", json!({"url": "https://docs.example/on/tides/1"})), [60, 24 * 60]);
}

/// A PDF of `pages` pages, and `streams` copies of their content, which unpacks to a line of text and `mib` of spaces.
fn pdf(pages: usize, streams: usize, mib: usize) -> Reply {
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(b"BT /F1 12 Tf 72 600 Td (The neap tide was measured on each day of the survey.) Tj ET").unwrap();
    (0..mib).for_each(|_| packed.write_all(&vec![b' '; 1 << 20]).unwrap());
    let packed = packed.finish().unwrap();
    let head = format!("<</Filter/FlateDecode/Length {}>>\nstream\n", packed.len());
    let kids: String = (0..pages).map(|page| format!("{} 0 R ", 3 + streams + page)).collect();
    let page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 3 0 R\
                /Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>";
    let objects = [
        vec![b"<</Type/Catalog/Pages 2 0 R>>".to_vec(), format!("<</Type/Pages/Kids[{kids}]/Count {pages}>>").into()],
        vec![[head.as_bytes(), &packed, b"\nendstream"].concat(); streams],
        vec![page.into(); pages],
    ];
    let (mut file, mut offsets) = (b"%PDF-1.4\n".to_vec(), String::new());
    for (number, object) in (1..).zip(objects.concat()) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    let (size, start) = (3 + streams + pages, file.len());
    let index = format!("xref\n0 {size}\n0000000000 65535 f \n{offsets}");
    file.extend(format!("{index}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n").bytes());
    Reply::new("application/pdf", file)
}

#[test]
fn a_pdf_of_two_thousand_pages_is_read_and_a_larger_one_is_refused() {
    let product = capped().with("SOURCEBOOK_CALL_SECONDS", "170");
    product.simulator.stub("/long.pdf", pdf(2000, 1, 0));
    assert_eq!(fetch(&product, "https://a.example/long.pdf").data()["pdfPages"], 2000);
    product.simulator.stub("/bad/", pdf(2001, 1, 0));
    assert_eq!(refusal(&product), "CONTENT_TOO_LARGE");
}

#[test]
fn a_small_pdf_that_unpacks_to_too_much_is_refused() {
    for (streams, mib) in [(1, 65), (65, 8)] {
        let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "170").capped(256, 60);
        product.simulator.stub("/bad/", pdf(1, streams, mib));
        assert_eq!(refusal(&product), "CONTENT_TOO_LARGE");
    }
}

#[test]
#[ignore = "reads 30 MB of HTML, which is slow in a debug build"]
fn a_page_just_under_the_byte_limit_is_read_to_its_end() {
    let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "170").capped(512, 120);
    let answer =
        product.client().call("fetch_content", json!({"url": "https://docs.example/long/150000", "query": "150000"}));
    assert!(answer.text().contains("Paragraph 150000 "), "{}", answer.text());
}
