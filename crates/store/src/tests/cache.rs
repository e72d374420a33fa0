//! The cache: lifetimes, pins and eviction.

use std::time::Duration;

use futures::future::join_all;

use super::{DAY, SECOND, Site, noise};
use crate::{Body, Entry, Hit, Pin, Store};

const MINUTE: Duration = Duration::from_secs(60);

async fn put(site: &Site, store: &Store, key: &str, body: Vec<u8>, lifetime: Duration) {
    let headers = vec![("content-type".to_owned(), "text/plain".to_owned())];
    let entry = Entry { status: 200, headers, body: Body::Memory(body.into()), fetched_at: site.clock.now() };
    store.cache().put(key, entry, lifetime, None).await.unwrap();
}

async fn get(store: &Store, key: &str, call: &str) -> Option<Hit> {
    store.cache().get(key, call, |_, _| true).await.unwrap()
}

fn pin(call: &str, key: &str) -> Vec<Pin> {
    vec![Pin { call: call.into(), key: key.into(), hold: Duration::from_millis(DAY as u64) }]
}

on_both_engines! {
    async fn a_body_of_any_size_comes_back_whole_in_another_process(site: Site) {
        let (writer, reader) = (site.process(), site.process());
        for length in [5 << 20, 0, 1, 256 << 10, (256 << 10) + 1] {
            put(&site, &writer, "key", noise(1, length), MINUTE).await;
            let Entry { status, headers, body, fetched_at } = get(&reader, "key", "").await.unwrap().entry;
            assert!(body.bytes().unwrap() == noise(1, length), "{length}");
            assert_eq!((status, headers[0].1.as_str(), fetched_at), (200, "text/plain", site.clock.now()));
        }
        let (entries, bytes) = reader.cache().usage().await.unwrap();
        assert!(entries == 1 && (256 << 10..260 << 10).contains(&bytes), "{entries} {bytes}");
        assert!(get(&reader, "other", "").await.is_none());
    }

    async fn an_entry_is_stale_after_its_lifetime_or_when_the_clock_goes_back(site: Site) {
        let store = site.process();
        put(&site, &store, "key", vec![1], MINUTE).await;
        for (step, fresh) in [(60 * SECOND - 1, true), (1, false), (-DAY, false)] {
            site.clock.set_wall_by(step);
            assert_eq!(get(&store, "key", "").await.unwrap().fresh, fresh, "{step}");
        }
        assert!(store.cache().get("key", "", |fresh, _| fresh).await.unwrap().is_none());
    }

    async fn a_pin_holds_for_one_call_until_it_is_released_and_is_not_renewed(site: Site) {
        let store = site.process();
        let pinned = async |call| get(&store, "key", call).await.unwrap().pinned;
        put(&site, &store, "key", vec![1], MINUTE).await;
        store.cache().pin([pin("a", "key"), pin("b", "key")].concat()).await.unwrap();
        store.cache().unpin("b").await.unwrap();
        site.clock.advance(DAY - 1);
        assert_eq!([pinned("a").await, pinned("b").await, pinned("c").await], [true, false, false]);
        store.cache().pin(pin("a", "key")).await.unwrap();
        site.clock.advance(1);
        assert!(!pinned("a").await);
    }

    async fn eviction_takes_what_expires_first_and_spares_what_is_pinned(site: Site) {
        let store = site.process().with_cache_limit(45_000);
        store.cache().pin(pin("call", "1")).await.unwrap();
        for minutes in [3, 1, 5, 2, 4] {
            put(&site, &store, &minutes.to_string(), noise(2, 9000), MINUTE * minutes).await;
        }
        let left = join_all(["1", "2", "3", "4", "5"].map(|key| get(&store, key, ""))).await;
        assert_eq!(left.iter().map(Option::is_some).collect::<Vec<_>>(), [true, false, true, true, true]);

        store.cache().shrink_to(0).await.unwrap();
        assert_eq!(store.cache().usage().await.unwrap().0, 1);
        site.clock.advance(DAY);
        store.cache().shrink_to(0).await.unwrap();
        assert_eq!(store.cache().usage().await.unwrap(), (0, 0));
    }

    async fn writers_in_many_processes_keep_the_cap_and_the_count_right(site: Site) {
        let stores: Vec<_> = (0..3).map(|_| site.process().with_cache_limit(30_000)).collect();
        let keys: Vec<_> = (0..90).map(|n| (n % 20).to_string()).collect();
        join_all(keys.iter().zip(stores.iter().cycle()).map(|(key, store)| put(&site, store, key, noise(3, 2000), MINUTE))).await;
        assert!((20_000..=30_000).contains(&stores[0].cache().usage().await.unwrap().1));
        stores[1].cache().shrink_to(0).await.unwrap();
        assert_eq!(stores[2].cache().usage().await.unwrap(), (0, 0));
    }
}
