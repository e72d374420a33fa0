//! `fetch_content`: formats, redirects, paging, passages, saved sources and NCBI's links.

use serde_json::{Value, json};
use testbed::upstreams::web::sites;
use testbed::{Reply, recorded};

use super::{fetch, redirect};

const PAGE: &str = "https://docs.example/on/tides/1";
const LONG: &str = "https://docs.example/long/300";

fn text(data: &Value) -> &str {
    data["text"].as_str().unwrap()
}

#[test]
fn a_page_gives_its_content_and_who_wrote_it_when() {
    let product = crate::product();
    let mut client = product.client();
    let answer = client.call("fetch_content", json!({"url": "docs.example/on/tides/1#findings"}));
    let data = answer.data();
    let about = ["title", "url", "author", "date"].map(|field| data[field].as_str().unwrap());
    assert_eq!(about, ["Report 1 on tides", PAGE, "Example Desk", "2026-03-02"]);
    assert!(text(data).contains("[full tables](https://docs.example/long/3)") && !text(data).contains("Terms of use"));
    assert!(client.read(data["resource"].as_str().unwrap()).unwrap().ends_with(text(data)));
    assert_eq!(product.run(&["fetch-content", "--url", PAGE]).stdout.trim_end(), answer.text());
    assert_eq!(product.simulator.requests().len(), 2);
}

