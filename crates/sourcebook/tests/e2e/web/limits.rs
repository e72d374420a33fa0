//! Replies that are huge, endless, slow or too deep. After each, the same server still reads a page.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;
use testbed::{Fault, Product, Reply};

use super::redirect;

fn refusal(product: &Product) -> String {
    let mut client = product.client();
    let code = client.call("fetch_content", json!({"url": "https://a.example/bad/0"})).code();
    assert!(!client.call("fetch_content", json!({"url": "https://docs.example/on/tides/1"})).is_error());
    code
}

#[test]
fn a_small_reply_that_unpacks_to_too_much_is_refused() {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    (0..70).for_each(|_| packed.write_all(&vec![b'a'; 1 << 20]).unwrap());
    let product = crate::product();
    product
        .simulator
        .stub("/bad/", Reply::new("text/html", packed.finish().unwrap()).header("content-encoding", "gzip"));
    assert_eq!(refusal(&product), "REPLY_TOO_LARGE");
}

#[test]
fn an_endless_reply_is_refused() {
    let product = crate::product();
    product.simulator.stub("/bad/", Reply::text("a".repeat(1 << 20)));
    product.simulator.inject("/bad/", [Fault::Endless(std::time::Duration::ZERO)]);
    assert_eq!(refusal(&product), "REPLY_TOO_LARGE");
}

#[test]
fn a_reply_that_drips_for_ever_ends_at_the_deadline() {
    let product = crate::product().with("SOURCEBOOK_CALL_SECONDS", "8");
    product.simulator.inject("/bad/", [Fault::Endless(std::time::Duration::from_millis(200))]);
    assert_eq!(refusal(&product), "DEADLINE_EXCEEDED");
}

#[test]
fn a_page_nested_too_deeply_is_refused() {
    let product = crate::product();
    product.simulator.stub("/bad/", Reply::html("<div>".repeat(100_000) + "Deep"));
    assert_eq!(refusal(&product), "CONTENT_TOO_DEEP");
}

#[test]
fn redirects_in_a_loop_or_without_end_are_refused() {
    let product = crate::product();
    product.simulator.stub("/bad/", redirect(302, "/bad/0"));
    assert_eq!((refusal(&product), product.simulator.count("/bad/")), ("TOO_MANY_REDIRECTS".into(), 1));

    let product = crate::product();
    product.simulator.stub_with("/bad/", |request| redirect(302, &format!("{}0", request.path)));
    assert_eq!((refusal(&product), product.simulator.count("/bad/")), ("TOO_MANY_REDIRECTS".into(), 11));
}
