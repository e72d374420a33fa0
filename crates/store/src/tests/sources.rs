//! Sources and the search over them.

use futures::future::join_all;
use model::{Citation, Flag, Origin, Source};

use super::{DAY, Site};
use crate::{NewSource, Search, Store};

fn source(site: &Site, title: &str, text: &str) -> NewSource {
    let origin = Origin::new(Source::new("Test", format!("https://example.org/{title}"), site.clock.now()), title);
    NewSource { origin, upstream_base: None, text: text.into(), for_good: false }
}

/// The titles of the hits, the best first.
async fn search(store: &Store, subject: &str, phrases: &[&str], any: bool) -> Vec<String> {
    let phrases = phrases.iter().map(|phrase| phrase.to_string()).collect();
    let search = Search { phrases, any, research: None, offset: 0, limit: 10 };
    store.sources().search(subject, search, |source| source.origin.title).await.unwrap().sources
}

on_both_engines! {
    async fn a_source_keeps_its_text_its_id_and_its_first_date_for_its_subject_alone(site: Site) {
        let (writer, reader, first) = (site.process(), site.process(), site.clock.now());
        let text = "naïve \0 'quoted' ?1 😀";
        let ids = writer.sources().keep("ada", vec![source(&site, "one", text)]).await.unwrap();
        site.clock.advance(2 * DAY);
        assert_eq!(reader.sources().keep("ada", vec![source(&site, "one", text)]).await.unwrap(), ids);
        let kept = reader.sources().get("ada", &ids[0]).await.unwrap().unwrap();
        assert_eq!((kept.text.as_str(), kept.origin.source.retrieved_at), (text, first));
        assert_eq!(reader.sources().ids_from("ada", &ids[0][..3], 5).await.unwrap(), ids);
        assert_eq!(reader.sources().list("ada", None, 0, 5).await.unwrap().sources[0].id, ids[0]);

        assert!(reader.sources().get("bob", &ids[0]).await.unwrap().is_none());
        assert_eq!(reader.sources().list("bob", None, 0, 5).await.unwrap().total, 0);
        assert!(reader.sources().ids_from("bob", "", 5).await.unwrap().is_empty());
        assert!(search(&reader, "bob", &["quoted"], false).await.is_empty());
    }

    async fn the_same_sources_saved_at_once_in_any_order_are_saved_once(site: Site) {
        let stores: Vec<_> = (0..4).map(|_| site.process()).collect();
        let keep = async |(seed, store): (u64, &Store)| {
            let mut sources: Vec<_> = (0..30).map(|n| source(&site, &n.to_string(), "text")).collect();
            fastrand::Rng::with_seed(seed).shuffle(&mut sources);
            store.sources().keep("ada", sources).await.unwrap();
        };
        join_all((0..).zip(&stores).map(keep)).await;
        assert_eq!(stores[0].sources().list("ada", None, 0, 1).await.unwrap().total, 30);
        assert_eq!(search(&stores[0], "ada", &["17"], false).await, ["17"]);
    }

    async fn search_ignores_case_accents_and_endings_and_takes_nothing_as_syntax(site: Site) {
        let store = site.process();
        let sources = vec![
            source(&site, "trial", "Aspirin had no effect on Sjögren's tumours and/or <b>COX-2</b>."),
            source(&site, "Aspirin", "It inhibits platelets, an effect that lasts. 阿司匹林很常见"),
            source(&site, "other", "Nothing of the kind"),
        ];
        store.sources().keep("", sources).await.unwrap();
        for (phrases, expected) in [
            (&["ASPIRIN"][..], &["Aspirin", "trial"][..]),
            (&["sjogren", "tumour"], &["trial"]),
            (&["aspirin", "inhibiting"], &["Aspirin"]),
            (&["no effect"], &["trial"]),
            (&["effect no"], &[]),
            (&["cox 2", "or"], &["trial"]),
            (&["司匹"], &["Aspirin"]),
            (&["platelets", "kind"], &[]),
            (&["kind & !x | ' \" \\ :* \0 NEAR("], &[]),
            (&["*"], &[]),
        ] {
            assert_eq!(search(&store, "", phrases, false).await, expected, "{phrases:?}");
        }
        assert_eq!(search(&store, "", &["platelets", "kind"], true).await.len(), 2);
    }

    async fn a_later_retraction_marks_the_same_work_at_any_address(site: Site) {
        let store = site.process();
        let work = |title: &str, pmid: Option<&str>, doi: Option<&str>| {
            let mut work = source(&site, title, "word");
            let (pmid, doi) = (pmid.map(str::to_owned), doi.map(str::to_owned));
            work.origin.citation = Some(Citation { pmid, doi, ..Citation::default() });
            work
        };
        let copies = vec![
            work("same-pmid", Some("7"), None),
            work("same-doi", None, Some("10.5555/ABC")),
            work("record", None, None),
            work("other-pmid", Some("8"), Some("10.5555/abc")),
            work("no-ids", None, None),
        ];
        let ids = store.sources().keep("ada", copies.clone()).await.unwrap();
        store.sources().keep("bob", copies).await.unwrap();
        let mut record = work("record", Some("7"), Some("10.5555/abc"));
        record.origin.flags.push(Flag::Retracted);
        store.sources().keep("ada", vec![record]).await.unwrap();
        for (id, expected) in ids.iter().zip([true, true, true, false, false]) {
            let origin = store.sources().get("ada", id).await.unwrap().unwrap().origin;
            assert_eq!(origin.flags == [Flag::Retracted], expected, "{}", origin.title);
        }
        for (subject, expected) in [("ada", 4), ("bob", 0)] {
            let listed = store.sources().list(subject, None, 0, 10).await.unwrap().sources;
            assert_eq!(listed.iter().filter(|it| !it.origin.flags.is_empty()).count(), expected);
        }
        site.clock.advance(40 * DAY);
        store.sources().get("ada", &ids[0]).await.unwrap();
        store.sweep().await.unwrap();
        assert_eq!(store.sources().get("ada", &ids[0]).await.unwrap().unwrap().origin.flags, [Flag::Retracted]);
    }

    async fn a_phrase_is_found_anywhere_in_a_long_text(site: Site) {
        let store = site.process();
        let text: String = (0..60_000).map(|n| format!("w{n} the ")).collect();
        store.sources().keep("", vec![source(&site, "long", &text)]).await.unwrap();
        for phrases in [&["w126 the w127 the w128"][..], &[&text[text.find("w100 ").unwrap()..text.find("w300 ").unwrap()]], &["w59998 the w59999"], &["w1", "w59000"]] {
            assert_eq!(search(&store, "", phrases, false).await, ["long"], "{phrases:?}");
        }
        assert!(search(&store, "", &["w1 the w3"], false).await.is_empty());
    }

    async fn a_sweep_takes_unused_sources_out_of_the_index_too(site: Site) {
        let store = site.process();
        let import = NewSource { for_good: true, ..source(&site, "import", "word") };
        let ids = store.sources().keep("", vec![source(&site, "used", "word"), source(&site, "idle", "word"), import]).await.unwrap();
        site.clock.advance(20 * DAY);
        store.sources().get("", &ids[0]).await.unwrap();
        site.clock.advance(20 * DAY);
        assert_eq!(store.sweep().await.unwrap().sources, 1);
        let mut left = search(&store, "", &["word"], false).await;
        left.sort();
        assert_eq!(left, ["import", "used"]);
    }
}
