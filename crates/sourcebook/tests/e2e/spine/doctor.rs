//! `sourcebook doctor`.

use testbed::Reply;
use testbed::upstreams::crypto::DEMO_KEY;

use crate::product;

#[test]
fn doctor_names_the_keys_that_are_set_and_a_store_that_cannot_be_used() {
    let product = product().with("NCBI_API_KEY", "hunter2");
    let well = product.run(&["doctor"]);
    assert!(well.status == Some(0) && !well.stdout.contains("hunter2"), "{well:?}");
    assert!(well.stdout.lines().any(|line| line.contains("Keys set") && line.ends_with(" NCBI_API_KEY")));
    assert!(product.simulator.requests().is_empty());

    std::fs::remove_dir_all(product.home()).unwrap();
    std::fs::write(product.home(), "a file is in the way").unwrap();
    let ill = product.run(&["doctor"]);
    assert!(ill.status == Some(1) && ill.stdout.contains("FAIL  Store"), "{ill:?}");
}

#[test]
fn the_live_check_skips_the_cache_and_names_the_endpoint_that_changed() {
    let product = product().with("COINGECKO_API_KEY", DEMO_KEY);
    let article = r#"<pmc-articleset><article><front><article-meta><article-id pub-id-type="pmcid">PMC7933980</article-id>
        <title-group><article-title>A title</article-title></title-group></article-meta></front>
        <body><p>A finding.</p></body></article></pmc-articleset>"#;
    product.simulator.stub("7933980", Reply::xml(article));
    product.simulator.stub("example.com/?", Reply::text("A page that stands in for the real one."));
    let well = product.run(&["doctor", "--live"]);
    assert!(well.status == Some(0) && well.stdout.contains("pass  DuckDuckGo search"), "{}", well.stdout);

    product.simulator.stub("espell.fcgi", Reply::html("<html>Moved</html>"));
    let ill = product.run(&["doctor", "--live"]);
    let failed: Vec<_> = ill.stdout.lines().filter(|line| line.starts_with("FAIL")).collect();
    assert!(ill.status == Some(1) && failed.len() == 1 && failed[0].contains("NCBI espell"), "{}", ill.stdout);
}
