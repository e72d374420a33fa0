//! What the logic relies on an engine for.

use futures::future::join_all;

use super::{DAY, Site};
use crate::db::Script::Both;
use crate::db::{Db, Durability, Schema, Tx};
use crate::{Error, Result, params};

const NOTES: &str = "CREATE TABLE notes (n BIGINT, text TEXT, data BYTEA); INSERT INTO notes (n) VALUES (0)";
const FIRST: Schema = Schema { name: "notes", durability: Durability::Kept, migrations: &[&[Both(NOTES)]] };
const SECOND: Schema = Schema { migrations: &[&[Both(NOTES)], &[Both("UPDATE notes SET n = n + 10")]], ..FIRST };
const BROKEN: Schema = Schema { migrations: &[&[Both(NOTES)], &[Both("UPDATE notes SET n = 99"), Both("?")]], ..FIRST };

fn open(site: &Site, schema: &'static Schema) -> Db {
    match &site.url {
        Some(url) => Db::postgres(url, schema),
        None => Db::sqlite(site.folder.path().join("notes.db"), schema),
    }
}

fn number(tx: &mut dyn Tx) -> Result<i64> {
    tx.first("SELECT n FROM notes", &[])?.unwrap().take()
}

on_both_engines! {
    async fn processes_that_start_together_migrate_once(site: Site) {
        let stores: Vec<_> = (0..8).map(|_| site.process()).collect();
        join_all(stores.iter().map(|store| store.check())).await.into_iter().for_each(Result::unwrap);

        open(&site, &FIRST).write(|tx| tx.execute("UPDATE notes SET n = 1", &[])).await.unwrap();
        let upgraded: Vec<_> = (0..8).map(|_| open(&site, &SECOND)).collect();
        for seen in join_all(upgraded.iter().map(|db| db.read(number))).await {
            assert_eq!(seen.unwrap(), 11);
        }
    }

    async fn a_newer_format_is_refused_and_left_alone(site: Site) {
        open(&site, &SECOND).read(number).await.unwrap();
        let refused = open(&site, &FIRST).write(|tx| tx.execute("DELETE FROM notes", &[])).await;
        assert!(matches!(refused, Err(Error::TooNew { found: 2, known: 1, .. })), "{refused:?}");
        assert_eq!(open(&site, &SECOND).read(number).await.unwrap(), 10);
    }

    async fn a_failed_migration_or_write_changes_nothing(site: Site) {
        let db = open(&site, &FIRST);
        let failing = |tx: &mut dyn Tx| tx.execute("UPDATE notes SET n = 5", &[]).and(tx.execute("not SQL", &[]));
        db.write(failing).await.unwrap_err();
        open(&site, &BROKEN).read(number).await.unwrap_err();
        assert_eq!(db.read(number).await.unwrap(), 0);
        assert_eq!(open(&site, &SECOND).read(number).await.unwrap(), 10);
    }

    async fn a_lock_loses_no_update(site: Site) {
        let dbs: Vec<_> = (0..4).map(|_| open(&site, &FIRST)).collect();
        let add_one = |tx: &mut dyn Tx| {
            tx.lock("notes")?;
            let next = number(tx)? + 1;
            tx.execute("UPDATE notes SET n = ?1", params![next])
        };
        join_all(dbs.iter().cycle().take(60).map(|db| db.write(add_one))).await;
        assert_eq!(dbs[0].read(number).await.unwrap(), 60);
    }

    async fn a_reader_keeps_its_view_while_another_writes(site: Site) {
        let db = open(&site, &FIRST);
        let (writer, runtime) = (db.clone(), tokio::runtime::Handle::current());
        let read_twice = move |tx: &mut dyn Tx| {
            let before = number(tx)?;
            runtime.block_on(writer.write(|tx| tx.execute("UPDATE notes SET n = 7", &[])))?;
            Ok((before, number(tx)?))
        };
        assert_eq!(db.read(read_twice).await.unwrap(), (0, 0));
        assert_eq!(db.read(number).await.unwrap(), 7);
    }

    async fn many_small_reads_let_other_work_run(site: Site) {
        let db = open(&site, &FIRST);
        db.read(number).await.unwrap();
        let other = tokio::spawn(async {});
        for _ in 0..300 {
            db.read_few(number).await.unwrap();
        }
        assert!(other.is_finished());
    }

    async fn any_text_and_any_null_come_back_as_given(site: Site) {
        let (db, mut random) = (open(&site, &FIRST), fastrand::Rng::with_seed(9));
        let alphabet = ['\0', '\u{FFFF}', '0', '1', '\'', '?', '\\', 'é', '😀'];
        let work = move |tx: &mut dyn Tx| {
            for length in (0..12).cycle().take(200) {
                let text: String = (0..length).filter_map(|_| random.choice(alphabet)).collect();
                tx.execute("UPDATE notes SET n = ?1, text = ?2, data = ?3", params![None::<i64>, &text, text.as_bytes()])?;
                let sql = "SELECT n, text, data, 'it''s ?1' FROM notes WHERE text = ?1 AND ?2 IS NULL";
                let mut row = tx.first(sql, params![&text, None::<&str>])?.unwrap();
                assert_eq!(row.take::<Option<i64>>()?, None);
                assert_eq!((row.take::<String>()?, row.take::<Vec<u8>>()?), (text.clone(), text.into_bytes()));
                assert_eq!(row.take::<String>()?, "it's ?1");
            }
            Ok(())
        };
        db.write(work).await.unwrap();
    }

    async fn the_clocks_count_milliseconds(site: Site) {
        let pause = |tx: &mut dyn Tx| {
            let before = (tx.now()?, tx.steady_now()?);
            std::thread::sleep(std::time::Duration::from_millis(30));
            Ok((before, (tx.now()?, tx.steady_now()?)))
        };
        let (before, after) = site.process_in_real_time().library().read(pause).await.unwrap();
        assert!(after.0 - before.0 >= 29 && after.1 - before.1 >= 29, "{before:?} {after:?}");
        assert!((after.0 - jiff::Timestamp::now().as_millisecond()).abs() < DAY);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_replica_opens_at_most_17_connections_to_postgres() {
    let site = Site::new(Some(&testbed::postgres::new_database()));
    let store = site.process_in_real_time();
    let wait = |tx: &mut dyn crate::db::Tx| tx.query("SELECT 1::BIGINT FROM pg_sleep(0.1)", &[]).map(drop);
    let databases = [&store.library, &store.cache, &store.slots].repeat(10);
    let work = databases.iter().map(|db| async move { tokio::try_join!(db.read(wait), db.write(wait)) });
    futures::future::try_join_all(work).await.unwrap();
    let sql = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND usename IS NOT NULL";
    let open = store.library.read(|tx| crate::sources::count(tx, sql, &[])).await.unwrap();
    assert!((4..=17).contains(&open), "{open}");
}
