//! `sourcebook doctor`.

use testbed::upstreams::crypto::DEMO_KEY;
use testbed::upstreams::reply_to;
use testbed::upstreams::web::{BRAVE_KEY, SEARXNG_URL, YOU_KEY};
use testbed::{Product, Reply, Request, Run, samples};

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

/// The probes ask for real records, so simulated ones answer under their ids.
fn with_real_records(product: Product) -> Product {
    let stand_in = |asked: &str, real: &'static str, simulated: &'static str| {
        product.simulator.stub_with(asked, move |request| {
            let reply = reply_to(&format!("https://{}", request.line().replace(real, simulated)));
            Reply { body: String::from_utf8_lossy(&reply.body).replace(simulated, real).into(), ..reply }
        });
    };
    stand_in("/1798578/", "1798578", "1003");
    stand_in("id=12397", "12397", "900001");
    stand_in("id=9615", "9615", "900002");
    stand_in("id=9984800", "9984800", "9000001");
    stand_in("PMC9984800.", "9984800", "9000007");
    let article = reply_to("https://eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi?db=pmc&id=9000001");
    product.simulator.stub("PMC9984800.1.xml", article);
    product.simulator.stub("example.com/index.html", Reply::text("A page that stands in for the real one."));
    product
}

/// The endpoints that have this verdict.
fn endpoints(run: &Run, verdict: &str) -> Vec<String> {
    let names = run.stdout.lines().filter_map(|line| line.strip_prefix(verdict)?.split_whitespace().next());
    let host = SEARXNG_URL.trim_start_matches("http://");
    names.filter(|name| name.contains('/')).map(|name| name.replace("SEARXNG_URL", host)).collect()
}

fn is_at(request: &Request, endpoint: &str) -> bool {
    let fits = |form: &str, text: &str| match form.split_once('*') {
        Some((start, end)) => text.starts_with(start) && text.ends_with(end),
        None => form == text,
    };
    let (path, query) = endpoint.split_once('?').unwrap_or((endpoint, ""));
    let own = format!("{}{}", request.host, request.path);
    let mut params = query.split('&').filter_map(|param| param.split_once('='));
    own.split('/').count() == path.split('/').count()
        && path.split('/').zip(own.split('/')).all(|(form, step)| fits(form, step))
        && params.all(|(name, form)| request.param(name).is_some_and(|value| fits(form, value)))
}

#[test]
fn the_live_check_reaches_every_endpoint_that_it_names_and_every_one_that_a_sample_reaches() {
    let product = product()
        .with("COINGECKO_API_KEY", DEMO_KEY)
        .with("NCBI_API_KEY", "simulated-key")
        .with("YDC_API_KEY", YOU_KEY)
        .with("BRAVE_API_KEY", BRAVE_KEY)
        .with("SEARXNG_URL", SEARXNG_URL)
        .with("SOURCEBOOK_SEARCH_PROVIDERS", "brave,searxng,you-keyless,duckduckgo,wikipedia");
    let product = with_real_records(product);
    product.simulator.lift_limits();
    let run = product.run(&["doctor", "--live", "--paid"]);
    assert_eq!(run.status, Some(0), "{}", run.stdout);
    let (passed, sent) = (endpoints(&run, "pass"), product.simulator.requests());
    let unreached: Vec<_> = passed.iter().filter(|endpoint| !sent.iter().any(|it| is_at(it, endpoint))).collect();
    assert!(unreached.is_empty(), "passed without a request: {unreached:#?}");
    assert!(sent.len() <= passed.len() * 5 / 4, "{} requests for {} endpoints", sent.len(), passed.len());

    let small = samples::all().into_iter().filter(|sample| !sample.large).collect();
    let by_samples = crate::in_parallel(small, |sample| {
        let (product, arguments) = sample.set_up(crate::BINARY);
        product.client().call(sample.tool, arguments).data();
        product.simulator.requests()
    });
    let is_page = |request: &Request| request.host.ends_with(".example") && !SEARXNG_URL.ends_with(&request.host);
    let is_probed = |request: &Request| is_page(request) || passed.iter().any(|endpoint| is_at(request, endpoint));
    let unprobed: Vec<_> = by_samples.concat().iter().filter(|it| !is_probed(it)).map(Request::line).collect();
    assert!(unprobed.is_empty(), "no probe for {unprobed:#?}");
}

#[test]
fn the_live_check_skips_the_cache_and_names_the_endpoint_that_changed() {
    let product = with_real_records(product().with("SOURCEBOOK_TOOLSETS", "web"));
    assert_eq!(product.run(&["search", "--query", "aspirin", "--count", "3"]).status, Some(0));
    product.simulator.stub("agents/search", Reply::json(&serde_json::json!({"moved": true})));
    let run = product.run(&["doctor", "--live"]);
    assert_eq!(run.status, Some(1));
    assert_eq!(endpoints(&run, "FAIL"), ["api.you.com/v1/agents/search"], "{}", run.stdout);
}

#[test]
fn the_live_check_spends_no_money_unasked_and_says_what_it_skips() {
    let product = product()
        .with("SOURCEBOOK_TOOLSETS", "web,you")
        .with("YDC_API_KEY", YOU_KEY)
        .with("SOURCEBOOK_SEARCH_PROVIDERS", "you,wikipedia");
    let product = with_real_records(product);
    let run = product.run(&["doctor", "--live"]);
    assert_eq!(run.status, Some(0), "{}", run.stdout);
    for (endpoint, reason) in [
        ("ydc-index.io/v1/search", "costs money; add --paid"),
        ("v1/web/search", "BRAVE_API_KEY is not set"),
        ("duckduckgo.com/v.js", "not among your search providers"),
        ("CMD=Put", "the toolset entrez is off"),
    ] {
        let says = |line: &str| line.starts_with("skip") && line.contains(endpoint) && line.ends_with(reason);
        assert!(run.stdout.lines().any(says), "{endpoint}: {}", run.stdout);
    }
    assert!(product.simulator.requests().iter().all(|it| ["example.com", "en.wikipedia.org"].contains(&&*it.host)));
}
