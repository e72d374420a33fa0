//! The limits that every tool shares, under caps on memory and time.

use crate::product;

#[test]
#[cfg(target_os = "linux")]
fn a_cap_stops_a_process_that_needs_more() {
    let large = ["sql", "--query", "SELECT hex(randomblob(8e6)) = hex(randomblob(8e6)) || ''"];
    assert_eq!(product().capped(128, 10).run(&large).status, Some(0));
    assert_ne!(product().capped(24, 10).run(&large).status, Some(0));
    let endless =
        "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers) SELECT max(n) FROM numbers";
    assert_eq!(product().capped(128, 1).run(&["sql", "--query", endless]).status, None);
}
