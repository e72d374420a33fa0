//! The throw-away PostgreSQL cluster that `.ci/with-postgres` starts. Without it these functions panic.

use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run this under .ci/with-postgres"))
}

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// The URL of an empty database, for a user who owns it and is no superuser.
pub fn new_database() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let server = setting("SOURCEBOOK_TEST_POSTGRES");
    let name = format!("test_{}_{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    run(Command::new("psql").args([&format!("{server}/postgres"), "-Xqc", &format!("CREATE DATABASE {name}")]));
    format!("{server}/{name}")
}

/// The file of the authority that issued the server's certificate, which is for `localhost` alone.
pub fn root_certificate() -> String {
    format!("{}/ca.crt", setting("SOURCEBOOK_TEST_CLUSTER"))
}

/// Runs `pg_ctl`. A test that stops the cluster must run alone.
pub fn control(words: &[&str]) {
    run(Command::new(format!("{}/pg_ctl", setting("SOURCEBOOK_TEST_CLUSTER"))).args(words));
}
