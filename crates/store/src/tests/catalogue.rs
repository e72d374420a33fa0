//! Datasets and their files.

use std::time::{Duration, SystemTime};

use futures::future::join_all;

use super::{DAY, Site, noise};
use crate::{Listing, Store, sources};

async fn add(store: &Store, subject: &str, names: &[&str], content: &[u8], complete: bool) -> Option<String> {
    try_add(store, subject, names, content, complete).await.unwrap()
}

pub(super) async fn try_add(
    store: &Store,
    subject: &str,
    names: &[&str],
    content: &[u8],
    complete: bool,
) -> crate::Result<Option<String>> {
    let draft = store.draft_dataset().unwrap();
    std::fs::write(&draft, content).unwrap();
    let file = blake3::hash(content).to_hex().to_string();
    let listing = Listing { name: String::new(), file, kept: names == ["kept"], complete, about: "{}".into() };
    store.catalogue(subject).add(names.iter().map(|name| name.to_string()).collect(), listing, draft).await
}

async fn content(store: &Store, subject: &str, name: &str) -> Option<Vec<u8>> {
    let catalogue = store.catalogue(subject);
    let listing = catalogue.find(vec![name.into()]).await.unwrap().pop()?;
    Some(std::fs::read(catalogue.local_file(&listing).await.unwrap()).unwrap())
}

/// How many files the store holds, wherever it holds them.
async fn files(site: &Site, store: &Store) -> u64 {
    match site.url {
        Some(_) => {
            store.library.read(|tx| sources::count(tx, "SELECT count(*) FROM dataset_files", &[])).await.unwrap()
        }
        None => std::fs::read_dir(store.dataset_folder()).unwrap().count() as u64,
    }
}

fn age_local_files(store: &Store) {
    for entry in std::fs::read_dir(store.dataset_folder()).unwrap() {
        let file = std::fs::File::options().write(true).open(entry.unwrap().path()).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_millis(40 * DAY as u64)).unwrap();
    }
}

on_both_engines! {
    async fn a_large_file_opens_whole_in_another_process_and_for_its_subject_alone(site: Site) {
        let (writer, reader, bytes) = (site.process(), site.process(), noise(4, (8 << 20) + 5));
        assert_eq!(add(&writer, "ada", &["big"], &bytes, true).await.unwrap(), "big");
        for copy in join_all([(); 3].map(|()| content(&reader, "ada", "big"))).await {
            assert!(copy.unwrap() == bytes);
        }
        let bob = reader.catalogue("bob");
        assert!(content(&reader, "bob", "big").await.is_none() && bob.list().await.unwrap().is_empty());
        assert!(!bob.remove("big").await.unwrap());
        assert_eq!(add(&reader, "bob", &["big"], b"other", true).await.unwrap(), "big");
        assert!(content(&writer, "ada", "big").await.unwrap() == bytes);
    }

    async fn only_an_incomplete_dataset_is_replaced(site: Site) {
        let store = site.process();
        add(&store, "", &["a"], b"part", false).await;
        assert_eq!(content(&store, "", "a").await.unwrap(), b"part");
        for (bytes, name) in [(b"whole", "a"), (b"whole", "a"), (b"other", "b")] {
            assert_eq!(add(&store, "", &["a", "b"], bytes, true).await.unwrap(), name);
        }
        assert_eq!(add(&store, "", &["a", "b"], b"third", true).await, None);
        assert_eq!(content(&store, "", "a").await.unwrap(), b"whole");
    }

    async fn processes_that_race_for_a_name_each_keep_their_own_data(site: Site) {
        let (stores, names): (Vec<_>, _) = ((0..4).map(|_| site.process()).collect(), ["a", "b", "c", "d"]);
        let contents = [b"1", b"2", b"3", b"3"];
        let given = join_all(stores.iter().zip(contents).map(|(store, bytes)| add(store, "", &names, bytes, true))).await;
        assert_eq!(given[2], given[3]);
        for (name, bytes) in given.into_iter().zip(contents) {
            assert_eq!(content(&stores[0], "", &name.unwrap()).await.unwrap(), bytes);
        }
    }

    async fn a_file_goes_with_its_last_name(site: Site) {
        let store = site.process();
        add(&store, "", &["a"], b"same", true).await;
        add(&store, "", &["b"], b"same", true).await;
        assert!(store.catalogue("").remove("a").await.unwrap());
        assert_eq!(content(&site.process(), "", "b").await.unwrap(), b"same");
        assert!(store.catalogue("").remove("b").await.unwrap());
        assert_eq!(files(&site, &store).await, 0);
    }

    async fn an_old_file_of_a_listed_dataset_still_opens_after_another_is_copied(site: Site) {
        let store = site.process();
        for name in ["old", "new"] {
            add(&store, "", &[name], name.as_bytes(), true).await;
        }
        content(&store, "", "old").await;
        age_local_files(&store);
        content(&store, "", "new").await;
        // A replica drops the copies that have gone unused; a local store has only originals.
        let left = std::fs::read_dir(store.dataset_folder()).unwrap().count();
        assert_eq!(left, if site.url.is_some() { 1 } else { 2 });
        assert_eq!(content(&store, "", "old").await.unwrap(), b"old");
    }

    async fn a_sweep_spares_what_is_kept_or_was_used(site: Site) {
        let store = site.process();
        for name in ["kept", "used", "idle"] {
            add(&store, "", &[name], name.as_bytes(), true).await;
        }
        assert_eq!(add(&store, "", &["idle"], b"never listed", true).await, None);
        site.clock.advance(20 * DAY);
        content(&store, "", "used").await;
        site.clock.advance(20 * DAY);
        age_local_files(&store);
        assert_eq!(store.sweep().await.unwrap().datasets, 1);
        assert_eq!(files(&site, &store).await, 2);
        assert_eq!(content(&store, "", "idle").await, None);
        for name in ["kept", "used"] {
            assert_eq!(content(&store, "", name).await.unwrap(), name.as_bytes());
        }
    }
}
