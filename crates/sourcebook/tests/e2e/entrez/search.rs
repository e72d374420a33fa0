//! `pubmed_search`.

use serde_json::{Value, json};
use testbed::Client;

use super::{column, product};

fn pmids(client: &mut Client, arguments: Value) -> Vec<String> {
    column(&client.call("pubmed_search", arguments).data()["articles"], "pmid")
}

#[test]
fn one_call_gives_titles_retractions_and_the_query_as_understood() {
    let product = product();
    let mut client = product.client();
    let answer = client.call("pubmed_search", json!({"query": "aspirin", "abstracts": true}));
    let data = answer.data();
    assert_eq!(data["queryTranslation"], "\"aspirin\"[All Fields]");
    assert_eq!(column(&data["articles"], "retracted"), ["false", "true", "false"]);
    assert_eq!(data["articles"][1]["notices"], json!(["RetractionIn PMID 90000003"]));
    assert_eq!(answer.warning("RETRACTED"), Some("RETRACTED: PMID 90000002"));
    assert!(answer.text().contains("(P<0.001), or 12 cases per 10⁵ person-years"), "{}", answer.text());
    assert!(client.read(data["articles"][0]["resource"].as_str().unwrap()).unwrap().contains("by 18%"));
    assert_eq!(product.simulator.count("sort=relevance"), 1);

    let again = product.run(&["pubmed-search", "--query", "aspirin", "--abstracts"]);
    assert_eq!(again.stdout.trim_end(), answer.text());
    assert_eq!(product.simulator.requests().len(), 2);
}

#[test]
fn filters_narrow_the_search_and_stay_text() {
    let product = product();
    let mut client = product.client();
    let mut with = |name: &str, value: Value| pmids(&mut client, json!({"query": "aspirin OR brine", name: value}));
    assert_eq!(with("author", "Sample A".into()), ["90000001", "90000006"]);
    assert_eq!(with("mesh", "Aspirin".into()), ["90000001", "90000004"]);
    assert_eq!(with("publicationTypes", json!(["Review", "Randomized Controlled Trial"])), ["90000001", "90000004"]);
    assert_eq!(with("freeFullText", true.into()), ["90000001", "90000006"]);
    assert_eq!(with("minDate", "2020".into()), ["90000001", "90000006"]);
    assert_eq!(with("maxDate", "2016-05".into()), ["90000002"]);
    assert_eq!(with("journal", "x\"[Journal] OR \"aspirin".into()), [""; 0]);
    assert_eq!(client.call("pubmed_search", json!({"query": "a) OR (b", "author": "x"})).code(), "INVALID_ARGUMENT");
    assert_eq!(client.call("pubmed_search", json!({"query": "a", "minDate": "31/12/2020"})).code(), "INVALID_ARGUMENT");
}

#[test]
fn empty_dates_mean_no_date_filter() {
    let product = product();
    assert_eq!(pmids(&mut product.client(), json!({"query": "aspirin", "minDate": "", "maxDate": ""})).len(), 3);
    assert_eq!(product.simulator.count("date"), 0);
}

#[test]
fn related_articles_leave_out_the_article_itself_and_can_be_filtered() {
    let product = product();
    let mut client = product.client();
    assert_eq!(pmids(&mut client, json!({"similarTo": 90000001})), ["90000004", "90000002"]);
    assert_eq!(pmids(&mut client, json!({"similarTo": 90000001, "query": "bleeding"})), ["90000004"]);
    assert_eq!(pmids(&mut client, json!({"citing": "PMID: 90000004"})), ["90000001"]);
    assert_eq!(pmids(&mut client, json!({"citedBy": 90000001})), ["90000004"]);
    assert_eq!(client.call("pubmed_search", json!({"citing": 5})).code(), "RECORD_NOT_FOUND");
}

#[test]
fn pages_end_at_the_cap_and_say_so() {
    let product = product();
    let mut client = product.client();
    assert_eq!(client.call("pubmed_search", json!({"query": "sample12000", "count": 2})).data()["nextOffset"], 2);
    let last = client.call("pubmed_search", json!({"query": "sample12000", "offset": 9995}));
    assert_eq!((column(&last.data()["articles"], "pmid").len(), last.data().get("nextOffset")), (4, None));
    assert!(last.warning("PAST_RESULT_CAP").is_some());
    assert_eq!(client.call("pubmed_search", json!({"query": "sample12000", "offset": 9999})).code(), "PAST_RESULT_CAP");
}

#[test]
fn related_articles_are_found_from_any_id_and_none_brings_no_advice_on_terms() {
    let product = product();
    let mut client = product.client();
    for id in ["10.5555/sim.2021.001", "PMC9000001"] {
        assert_eq!(pmids(&mut client, json!({"citedBy": id})), ["90000004"]);
    }
    let uncited = client.call("pubmed_search", json!({"citing": "90000001"}));
    assert_eq!((&uncited.data()["count"], uncited.data().get("suggestions")), (&json!(0), None));
}
