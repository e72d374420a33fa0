//! Nothing is lost: not to a kill, a full disk or an upgrade.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use testbed::{Client, Product};

use super::{each, in_library, save_trial, start, text, view};
use crate::product;

const SECTIONS: [&str; 4] = ["background", "evidence", "counterpoints", "conclusions"];
const STATUSES: [&str; 3] = ["planned", "in_progress", "completed"];
const KILLS_EACH: u64 = 50;

fn assert_intact(product: &Product) {
    let verdict = in_library(product, |tx| tx.query("PRAGMA integrity_check", &[])?.remove(0).take::<String>());
    assert_eq!(verdict, "ok");
    assert!(in_library(product, |tx| tx.query("PRAGMA foreign_key_check", &[])).is_empty());
}

/// Starts servers that write to one section, and kills each at a random moment of a write. Gives the number of every
/// finding that was acknowledged, by its claim.
fn write_and_kill(product: &Product, id: &str, source: &str, writer: usize) -> HashMap<String, Value> {
    let (mut random, section) = (fastrand::Rng::with_seed(writer as u64), SECTIONS[writer]);
    let (mut acknowledged, mut possible_statuses) = (HashMap::new(), vec!["planned"]);
    let (mut writes, mut usual) = (0, Duration::from_millis(5));
    for _ in 0..KILLS_EACH {
        let mut client = product.client();
        let last = random.usize(..5);
        for call in 0..=last {
            writes += 1;
            let (claim, status) = (format!("claim-{section}-{writes}"), STATUSES[writes % 3]);
            let is_status = random.u8(..3) == 0;
            let started = Instant::now();
            let request = if is_status {
                possible_statuses.push(status);
                client.begin_call("update_status", json!({"research": id, "section": section, "status": status}))
            } else {
                let finding =
                    json!({"research": id, "section": section, "claim": claim, "resource": source, "quote": "trial"});
                client.begin_call("add_finding", finding)
            };
            if call == last {
                std::thread::sleep(usual.mul_f64(random.f64()));
                break;
            }
            let answer = client.wait_call(request).data().clone();
            usual = started.elapsed();
            match is_status {
                true => possible_statuses = vec![status],
                false => drop(acknowledged.insert(claim, answer["finding"].clone())),
            }
        }
        // Dropping a client sends SIGKILL.
        drop(client);
        let id = id.to_owned();
        let plan = super::with_store(product, async |store| store.researches("").get(&id).await).unwrap();
        let stored = plan.sections[writer].status.as_str();
        assert!(possible_statuses.contains(&stored), "{section} is {stored}, not one of {possible_statuses:?}");
        possible_statuses = vec![stored];
    }
    acknowledged
}

#[test]
fn two_hundred_kills_with_four_writers_lose_no_acknowledged_write() {
    let product = product().with("SOURCEBOOK_TOOLSETS", "research");
    let (id, source) = (start(&mut product.client(), "Kills"), save_trial(&product));
    let acknowledged: HashMap<_, _> = std::thread::scope(|scope| {
        let (product, id, source) = (&product, &id, &source);
        let writers = [0, 1, 2, 3].map(|writer| scope.spawn(move || write_and_kill(product, id, source, writer)));
        writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
    });
    let mut client = product.client();
    let findings = view(&mut client, "data")["findings"].take();
    let stored: HashMap<_, _> =
        each(&findings, "claim").into_iter().map(text).zip(each(&findings, "finding")).collect();
    assert!(acknowledged.len() > 200);
    for (claim, number) in &acknowledged {
        assert_eq!(stored.get(claim), Some(&number), "{claim}");
    }
    // A write that was cut short is there whole, with its number and its line in the log, or not at all.
    assert_eq!(each(&findings, "finding").pop().unwrap(), stored.len());
    assert_eq!(client.read("research://logs").unwrap().matches("Added finding").count(), stored.len());
    assert_intact(&product);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs unshare and nsenter, with user namespaces allowed"]
fn a_full_disk_is_a_clear_error_and_the_store_stays_intact() {
    use std::process::Command;

    let product = product();
    std::fs::create_dir(product.home()).unwrap();
    // A small disk over the data folder, which only this process and those that enter its namespace see.
    let mut holder = Command::new("unshare");
    holder
        .args(["-rm", "sh", "-c", "mount -t tmpfs -o size=4m none \"$0\" && echo {} && exec cat"])
        .arg(product.home());
    let mut disk = Client::spawn(holder);
    disk.receive(|_| true);
    let server = || {
        let (inner, mut command) = (product.command(), Command::new("nsenter"));
        command.args(["--preserve-credentials", "-U", "-m", "-t", &disk.pid().to_string()]).arg(inner.get_program());
        command.env_clear().env("PATH", std::env::var("PATH").unwrap());
        command.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Client::connect(command)
    };
    let filler = format!("/proc/{}/root{}/filler", disk.pid(), product.home().display());
    let fill = || std::fs::write(&filler, vec![1; 4 << 20]).unwrap_err();

    let mut client = server();
    let id = start(&mut client, "Disks");
    let ask = |client: &mut Client, number: usize| {
        client.call(
            "add_finding",
            json!({"research": id, "section": "evidence", "question": format!("Number {number}?")}),
        )
    };
    ask(&mut client, 0).data();
    let page = |number| json!({"url": format!("https://docs.example/on/disks/{number}")});
    client.call("fetch_content", page(1)).data();
    client.call("export_report", json!({"filename": "report.md"})).data();
    fill();
    let saved = (1..100).find(|number| ask(&mut client, *number).is_error()).unwrap();
    assert_eq!(ask(&mut client, saved).code(), "STORE_FULL");
    assert_eq!(view(&mut client, "data")["findings"].as_array().unwrap().len(), saved);
    let report = client.call("export_report", json!({"filename": "report.md", "overwrite": true}));
    assert!(report.code() == "FILE_NOT_WRITTEN" && report.text().contains("No space left"));
    assert!(client.call("fetch_content", page(2)).text().contains("STORE_FULL"));
    drop(client);

    assert_eq!(ask(&mut server(), saved).code(), "STORE_FULL");
    std::fs::remove_file(&filler).unwrap();
    assert!(std::fs::read_to_string(filler.replace("filler", "reports/report.md")).unwrap().contains("Number 0?"));
    let mut client = server();
    assert_eq!(ask(&mut client, saved).data()["finding"], saved + 1);
    assert!(client.close().success());
    // With every file closed, the journal's index has to be made again, which takes room too.
    fill();
    assert_eq!(ask(&mut server(), saved + 1).code(), "STORE_FULL");
    for file in ["library.db", "library.db-wal"] {
        std::fs::copy(filler.replace("filler", file), product.home().join(file)).ok();
    }
    assert_eq!(view(&mut product.client(), "data")["findings"].as_array().unwrap().len(), saved + 1);
    assert_intact(&product);
}

/// Each folder under `stores` was made by `testbed store-fixture` with the version that introduced its format.
#[test]
fn the_store_of_every_format_opens_whole() {
    let stores = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/e2e/research/stores");
    let folders: Vec<_> = stores.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let product = product();
        testbed::store_fixture::copy_store(&folder, &product.home());
        testbed::store_fixture::check(&product);
        assert_intact(&product);
    }
}
