//! Every recording of an endpoint that is called, through its parser.

use toolkit::ToolError;
use upstream::{Answer, Fault, Reply};

use super::duckduckgo::parse as duckduckgo;
use super::{brave, searxng, wikipedia, you};
use crate::search::{Batch, Kind};
use crate::you::{client, contents, express};

fn reply(service: &str, id: &str) -> Reply {
    let recorded = testbed::recorded::reply(service, id);
    Reply { headers: recorded.headers, ..Reply::new(recorded.status, recorded.body) }
}

#[track_caller]
fn refusal<T: std::fmt::Debug>(read: Result<T, Fault>) -> String {
    match read {
        Err(Fault::Final(ToolError { code, message, .. })) => format!("{code} {message}"),
        other => panic!("not a refusal: {other:?}"),
    }
}

/// Checks what holds for every batch, and gives the fields of one hit as JSON.
#[track_caller]
fn hit(batch: &Batch, count: usize, index: usize) -> serde_json::Value {
    assert_eq!((batch.hits.len(), batch.warnings.len()), (count, 0));
    for hit in &batch.hits {
        let words = format!("{} {}", hit.title.as_ref().unwrap(), hit.snippet.as_deref().unwrap_or_default());
        assert!(
            !["<b>", "<strong>", "<span", "&#", "&amp;", "&quot;"].iter().any(|mark| words.contains(mark)),
            "{words}"
        );
        assert!(!hit.url.contains("duckduckgo.com"), "{}", hit.url);
    }
    serde_json::to_value(&batch.hits[index]).unwrap()
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn you_com_searches() {
    let read = |id, kind| you::read(&client::json(&reply("youcom", id))?, kind, 20);
    let highlights = read("search-highlights", Kind::Web).unwrap();
    assert_eq!(hit(&highlights, 2, 0)["date"], "2026-10-09");
    assert!(highlights.hits[0].excerpts[0].starts_with("# Python 3.15.0 (final) is here!"));
    let snippets = read("search-snippets", Kind::Web).unwrap();
    assert_eq!(hit(&snippets, 1, 0)["url"], "https://www.scamadviser.com/check-website/polyweb.cc");
    assert_eq!(snippets.hits[0].excerpts[1], "In summary, the trust score of polyweb.cc is extremely low.");
    assert!(hit(&read("search-with-news", Kind::Web).unwrap(), 1, 0)["date"].is_null());
    assert_eq!(hit(&read("search-with-news", Kind::News).unwrap(), 2, 0)["date"], "2025-11-25T12:31:29");
    assert!(read("search-empty", Kind::Web).unwrap().hits.is_empty());
    assert_eq!(refusal(read("search-403-bad-key", Kind::Web)), "API_KEY_REFUSED You.com: Forbidden");
    assert_eq!(refusal(read("search-422", Kind::Web)), "QUERY_REFUSED You.com: invalid request parameter(s)");
    // This host is only ever asked with a key, and then the same body means what it says.
    assert!(refusal(read("search-402-no-key", Kind::Web)).starts_with("QUOTA_SPENT You.com: Your prepaid credit"));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn you_com_answers_and_contents() {
    let (answer, citations) = express::read(&reply("youcom", "answer")).unwrap();
    assert!(answer.ends_with("[[1, 2, 3]]") && citations.len() == 3);
    assert_eq!(citations[1].url.as_deref(), Some("https://www.nerdwallet.com/banking/news/what-is-the-fed-rate"));
    assert_eq!(citations[1].excerpts, ["The current target range is 3.50% to 3.75%"]);
    let (answer, sources) = express::read(&reply("youcom", "research")).unwrap();
    assert!(answer.ends_with("[[4]].") && sources.len() >= 4);
    assert_eq!(sources[1].title.as_deref(), Some("Tackling poor air quality: Lessons from three cities"));
    assert_eq!(
        refusal(express::read(&reply("youcom", "research-401"))),
        "API_KEY_REFUSED You.com: Invalid or expired API key"
    );

    for (format, start) in [("markdown", "This domain is for use"), ("html", "<!DOCTYPE html>")] {
        let pages = contents::read(&reply("youcom", "contents"), format).unwrap();
        assert!(pages[0].url.as_str() == "https://example.com/" && pages[0].text.starts_with(start));
    }
    assert_eq!(
        refusal(contents::read(&reply("youcom", "contents-422"), "html")),
        "QUERY_REFUSED You.com: Field required"
    );
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn duckduckgo_pages() {
    let read = |id| duckduckgo::page(&reply("duckduckgo", id));
    let field = |batch: &Batch, name: &str| batch.carry.iter().find(|it| it.0 == name).unwrap().1.clone();
    assert_eq!(hit(&read("html-wrapped-links").unwrap(), 10, 0)["url"], "https://rust-lang.org/");
    assert_eq!(hit(&read("html-direct-links").unwrap(), 10, 0)["title"], "Rust Programming Language");

    let with_ad = read("html-with-ad").unwrap();
    let first = hit(&with_ad, 10, 0);
    assert_eq!(
        [&first["url"], &first["date"]],
        ["https://www.rtings.com/keyboard/reviews/best/mechanical", "2026-03-02"]
    );
    assert_eq!(with_ad.hits[1].title.as_deref(), Some("The Best Mechanical Keyboards We've Tested for 2026"));
    assert_eq!(field(&with_ad, "vqd"), "4-217665891996054270333081117858000708203");

    let long = read("html-23-results").unwrap();
    hit(&long, 23, 0);
    assert!(
        long.has_more && field(&long, "s") == "23" && long.hits.iter().any(|hit| hit.url.contains("C%C3%BA_Chulainn"))
    );

    let challenge = reply("duckduckgo", "html-challenge");
    for challenge in [Reply { status: 200, ..challenge.clone() }, challenge] {
        assert!(matches!(duckduckgo::page(&challenge), Err(Fault::Blocked { .. })));
        assert!(matches!(duckduckgo::token(&challenge), Err(Fault::Blocked { .. })));
        assert!(matches!(duckduckgo::json(&challenge, Kind::News), Err(Fault::Blocked { .. })));
    }
    assert_eq!(refusal(read("html-redirect")), "UPSTREAM_REFUSED HTTP 302");
    assert!(matches!(read("lite-results"), Err(Fault::BadReply(_))));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn duckduckgo_news_images_and_videos() {
    let token = duckduckgo::token(&reply("duckduckgo", "vqd-page")).unwrap();
    assert_eq!(token, "3-320068370671196460038575011587633753929-199869977846294510399902480995708132308");
    let read = |id, kind| duckduckgo::json(&reply("duckduckgo", id), kind);
    let image = hit(&read("images", Kind::Images).unwrap(), 100, 0);
    assert_eq!(image["url"], "https://www.gamepur.com/guide/44494-minecraft-earth-how-craft-smelt.html");
    assert!(image["imageUrl"].as_str().unwrap().ends_with("craft-and-smelt.jpg") && image["width"] == 1214);
    assert!(read("images-empty", Kind::Images).unwrap().hits.is_empty());
    assert_eq!(hit(&read("news-block", Kind::News).unwrap(), 4, 0)["date"], "2022-05-02T04:24:00Z");
    let video = hit(&read("videos-block", Kind::Videos).unwrap(), 10, 0);
    assert_eq!(video["url"], "https://www.youtube.com/watch?v=CELj-DCB0go");
    assert_eq!(
        [&video["date"], &video["publisher"], &video["duration"]],
        ["2021-09-14T12:33:28", "YouTube", "3:59:44"]
    );
    assert!(matches!(read("djs-challenge", Kind::News), Err(Fault::Blocked { .. })));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn brave_searches() {
    let read = |id, kind| brave::read(&reply("brave", id), kind);
    let mixed = read("web-mixed", Kind::Web).unwrap();
    assert_eq!(hit(&mixed, 20, 0)["snippet"], "The official home of the Python Programming Language");
    assert!(mixed.has_more);
    assert!(hit(&read("web", Kind::Web).unwrap(), 5, 0)["date"].is_null());
    let empty = read("web-empty", Kind::Web).unwrap();
    assert!(empty.hits.is_empty() && !empty.has_more);
    let image = hit(&read("images", Kind::Images).unwrap(), 50, 0);
    assert!(
        image["url"] == "https://time.com/roots-donald-trump/"
            && image["imageUrl"].as_str().unwrap().contains("07.jpg")
    );
    let video = hit(&read("videos", Kind::Videos).unwrap(), 20, 0);
    assert_eq!([&video["date"], &video["duration"], &video["publisher"]], ["1 second ago", "09:28", "CNBC Television"]);
    assert!(refusal(read("422-bad-key", Kind::Web)).starts_with("API_KEY_REFUSED"));
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn searxng_searches() {
    let read = |id| searxng::read(&reply("searxng", id), Kind::Web);
    assert_eq!(hit(&read("general").unwrap().into_value(), 30, 0)["url"], "https://www.python.org/");
    assert_eq!(hit(&read("news").unwrap().into_value(), 5, 0)["date"], "2024-12-18T10:54:41");
    assert!(matches!(read("empty"), Ok(Answer::Absent(batch)) if batch.hits.is_empty()));
    assert!(refusal(read("engines-failed")).starts_with("SEARCH_ENGINES_FAILED"));
    assert_eq!(refusal(read("400-bad-parameter")), "QUERY_REFUSED SearXNG: Invalid value abc for parameter pageno");
}

#[test]
#[ignore = "needs SOURCEBOOK_TEST_DATA"]
fn wikipedia_searches() {
    let read = |id| wikipedia::read(&reply("wikipedia", id), "https://en.wikipedia.org").unwrap();
    let (found, empty) = (read("search"), read("search-empty"));
    assert_eq!(
        hit(&found, 10, 0)["url"],
        "https://en.wikipedia.org/wiki/Under-Secretary-General_of_the_United_Nations"
    );
    assert!(found.has_more && empty.hits.is_empty() && !empty.has_more);
}