#[test]
fn every_format_comes_from_the_one_download() {
    let product = crate::product();
    let mut client = product.client();
    let mut read =
        |format| text(client.call("fetch_content", json!({"url": PAGE, "format": format})).data()).to_owned();
    assert!(read("text").contains("The full tables give"));
    assert!(read("html").contains(r#"<a href="https://docs.example/long/3">full tables</a>"#));
    let json: Value = serde_json::from_str(&read("json")).unwrap();
    assert_eq!((&json["title"], &json["content"]), (&json!("Report 1 on tides"), &json!(read("markdown"))));
    assert_eq!(product.simulator.count("/on/"), 1);
}

#[test]
fn the_header_and_the_bytes_decide_the_type_and_not_the_address() {
    let product = crate::product();
    let mut client = product.client();
    for (media_type, body) in
        [("application/json", r#"{"a": "<b>"}"#), ("text/markdown", "# A <b>"), ("text/plain", "a_b <p>")]
    {
        let url = format!("https://a.example/{media_type}.pdf");
        product.simulator.stub(media_type, Reply::new(media_type, body).header("content-encoding", "UTF-8"));
        assert_eq!(client.call("fetch_content", json!({"url": url})).data()["text"], body);
    }
    product.simulator.stub("/photo.html", Reply::new("image/png", *b"\x89PNG\r\n\x1a\n\0\0\0\0"));
    let refused = client.call("fetch_content", json!({"url": "https://b.example/photo.html"}));
    assert!(refused.code() == "CONTENT_TYPE_UNSUPPORTED" && refused.text().contains("image/png (12 bytes)"));
}

#[test]
fn a_charset_in_a_meta_tag_is_honoured_and_control_characters_go() {
    let product = crate::product();
    let page =
        [&b"<html><meta charset=Shift_JIS><body><p>\x93\xfa\x96\x7b\x8c\xea\x08 text.</p>"[..], b"</body></html>"];
    product.simulator.stub("/old", Reply::new("text/html", page.concat()));
    assert_eq!(fetch(&product, "https://a.example/old").data()["text"], "日本語 text.");
}

#[test]
fn redirects_are_followed_and_links_resolve_against_the_last_address() {
    let product = crate::product();
    product.simulator.stub("a.example/start", redirect(301, "next#part"));
    product
        .simulator
        .stub("a.example/next", Reply::html(r#"<meta http-equiv="refresh" content="0;url=//b.example/go">"#));
    product.simulator.stub("b.example/go", redirect(303, PAGE));
    let answer = fetch(&product, "http://a.example/start");
    assert_eq!((&answer.data()["url"], &answer.data()["source"]["url"]), (&json!(PAGE), &json!(PAGE)));
    assert!(answer.text().contains("(https://docs.example/long/3)"));
}

#[test]
fn pages_join_up_to_the_whole_text_from_one_download() {
    let product = crate::product();
    let (mut joined, mut offset, mut resources) = (String::new(), json!(0), Vec::new());
    while !offset.is_null() {
        let answer = product.client().call("fetch_content", json!({"url": LONG, "offset": offset}));
        assert!(answer.data().to_string().chars().count() <= 16_000 && answer.data().get("warnings").is_none());
        joined.push_str(text(answer.data()));
        offset = answer.data()["nextOffset"].clone();
        resources.push(answer.data()["resource"].clone());
        product.simulator.stub("/long/", sites::page("Changed", "<p>The page is now another page altogether.</p>"));
    }
    assert!(resources.len() > 3 && resources.iter().all(|resource| *resource == resources[0]));
    assert_eq!(text(&product.run(&["fetch-content", "--url", LONG, "--json"]).json()), joined);
    assert_eq!(product.simulator.count("/long/"), 1);

    let mut client = product.client();
    assert_eq!(client.call("fetch_content", json!({"url": LONG, "offset": 999_999})).code(), "OFFSET_PAST_END");
    let changed = client.call("fetch_content", json!({"url": LONG, "refresh": true}));
    assert!(changed.data()["title"] == "Changed" && changed.data()["resource"] != resources[0]);
    assert_eq!(client.call("fetch_content", json!({"url": LONG})).data()["title"], "Changed");
    let saved = client.call("fetch_content", json!({"url": resources[0], "offset": 30_000}));
    assert_eq!((&saved.data()["url"], &saved.data()["resource"]), (&json!(LONG), &resources[0]));
    assert!(joined[30_000..].starts_with(text(saved.data())));
    let unknown = client.call("fetch_content", json!({"url": "research://resource/0123"}));
    assert_eq!(unknown.code(), "RESOURCE_NOT_FOUND");
}

#[test]
fn a_saved_page_keeps_the_warnings_of_its_first_reading() {
    let product = crate::product();
    let paid = r#"<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": false}</script>
        <p>The harbour board met on Monday and agreed, after a long debate, to raise the sea wall by a metre.</p>"#;
    product.simulator.stub("/paid", sites::page("The sea wall", paid));
    let first = fetch(&product, "https://a.example/paid");
    let (resource, warning) = (first.data()["resource"].as_str().unwrap(), first.warning("PAGE_PAYWALLED").unwrap());
    assert_eq!(fetch(&product, resource).warning("PAGE_PAYWALLED"), Some(warning));
    assert!(product.client().read(resource).unwrap().contains(warning));
}

#[test]
fn a_query_gives_passages_whose_offsets_lead_back_to_them() {
    let product = crate::product();
    let mut client = product.client();
    let answer = client.call("fetch_content", json!({"url": LONG, "query": "Paragraph 217"}));
    let passages = answer.data()["passages"].as_array().unwrap();
    assert!(
        passages.len() == 1 && text(&passages[0]).starts_with("Paragraph 217 ") && answer.data().get("text").is_none()
    );
    let there = client.call("fetch_content", json!({"url": LONG, "offset": passages[0]["offset"]}));
    assert!(text(there.data()).starts_with(text(&passages[0])));
    assert_eq!(there.data()["resource"], answer.data()["resource"]);

    let none = client.call("fetch_content", json!({"url": LONG, "query": "zeppelin"}));
    assert!(none.warning("NOTHING_MATCHED").is_some() && none.data()["totalChars"].is_number());
}

#[test]
fn offline_a_page_that_was_read_is_still_there() {
    let product = crate::product();
    fetch(&product, PAGE);
    let product = product.with("SOURCEBOOK_OFFLINE", "true");
    assert!(!product.client().call("fetch_content", json!({"url": PAGE, "format": "text"})).is_error());
    assert_eq!(fetch(&product, LONG).code(), "OFFLINE");
    assert_eq!(product.simulator.requests().len(), 2);
}

#[test]
fn what_is_not_the_content_is_named_and_never_cached() {
    let shell = r#"<html><head><title>Dash</title><meta name="description" content="Live charts"></head>
        <body><noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>
        <script src="/app.js"></script></body></html>"#;
    let login = r#"<html><title>Sign in</title><body><h1>Sign in to continue</h1>
        <form><input name="user"><input type="password"></form></body></html>"#;
    let refusal = || sites::page("Sorry", "<p>These words come with the refusal and are not the page.</p>");
    let cases = [
        (Reply::html(shell), "PAGE_NEEDS_JAVASCRIPT"),
        (Reply::html(login), "PAGE_NEEDS_LOGIN"),
        (Reply::html("<html><title>502 Bad Gateway</title><body><h1>Bad Gateway</h1></body></html>"), "PAGE_IS_ERROR"),
        (refusal().status(401), "PAGE_NEEDS_LOGIN"),
        (refusal().status(403), "PAGE_FORBIDDEN"),
        (refusal().status(503).header("cf-mitigated", "challenge"), "PAGE_BOT_CHECK"),
        (refusal().status(302), "UPSTREAM_BAD_REPLY"),
        (Reply::html(""), "CONTENT_EMPTY"),
    ];
    let product = crate::product();
    let mut client = product.client();
    for (index, (reply, code)) in cases.into_iter().enumerate() {
        let page = json!({"url": format!("https://site{index}.example/on/tides/1")});
        product.simulator.inject("/on/", std::iter::repeat(testbed::Fault::Reply(reply)));
        let answer = client.call("fetch_content", page.clone());
        assert_eq!(answer.code(), code);
        assert_eq!(answer.text().contains("Title: Dash. Description: Live charts"), index == 0);
        product.simulator.clear_faults();
        assert!(!client.call("fetch_content", page).is_error());
    }
    for _ in 0..2 {
        assert_eq!(client.call("fetch_content", json!({"url": "https://a.example/gone"})).code(), "PAGE_NOT_FOUND");
    }
    assert_eq!(product.simulator.count("/gone"), 1);
}

#[test]
fn a_pubchem_link_is_read_through_its_tool_even_after_a_redirect() {
    let product = crate::product();
    product.simulator.stub("a.example/go", redirect(302, "https://pubchem.ncbi.nlm.nih.gov/compound/2244"));
    for url in ["https://a.example/go", "https://pubchem.ncbi.nlm.nih.gov/compound/aspirin#section=Names"] {
        let answer = fetch(&product, url);
        assert!(text(answer.data()).contains("C9H8O4") && answer.data()["resource"].is_string(), "{}", answer.text());
        assert_eq!(answer.data()["url"], "https://pubchem.ncbi.nlm.nih.gov/compound/2244");
    }
    assert!(fetch(&product, "https://pubchem.ncbi.nlm.nih.gov/bioassay/1006").data()["resource"].is_string());
    assert_eq!(fetch(&product, "https://pubchem.ncbi.nlm.nih.gov/docs").code(), "USE_ANOTHER_TOOL");
    let product = product.with("SOURCEBOOK_TOOLSETS", "web");
    assert_eq!(fetch(&product, "https://pubmed.ncbi.nlm.nih.gov/1/").code(), "TOOLSET_OFF");
    assert_eq!(product.simulator.count("nih.gov"), product.simulator.count("nih.gov/rest/"));
}

#[test]
fn a_pubmed_link_is_read_through_its_tool_and_keeps_its_retraction() {
    let product = crate::product();
    let mut client = product.client();
    let answer = client.call("fetch_content", json!({"url": "https://pubmed.ncbi.nlm.nih.gov/90000002/"}));
    assert!(
        answer.warning("RETRACTED").is_some() && answer.data()["flags"] == json!(["retracted"]),
        "{}",
        answer.text()
    );
    let direct = client.call("pubmed_fulltext", json!({"id": "90000002"}));
    assert_eq!((&answer.data()["resource"], text(answer.data())), (&direct.data()["resource"], text(direct.data())));
    let saved = client.call("fetch_content", json!({"url": answer.data()["resource"]}));
    assert_eq!(saved.data()["flags"], json!(["retracted"]));
    assert_eq!(answer.warning("NO_FULL_TEXT"), direct.warning("NO_FULL_TEXT"));
    assert!(saved.warning("NO_FULL_TEXT").is_some());

    let found = client.call("fetch_content", json!({"url": "https://pubmed.ncbi.nlm.nih.gov/?term=aspirin"}));
    assert!(text(found.data()).contains("90000002"));
    assert_eq!(product.simulator.count("pubmed.ncbi.nlm.nih.gov/"), 0);
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn a_real_pdf_is_read_despite_a_false_encoding_and_a_scan_is_named() {
    let product = crate::product();
    for name in ["whitepaper", "scanned"] {
        let pdf = recorded::read(&recorded::folder().join(format!("pages/pdf/{name}.pdf")));
        product.simulator.stub(name, Reply::new("application/octet-stream", pdf).header("content-encoding", "UTF-8"));
    }
    let paper = fetch(&product, "https://a.example/whitepaper");
    assert!(paper.data()["pdfPages"] == 9 && text(paper.data()).contains("Page 2"));
    assert!(text(paper.data()).contains("purely peer-to-peer version of electronic cash"));
    assert_eq!(fetch(&product, "https://a.example/scanned").code(), "PDF_SCANNED");
}

#[test]
fn an_offset_into_a_text_that_is_not_cached_gets_a_warning() {
    let product = crate::product();
    let mut client = product.client();
    let mut warns = |arguments: Value| {
        let answer = client.call("fetch_content", arguments);
        assert!(!text(answer.data()).is_empty());
        answer.warning("OFFSET_MAY_NOT_FIT").is_some()
    };
    for url in [LONG, "https://pmc.ncbi.nlm.nih.gov/articles/PMC9000001/"] {
        assert!(warns(json!({"url": url, "offset": 100})), "{url}");
        assert!(!warns(json!({"url": url, "offset": 200})), "{url}");
        assert!(warns(json!({"url": url, "offset": 200, "refresh": true})), "{url}");
    }
    assert!(!warns(json!({"url": PAGE})));
}
