//! The limits that every tool shares, under caps on memory and time.

use serde_json::{Value, json};
use testbed::{Fault, Reply};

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

#[test]
fn a_message_may_take_16_mib_and_a_longer_one_is_refused_without_being_held() {
    let product = product().capped(96, 20);
    let mut client = product.client();
    let ping = r#"{"jsonrpc":"2.0","id":7,"method":"ping"}"#;
    let padded = |length: usize| ping.to_owned() + &" ".repeat(length - ping.len() - "\n".len());
    client.send_line(&padded(16 << 20));
    assert_eq!(client.wait(7), Ok(json!({})));
    for length in [(16 << 20) + 1, 160 << 20] {
        client.send_line(&padded(length));
        assert_eq!(client.receive(|_| true)["error"]["message"], "A message may take at most 16 MiB");
    }
    assert!(!client.tools().is_empty() && client.unclaimed.is_empty());
}

#[test]
fn a_message_of_over_a_million_items_is_refused_without_being_parsed() {
    let product = product().capped(128, 20);
    let (mut client, ones) = (product.client(), "1,".repeat(8_000_000) + "1");
    let params = format!(r#"{{"name":"entrez_data","arguments":{{"ids":[{ones}]}}}}"#);
    client.send_line(&format!(r#"{{"jsonrpc":"2.0","method":"tools/call","params":{params},"id":70}}"#));
    assert_eq!(client.wait(70).unwrap_err()["message"], "A message may hold at most 1,000,000 items");
    for ids in [json!(format!("[{ones}]")), json!([ones])] {
        assert!(client.call("entrez_data", json!({"ids": ids})).text().contains("ids is too long"));
    }
}

#[test]
fn json_may_nest_127_deep() {
    let product = product().capped(64, 10);
    let mut client = product.client();
    let nested = |depth: usize| "[".repeat(depth) + "1" + &"]".repeat(depth);
    // The message, its params and the arguments are the first three levels.
    let mut query = |value: String| {
        let params = format!(r#"{{"name":"sql","arguments":{{"query":{value}}}}}"#);
        client.send_line(&format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#));
        client.receive(|_| true)
    };
    assert!(query(nested(124))["result"].is_object());
    assert_eq!([125, 100_000].map(|depth| query(nested(depth))["error"]["code"].clone()), [-32700; 2]);
    // A list may come as JSON in a string, which is then only an id that is none.
    assert_eq!(client.call("entrez_data", json!({"ids": nested(1_000_000)})).code(), "INVALID_ID");
}

#[test]
fn every_bound_in_a_schema_is_enforced_before_any_request() {
    let product = product().with("YDC_API_KEY", testbed::upstreams::web::YOU_KEY).capped(256, 30);
    let mut client = product.client();
    let mut tried = 0;
    for tool in client.tools() {
        for (name, schema) in tool["inputSchema"]["properties"].as_object().into_iter().flatten() {
            let beyond: [(_, fn(_) -> Value); 3] = [
                ("maxItems", |count| vec![1; count].into()),
                ("maxLength", |length| "a".repeat(length).into()),
                ("maximum", Value::from),
            ];
            for (keyword, value_of) in beyond {
                let Some(most) = schema[keyword].as_u64() else { continue };
                let answer = client.call(tool["name"].as_str().unwrap(), json!({name: value_of(most as usize + 1)}));
                let refusal = format!("{name} must be at most {most}");
                assert!(answer.is_error() && answer.text().contains(&refusal), "{}: {}", tool["name"], answer.text());
                tried += 1;
            }
        }
    }
    assert!(tried >= 20 && product.simulator.requests().is_empty(), "{tried}");
}

#[test]
fn the_cache_keeps_to_its_size_cap() {
    let product = product().with("SOURCEBOOK_CACHE_MIB", "1").with("NCBI_API_KEY", "simulated-key").capped(96, 30);
    let letters: String = (0..50).map(testbed::samples::research::page).collect();
    product.simulator.stub("efetch", Reply::text(format!(">Any\n{letters}\n")));
    let fetch = |id: u32| {
        product.run(&["entrez-query", "--operation=fetch", "--db=nuccore", "--rettype=fasta", &format!("--ids={id}")])
    };
    (1..=12).chain([12, 1]).for_each(|id| assert_eq!(fetch(id).status, Some(0)));
    assert_eq!([product.simulator.count("id=12&"), product.simulator.count("id=1&")], [1, 2]);
}

#[test]
fn a_request_is_given_up_after_15_seconds_of_silence_and_sent_again() {
    let product = product().capped(64, 5);
    product.simulator.inject("espell", [Fault::Stall(std::time::Duration::from_secs(600))]);
    let answer = product.client().call("entrez_query", json!({"operation": "spell", "term": "asprin"}));
    assert_eq!(answer.data()["corrected"], "aspirin");
    let sent = product.simulator.requests();
    assert!(sent.len() == 2 && (sent[1].arrived - sent[0].arrived).as_secs() >= 14);
}
