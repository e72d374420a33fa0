//! Over HTTP: a research is its subject's alone, and the process remembers nothing.

use serde_json::json;

use super::text;

#[test]
fn another_subject_cannot_tell_that_a_research_or_a_source_exists() {
    let product =
        crate::product().with("MCP_AUTH_MODE", "jwt").with("MCP_AUTH_SECRET_KEY", "s".repeat(20) + "0123456789abcdef");
    let product = product.with("MCP_PUBLIC_URL", "https://sourcebook.example/mcp");
    let server = product.serve_http();
    let client =
        |flags: &[&str]| server.connection().token(product.run(&[&["token"], flags].concat()).stdout.trim()).blocking();
    let (mut ada, mut bob) = (client(&["--subject", "ada"]), client(&["--subject", "bob"]));

    let id = text(&ada.call("create_research_plan", json!({"topic": "Tides"})).data()["research"]);
    assert_eq!(
        ada.call("update_status", json!({"section": "evidence", "status": "completed"})).code(),
        "RESEARCH_REQUIRED"
    );
    let read = ada.call("research_with_keywords", json!({"research": id, "keywords": "moon", "pages": 1}));
    let page = text(&read.data()["pages"][0]["resource"]);
    assert_eq!(
        ada.call("list_resources", json!({"research": id, "query": "measurement"})).data()["resources"][0]["resource"],
        page
    );
    let finding = |id: &str| json!({"research": id, "section": "evidence", "claim": "c", "resource": page, "quote": "steady rise"});
    ada.call("add_finding", finding(&id)).data();
    let report = ada.call("export_report", json!({"research": id, "format": "html"})).data().clone();
    let uri = text(&report["uri"]);
    assert!(report.get("path").is_none() && ada.read(&uri).unwrap().contains("<mark>steady rise</mark>"));

    let seen =
        [bob.call("add_finding", finding(&id)).error(), bob.read(&uri).unwrap_err(), bob.read(&page).unwrap_err()];
    assert!(seen[0]["code"] == "RESEARCH_NOT_FOUND" && seen[0].to_string().contains("There is none yet"));
    assert_eq!(bob.call("create_research_plan", json!({})).data()["researchCount"], 0);
    assert_eq!(bob.call("list_resources", json!({"query": "moon"})).data()["count"], 0);
    assert!(!bob.read("research://status").unwrap().contains("Tides"));
    let own = text(&bob.call("create_research_plan", json!({"topic": "Mine"})).data()["research"]);
    assert_eq!(bob.call("add_finding", finding(&own)).code(), "RESOURCE_NOT_FOUND");

    let mut chemist = client(&["--subject", "ada", "--scopes", "pubchem:read"]);
    assert!(["research://status", &uri, &page].iter().all(|uri| chemist.read(uri).is_err()));
}
