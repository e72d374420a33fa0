//! Several servers on one data folder.

use serde_json::json;
use testbed::peak_per_second;

#[test]
fn three_servers_together_keep_to_ncbis_limit_and_share_their_cache() {
    let product = crate::product();
    let search = |number: u32| json!({"operation": "search", "term": format!("sample{number}")});
    std::thread::scope(|scope| {
        for server in 0..3 {
            let mut client = product.client();
            scope.spawn(move || {
                (1..=5).for_each(|call| assert!(!client.call("entrez_query", search(server * 5 + call)).is_error()))
            });
        }
    });
    let requests = product.simulator.requests();
    assert!(peak_per_second(&requests) <= 3);
    assert_eq!((requests.len(), product.simulator.over_limit()), (15, 0));

    assert_eq!(product.client().call("entrez_query", search(7)).data()["count"], 7);
    assert_eq!(product.simulator.requests().len(), 15);
}
