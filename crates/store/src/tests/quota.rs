//! What one subject may store.

use futures::future::join_all;

use super::catalogue::try_add;
use super::{Site, noise};
use crate::{Error, NewSource, Store};

/// Whether a dataset of 400,000 bytes was taken.
async fn fits(store: &Store, subject: &str, number: u64) -> bool {
    match try_add(store, subject, &[&format!("d{number}")], &noise(number, 400_000), true).await {
        Err(Error::OverQuota { .. }) => false,
        outcome => outcome.unwrap().is_some(),
    }
}

on_both_engines! {
    async fn writes_at_once_share_the_quota_and_deleting_frees_it(site: Site) {
        let store = site.process().with_quota(1_000_000);
        let taken = join_all((0..4).map(|number| fits(&store, "ada", number))).await;
        assert_eq!(taken, [true, true, false, false]);
        assert!(!fits(&site.process().with_quota(1_000_000), "ada", 4).await && fits(&store, "bob", 4).await);
        assert!(store.catalogue("ada").remove("d0").await.unwrap() && fits(&store, "ada", 5).await);
        assert_eq!(join_all((0..4).map(|number| fits(&store, "", number))).await, [true; 4]);
    }

    async fn sources_and_researches_count_too(site: Site) {
        let store = site.process().with_quota(1_000_000);
        let page = |text: String| {
            let source = model::Source::new("Web", "https://a.example/", jiff::Timestamp::UNIX_EPOCH);
            vec![NewSource { origin: model::Origin::new(source, "A"), upstream_base: None, text, for_good: false }]
        };
        store.sources().keep("ada", page("é ".repeat(330_000))).await.unwrap();
        let more = store.sources().keep("ada", page("b ".repeat(10_000))).await;
        let plan = store.researches("ada").create("r", "Topic", "general", Vec::new()).await;
        assert!(matches!((more, plan), (Err(Error::OverQuota { .. }), Err(Error::OverQuota { .. }))));
        store.sources().keep("ada", page("é ".repeat(330_000))).await.expect("what is stored can be read again");
    }
}
