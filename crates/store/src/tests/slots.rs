//! Rate slots and pauses.

use std::time::Duration;

use futures::future::join_all;

use super::{DAY, SECOND, Site};
use crate::{Claim, Pace, Pause, Store};

/// A second with its margin.
const SPAN: i64 = 1050;

fn per_second(requests: u32) -> [Pace; 1] {
    [Pace::per_second("service", requests)]
}

/// Milliseconds to wait, or 0 for a slot.
async fn wait(store: &Store, paces: &[Pace], claimant: i64) -> i64 {
    match store.slots().claim(paces, claimant).await.unwrap() {
        Claim::Granted(_) => 0,
        Claim::Wait(wait) => wait.as_millis() as i64,
        Claim::Paused(pause) => panic!("{pause:?}"),
    }
}

fn pause(seconds: u64, reason: &str) -> Pause {
    Pause { length: Duration::from_secs(seconds), blocked: false, reason: reason.into() }
}

on_both_engines! {
    async fn processes_that_claim_at_once_share_one_limit(site: Site) {
        let (stores, pace): (Vec<_>, _) = ((0..4).map(|_| site.process()).collect(), per_second(3));
        let waits = join_all((0..24).zip(stores.iter().cycle()).map(|(id, store)| wait(store, &pace, id))).await;
        assert_eq!(waits.iter().filter(|wait| **wait == 0).count(), 3);
        assert_eq!(wait(&stores[0], &[Pace::per_second("another", 1)], 99).await, 0);
    }

    async fn the_window_slides(site: Site) {
        let (store, pace) = (site.process(), per_second(2));
        assert_eq!(wait(&store, &pace, 1).await, 0);
        site.clock.advance(600);
        assert_eq!([wait(&store, &pace, 2).await, wait(&store, &pace, 3).await], [0, SPAN - 600]);
        site.clock.advance(SPAN - 600);
        assert_eq!([wait(&store, &pace, 3).await, wait(&store, &pace, 4).await], [0, 600]);
    }

    async fn waiters_go_in_order_and_one_who_left_loses_its_place(site: Site) {
        let (store, pace) = (site.process(), per_second(1));
        assert_eq!([wait(&store, &pace, 9).await, wait(&store, &pace, 8).await], [0, SPAN]);
        site.clock.advance(SPAN);
        assert!(wait(&store, &pace, 1).await > 0);
        assert_eq!([wait(&store, &pace, 8).await, wait(&store, &pace, 1).await], [0, SPAN]);
        site.clock.advance(SPAN + SECOND);
        assert_eq!(wait(&store, &pace, 2).await, 0);
    }

    async fn a_slot_is_taken_in_all_paces_or_in_none(site: Site) {
        let store = site.process();
        let both = [Pace::per_second("service", 2), Pace::new("daily", 1, Duration::from_millis(DAY as u64))];
        assert_eq!(wait(&store, &both, 1).await, 0);
        assert!(wait(&store, &both, 2).await >= DAY);
        assert_eq!([wait(&store, &both[..1], 3).await, wait(&store, &both[..1], 4).await], [0, SPAN]);
    }

    async fn a_late_arrival_moves_its_slot(site: Site) {
        let (store, pace) = (site.process(), per_second(1));
        let Claim::Granted(slot) = store.slots().claim(&pace, 1).await.unwrap() else { panic!("no slot") };
        site.clock.advance(400);
        store.slots().arrived_late(slot, &pace, Duration::from_millis(300)).await.unwrap();
        assert_eq!(wait(&store, &pace, 2).await, SPAN - 100);
    }

    async fn a_change_of_clock_causes_neither_a_burst_nor_a_stall(site: Site) {
        let (store, pace) = (site.process(), per_second(1));
        assert_eq!(wait(&store, &pace, 1).await, 0);
        for step in [DAY, -2 * DAY] {
            site.clock.set_wall_by(step);
            assert_eq!(wait(&store, &pace, 2).await, SPAN);
        }
        // A restart, or on PostgreSQL a server whose time is set back.
        site.clock.set_steady_by(-3600 * SECOND);
        assert_eq!(wait(&store, &pace, 3).await, SPAN);
        site.clock.advance(SPAN);
        assert_eq!(wait(&store, &pace, 3).await, 0);
    }

    async fn a_pause_reaches_every_process_and_ends_within_its_length(site: Site) {
        let (first, second, pace) = (site.process(), site.process(), per_second(5));
        first.slots().pause("service", pause(60, "long")).await.unwrap();
        second.slots().pause("service", pause(5, "short")).await.unwrap();
        site.clock.advance(10 * SECOND);
        assert_eq!(second.slots().claim(&pace, 1).await.unwrap(), Claim::Paused(pause(50, "long")));
        site.clock.set_wall_by(-DAY);
        assert_eq!(second.slots().claim(&pace, 1).await.unwrap(), Claim::Paused(pause(60, "long")));
        site.clock.advance(60 * SECOND);
        assert_eq!(wait(&first, &pace, 1).await, 0);

        let block = Pause { blocked: true, ..pause(9, "refused") };
        first.slots().pause("service", block.clone()).await.unwrap();
        assert_eq!(second.slots().claim(&pace, 2).await.unwrap(), Claim::Paused(block));
    }
}
